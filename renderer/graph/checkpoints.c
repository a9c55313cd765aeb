#include "renderer/graph/checkpoints.h"

#include <string.h>

enum {
    OVERHEAD = 4096 /* bytes, so that the shelf's size also bounds their number */
};

/* Equal texels in a row. A map of marks is mostly such runs. */
struct run {
    uint8_t texel[4];
    uint8_t length;
};

struct checkpoint {
    struct tp_digest contents;
    size_t steps;
    TP_ARRAY(struct run) runs;
};

struct shelf {
    TP_ARRAY(struct checkpoint) oldest_first;
    size_t bytes;
};

static const struct tp_digest shelf_key = {"checkpoints"};

static void destroy_shelf(void *value)
{
    struct shelf *shelf = value;
    TP_EACH (checkpoint, shelf->oldest_first)
        free(checkpoint->runs.items);
    free(shelf->oldest_first.items);
    free(shelf);
}

static size_t bytes_of(const struct checkpoint *checkpoint)
{
    return OVERHEAD + checkpoint->runs.count * sizeof(struct run);
}

static struct checkpoint take_down(struct shelf *shelf, struct checkpoint *place)
{
    struct checkpoint checkpoint = *place;
    const struct checkpoint *last = &shelf->oldest_first.items[--shelf->oldest_first.count];
    memmove(place, place + 1, (size_t)(last - place) * sizeof(*place));
    shelf->bytes -= bytes_of(&checkpoint);
    return checkpoint;
}

static void put_up(struct shelf *shelf, struct checkpoint checkpoint)
{
    while (shelf->bytes + bytes_of(&checkpoint) > TP_CHECKPOINT_BYTES)
        free(take_down(shelf, shelf->oldest_first.items).runs.items);
    TP_PUSH(shelf->oldest_first, checkpoint);
    shelf->bytes += bytes_of(&checkpoint);
}

static struct checkpoint *find_latest(const struct shelf *shelf, const struct tp_digest *contents,
                                      size_t goal)
{
    struct checkpoint *latest = NULL;
    TP_EACH (checkpoint, shelf->oldest_first) {
        if (checkpoint->steps <= goal && (!latest || checkpoint->steps > latest->steps) &&
            tp_digest_equal(&checkpoint->contents, contents))
            latest = checkpoint;
    }
    return latest;
}

static void pack(struct checkpoint *checkpoint, const struct tp_image *image)
{
    const uint8_t *end = image->pixels + tp_image_bytes(image);
    for (const uint8_t *next = image->pixels; next < end;) {
        struct run run = {0};
        memcpy(run.texel, next, sizeof(run.texel));
        for (; next < end && run.length < UINT8_MAX &&
               memcmp(next, run.texel, sizeof(run.texel)) == 0;
             next += sizeof(run.texel))
            run.length++;
        TP_PUSH(checkpoint->runs, run);
    }
    checkpoint->runs.room = checkpoint->runs.count;
    checkpoint->runs.items =
        tp_resize(checkpoint->runs.items, checkpoint->runs.room, sizeof(struct run));
}

static void unpack(const struct checkpoint *checkpoint, struct tp_image *image)
{
    uint8_t *next = image->pixels;
    TP_EACH (run, checkpoint->runs) {
        struct run own = *run;
        for (; own.length; own.length--, next += sizeof(own.texel))
            memcpy(next, own.texel, sizeof(own.texel));
    }
}

void tp_checkpoint_save(struct tp_gpu *gpu, const struct tp_target *target,
                        const struct tp_digest *contents, size_t steps)
{
    struct shelf *shelf = tp_cache_find(gpu->cache, &shelf_key);
    if (!shelf)
        shelf = tp_cache_add(
            gpu->cache, &shelf_key,
            (struct tp_cache_item){TP_NEW(struct shelf), TP_CHECKPOINT_BYTES, destroy_shelf});
    const struct checkpoint *latest = find_latest(shelf, contents, steps);
    if (latest && latest->steps == steps)
        return;
    struct checkpoint checkpoint = {*contents, steps};
    struct tp_image image;
    tp_target_read(target, 0, target->spec.height, &image);
    pack(&checkpoint, &image);
    tp_image_finish(&image);
    if (bytes_of(&checkpoint) <= TP_CHECKPOINT_BYTES)
        put_up(shelf, checkpoint);
    else
        free(checkpoint.runs.items);
}

size_t tp_checkpoint_restore(struct tp_gpu *gpu, struct tp_target *target,
                             const struct tp_digest *contents, size_t goal)
{
    struct shelf *shelf = tp_cache_find(gpu->cache, &shelf_key);
    struct checkpoint *latest = shelf ? find_latest(shelf, contents, goal) : NULL;
    if (!latest || latest->steps <= target->steps)
        return target->steps;
    struct checkpoint checkpoint = take_down(shelf, latest);
    put_up(shelf, checkpoint);
    struct tp_image image;
    tp_image_init(&image, target->spec.width, target->spec.height);
    unpack(&checkpoint, &image);
    tp_target_write(target, &image);
    tp_image_finish(&image);
    return checkpoint.steps;
}
