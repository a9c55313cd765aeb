#include "renderer/assets/loader.h"

#include <string.h>

#include "common/file.h"
#include "common/json.h"

/* A client that lacks more than this learns of the rest when it asks again. */
enum {
    MOST_MISSING_LISTED = 2000
};

void tp_loader_finish(struct tp_loader *loader)
{
    TP_EACH (file, loader->missing)
        free(file->path);
    free(loader->missing.items);
    free(loader->used);
    tp_strings_finish(&loader->lost);
    tp_strings_finish(&loader->warnings);
    *loader = (struct tp_loader){0};
}

static bool is_listed(const struct tp_loader *loader, const char *path)
{
    TP_EACH (file, loader->missing) {
        if (strcmp(file->path, path) == 0)
            return true;
    }
    return false;
}

static bool note_missing(struct tp_loader *loader, const char *path, const struct tp_digest *digest,
                         struct tp_error *error)
{
    struct tp_missing_file file = {.path = tp_path_normalize(path)};
    if (digest)
        file.sha256 = tp_digest_format(digest);
    tp_error_set(error, TP_FAULT_MISSING_FILES,
                 digest ? "%s has not been uploaded" : "%s has no hash in the scene's `assets`",
                 file.path);
    if (loader->missing.count < MOST_MISSING_LISTED && !is_listed(loader, file.path))
        TP_PUSH(loader->missing, file);
    else
        free(file.path);
    return false;
}

static char *stored_path(const struct tp_loader *loader, const struct tp_digest *digest)
{
    return tp_format("%s/%s", loader->asset_folder, tp_digest_format(digest).hex);
}

static bool is_stored(const struct tp_loader *loader, const struct tp_digest *digest)
{
    char *path = stored_path(loader, digest);
    bool exists = tp_file_exists(path);
    free(path);
    return exists;
}

const struct tp_digest *tp_loader_find(struct tp_loader *loader, const char *path,
                                       struct tp_error *error)
{
    const struct tp_digest *digest = tp_digest_map_find(loader->assets, path);
    if (!digest) {
        note_missing(loader, path, NULL, error);
        return NULL;
    }
    if (!loader->used)
        loader->used = tp_alloc(loader->assets->count, sizeof(*loader->used));
    size_t index = (size_t)((const char *)digest - (const char *)loader->assets->items) /
                   sizeof(*loader->assets->items);
    loader->used[index] = loader->used[index] || is_stored(loader, digest) ||
                          note_missing(loader, path, digest, error);
    return loader->used[index] ? digest : NULL;
}

bool tp_loader_is_absent(const struct tp_loader *loader, const char *path)
{
    return loader->absent && TP_MAP_FIND(*loader->absent, path);
}

void tp_loader_note_optional(struct tp_loader *loader, const char *path)
{
    TP_EACH (file, loader->missing)
        file->optional |= !file->sha256.hex[0] && strcmp(file->path, path) == 0;
}

bool tp_loader_read_digest(struct tp_loader *loader, const struct tp_named_digest *file,
                           struct tp_buffer *contents, struct tp_error *error)
{
    char *path = stored_path(loader, &file->digest);
    bool read = tp_file_read(path, contents, error);
    free(path);
    /* Whether it was never there or was evicted a moment ago, an upload is the cure. */
    if (!read && !is_stored(loader, &file->digest))
        return note_missing(loader, file->name, &file->digest, error);
    if (!read)
        return TP_FAIL(error, TP_FAULT_STORAGE, "the store cannot read %s", file->name);
    if (tp_check_not_lfs_pointer(tp_buffer_bytes(contents), error))
        return true;
    tp_error_prefix(error, "%s", file->name);
    tp_buffer_finish(contents);
    return false;
}

bool tp_loader_read(struct tp_loader *loader, const char *path, struct tp_buffer *contents,
                    struct tp_error *error)
{
    const struct tp_digest *digest = tp_loader_find(loader, path, error);
    return digest &&
           tp_loader_read_digest(loader, &(struct tp_named_digest){path, *digest}, contents, error);
}

void tp_loader_add_missing(const struct tp_loader *loader, cJSON *problem)
{
    cJSON *list = cJSON_AddArrayToObject(problem, "missing");
    cJSON *optional = cJSON_AddArrayToObject(problem, "optional");
    TP_EACH (file, loader->missing) {
        cJSON *item = cJSON_CreateObject();
        tp_json_add_text(item, "path", file->path);
        if (file->sha256.hex[0])
            tp_json_add_text(item, "sha256", file->sha256.hex);
        else
            cJSON_AddNullToObject(item, "sha256");
        cJSON_AddItemToArray(list, item);
        if (file->optional)
            cJSON_AddItemToArray(optional, tp_json_create_text(file->path));
    }
}

cJSON *tp_loader_used_to_json(const struct tp_loader *loader)
{
    cJSON *used = cJSON_CreateObject();
    for (size_t i = 0; loader->used && i < loader->assets->count; i++) {
        const struct tp_named_digest *asset = &loader->assets->items[i];
        if (loader->used[i])
            tp_json_add_text(used, asset->name, tp_digest_format(&asset->digest).hex);
    }
    return used;
}
