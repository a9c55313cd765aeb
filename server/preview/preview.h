/* What the daemon does for the preview page: its files, the gallery, and snapshots of scenes. */
#pragma once

#include "common/embedded.h"
#include "server/route.h"

/* See make/web.mk. */
extern const struct tp_embedded_file tp_web_files[];
extern const struct tp_embedded_file tp_gallery_files[];
extern const struct tp_embedded_file tp_library_files[];

const struct tp_embedded_file *tp_preview_find(const struct tp_embedded_file *table,
                                               const char *path, struct tp_error *error);

bool tp_preview_get_page(struct tp_exchange *exchange, struct tp_error *error);
bool tp_preview_get_file(struct tp_exchange *exchange, struct tp_error *error);
bool tp_preview_get_openapi(struct tp_exchange *exchange, struct tp_error *error);
bool tp_preview_get_gallery(struct tp_exchange *exchange, struct tp_error *error);
bool tp_preview_get_gallery_file(struct tp_exchange *exchange, struct tp_error *error);

/* A snapshot is a scene with its name and view, stored as an asset. A link is a snapshot that is
 * pinned along with its files. A live channel is a name for the latest of a series of them. */
bool tp_preview_create_link(struct tp_exchange *exchange, struct tp_error *error);
bool tp_preview_list_links(struct tp_exchange *exchange, struct tp_error *error);
bool tp_preview_delete_link(struct tp_exchange *exchange, struct tp_error *error);
bool tp_preview_put_channel(struct tp_exchange *exchange, struct tp_error *error);
bool tp_preview_get_channel(struct tp_exchange *exchange, struct tp_error *error);
