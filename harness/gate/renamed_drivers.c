#include "harness/gate/renamed_drivers.h"

/* What a run has shown of one driver against the goldens of another. */
struct driver_pair {
    const struct tp_frame_result *example;
    size_t identical;
    size_t different; /* though nothing else had changed */
};

struct driver_pairs {
    struct driver_pair *items;
    size_t count, room;
};

static struct driver_pair *find_pair(struct driver_pairs *pairs,
                                     const struct tp_frame_result *frame)
{
    TP_EACH (pair, *pairs) {
        if (tp_driver_equal(&pair->example->driver, &frame->driver) &&
            tp_driver_equal(&pair->example->golden.driver, &frame->golden.driver))
            return pair;
    }
    TP_PUSH(*pairs, (struct driver_pair){frame});
    return &pairs->items[pairs->count - 1];
}

static void explain_on_same_driver(struct tp_frame_result *frame, size_t identical)
{
    frame->golden.same_driver = true;
    frame->blame = frame->if_same_driver.blame;
    frame->message = tp_arena_adopt(
        &frame->arena,
        tp_format("%s. The driver's name has changed too, but it drew %zu other frame%s exactly as "
                  "approved",
                  frame->if_same_driver.message, identical, identical == 1 ? "" : "s"));
}

void tp_recognize_renamed_drivers(struct tp_results *results)
{
    struct driver_pairs pairs = {0};
    TP_EACH (frame, results->frames) {
        if (!frame->golden.driver.device)
            continue;
        struct driver_pair *pair = find_pair(&pairs, frame);
        pair->identical += frame->status == TP_STATUS_SAME;
        pair->different += frame->loose;
    }
    TP_EACH (frame, results->frames) {
        const struct driver_pair *pair =
            frame->golden.driver.device ? find_pair(&pairs, frame) : NULL;
        if (!pair || !pair->identical || pair->different)
            continue;
        if (frame->if_same_driver.message)
            explain_on_same_driver(frame, pair->identical);
        else if (frame->status == TP_STATUS_TOLERATED)
            frame->golden.same_driver = true;
    }
    free(pairs.items);
}
