#include "renderer/assets/model.h"

#include <string.h>

#include <assimp/cimport.h>

#include "renderer/assets/model/import.h"

/* Which files a model needs depends on those read so far: an OBJ names an MTL, which names
 * pictures. So the cache holds a chain. Each link names the next file, whose hash leads on to the
 * next link, and the last link holds the model. */
struct link {
    char *next_file;
    struct tp_model *model;
};

static void destroy_model(struct tp_model *model)
{
    if (!model)
        return;
    TP_EACH (part, model->parts) {
        struct tp_mesh *mesh = (struct tp_mesh *)part->mesh;
        tp_mesh_finish(mesh);
        free(mesh);
    }
    TP_EACH (picture, model->pictures) {
        tp_image_finish(&(*picture)->image);
        free(*picture);
    }
    free(model->parts.items);
    free(model->pictures.items);
    tp_arena_finish(&model->names);
    tp_strings_finish(&model->ignored);
    free(model);
}

static void destroy_link(void *value)
{
    struct link *link = value;
    free(link->next_file);
    destroy_model(link->model);
    free(link);
}

static struct tp_digest follow(struct tp_digest key, const struct tp_digest *file)
{
    const struct tp_digest both[2] = {key, *file};
    return tp_digest_derive("model link", both, sizeof(both));
}

static const struct tp_model *find_cached(struct tp_loader *loader, struct tp_digest key)
{
    const struct link *link = tp_cache_find(loader->cache, &key);
    while (link && link->next_file) {
        struct tp_error reported_by_the_import;
        const struct tp_digest *file =
            tp_loader_find(loader, link->next_file, &reported_by_the_import);
        if (!file)
            return NULL;
        key = follow(key, file);
        link = tp_cache_find(loader->cache, &key);
    }
    return link ? link->model : NULL;
}

static void add_link(struct tp_cache *cache, const struct tp_digest *key, struct link link,
                     size_t bytes)
{
    struct link *kept = TP_NEW(struct link);
    *kept = link;
    tp_cache_add(cache, key, (struct tp_cache_item){kept, bytes, destroy_link});
}

/* Hands the import's model over to the cache. */
static const struct tp_model *keep(const struct tp_import *import, struct tp_digest key)
{
    struct tp_cache *cache = import->loader->cache;
    TP_EACH (file, import->side_files) {
        if (!tp_cache_find(cache, &key))
            add_link(cache, &key, (struct link){.next_file = tp_format("%s", file->path)}, 0);
        key = follow(key, &file->digest);
    }
    struct tp_model *model = import->model;
    /* The end of a chain can outlive its start. */
    const struct link *survivor = tp_cache_find(cache, &key);
    if (survivor) {
        destroy_model(model);
        return survivor->model;
    }
    size_t bytes = import->picture_bytes;
    model->key = key;
    TP_EACH (part, model->parts) {
        struct tp_mesh *mesh = (struct tp_mesh *)part->mesh;
        mesh->key = key = tp_digest_derive("next part", &key, sizeof(key));
        bytes += tp_mesh_bytes(mesh);
    }
    add_link(cache, &model->key, (struct link){.model = model}, bytes);
    return model;
}

static bool import_model(struct tp_import *import, struct tp_error *error)
{
    if (!tp_check_not_utf16(import->file, error))
        return false;
    if (!import->file.size)
        return TP_REJECT(error, "the file is empty");
    if (import->is_gltf)
        import->format = tp_begins_with(import->file, "glTF") ? "glb" : "gltf";
    if (strcmp(import->format, "obj") == 0 && !tp_obj_check(import, error))
        return false;
    return (!import->is_gltf || tp_gltf_check(import, error)) && tp_import_scene(import, error) &&
           tp_import_parts(import, error);
}

static const struct tp_model *read_model(struct tp_import *import, struct tp_digest key,
                                         struct tp_error *error)
{
    struct tp_buffer file = {0};
    if (!tp_loader_read(import->loader, import->path, &file, error))
        return NULL;
    import->file = tp_skip_bom(tp_buffer_bytes(&file));
    import->model = TP_NEW(struct tp_model);
    const struct tp_model *model = NULL;
    if (import_model(import, error)) {
        model = keep(import, key);
    } else {
        tp_error_prefix(error, "%s", import->path);
        destroy_model(import->model);
    }
    aiReleaseImport(import->scene);
    TP_EACH (side_file, import->side_files) {
        free(side_file->path);
        tp_buffer_finish(&side_file->contents);
    }
    free(import->side_files.items);
    tp_buffer_finish(&file);
    return model;
}

const struct tp_model *tp_model_load(struct tp_loader *loader, const char *path, bool textured,
                                     struct tp_error *error)
{
    static const char *const formats[] = {"gltf", "glb", "obj", "fbx", NULL};
    int format = tp_name_index(formats, tp_path_extension(path));
    if (format < 0) {
        tp_error_set(error, TP_FAULT_INPUT, "%s: a model is a .gltf, .glb, .obj or .fbx file",
                     path);
        return NULL;
    }
    const struct tp_digest *digest = tp_loader_find(loader, path, error);
    if (!digest)
        return NULL;
    struct tp_hasher hasher = tp_hasher_start("model");
    tp_hasher_add_text(&hasher, path);
    TP_HASH(&hasher, textured);
    TP_HASH(&hasher, *digest);
    struct tp_digest key = tp_hasher_end(&hasher);

    const struct tp_model *model = find_cached(loader, key);
    if (!model) {
        model = read_model(&(struct tp_import){.loader = loader,
                                               .path = path,
                                               .format = formats[format],
                                               .is_gltf = tp_starts_with(formats[format], "gl"),
                                               .textured = textured},
                           key, error);
    }
    if (model && model->ignored.count) {
        struct tp_buffer list = {0};
        TP_EACH (item, model->ignored)
            tp_buffer_list(&list, *item);
        tp_strings_add(&loader->warnings, "%s: ignored %s", path, tp_buffer_text(&list));
        tp_buffer_finish(&list);
    }
    return model;
}
