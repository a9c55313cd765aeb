/* The library's front door: a scene goes in, and an image and a record of its cost come out.
 * A renderer starts GL, so it belongs in a process of its own, one to a process, on one thread. */
#pragma once

#include "common/buffer.h"
#include "common/error.h"

struct tp_renderer;

/* `device_id` may be NULL for the default device. `asset_folder` holds each asset as a file named
 * by its SHA-256 in lower-case hex. `cache_bytes` caps all that it keeps between frames. A device
 * that is not there fails with TP_FAULT_NO_DEVICE. */
struct tp_renderer *tp_renderer_create(const char *device_id, const char *asset_folder,
                                       size_t cache_bytes, struct tp_error *error);
void tp_renderer_destroy(struct tp_renderer *renderer);

/* Keeps the figures of phones' compilers in this folder, whose name must outlive the renderer. */
void tp_renderer_cache_figures(struct tp_renderer *renderer, const char *folder);

/* {"id", "renderer", "vendor", "version", "software", "clock", "tiers": [the names it meets]} */
cJSON *tp_renderer_describe(const struct tp_renderer *renderer);

struct tp_request {
    struct tp_bytes scene; /* JSON text */
    const cJSON *query;    /* see scene/query.h */
};

/* On success fills `image`, in the query's format, and sets `reply` to the record: all of it but
 * "image" and "machine". On failure sets `reply` to an RFC 9457 problem. */
bool tp_renderer_render(struct tp_renderer *renderer, const struct tp_request *request,
                        struct tp_buffer *image, cJSON **reply);

/* Renders the query's `warmup` frames, then its `frames`, and sets `reply` to the raw samples of
 * each pass, or to a problem. */
bool tp_renderer_profile(struct tp_renderer *renderer, const struct tp_request *request,
                         cJSON **reply);

/* Sets `reply` to what the frame costs (see cost/sheet.h), or to a problem. */
bool tp_renderer_cost(struct tp_renderer *renderer, const struct tp_request *request,
                      cJSON **reply);

/* Sets `reply` to {"models": {path: what it holds}, "assets"}, or to a problem. It draws nothing.
 */
bool tp_renderer_inspect(struct tp_renderer *renderer, const struct tp_request *request,
                         cJSON **reply);

/* {"caches": [{"name", "bytes", "items", "hits", "misses"}], "gl_objects": the items on the GPU} */
cJSON *tp_renderer_stats(const struct tp_renderer *renderer);

/* False once the driver has lost its context or run out of memory: start a new process. */
bool tp_renderer_is_usable(const struct tp_renderer *renderer);
