#include "harness/gate/baseline.h"

static bool load_suite(struct tp_baseline *baseline, const struct tp_baseline_request *request,
                       struct tp_error *error)
{
    const struct tp_suite_paths *paths = &baseline->settings.paths;
    /* A part of a suite keeps the ids that it has in the whole. */
    struct tp_suite_paths given = *request->given;
    given.scenes = request->current->settings->paths.scenes;
    if (!tp_suite_settings_load_from(&baseline->settings, baseline->revision, &given, error))
        return false;
    baseline->settings.subfolder = request->current->settings->subfolder;
    baseline->farm =
        tp_farm_open_base(request->farm, baseline->revision, paths->shaders, paths->tiers, error);
    return baseline->farm && tp_suite_load(&baseline->suite, &baseline->settings, baseline->farm,
                                           request->clips, request->out, error);
}

bool tp_baseline_open(struct tp_baseline *baseline, const struct tp_baseline_request *request,
                      struct tp_error *error)
{
    bool is_rendered = request->use == TP_BASELINE_RENDERED;
    *baseline = (struct tp_baseline){
        request->use,
        tp_revision_open(request->name, is_rendered ? TP_UNVERSIONED_SHARED : TP_UNVERSIONED_ABSENT,
                         error)};
    if (!baseline->revision)
        return false;
    baseline->changes = tp_changed_files_create(
        baseline->revision, TP_NAMES(request->out, request->current->settings->paths.golden));
    if (load_suite(baseline, request, error))
        return true;
    /* With no frames to compare, none is skipped. */
    tp_suite_finish(&baseline->suite);
    tp_error_prefix(error, "in the base");
    return !is_rendered;
}

void tp_baseline_finish(struct tp_baseline *baseline)
{
    tp_changed_files_destroy(baseline->changes);
    tp_suite_finish(&baseline->suite);
    tp_farm_close(baseline->farm);
    tp_suite_settings_finish(&baseline->settings);
    tp_revision_close(baseline->revision);
}

const struct tp_suite_frame *tp_baseline_find_twin(const struct tp_baseline *baseline,
                                                   const struct tp_suite_frame *frame)
{
    const struct tp_suite_frame *twin = tp_suite_find_frame(&baseline->suite, frame->id);
    if (twin)
        return twin;
    char *id = tp_format(TP_ANY_TIER "/%s", frame->scene->name);
    twin = tp_suite_find_frame(&baseline->suite, id);
    free(id);
    return twin;
}
