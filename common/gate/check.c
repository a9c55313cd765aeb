#include "common/gate/check.h"

#include "common/image/image.h"

enum {
    MAX_TIMES = 1000
};

static bool check_times(void *object, struct tp_error *error)
{
    const struct tp_numbers *times = &((const struct tp_check *)object)->times;
    if (times->count > MAX_TIMES)
        return TP_REJECT_AT(error, "/times", "%zu times, over the limit of %d", times->count,
                            MAX_TIMES);
    for (size_t i = 0; i < times->count; i++) {
        for (size_t earlier = 0; earlier < i; earlier++) {
            if (times->items[earlier] == times->items[i])
                return TP_REJECT_AT(error, "/times", "%g is listed twice", times->items[i]);
        }
    }
    return true;
}

#define TP_OWNER struct tp_check
static const struct tp_field check_fields[] = {
    TP_FIELD(times, NULL, "A golden for each of these times, in place of the scene's own.",
             TP_SECONDS),
    TP_FIELD(tiers, NULL, "Check only on these tiers."),
    TP_FIELD(width, NULL,
             "Check at this width, with the scene's aspect ratio, to keep goldens small.",
             TP_RANGE(1, TP_MAX_FRAME_SIDE)),
    TP_FIELD(skip, "false", "Leave the scene out of checks. Its goldens are kept."),
    TP_OBJECT(tolerance, tp_tolerance_table, "How far a frame may stray from its golden."),
    {0},
};
const struct tp_table tp_check_table = TP_TABLE("check", check_fields, check_times);
