/* The content-addressed store: DATA/assets/v1/SHA256. A file appears there whole and verified, or
 * not at all. Past the size cap the least recently used files go, unless they are pinned. Any
 * thread may call these. */
#pragma once

#include "common/digest.h"
#include "common/file.h"

struct tp_store;

/* With no `data_folder` the store is temporary, and is removed when it is destroyed. */
struct tp_store *tp_store_create(const char *data_folder, size_t capacity, struct tp_error *error);
void tp_store_destroy(struct tp_store *store);

const char *tp_store_data_folder(const struct tp_store *store);
const char *tp_store_asset_folder(const struct tp_store *store);

/* A file on its way in. Zero is ready. */
struct tp_upload {
    struct tp_draft draft;
    struct tp_hasher hasher;
    size_t size;
};

bool tp_upload_append(struct tp_upload *upload, struct tp_store *store,
                      const struct tp_digest *name, struct tp_bytes piece, struct tp_error *error);
/* Fails unless `name` is the hash of what was appended. */
bool tp_upload_commit(struct tp_upload *upload, struct tp_store *store,
                      const struct tp_digest *name, struct tp_error *error);
void tp_upload_finish(struct tp_upload *upload);

/* Stores bytes that are at hand, and gives their name. */
bool tp_store_put(struct tp_store *store, struct tp_bytes bytes, struct tp_digest *name,
                  struct tp_error *error);
/* A descriptor to read from, or -1 with TP_FAULT_NOT_FOUND. */
int tp_store_open(struct tp_store *store, const struct tp_digest *name, size_t *size,
                  struct tp_error *error);
/* Counts as a use of the file. False if the store lacks it. */
bool tp_store_touch(struct tp_store *store, const struct tp_digest *name);
/* Keeps a file from eviction, across restarts too. Fails with TP_FAULT_NOT_FOUND, or with
 * TP_FAULT_STORAGE where pinned files would take more than half of the store. */
bool tp_store_pin(struct tp_store *store, const struct tp_digest *name, struct tp_error *error);

struct tp_store_usage {
    size_t capacity; /* bytes */
    size_t bytes;
    size_t pinned_bytes;
    size_t files;
    size_t evictions;
};

struct tp_store_usage tp_store_usage(struct tp_store *store);
