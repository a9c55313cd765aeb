#include "harness/farm/scene_file.h"

#include <ctype.h>
#include <limits.h>
#include <string.h>

#include "common/json.h"
#include "harness/command.h"
#include "harness/farm/extend.h"
#include "harness/farm/project.h"
#include "harness/farm/uploads.h"
#include "harness/outputs.h"

struct tp_scene_file *tp_scene_file_create(const struct tp_revision *revision, const char *path,
                                           cJSON *json)
{
    struct tp_scene_file *scene = TP_NEW(struct tp_scene_file);
    *scene = (struct tp_scene_file){.path = tp_format("%s", path),
                                    .revision = revision,
                                    .json = json,
                                    .lock = PTHREAD_MUTEX_INITIALIZER};
    return scene;
}

/* A file that the scene names is no place for an output, even if this frame does not need it. */
static void add_named_inputs(const char *scene_path, const cJSON *json)
{
    if (cJSON_IsString(json) && strlen(json->valuestring) < PATH_MAX &&
        isalpha((unsigned char)*tp_path_extension(json->valuestring))) {
        char *path = tp_path_normalize(json->valuestring);
        char *on_disk = tp_upload_locate(NULL, scene_path, path);
        tp_outputs_add_input(on_disk);
        free(on_disk);
        free(path);
    }
    for (const cJSON *child = json->child; child; child = child->next)
        add_named_inputs(scene_path, child);
}

struct tp_scene_file *tp_scene_file_load(const struct tp_revision *revision, const char *path,
                                         struct tp_error *error)
{
    struct tp_strings extended = {0};
    cJSON *json = tp_scene_read_extended(revision, path, &extended, error);
    if (!json) {
        tp_strings_finish(&extended);
        return NULL;
    }
    /* The files on disk decide what is drawn, never hashes that were saved with the scene. */
    if (cJSON_IsObject(tp_json_member(json, "assets")))
        cJSON_DeleteItemFromObjectCaseSensitive(json, "assets");
    cJSON_DeleteItemFromObjectCaseSensitive(json, "absent");
    if (!revision)
        add_named_inputs(path, json);
    struct tp_scene_file *scene = tp_scene_file_create(revision, path, json);
    scene->files = extended;
    return scene;
}

struct tp_scene_file *tp_scene_file_of_model(const struct tp_revision *revision, const char *path)
{
    cJSON *json = cJSON_CreateObject();
    cJSON *object = cJSON_CreateObject();
    tp_json_add_text(object, "model", tp_path_name(path));
    cJSON_AddItemToArray(cJSON_AddArrayToObject(json, "objects"), object);
    return tp_scene_file_create(revision, path, json);
}

struct tp_scene_file *tp_scene_file_copy(struct tp_scene_file *scene)
{
    pthread_mutex_lock(&scene->lock);
    struct tp_scene_file *copy =
        tp_scene_file_create(scene->revision, scene->path, cJSON_Duplicate(scene->json, true));
    copy->shaders = scene->shaders;
    TP_EACH (file, scene->files)
        tp_strings_add(&copy->files, "%s", *file);
    pthread_mutex_unlock(&scene->lock);
    return copy;
}

void tp_scene_file_destroy(struct tp_scene_file *scene)
{
    if (!scene)
        return;
    cJSON_Delete(scene->json);
    tp_strings_finish(&scene->files);
    free(scene->path);
    free(scene);
}

void tp_scene_file_use_shaders(struct tp_scene_file *scene, const struct tp_shader_tree *shaders)
{
    scene->shaders = shaders;
    tp_json_set(scene->json, "shaders", tp_shader_tree_to_json(shaders));
}

void tp_scene_file_use_tiers(struct tp_scene_file *scene, const cJSON *definitions)
{
    const cJSON *own = tp_json_member(scene->json, "tiers");
    if (!definitions || (own && !cJSON_IsArray(own)))
        return;
    cJSON *all = cJSON_Duplicate(definitions, true);
    const cJSON *definition = NULL;
    cJSON_ArrayForEach (definition, own)
        cJSON_AddItemToArray(all, cJSON_Duplicate(definition, true));
    tp_json_set(scene->json, "tiers", all);
}

char *tp_scene_file_print(struct tp_scene_file *scene)
{
    pthread_mutex_lock(&scene->lock);
    char *text = cJSON_PrintUnformatted(scene->json);
    pthread_mutex_unlock(&scene->lock);
    return text;
}

static bool supply_asset(struct tp_scene_file *scene, const char *path, struct tp_buffer *contents,
                         struct tp_error *error)
{
    char *on_disk = tp_starts_with(path, TP_PROJECT_ROOT)
                        ? tp_project_locate(scene->revision, scene->path, scene->json, path, error)
                        : tp_upload_locate(scene->revision, scene->path, path);
    if (!on_disk)
        return false;
    tp_strings_add(&scene->files, "%s", on_disk);
    bool found = tp_upload_read(scene->revision, scene->json, path, on_disk, contents, error);
    free(on_disk);
    if (!found)
        return false;
    struct tp_digest digest = tp_digest_of(tp_buffer_bytes(contents));
    cJSON *assets = tp_json_member(scene->json, "assets");
    tp_json_set(assets ? assets : cJSON_AddObjectToObject(scene->json, "assets"), path,
                cJSON_CreateString(tp_digest_format(&digest).hex));
    return true;
}

void tp_scene_file_offer(struct tp_scene_file *scene, const char *path)
{
    struct tp_buffer contents = {0};
    struct tp_error met_again_if_it_is_needed;
    pthread_mutex_lock(&scene->lock);
    if (!tp_json_member(tp_json_member(scene->json, "assets"), path))
        supply_asset(scene, path, &contents, &met_again_if_it_is_needed);
    pthread_mutex_unlock(&scene->lock);
    tp_buffer_finish(&contents);
}

bool tp_scene_file_note_absent(struct tp_scene_file *scene, const char *path)
{
    char *normal = tp_path_normalize(path);
    char *on_disk = tp_upload_locate(scene->revision, scene->path, normal);
    pthread_mutex_lock(&scene->lock);
    /* The server learns nothing of a file that it may not have. */
    bool is_allowed = tp_upload_is_allowed(scene->json, normal);
    /* Two files that differ only in letter case are a fault, which reading will name. */
    bool found = scene->revision ? tp_revision_has(scene->revision, on_disk)
                                 : tp_file_count_in_any_case(on_disk);
    bool is_absent = !is_allowed || !found;
    cJSON *list = tp_json_member(scene->json, "absent");
    if (is_absent && !tp_json_list_has(list, normal)) {
        cJSON_AddItemToArray(list ? list : cJSON_AddArrayToObject(scene->json, "absent"),
                             tp_json_create_text(normal));
        tp_strings_add(&scene->files, "%s", on_disk);
        if (found)
            tp_warn("%s is not sent: it is no texture or MTL file near its model", on_disk);
    }
    pthread_mutex_unlock(&scene->lock);
    free(on_disk);
    free(normal);
    return is_absent;
}

bool tp_scene_file_supply(struct tp_scene_file *scene, const cJSON *missing,
                          struct tp_buffer *contents, struct tp_error *error)
{
    const struct tp_local_shader *shader =
        tp_shader_tree_find(scene->shaders, tp_json_text(missing, "sha256"));
    if (shader) {
        tp_buffer_append(contents, shader->text.data, shader->text.size);
        return true;
    }
    char *path = tp_path_normalize(tp_json_text(missing, "path"));
    pthread_mutex_lock(&scene->lock);
    bool supplied = false;
    if (!scene->shaders && tp_json_member(tp_json_member(scene->json, "shaders"), path))
        tp_error_set(error, TP_FAULT_INPUT, "the daemon lacks the shader %s: give --shaders", path);
    else
        supplied = supply_asset(scene, path, contents, error);
    pthread_mutex_unlock(&scene->lock);
    free(path);
    return supplied;
}
