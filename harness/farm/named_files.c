#include "harness/farm/named_files.h"

#include <ctype.h>
#include <string.h>

#include "harness/farm/file_kinds.h"

struct walk {
    void (*visit)(cJSON *string, void *context);
    void *context;
    struct tp_buffer pointer;
};

static bool takes_files(const char *pointer)
{
    for (const struct tp_file_kind *kind = tp_file_kinds; kind->name; kind++) {
        if (tp_fields_match(kind->fields, pointer))
            return true;
    }
    return false;
}

/* Keys go into the pointer unescaped, so that a variant's pointers are taken for their fields. */
static void walk_fields(struct walk *walk, const cJSON *json)
{
    size_t length = walk->pointer.size;
    int index = 0;
    for (cJSON *child = json->child; child; child = child->next, index++) {
        if (!cJSON_IsString(child) && !child->child)
            continue;
        if (child->string)
            tp_buffer_printf(&walk->pointer, "/%s", child->string);
        else
            tp_buffer_printf(&walk->pointer, "/%d", index);
        if (cJSON_IsString(child) && takes_files(walk->pointer.data))
            walk->visit(child, walk->context);
        else if (strcmp(walk->pointer.data, "/shaders") != 0 &&
                 strcmp(walk->pointer.data, "/assets") != 0)
            walk_fields(walk, child);
        tp_buffer_truncate(&walk->pointer, length);
    }
}

static void add_path(cJSON *string, void *paths)
{
    char *path = tp_path_normalize(string->valuestring);
    tp_strings_add(paths, "%s", path);
    free(path);
}

void tp_scene_list_named_files(const cJSON *scene, struct tp_strings *paths)
{
    struct walk walk = {add_path, paths};
    walk_fields(&walk, scene);
    tp_buffer_finish(&walk.pointer);
}

bool tp_looks_like_file(const char *text)
{
    return isalpha((unsigned char)*tp_path_extension(text)) && !strchr(text, ':');
}

static void move_path(cJSON *string, void *scene_path)
{
    if (!tp_looks_like_file(string->valuestring))
        return;
    char *joined = tp_path_beside(scene_path, string->valuestring);
    free(string->valuestring);
    string->valuestring = tp_path_normalize(joined);
    free(joined);
}

void tp_scene_move_paths(cJSON *scene, const char *path)
{
    struct walk walk = {move_path, (void *)path};
    if (tp_path_name(path) > path)
        walk_fields(&walk, scene);
    tp_buffer_finish(&walk.pointer);
}
