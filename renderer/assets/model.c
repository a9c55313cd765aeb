#include "renderer/assets/model.h"

#include <stdio.h>
#include <string.h>

#include "renderer/assets/model/import.h"
#include "renderer/assets/model/side_files.h"

/* Which side files a model needs is known only once it is read, so the cache holds a chain. Each
 * link names the next file, whose hash leads on to the next link, and the last holds the model. */
struct link {
    char *next_file;
    bool optional;
    struct tp_model *model;
};

static void destroy_link(void *value)
{
    struct link *link = value;
    free(link->next_file);
    tp_model_destroy(link->model);
    free(link);
}

static struct tp_digest follow(struct tp_digest key, const struct tp_digest *file)
{
    const struct tp_digest both[2] = {key, *file};
    return tp_digest_derive("model link", both, sizeof(both));
}

static const struct tp_model *find_cached(struct tp_loader *loader, const char *path,
                                          struct tp_digest key)
{
    const struct link *link = tp_cache_find(loader->cache, &key);
    while (link && link->next_file) {
        struct tp_error reported_by_the_import;
        struct tp_side_file file = {path, link->next_file, .optional = link->optional};
        bool found = tp_side_file_find(loader, &file, &reported_by_the_import);
        free(file.path);
        if (!found)
            return NULL;
        key = follow(key, &file.digest);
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
static const struct tp_model *keep(struct tp_import *import, struct tp_digest key)
{
    struct tp_cache *cache = import->loader->cache;
    TP_EACH (file, import->dependencies) {
        if (!tp_cache_find(cache, &key))
            add_link(cache, &key, (struct link){tp_format("%s", file->name), file->optional}, 0);
        key = follow(key, &file->digest);
    }
    /* The end of a chain can outlive its start. */
    const struct link *survivor = tp_cache_find(cache, &key);
    if (survivor)
        return survivor->model;
    struct tp_model *model = import->model;
    import->model = NULL;
    model->key = key;
    TP_EACH (geometry, model->geometries)
        geometry->mesh.key = key = tp_digest_derive("next geometry", &key, sizeof(key));
    add_link(cache, &model->key, (struct link){.model = model}, (size_t)import->bytes);
    return model;
}

static const struct tp_model *read_model(struct tp_loader *loader, const char *path,
                                         struct tp_digest key, struct tp_error *error)
{
    struct tp_buffer file = {0};
    if (!tp_loader_read(loader, path, &file, error))
        return NULL;
    struct tp_import import = {loader, path, tp_buffer_bytes(&file)};
    const struct tp_model *model = NULL;
    if (tp_import_run(&import, error))
        model = keep(&import, key);
    else
        tp_error_prefix(error, "%s", path);
    tp_import_finish(&import);
    tp_buffer_finish(&file);
    return model;
}

const struct tp_model *tp_model_load(struct tp_loader *loader, const char *path,
                                     struct tp_error *error)
{
    if (tp_name_index(TP_NAMES("gltf", "glb", "obj", "fbx"), tp_path_extension(path)) < 0) {
        tp_error_set(error, TP_FAULT_INPUT, "%s: a model is a .gltf, .glb, .obj or .fbx file",
                     path);
        return NULL;
    }
    const struct tp_digest *digest = tp_loader_find(loader, path, error);
    if (!digest)
        return NULL;
    struct tp_hasher hasher = tp_hasher_start("model");
    tp_hasher_add_text(&hasher, path);
    TP_HASH(&hasher, *digest);
    struct tp_digest key = tp_hasher_end(&hasher);
    const struct tp_model *model = find_cached(loader, path, key);
    return model ? model : read_model(loader, path, key, error);
}

static const char *name_at(const void *items, size_t size, size_t index)
{
    return *(const char *const *)((const char *)items + index * size);
}

int tp_model_find(const void *items, size_t count, size_t size, const char *noun, const char *name,
                  struct tp_error *error)
{
    for (size_t i = 0; i < count; i++) {
        if (strcmp(name_at(items, size, i), name) == 0)
            return (int)i;
    }
    if (tp_starts_with(name, noun) && name[strlen(noun)] == '-') {
        const char *digits = name + strlen(noun) + 1;
        char *end = NULL;
        unsigned long index = strtoul(digits, &end, 10);
        if (end > digits && !*end && index < count)
            return (int)index;
    }
    if (!count) {
        tp_error_set(error, TP_FAULT_INPUT, "unknown %s \"%.80s\": the model has none", noun, name);
        return TP_NONE;
    }
    const char **names = tp_alloc(count + 1, sizeof(*names));
    for (size_t i = 0; i < count; i++)
        names[i] = name_at(items, size, i);
    tp_reject_name(error, noun, name, names);
    free(names);
    return TP_NONE;
}
