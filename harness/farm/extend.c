#include "harness/farm/extend.h"

#include <string.h>

#include "common/json.h"
#include "harness/command.h"
#include "harness/farm/named_files.h"

enum {
    MAX_DEPTH = 16
};

/* The scenes that are being read, innermost first. */
struct chain {
    const char *path; /* normalized */
    const struct chain *outer;
    int depth;
};

static bool check_unique_keys(const cJSON *object, const cJSON *member, struct tp_error *error)
{
    return tp_json_member(object, member->string) == member ||
           TP_REJECT(error, "this field is given twice");
}

static bool merge(cJSON *target, const cJSON *patch, struct tp_error *error)
{
    for (const cJSON *member = patch->child; member; member = member->next) {
        cJSON *old = tp_json_member(target, member->string);
        bool merged = check_unique_keys(patch, member, error);
        if (cJSON_IsNull(member))
            cJSON_DeleteItemFromObjectCaseSensitive(target, member->string);
        else if (cJSON_IsObject(member) && cJSON_IsObject(old))
            merged = merged && merge(old, member, error);
        else
            tp_json_set(target, member->string, cJSON_Duplicate(member, true));
        if (!merged) {
            tp_error_locate_key(error, member->string);
            return false;
        }
    }
    return true;
}

static cJSON *read_scene(const struct tp_revision *revision, const char *path,
                         const struct chain *outer, struct tp_strings *files,
                         struct tp_error *error);

static bool check_chain(const struct chain *chain, const char *path, struct tp_error *error)
{
    char *normal = tp_path_normalize(path);
    bool loops = false;
    for (const struct chain *link = chain; link; link = link->outer)
        loops = loops || strcmp(link->path, normal) == 0;
    free(normal);
    return !(loops || chain->depth >= MAX_DEPTH) ||
           (loops ? TP_REJECT(error, "%s extends itself in a loop", path)
                  : TP_REJECT(error, "scenes extend each other more than %d deep", MAX_DEPTH));
}

static cJSON *read_parent(const struct tp_revision *revision, const struct chain *chain,
                          const cJSON *name, struct tp_strings *files, struct tp_error *error)
{
    if (!cJSON_IsString(name) || !name->valuestring[0]) {
        tp_error_set(error, TP_FAULT_INPUT, "expected the path of a scene");
        return NULL;
    }
    char *relative = tp_path_normalize(name->valuestring);
    char *spelled = tp_path_beside(chain->path, relative);
    char *path = tp_revision_find_in_any_case(revision, spelled);
    tp_strings_add(files, "%s", path);
    cJSON *parent =
        check_chain(chain, path, error) ? read_scene(revision, path, chain, files, error) : NULL;
    if (parent) {
        /* These speak of the file, such as a rig that is not to be checked by itself. */
        cJSON_DeleteItemFromObjectCaseSensitive(parent, "description");
        cJSON_DeleteItemFromObjectCaseSensitive(tp_json_member(parent, "check"), "skip");
        tp_scene_move_paths(parent, relative);
    } else {
        error->pointer[0] = '\0';
        error->line = 0;
    }
    free(path);
    free(spelled);
    free(relative);
    return parent;
}

static cJSON *read_scene(const struct tp_revision *revision, const char *path,
                         const struct chain *outer, struct tp_strings *files,
                         struct tp_error *error)
{
    cJSON *scene = tp_read_json(revision, path, error);
    if (scene && !cJSON_IsObject(scene)) {
        tp_error_set(error, TP_FAULT_INPUT, "%s: a scene must be a JSON object", path);
        cJSON_Delete(scene);
        return NULL;
    }
    cJSON *name = cJSON_DetachItemFromObjectCaseSensitive(scene, "extend");
    if (!scene || !name)
        return scene;
    char *normal = tp_path_normalize(path);
    struct chain chain = {normal, outer, outer ? outer->depth + 1 : 1};
    cJSON *joined = read_parent(revision, &chain, name, files, error);
    if (!joined)
        tp_error_locate(error, "/extend");
    if (!joined || !merge(joined, scene, error)) {
        tp_error_in_file(error, path);
        cJSON_Delete(joined);
        joined = NULL;
    }
    cJSON_Delete(name);
    cJSON_Delete(scene);
    free(normal);
    return joined;
}

cJSON *tp_scene_read_extended(const struct tp_revision *revision, const char *path,
                              struct tp_strings *files, struct tp_error *error)
{
    return read_scene(revision, path, NULL, files, error);
}
