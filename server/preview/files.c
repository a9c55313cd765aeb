/* Serves what make/web.mk has built into the daemon: the page and the gallery. */
#include <string.h>

#include <microhttpd.h>

#include "common/json.h"
#include "common/version.h"
#include "server/preview/preview.h"
#include "server/service.h"

/* The page holds a token, so it runs only its own code, talks only to us, and can't be framed. */
#define CONTENT_POLICY \
    "default-src 'self'; img-src 'self' blob: data:; base-uri 'none'; frame-ancestors 'none'"

static const struct {
    const char *extension;
    const char *type;
} media_types[] = {
    {"css", "text/css; charset=utf-8"},
    {"html", "text/html; charset=utf-8"},
    {"js", "text/javascript; charset=utf-8"},
    {"json", "application/json"},
    {"svg", "image/svg+xml"},
};

static const char *media_type(const char *path)
{
    for (size_t i = 0; i < TP_COUNT(media_types); i++) {
        if (strcmp(media_types[i].extension, tp_path_extension(path)) == 0)
            return media_types[i].type;
    }
    return "application/octet-stream";
}

static struct tp_bytes contents(const struct tp_embedded_file *file)
{
    return (struct tp_bytes){file->text, file->size};
}

const struct tp_embedded_file *tp_preview_find(const struct tp_embedded_file *table,
                                               const char *path, struct tp_error *error)
{
    for (const struct tp_embedded_file *file = table; file->name; file++) {
        if (strcmp(file->name, path) == 0)
            return file;
    }
    tp_error_set(error, TP_FAULT_NOT_FOUND, "there is no file \"%.200s\"", path);
    return NULL;
}

static bool serve(struct tp_exchange *exchange, const struct tp_embedded_file *table,
                  const char *path, struct tp_error *error)
{
    const struct tp_embedded_file *file = tp_preview_find(table, path, error);
    if (!file)
        return false;
    tp_reply_bytes(exchange, MHD_HTTP_OK, media_type(path), contents(file));
    /* A cached module must not outlive an upgrade of the daemon. */
    tp_reply_header(exchange, "Cache-Control", "no-cache");
    tp_reply_header(exchange, "Content-Security-Policy", CONTENT_POLICY);
    return true;
}

bool tp_preview_get_page(struct tp_exchange *exchange, struct tp_error *error)
{
    return serve(exchange, tp_web_files, "index.html", error);
}

bool tp_preview_get_file(struct tp_exchange *exchange, struct tp_error *error)
{
    return serve(exchange, tp_web_files, exchange->tail, error);
}

bool tp_preview_get_gallery_file(struct tp_exchange *exchange, struct tp_error *error)
{
    return serve(exchange, tp_gallery_files, exchange->tail, error);
}

static bool add_scene(cJSON *scenes, const struct tp_embedded_file *file, struct tp_error *error)
{
    cJSON *scene = tp_json_parse(contents(file), error);
    if (!scene)
        return TP_FAIL(error, TP_FAULT_INTERNAL, "%s: %s", file->name, error->detail);
    char *name = tp_format("%.*s", (int)(strlen(file->name) - strlen(".json")), file->name);
    tp_json_set(scenes, name, scene);
    free(name);
    return true;
}

static const char *link_lifetime(const struct tp_service *service)
{
    if (tp_store_is_temporary(service->store) || service->has_chance_port)
        return "temporary";
    return service->settings->is_private ? "resumable" : "lasting";
}

bool tp_preview_get_gallery(struct tp_exchange *exchange, struct tp_error *error)
{
    cJSON *gallery = cJSON_CreateObject();
    tp_json_add_text(gallery, "version", TP_VERSION);
    tp_json_add_text(gallery, "links", link_lifetime(exchange->service));
    cJSON *library = cJSON_AddObjectToObject(gallery, "library");
    for (const struct tp_embedded_file *file = tp_library_files; file->name; file++)
        tp_json_add_text(library, file->name, file->text);
    cJSON *scenes = cJSON_AddObjectToObject(gallery, "scenes");
    cJSON *files = cJSON_AddObjectToObject(gallery, "files");
    for (const struct tp_embedded_file *file = tp_gallery_files; file->name; file++) {
        if (strchr(file->name, '/') || strcmp(tp_path_extension(file->name), "json") != 0) {
            struct tp_digest digest = tp_digest_of(contents(file));
            tp_json_add_text(files, file->name, tp_digest_format(&digest).hex);
        } else if (!add_scene(scenes, file, error)) {
            cJSON_Delete(gallery);
            return false;
        }
    }
    tp_reply_json(exchange, MHD_HTTP_OK, gallery);
    return true;
}
