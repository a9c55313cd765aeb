/* The content-addressed store: DATA/assets/v1/SHA256. A file appears there whole and verified, or
 * not at all. Past the size cap, or when the disk is full, the least recently used files go, unless
 * they are pinned. Only the daemon's user can read it. Any thread may call these. */
#pragma once

#include "common/digest.h"
#include "common/file.h"

struct tp_store;

/* With no `data_folder` the store is temporary, and is removed when it is destroyed. */
struct tp_store *tp_store_create(const char *data_folder, size_t capacity, struct tp_error *error);
void tp_store_destroy(struct tp_store *store);

bool tp_store_is_temporary(const struct tp_store *store);
const char *tp_store_data_folder(const struct tp_store *store);
const char *tp_store_asset_folder(const struct tp_store *store);

/* A file on its way in. Zero is ready. */
struct tp_upload {
    struct tp_draft draft;
    struct tp_hasher hasher;
    size_t size;
    size_t expected_size; /* if the client has said; tells whether eviction could make it fit */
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
/* Deletes a file, pinned or not. Fails with TP_FAULT_NOT_FOUND. */
bool tp_store_remove(struct tp_store *store, const struct tp_digest *name, struct tp_error *error);
/* Whether a small upload would succeed. Fails with TP_FAULT_UNAVAILABLE. */
bool tp_store_is_ready(struct tp_store *store, struct tp_error *error);

struct tp_store_names {
    struct tp_digest *items;
    size_t count, room;
};

/* Keeps files from eviction, across restarts too: all of them, or no new one. Fails with
 * TP_FAULT_NOT_FOUND, or with TP_FAULT_STORAGE where pins would take over half of the store. */
bool tp_store_pin(struct tp_store *store, const struct tp_store_names *names,
                  struct tp_error *error);
void tp_store_unpin(struct tp_store *store, const struct tp_store_names *names);
/* The caller frees the items. */
struct tp_store_names tp_store_list_pins(const struct tp_store *store);

struct tp_store_usage {
    size_t capacity; /* bytes */
    size_t bytes;
    size_t pinned_bytes;
    size_t files;
    size_t evictions;
};

struct tp_store_usage tp_store_usage(struct tp_store *store);
