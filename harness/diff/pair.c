#include "harness/diff/pair.h"

#include <sys/stat.h>

#include "common/file.h"
#include "common/parallel.h"

struct side {
    const char *path;
    struct tp_image image;
    struct tp_error error;
};

static void load_side(void *sides, int index)
{
    struct side *side = (struct side *)sides + index;
    struct tp_buffer file = {0};
    if (!tp_file_read(side->path, &file, &side->error))
        return;
    if (!tp_image_decode(tp_buffer_bytes(&file), &side->image, &side->error))
        tp_error_prefix(&side->error, "%s", side->path);
    tp_buffer_finish(&file);
}

static bool is_same_file(const char *a, const char *b)
{
    struct stat first;
    struct stat second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

static bool write_heat(const struct tp_pair *pair, const struct tp_image *heat,
                       struct tp_error *error)
{
    if (is_same_file(pair->heat_path, pair->golden_path) ||
        is_same_file(pair->heat_path, pair->actual_path))
        return TP_REJECT(error, "the heat map would replace the image %s", pair->heat_path);
    struct tp_buffer file = {0};
    bool written = tp_png_encode_fast(heat, &file, error) &&
                   tp_file_write(pair->heat_path, tp_buffer_bytes(&file), error);
    tp_buffer_finish(&file);
    return written;
}

bool tp_pair_compare(const struct tp_pair *pair, const struct tp_comparison *settings,
                     struct tp_verdict *verdict, struct tp_error *error)
{
    struct side sides[] = {{pair->golden_path}, {pair->actual_path}};
    tp_parallel_for(TP_COUNT(sides), settings->threads, load_side, sides);
    bool done = sides[0].image.pixels && sides[1].image.pixels;
    if (done) {
        struct tp_image heat = {0};
        struct tp_comparison comparison = *settings;
        comparison.golden = &sides[0].image;
        comparison.actual = &sides[1].image;
        comparison.heat = pair->heat_path ? &heat : NULL;
        *verdict = tp_verdict_reach(&comparison);
        if (heat.pixels && (pair->heat_if_identical || !tp_verdict_is_identical(verdict)))
            done = write_heat(pair, &heat, error);
        tp_image_finish(&heat);
    } else {
        *error = sides[sides[0].image.pixels ? 1 : 0].error;
    }
    tp_image_finish(&sides[0].image);
    tp_image_finish(&sides[1].image);
    return done;
}
