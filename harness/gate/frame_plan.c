#include "harness/gate/frame_plan.h"

#include <string.h>

#include "common/json.h"
#include "harness/command.h"
#include "harness/gate/frame_id.h"
#include "harness/pointer.h"
#include "renderer/scene/tier.h"

enum {
    MAX_FRAMES = 100000 /* of one scene */
};

struct tp_scene_file *tp_scene_with_edits(struct tp_scene_file *scene, const cJSON *edits,
                                          struct tp_error *error)
{
    struct tp_scene_file *copy = tp_scene_file_copy(scene);
    /* Its variants may name files that this one has no use for. */
    cJSON_DeleteItemFromObjectCaseSensitive(copy->json, "check");
    const cJSON *edit = NULL;
    cJSON_ArrayForEach (edit, edits) {
        if (!tp_pointer_set(copy->json, edit->string, edit, error)) {
            tp_error_locate_key(error, edit->string);
            tp_error_locate_key(error, edits->string);
            tp_error_locate(error, "/check/variants");
            tp_scene_file_destroy(copy);
            return NULL;
        }
    }
    return copy;
}

static void add_times(struct tp_suite *suite, struct tp_suite_frame frame, const char *id)
{
    const struct tp_numbers *times = &frame.scene->settings.times;
    for (size_t i = 0; i < times->count || i == 0; i++) {
        frame.time = times->count ? &times->items[i] : NULL;
        /* Adding 0 turns -0 into 0. */
        frame.id =
            times->count > 1 ? tp_format("%s@%.15g", id, times->items[i] + 0) : tp_format("%s", id);
        TP_PUSH(suite->frames, frame);
    }
}

static void add_cameras(struct tp_suite *suite, struct tp_suite_frame frame)
{
    const struct tp_names *cameras = &frame.scene->settings.cameras;
    for (size_t i = 0; i < cameras->count || i == 0; i++) {
        struct tp_buffer id = {0};
        tp_buffer_printf(&id, "%s/%s", frame.tier, frame.scene->name);
        frame.camera = cameras->count ? cameras->items[i] : NULL;
        tp_frame_id_append(&id, frame.edits ? frame.edits->string : NULL);
        tp_frame_id_append(&id, frame.camera);
        add_times(suite, frame, id.data);
        tp_buffer_finish(&id);
    }
}

static bool is_wanted(const struct tp_names *wanted, const char *tier)
{
    TP_EACH (name, *wanted) {
        if (strcasecmp(*name, tier) == 0)
            return true;
    }
    return !wanted->count;
}

static bool resolve_tiers(struct tp_suite *suite, const struct tp_suite_scene *scene,
                          struct tp_tiers *tiers, struct tp_error *error)
{
    if (!tp_tiers_resolve(&suite->parser, tp_json_member(scene->file->json, "tiers"), tiers, error))
        return false;
    TP_EACH (name, scene->settings.tiers) {
        if (!tp_tiers_find(tiers, *name, error)) {
            tp_error_locate(error, "/check/tiers");
            return false;
        }
    }
    TP_EACH (tier, *tiers)
        tp_strings_add(&suite->tiers, "%s", tier->name);
    return true;
}

/* Those of its settings go before any that it has already. */
static bool read_variants(struct tp_suite_scene *scene, struct tp_error *error)
{
    const struct tp_check *settings = &scene->settings;
    cJSON *own = settings->variants ? cJSON_Parse(settings->variants) : cJSON_CreateObject();
    bool valid = true;
    for (const cJSON *edits = own->child; valid && edits; edits = edits->next) {
        struct tp_scene_file *trial = tp_scene_with_edits(scene->file, edits, error);
        valid = trial;
        tp_scene_file_destroy(trial);
    }
    const cJSON *given = NULL;
    cJSON_ArrayForEach (given, scene->variants)
        cJSON_AddItemToObject(own, given->string, cJSON_Duplicate(given, true));
    cJSON_Delete(scene->variants);
    scene->variants = own;
    return valid;
}

static void add_variant(struct tp_suite *suite, const struct tp_suite_scene *scene,
                        const struct tp_tiers *tiers, const cJSON *edits)
{
    TP_EACH (tier, *tiers) {
        if (is_wanted(&scene->settings.tiers, tier->name))
            add_cameras(
                suite, (struct tp_suite_frame){.scene = scene, .tier = tier->name, .edits = edits});
    }
}

static bool plan(struct tp_suite *suite, struct tp_suite_scene *scene, struct tp_error *error)
{
    struct tp_tiers tiers;
    if (!tp_suite_layer_settings(suite, scene, tp_json_member(scene->file->json, "check"), error) ||
        !resolve_tiers(suite, scene, &tiers, error) || !read_variants(scene, error))
        return false;
    if (scene->settings.skip)
        return true;
    size_t first = suite->frames.count;
    add_variant(suite, scene, &tiers, NULL);
    size_t count =
        (suite->frames.count - first) * (1 + (size_t)cJSON_GetArraySize(scene->variants));
    if (count > MAX_FRAMES) {
        while (suite->frames.count > first)
            free(suite->frames.items[--suite->frames.count].id);
        return TP_REJECT_AT(error, "/check", "%zu frames, over the limit of %d for a scene", count,
                            MAX_FRAMES);
    }
    const cJSON *edits = NULL;
    cJSON_ArrayForEach (edits, scene->variants)
        add_variant(suite, scene, &tiers, edits);
    return true;
}

void tp_plan_frames(struct tp_suite *suite, struct tp_suite_scene *scene,
                    const struct tp_error *problem)
{
    struct tp_error error;
    size_t length = strlen(scene->path);
    if (tp_utf8_span((struct tp_bytes){scene->path, length}) < length)
        tp_error_set(&error, TP_FAULT_INPUT, "%s: the file's name is not UTF-8", scene->path);
    else if (!scene->file)
        error = *problem;
    else if (plan(suite, scene, &error))
        return;
    else
        tp_error_in_file(&error, scene->path);
    scene->problem = tp_format("%s", error.detail);
    TP_PUSH(suite->frames,
            (struct tp_suite_frame){tp_format(TP_ANY_TIER "/%s", scene->name), scene});
}
