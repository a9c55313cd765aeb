#include "harness/gate/pictures.h"

#include <string.h>

#include "common/file.h"
#include "common/parallel.h"
#include "harness/diff/allowance.h"
#include "harness/outputs.h"

#define READABLE_KINDS "png", "jpg", "jpeg", "bmp", "tga", "webp"
#define UNREADABLE_KINDS \
    "avif", "dds", "exr", "gif", "hdr", "jxl", "ktx", "ktx2", "ppm", "qoi", "tif", "tiff"

const char *const tp_picture_extensions[] = {READABLE_KINDS, UNREADABLE_KINDS, NULL};

bool tp_pictures_check_masks(struct tp_masks masks, const struct tp_image *picture,
                             struct tp_error *error)
{
    return !tp_masks_cover(masks, picture) ||
           TP_REJECT(error, "the masks cover the whole %dx%d frame, so anything would pass",
                     picture->width, picture->height);
}

void tp_pictures_judge(struct tp_frame_result *result, const struct tp_comparison *comparison)
{
    struct tp_verdict *verdict = tp_arena_alloc(&result->arena, 1, sizeof(*verdict));
    *verdict = tp_verdict_reach(comparison);
    result->verdict = verdict;
    result->pass = verdict->pass;
    result->message = tp_arena_adopt(&result->arena, tp_verdict_describe(verdict));
    if (tp_verdict_is_identical(verdict))
        result->status = TP_STATUS_SAME;
    else
        result->status = verdict->pass ? TP_STATUS_TOLERATED : TP_STATUS_CHANGED;
}

struct picture_file {
    const char *path;
    bool was_read; /* and is no LFS pointer */
    struct tp_buffer bytes;
    struct tp_image image;
    struct tp_error error; /* if the image has no pixels */
};

static void load_picture(void *pictures, int index)
{
    struct picture_file *picture = (struct picture_file *)pictures + index;
    if (!tp_file_read(picture->path, &picture->bytes, &picture->error))
        return;
    struct tp_bytes bytes = tp_buffer_bytes(&picture->bytes);
    picture->was_read = tp_check_not_lfs_pointer(bytes, &picture->error);
    if (!picture->was_read || !tp_image_decode(bytes, &picture->image, &picture->error))
        tp_error_prefix(&picture->error, "%s", picture->path);
}

static bool are_copies(const struct picture_file *a, const struct picture_file *b)
{
    return a->was_read && b->was_read && a->bytes.size == b->bytes.size &&
           memcmp(tp_buffer_text(&a->bytes), tp_buffer_text(&b->bytes), a->bytes.size) == 0;
}

static bool write_heat(const struct tp_picture_paths *files, const struct tp_image *heat,
                       struct tp_error *error)
{
    struct tp_buffer file = {0};
    bool written = tp_png_encode_fast(heat, &file, error) &&
                   tp_output_write(files->heat, &tp_picture_output, tp_buffer_bytes(&file), error);
    tp_buffer_finish(&file);
    return written;
}

static void judge_decoded(struct tp_frame_result *result, const struct tp_picture_paths *files,
                          struct tp_comparison comparison)
{
    struct tp_error error;
    struct tp_image heat = {0};
    comparison.heat = files->heat ? &heat : NULL;
    if (!tp_pictures_check_masks(comparison.masks, comparison.actual, &error)) {
        tp_frame_result_fail(result, &error);
        return;
    }
    tp_pictures_judge(result, &comparison);
    if (heat.pixels && (files->heat_if_identical || result->status != TP_STATUS_SAME) &&
        !write_heat(files, &heat, &error))
        tp_frame_result_fail(result, &error);
    tp_image_finish(&heat);
}

void tp_pictures_judge_files(struct tp_frame_result *result, const struct tp_picture_paths *files,
                             const struct tp_comparison *settings)
{
    struct picture_file sides[] = {{files->golden}, {files->actual}};
    tp_parallel_for(TP_COUNT(sides), settings->threads, load_picture, sides);
    struct tp_comparison comparison = *settings;
    comparison.golden = &sides[0].image;
    comparison.actual = &sides[1].image;
    if (comparison.golden->pixels && comparison.actual->pixels) {
        judge_decoded(result, files, comparison);
    } else if (tp_name_index(TP_NAMES(UNREADABLE_KINDS), tp_path_extension(result->id)) >= 0 &&
               are_copies(&sides[0], &sides[1])) {
        result->status = TP_STATUS_SAME;
        result->pass = true;
        result->message = "identical";
    } else {
        tp_frame_result_fail(result, &sides[comparison.golden->pixels ? 1 : 0].error);
    }
    for (size_t i = 0; i < TP_COUNT(sides); i++) {
        tp_buffer_finish(&sides[i].bytes);
        tp_image_finish(&sides[i].image);
    }
}

static int by_text(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

/* Merges two lists of names. A name in both starts as TP_STATUS_SAME. */
static void match_names(struct tp_strings *golden, struct tp_strings *actual,
                        struct tp_results *results)
{
    TP_SORT(*golden, by_text);
    TP_SORT(*actual, by_text);
    for (size_t g = 0, a = 0; g < golden->count || a < actual->count;) {
        int order = g == golden->count ? 1 : -1;
        if (g < golden->count && a < actual->count)
            order = strcmp(golden->items[g], actual->items[a]);
        struct tp_frame_result result =
            tp_frame_result_create(order <= 0 ? golden->items[g] : actual->items[a], "", "");
        if (order)
            result.status = order < 0 ? TP_STATUS_MISSING : TP_STATUS_NEW;
        TP_PUSH(results->frames, result);
        g += order <= 0;
        a += order >= 0;
    }
}

struct folder_comparison {
    const struct tp_picture_paths *folders;
    struct tp_comparison settings;
    struct tp_frame_result *results;
};

static char *heat_path(const char *folder, const char *name)
{
    bool is_png = strcasecmp(tp_path_extension(name), "png") == 0;
    return folder ? tp_format("%s/%s%s", folder, name, is_png ? "" : ".png") : NULL;
}

static void judge_namesakes(void *context, int index)
{
    const struct folder_comparison *comparison = context;
    const struct tp_picture_paths *folders = comparison->folders;
    struct tp_frame_result *result = &comparison->results[index];
    if (result->status != TP_STATUS_SAME) {
        const char *folder = result->status == TP_STATUS_NEW ? folders->actual : folders->golden;
        result->message = tp_arena_adopt(&result->arena, tp_format("only in %s", folder));
        return;
    }
    char *golden = tp_format("%s/%s", folders->golden, result->id);
    char *actual = tp_format("%s/%s", folders->actual, result->id);
    char *heat = heat_path(folders->heat, result->id);
    tp_pictures_judge_files(result, &(struct tp_picture_paths){golden, actual, heat},
                            &comparison->settings);
    free(golden);
    free(actual);
    free(heat);
}

/* So that one pair's heat map can't replace a picture of a pair that comes later. */
static void add_inputs(const char *folder, const struct tp_strings *names)
{
    TP_EACH (name, *names) {
        char *path = tp_format("%s/%s", folder, *name);
        tp_outputs_add_input(path);
        free(path);
    }
}

bool tp_pictures_judge_folders(struct tp_results *results, const struct tp_picture_paths *folders,
                               const struct tp_comparison *settings, struct tp_error *error)
{
    struct tp_strings golden = {0};
    struct tp_strings actual = {0};
    bool listed = tp_folder_list(folders->golden, tp_picture_extensions, &golden, error) &&
                  tp_folder_list(folders->actual, tp_picture_extensions, &actual, error) &&
                  (golden.count || actual.count ||
                   TP_REJECT(error, "there are no PNG files or JPEGs in %s or %s", folders->golden,
                             folders->actual));
    if (listed) {
        add_inputs(folders->golden, &golden);
        add_inputs(folders->actual, &actual);
        match_names(&golden, &actual, results);
        /* A thread for each file also overlaps one file's decoding with another's metric. */
        struct folder_comparison comparison = {folders, *settings, results->frames.items};
        if (results->frames.count > 1)
            comparison.settings.threads = 1;
        tp_parallel_for((int)results->frames.count, settings->threads, judge_namesakes,
                        &comparison);
    }
    tp_strings_finish(&golden);
    tp_strings_finish(&actual);
    return listed;
}
