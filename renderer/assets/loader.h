/* The files of one request, and what is made from them. A path is only ever a key into the
 * request's own table of hashes, so it cannot name anything on this machine. */
#pragma once

#include "common/cache.h"
#include "common/field.h"

struct tp_missing_file {
    char *path;
    struct tp_digest_text sha256; /* empty where the request gave no hash */
    bool optional;                /* the client may answer that it is absent */
};

/* Set the first four members, and zero the rest. */
struct tp_loader {
    const char *asset_folder;
    const struct tp_digest_map *assets;
    struct tp_cache *cache; /* outlives the request */
    const struct tp_names
        *absent; /* sorted paths that the client has looked for in vain; or NULL */
    TP_ARRAY(struct tp_missing_file) missing;
    struct tp_strings lost; /* the names of absent files that the scene does not know of */
    struct tp_strings warnings;
    bool *used; /* for each of `assets` */
};

void tp_loader_finish(struct tp_loader *loader);

/* The hash of a file that the store holds. Otherwise NULL: the file is noted as missing, and the
 * fault is TP_FAULT_MISSING_FILES. */
const struct tp_digest *tp_loader_find(struct tp_loader *loader, const char *path,
                                       struct tp_error *error);
bool tp_loader_is_absent(const struct tp_loader *loader, const char *path);
/* Marks a file that tp_loader_find has just missed as one that the frame can do without. */
void tp_loader_note_optional(struct tp_loader *loader, const char *path);
/* Fills an empty buffer, or fails as tp_loader_find does. A Git LFS pointer is refused. */
bool tp_loader_read(struct tp_loader *loader, const char *path, struct tp_buffer *contents,
                    struct tp_error *error);
/* The same for a file whose hash is known, such as a shader. */
bool tp_loader_read_digest(struct tp_loader *loader, const struct tp_named_digest *file,
                           struct tp_buffer *contents, struct tp_error *error);
/* Gives the problem that asks a client for files its `missing`, as [{"path", "sha256"}], and the
 * paths among them that are `optional`. */
void tp_loader_add_missing(const struct tp_loader *loader, cJSON *problem);
/* {path: sha256} of each asset that was found so far. */
cJSON *tp_loader_used_to_json(const struct tp_loader *loader);
