#include "harness/farm/uploads.h"

#include <string.h>

#include "common/json.h"
#include "harness/farm/file_kinds.h"

/* A reason to send a file: a field of the scene takes it, or that field's file may name it. */
struct use {
    const struct tp_file_kind *kind;
    char *pointer;
    bool is_side_file;
};

struct search {
    const struct tp_revision *revision;
    const char *path;
    TP_ARRAY(struct use) uses;
};

char *tp_upload_locate(const struct tp_revision *revision, const char *scene_path, const char *path)
{
    char *spelled = tp_path_beside(scene_path, path);
    char *on_disk = tp_revision_find_in_any_case(revision, spelled);
    free(spelled);
    return on_disk;
}

static size_t steps_up(const char *path)
{
    size_t steps = 0;
    while (tp_starts_with(path + steps * strlen("../"), "../"))
        steps++;
    return steps;
}

/* Textures often lie beside a model's folder, so a side file may be one level further out. */
static bool is_near(const char *owner, const char *path)
{
    if (path[0] != '/')
        return steps_up(path) <= steps_up(owner) + 1;
    char *above = tp_path_beside(owner, "..");
    char *root = tp_path_normalize(above);
    bool near = owner[0] == '/' && tp_starts_with(path, root) && path[strlen(root)] == '/';
    free(root);
    free(above);
    return near;
}

/* Keeps one use of each kind: the first field that takes the file, or else the first owner. */
static void add_use(struct search *search, const struct tp_file_kind *kind, const char *pointer,
                    bool is_side_file)
{
    TP_EACH (use, search->uses) {
        if (use->kind != kind)
            continue;
        if (use->is_side_file && !is_side_file) {
            free(use->pointer);
            *use = (struct use){kind, tp_format("%s", pointer)};
        }
        return;
    }
    TP_PUSH(search->uses, (struct use){kind, tp_format("%s", pointer), is_side_file});
}

static void find_uses_of_field(struct search *search, const char *value, const char *pointer)
{
    char *named = tp_path_normalize(value);
    bool is_itself = strcmp(named, search->path) == 0;
    for (const struct tp_file_kind *kind = tp_file_kinds; kind->name; kind++) {
        if (is_itself && tp_fields_match(kind->fields, pointer))
            add_use(search, kind, pointer, false);
        else if (!is_itself && tp_fields_match(kind->side_file_of, pointer) &&
                 is_near(named, search->path) &&
                 tp_name_index(kind->extensions, tp_path_extension(search->path)) >= 0)
            add_use(search, kind, pointer, true);
    }
    free(named);
}

static void find_uses(struct search *search, const cJSON *json, struct tp_buffer *pointer)
{
    if (cJSON_IsString(json))
        find_uses_of_field(search, json->valuestring, tp_buffer_text(pointer));
    size_t length = pointer->size;
    int index = 0;
    for (const cJSON *child = json->child; child; child = child->next, index++) {
        if (!cJSON_IsString(child) && !child->child)
            continue;
        if (child->string)
            tp_pointer_append(pointer, child->string);
        else
            tp_buffer_printf(pointer, "/%d", index);
        find_uses(search, child, pointer);
        tp_buffer_truncate(pointer, length);
    }
}

static bool read_for(const struct search *search, const char *on_disk, struct tp_buffer *contents,
                     struct tp_error *error)
{
    bool found = tp_revision_read(search->revision, on_disk, contents, error);
    const struct use *blamed = search->uses.items;
    for (size_t i = 0; found && i < search->uses.count; i++) {
        blamed = &search->uses.items[i];
        if (tp_file_kind_check(blamed->kind, on_disk, tp_buffer_bytes(contents), error))
            return true;
    }
    tp_buffer_finish(contents);
    /* Which of several asked for a side file is not known. */
    if (blamed->is_side_file)
        tp_error_prefix(error, "a model or a shader names a file of its own");
    else
        tp_error_locate(error, "%s", blamed->pointer);
    return false;
}

static struct search start_search(const struct tp_revision *revision, const cJSON *scene,
                                  const char *path)
{
    struct search search = {revision, path};
    struct tp_buffer pointer = {0};
    find_uses(&search, scene, &pointer);
    tp_buffer_finish(&pointer);
    return search;
}

static void finish_search(struct search *search)
{
    TP_EACH (use, search->uses)
        free(use->pointer);
    free(search->uses.items);
}

bool tp_upload_is_allowed(const cJSON *scene, const char *path)
{
    struct search search = start_search(NULL, scene, path);
    finish_search(&search);
    return search.uses.count;
}

bool tp_upload_read(const struct tp_revision *revision, const cJSON *scene, const char *path,
                    const char *on_disk, struct tp_buffer *contents, struct tp_error *error)
{
    struct search search = start_search(revision, scene, path);
    bool allowed = search.uses.count ? read_for(&search, on_disk, contents, error)
                                     : TP_REJECT(error,
                                                 "the daemon asks for %s, which is neither named "
                                                 "in the scene by a field that takes files, "
                                                 "nor a side file near one that is",
                                                 path);
    finish_search(&search);
    return allowed;
}
