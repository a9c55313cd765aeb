#include "harness/gate/review.h"

#include <string.h>

#include "common/parallel.h"
#include "harness/diff/limits.h"
#include "harness/gate/frame_id.h"
#include "harness/gate/paths.h"
#include "harness/gate/pictures.h"
#include "harness/gate/run_folder.h"

struct work {
    const struct tp_review *review;
    struct tp_frame_result *results;
};

static void blame(struct tp_frame_result *result, const struct tp_provenance *before,
                  const struct tp_provenance *after)
{
    struct tp_changes changes = tp_changes_find(before, after);
    enum tp_golden_origin origin =
        result->golden.same_driver ? TP_ORIGIN_SAME_DRIVER : TP_ORIGIN_OTHER_DRIVER;
    /* A screenshot's golden has no facts. */
    if (before->facts.count && after->facts.count)
        result->blame = tp_blame_assign(&changes, origin, NULL, &result->arena);
    tp_changes_finish(&changes);
}

/* Any difference is for a person to see, so no mask hides one and no limit excuses one. */
static void compare(const struct tp_review *review, const struct tp_golden *before,
                    const struct tp_golden *after, struct tp_image *heat,
                    struct tp_frame_result *result)
{
    result->golden = (struct tp_golden_seen){
        .path = tp_arena_copy(&result->arena, after->path),
        .is_override = after->is_override,
        .driver = tp_driver_copy(&before->provenance.driver, &result->arena),
        .same_driver = tp_driver_equal(&before->provenance.driver, &after->provenance.driver),
    };
    struct tp_comparison comparison = {.golden = &before->image,
                                       .actual = &after->image,
                                       .limits = tp_tolerance_limits(review->tolerance, false),
                                       .threads = 1,
                                       .heat = heat};
    tp_pictures_judge(result, &comparison);
    if (result->status == TP_STATUS_SAME)
        return;
    result->status = TP_STATUS_CHANGED;
    result->pass = false;
    blame(result, &before->provenance, &after->provenance);
}

static bool judge(const struct tp_review *review, const struct tp_golden *before,
                  const struct tp_golden *after, struct tp_frame_result *result,
                  struct tp_error *error)
{
    if (after->has_conflict)
        return TP_REJECT(error, "%s/%s holds a merge conflict", review->golden, after->path);
    const struct tp_image *shown = after->path ? &after->image : &before->image;
    result->width = shown->width;
    result->height = shown->height;
    result->driver = tp_driver_copy(&after->provenance.driver, &result->arena);
    struct tp_image heat = {0};
    if (before->image.pixels && after->path) {
        compare(review, before, after, &heat, result);
    } else {
        result->status = after->path ? TP_STATUS_NEW : TP_STATUS_MISSING;
        result->message =
            after->path ? "the branch adds this golden" : "the branch removes this golden";
    }
    struct tp_frame_images images = {after->path ? &after->file : NULL,
                                     before->image.pixels ? &before->file : NULL, &heat};
    bool stored = tp_run_folder_add_images(review->out, result, &images, error);
    tp_image_finish(&heat);
    return stored;
}

static void review_golden(void *context, int index)
{
    const struct work *work = context;
    const struct tp_review *review = work->review;
    struct tp_frame_result *result = &work->results[index];
    char *path = tp_format("%s.png", result->id);
    struct tp_golden before = {0};
    struct tp_golden after = {0};
    struct tp_error error;
    if (!tp_golden_load_path(&before, review->base, review->golden, path, &error) ||
        !tp_golden_load_path(&after, NULL, review->golden, path, &error) ||
        !judge(review, &before, &after, result, &error))
        tp_frame_result_fail(result, &error);
    tp_golden_finish(&after);
    tp_golden_finish(&before);
    free(path);
}

static void add_frame(struct tp_results *results, const char *path)
{
    char *id = tp_path_without_extension(path);
    char *shared_id = tp_golden_frame_id(path);
    const char *name = tp_frame_name(shared_id);
    char *tier = tp_format("%.*s", name > shared_id ? (int)(name - shared_id - 1) : 0, shared_id);
    TP_PUSH(results->frames, tp_frame_result_create(id, "", tier));
    free(tier);
    free(shared_id);
    free(id);
}

static int by_text(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

bool tp_review_goldens(const struct tp_review *review, struct tp_results *results,
                       struct tp_error *error)
{
    struct tp_strings paths = {0};
    bool listed =
        tp_golden_list(NULL, review->golden, &paths, error) &&
        tp_golden_list(review->base, review->golden, &paths, error) &&
        (paths.count || TP_REJECT(error, "neither side has goldens in %s", review->golden));
    TP_SORT(paths, by_text);
    for (size_t i = 0; listed && i < paths.count; i++) {
        char *file = tp_path_below(review->golden, paths.items[i]);
        if ((!i || strcmp(paths.items[i - 1], paths.items[i]) != 0) &&
            (review->lists_all || !tp_revision_agrees(review->base, file)))
            add_frame(results, paths.items[i]);
        free(file);
    }
    tp_strings_finish(&paths);
    tp_parallel_for((int)results->frames.count, 0, review_golden,
                    &(struct work){review, results->frames.items});
    return listed;
}
