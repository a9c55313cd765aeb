#include "common/gate/check.h"

#include "common/image/image.h"

enum {
    MAX_TIMES = 1000,
    MAX_CAMERAS = 100,
    MAX_VARIANTS = 100
};

static bool check_times(const struct tp_numbers *times, struct tp_error *error)
{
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

static bool check_variant(const cJSON *variant, struct tp_error *error)
{
    bool valid = variant->string[0] && cJSON_IsObject(variant);
    for (const cJSON *edit = variant->child; valid && edit; edit = edit->next)
        valid = edit->string[0] == '/';
    if (valid)
        return true;
    tp_error_set(error, TP_FAULT_INPUT,
                 "a variant has a name, and values by JSON Pointer, such as "
                 "\"night\": {\"/sun/intensity\": 0.1}");
    tp_error_locate_key(error, variant->string);
    tp_error_locate(error, "/variants");
    return false;
}

static bool check_settings(void *object, struct tp_error *error)
{
    const struct tp_check *settings = object;
    cJSON *variants = settings->variants ? cJSON_Parse(settings->variants) : NULL;
    bool valid = check_times(&settings->times, error) &&
                 (settings->cameras.count <= MAX_CAMERAS ||
                  TP_REJECT_AT(error, "/cameras", "over the limit of %d", MAX_CAMERAS)) &&
                 (cJSON_GetArraySize(variants) <= MAX_VARIANTS ||
                  TP_REJECT_AT(error, "/variants", "over the limit of %d", MAX_VARIANTS));
    const cJSON *variant = NULL;
    cJSON_ArrayForEach (variant, variants)
        valid = valid && check_variant(variant, error);
    cJSON_Delete(variants);
    return valid;
}

#define TP_OWNER struct tp_check
static const struct tp_field check_fields[] = {
    TP_FIELD(times, NULL, "A golden for each of these times, in place of the scene's own.",
             TP_SECONDS),
    TP_FIELD(tiers, NULL, "Check only on these tiers."),
    TP_FIELD(cameras, NULL, "A golden from each of these cameras, in place of the scene's own."),
    TP_ROW(variants, TP_FIELD_VERBATIM, NULL,
           "More goldens, by name: each is the scene with some fields set, by JSON Pointer."),
    TP_FIELD(width, NULL,
             "Check at this width, with the scene's aspect ratio, to keep goldens small.",
             TP_RANGE(1, TP_MAX_FRAME_SIDE)),
    TP_FIELD(skip, "false", "Leave the scene out of checks. Its goldens are kept."),
    TP_OBJECT(tolerance, tp_tolerance_table, "How far a frame may stray from its golden."),
    {0},
};
const struct tp_table tp_check_table = TP_TABLE("check", check_fields, check_settings);
