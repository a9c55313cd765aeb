/* The files of one request, and what is made from them. A path is only ever a key into the
 * request's own table of hashes, so it cannot name anything on this machine. */
#pragma once

#include "common/cache.h"
#include "common/field.h"

struct tp_missing_file {
    char *path;
    struct tp_digest_text sha256; /* empty where the request gave no hash */
};

/* Set the first three members, and zero the rest. */
struct tp_loader {
    const char *asset_folder;
    const struct tp_digest_map *assets;
    struct tp_cache *cache; /* outlives the request */
    TP_ARRAY(struct tp_missing_file) missing;
    struct tp_strings warnings;
    bool *used; /* for each of `assets` */
};

void tp_loader_finish(struct tp_loader *loader);

/* The hash of a file that the store holds. Otherwise NULL: the file is noted as missing, and the
 * fault is TP_FAULT_MISSING_FILES. */
const struct tp_digest *tp_loader_find(struct tp_loader *loader, const char *path,
                                       struct tp_error *error);
/* Fills an empty buffer, or fails as tp_loader_find does. A Git LFS pointer is refused. */
bool tp_loader_read(struct tp_loader *loader, const char *path, struct tp_buffer *contents,
                    struct tp_error *error);
/* The same for a file whose hash is known, such as a shader. */
bool tp_loader_read_digest(struct tp_loader *loader, const struct tp_named_digest *file,
                           struct tp_buffer *contents, struct tp_error *error);
/* [{"path", "sha256"}], for the problem that asks a client to upload them. */
cJSON *tp_loader_missing_to_json(const struct tp_loader *loader);
/* {path: sha256} of each asset that was found so far. */
cJSON *tp_loader_used_to_json(const struct tp_loader *loader);
