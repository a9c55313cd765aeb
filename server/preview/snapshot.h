/* What links and live channels share. */
#pragma once

#include "server/route.h"

/* Parsed JSON takes forty times its text, and a link's pins change together, so snapshots are
 * handled one at a time. */
void tp_snapshot_lock(void);
void tp_snapshot_unlock(void);

/* What a route does with a snapshot that is in the store, along with its scene's files. */
typedef bool tp_snapshot_keep(struct tp_exchange *exchange, const struct tp_digest *id,
                              const cJSON *snapshot, struct tp_error *error);

/* Checks and stores the snapshot in the body, calls `keep` under the lock, and replies. */
bool tp_snapshot_accept(struct tp_exchange *exchange, tp_snapshot_keep *keep,
                        struct tp_error *error);
/* NULL unless the stored file is a snapshot. Needs the lock. */
cJSON *tp_snapshot_load(struct tp_store *store, const struct tp_digest *id);
/* `id` is NULL where there is no snapshot. */
void tp_snapshot_reply_with_id(struct tp_exchange *exchange, const struct tp_digest *id);
