#include "server/preview/preview.h"

const struct tp_route tp_preview_routes[] = {
    {"GET", "/", tp_preview_get_page, .without_token = true},
    {"GET", "/web/*", tp_preview_get_file, .without_token = true},
    {"GET", "/openapi.json", tp_preview_get_openapi, .without_token = true},
    {"GET", "/v1/gallery", tp_preview_get_gallery},
    {"GET", "/v1/gallery/*", tp_preview_get_gallery_file},
    {"POST", "/v1/links", tp_preview_create_link, TP_MAX_SCENE_BYTES},
    {"GET", "/v1/links", tp_preview_list_links},
    {"DELETE", "/v1/links/*", tp_preview_delete_link},
    {"PUT", "/v1/live/*", tp_preview_put_channel, TP_MAX_SCENE_BYTES},
    {"GET", "/v1/live/*", tp_preview_get_channel},
    {0},
};
