#include "harness/gate/models.h"

#include <stdatomic.h>
#include <string.h>

#include "common/embedded.h"
#include "common/json.h"
#include "common/parallel.h"
#include "harness/command.h"
#include "harness/farm/extend.h"
#include "harness/farm/file_kinds.h"
#include "harness/farm/named_files.h"
#include "harness/gate/frame_id.h"
#include "harness/gate/frame_plan.h"
#include "harness/gate/paths.h"

#define SUBJECT "subject"
#define MODEL_POINTER "/objects/0/model"
#define ANIMATION_POINTER "/objects/0/animation" /* in the built-in stage */

/* Of a clip's length. Its ends are left out, as they are often the pose at rest. */
static const double clip_fractions[] = {0.2, 0.5, 0.8};

extern const struct tp_embedded_file tp_built_in_stage[];

struct model {
    char *relative; /* from the suite's folder */
    char *name;
    const struct tp_model_set *set;
    char *path;
    cJSON *clips;             /* NULL where they are not wanted, or could not be found */
    struct tp_error *problem; /* in that case */
};

struct models {
    struct model *items;
    size_t count, room;
};

static const char *const *model_extensions(void)
{
    const struct tp_file_kind *kind = tp_file_kinds;
    while (!tp_fields_match(kind->fields, MODEL_POINTER))
        kind++;
    return kind->extensions;
}

/* What is left of a path that leads out of the suite's folder. */
static const char *skip_steps_up(const char *path)
{
    path += strspn(path, "/");
    while (tp_starts_with(path, "../"))
        path += strlen("../");
    return path;
}

static bool find_models(const struct tp_suite_settings *settings,
                        const struct tp_revision *revision, const struct tp_model_set *set,
                        struct models *models, struct tp_error *error)
{
    char *glob = tp_path_normalize(set->glob);
    /* Only the folder before the first wildcard is searched. */
    const char *slash = memrchr(glob, '/', strcspn(glob, "*?["));
    char *start = tp_format("%.*s", slash ? (int)(slash + 1 - glob) : 0, glob);
    char *folder = tp_path_below(settings->paths.scenes, start);
    struct tp_strings files = {0};
    size_t before = models->count;
    bool found = tp_revision_list(revision, folder, model_extensions(), &files, error);
    TP_EACH (file, files) {
        char *relative = tp_format("%s%s", start, *file);
        if (tp_path_fits_glob(glob + strlen(start), *file) &&
            !tp_suite_excludes(settings, relative))
            TP_PUSH(
                *models,
                (struct model){relative, tp_path_without_extension(skip_steps_up(relative)), set});
        else
            free(relative);
    }
    /* A misspelt glob must not shrink the gate unnoticed. */
    found =
        found && (models->count > before || revision || TP_REJECT(error, "no model matches it"));
    if (!found)
        tp_error_prefix(error, "%s: the glob \"%s\"", settings->file, set->glob);
    tp_strings_finish(&files);
    free(folder);
    free(start);
    free(glob);
    return found;
}

static int by_name_then_file(const void *a, const void *b)
{
    const struct model *first = a;
    const struct model *second = b;
    int order = strcmp(first->name, second->name);
    order = order ? order : strcmp(first->relative, second->relative);
    return order ? order : TP_ORDER(first->set, second->set);
}

static cJSON *find_subject(const cJSON *objects)
{
    cJSON *object = NULL;
    cJSON_ArrayForEach (object, objects) {
        cJSON *subject = strcmp(tp_json_text(object, "name"), SUBJECT) == 0
                             ? object
                             : find_subject(tp_json_member(object, "children"));
        if (subject)
            return subject;
    }
    return NULL;
}

/* A stage's JSON, with its paths leading from the model's folder. */
static cJSON *read_stage(const struct tp_suite_settings *settings,
                         const struct tp_revision *revision, const struct tp_model_set *set,
                         const char *model_path, struct tp_error *error)
{
    if (!set->scene)
        return cJSON_Parse(tp_built_in_stage->text);
    char *normal = tp_path_normalize(set->scene);
    char *path = tp_path_below(settings->paths.scenes, normal);
    struct tp_strings extended = {0};
    cJSON *stage = tp_scene_read_extended(revision, path, &extended, error);
    if (stage && !find_subject(tp_json_member(stage, "objects"))) {
        tp_error_set(error, TP_FAULT_INPUT,
                     "%s: a scene for models needs an object named \"" SUBJECT "\"", path);
        cJSON_Delete(stage);
        stage = NULL;
    }
    if (stage) {
        char *way = tp_path_between(model_path, path);
        cJSON_DeleteItemFromObjectCaseSensitive(stage, "assets");
        cJSON_DeleteItemFromObjectCaseSensitive(tp_json_member(stage, "check"), "skip");
        tp_scene_move_paths(stage, way);
        free(way);
    }
    tp_strings_finish(&extended);
    free(path);
    free(normal);
    return stage;
}

static bool has_variant(const cJSON *variants, const char *name)
{
    char *key = tp_format("%s@%g", name, clip_fractions[0]);
    bool found = cJSON_GetObjectItem(variants, key); /* in any letter case, as some disks go */
    free(key);
    return found;
}

/* A variant for each fraction. A clip whose name is taken goes by its index, as a scene may call
 * it. */
static void add_clip_variants(cJSON *variants, const cJSON *clip, int index)
{
    struct tp_buffer label = {0};
    tp_frame_id_append(&label, tp_json_text(clip, "name"));
    bool is_taken = has_variant(variants, label.data + strlen("+"));
    char *by_index = tp_format("clip-%d", index);
    for (size_t i = 0; i < TP_COUNT(clip_fractions); i++) {
        char *key =
            tp_format("%s@%g", is_taken ? by_index : label.data + strlen("+"), clip_fractions[i]);
        cJSON *edits = cJSON_AddObjectToObject(variants, key);
        tp_json_add_text(edits, ANIMATION_POINTER,
                         is_taken ? by_index : tp_json_text(clip, "name"));
        cJSON_AddNumberToObject(edits, "/time",
                                clip_fractions[i] * tp_json_number(clip, "duration"));
        free(key);
    }
    free(by_index);
    tp_buffer_finish(&label);
}

/* The scene is taken to lie where the model does, so that errors name the model. */
static void add_model(struct tp_suite *suite, const struct tp_farm *farm, const struct model *model,
                      const char *name)
{
    const char *path = model->path;
    struct tp_suite_scene *scene = tp_suite_add_scene(suite, name, path);
    scene->variants = cJSON_CreateObject();
    int index = 0;
    const cJSON *clip = NULL;
    cJSON_ArrayForEach (clip, model->clips)
        add_clip_variants(scene->variants, clip, index++);
    struct tp_error problem;
    cJSON *stage = model->problem
                       ? NULL
                       : read_stage(suite->settings, farm->revision, model->set, path, &problem);
    if (stage) {
        cJSON *subject = find_subject(tp_json_member(stage, "objects"));
        cJSON_DeleteItemFromObjectCaseSensitive(subject, "shape");
        tp_json_set(subject, "model", tp_json_create_text(tp_path_name(path)));
        scene->file = tp_scene_file_create(farm->revision, path, stage);
        tp_farm_equip_scene(farm, scene->file);
    }
    /* The suite's are meant for its scenes. */
    if (!model->set->scene)
        scene->settings.times.count = scene->settings.cameras.count = 0;
    tp_plan_frames(suite, scene, model->problem ? model->problem : &problem);
}

struct clip_search {
    struct model *models;
    const struct tp_revision *revision;
    struct tp_clip_finder *finder;
    atomic_bool has_stopped;
};

/* Whether the farm or git has failed, which must not pass for a broken model. */
static bool stops_the_run(const struct tp_error *error)
{
    return error->fault == TP_FAULT_STORAGE ||
           (tp_exit_for(error) == TP_EXIT_FARM && error->fault != TP_FAULT_CRASH &&
            error->fault != TP_FAULT_DEADLINE);
}

static void find_clips(void *context, int index)
{
    struct clip_search *search = context;
    struct model *model = &search->models[index];
    if (model->set->scene || search->has_stopped)
        return;
    struct tp_error error;
    model->clips = tp_clips_find(search->finder, search->revision, model->path, &error);
    if (model->clips)
        return;
    model->problem = TP_NEW(struct tp_error);
    *model->problem = error;
    if (stops_the_run(&error))
        search->has_stopped = true;
}

static bool find_all_clips(struct models *models, const struct tp_revision *revision,
                           struct tp_clip_finder *finder, struct tp_error *error)
{
    struct clip_search search = {models->items, revision, finder};
    tp_parallel_for((int)models->count, 0, find_clips, &search);
    TP_EACH (model, *models) {
        if (model->problem && stops_the_run(model->problem)) {
            *error = *model->problem;
            return false;
        }
    }
    return true;
}

static bool shares_name(const struct models *models, const struct model *model)
{
    const struct model *first = model;
    const struct model *last = model;
    while (first > models->items && strcmp(first[-1].name, model->name) == 0)
        first--;
    while (last + 1 < models->items + models->count && strcmp(last[1].name, model->name) == 0)
        last++;
    return strcmp(first->relative, last->relative) != 0;
}

bool tp_suite_add_models(struct tp_suite *suite, const struct tp_farm *farm,
                         struct tp_clip_finder *clips, struct tp_error *error)
{
    struct models models = {0};
    bool found = true;
    TP_EACH (set, suite->settings->models)
        found = found && find_models(suite->settings, farm->revision, set, &models, error);
    TP_SORT(models, by_name_then_file);
    TP_EACH (model, models) {
        char *joined = tp_path_below(suite->settings->paths.scenes, model->relative);
        model->path = tp_path_normalize(joined);
        free(joined);
    }
    found = found && find_all_clips(&models, farm->revision, clips, error);
    /* The first glob that matches a model has it. */
    for (size_t i = 0; found && i < models.count; i++) {
        const struct model *model = &models.items[i];
        if (!i || strcmp(model[-1].relative, model->relative) != 0)
            add_model(suite, farm, model,
                      shares_name(&models, model) ? skip_steps_up(model->relative) : model->name);
    }
    TP_EACH (model, models) {
        free(model->relative);
        free(model->name);
        free(model->path);
        free(model->problem);
        cJSON_Delete(model->clips);
    }
    free(models.items);
    return found;
}
