#include "harness/farm/shader_tree.h"

#include <string.h>

#include "common/json.h"
#include "harness/farm/file_kinds.h"

#define INTERFACE_FILE "interface.version"

/* So that a checkout on Windows has the digests that the goldens record. */
static void drop_bom_and_carriage_returns(struct tp_buffer *text)
{
    struct tp_bytes source = tp_skip_bom(tp_buffer_bytes(text));
    const char *letters = source.data;
    size_t kept = 0;
    for (size_t i = 0; i < source.size; i++) {
        if (letters[i] != '\r' || letters[i + 1] != '\n')
            text->data[kept++] = letters[i];
    }
    tp_buffer_truncate(text, kept);
}

static bool add_file(struct tp_shader_tree *tree, const struct tp_revision *revision,
                     const char *folder, const char *relative, struct tp_error *error)
{
    const char *name = tp_path_name(relative);
    char *path = tp_format("%s/%s", folder, relative);
    struct tp_buffer text = {0};
    const struct tp_file_kind *kind =
        strcmp(name, INTERFACE_FILE) == 0 ? &tp_interface_file_kind : &tp_shader_file_kind;
    bool found = tp_revision_read(revision, path, &text, error) &&
                 tp_file_kind_check(kind, path, tp_buffer_bytes(&text), error);
    if (found) {
        drop_bom_and_carriage_returns(&text);
        struct tp_digest digest = tp_digest_of(tp_buffer_bytes(&text));
        TP_PUSH(tree->files,
                (struct tp_local_shader){tp_format("%s", name), text, tp_digest_format(&digest)});
    } else {
        tp_buffer_finish(&text);
    }
    free(path);
    return found;
}

/* A shader is known by its file's name alone, wherever in the tree it lies. */
static bool check_names(const char *folder, const struct tp_strings *paths, struct tp_error *error)
{
    TP_EACH (path, *paths) {
        for (char **earlier = paths->items; earlier < path; earlier++) {
            if (strcmp(tp_path_name(*earlier), tp_path_name(*path)) == 0) {
                return TP_REJECT(error,
                                 "%s/%s and %s/%s have one name; a shader's must be unique across "
                                 "the subfolders",
                                 folder, *earlier, folder, *path);
            }
        }
    }
    return true;
}

struct tp_shader_tree *tp_shader_tree_load(const struct tp_revision *revision, const char *folder,
                                           struct tp_error *error)
{
    struct tp_strings names = {0};
    bool loaded =
        tp_revision_list(revision, folder, tp_shader_file_kind.extensions, &names, error) &&
        (names.count ||
         TP_REJECT(error, "%s holds no .vert, .frag, .glsl, .gdshader or .gdshaderinc file",
                   folder)) &&
        check_names(folder, &names, error);
    char *interface = tp_format("%s/" INTERFACE_FILE, folder);
    if (tp_revision_has(revision, interface))
        tp_strings_add(&names, INTERFACE_FILE);
    free(interface);

    struct tp_shader_tree *tree = TP_NEW(struct tp_shader_tree);
    TP_EACH (name, names)
        loaded = loaded && add_file(tree, revision, folder, *name, error);
    tp_strings_finish(&names);
    if (loaded)
        return tree;
    tp_shader_tree_destroy(tree);
    return NULL;
}

void tp_shader_tree_destroy(struct tp_shader_tree *tree)
{
    if (!tree)
        return;
    TP_EACH (file, tree->files) {
        free(file->name);
        tp_buffer_finish(&file->text);
    }
    free(tree->files.items);
    free(tree);
}

cJSON *tp_shader_tree_to_json(const struct tp_shader_tree *tree)
{
    cJSON *json = cJSON_CreateObject();
    TP_EACH (file, tree->files)
        tp_json_add_text(json, file->name, file->sha256.hex);
    return json;
}

const struct tp_local_shader *tp_shader_tree_find(const struct tp_shader_tree *tree,
                                                  const char *sha256)
{
    for (size_t i = 0; tree && i < tree->files.count; i++) {
        if (strcmp(tree->files.items[i].sha256.hex, sha256) == 0)
            return &tree->files.items[i];
    }
    return NULL;
}
