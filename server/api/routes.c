/* The API's route table, with the handlers for discovery, health and metrics. */
#include <microhttpd.h>

#include "common/json.h"
#include "common/version.h"
#include "renderer/scene/scene.h"
#include "renderer/scene/schema.h"
#include "renderer/scene/tier.h"
#include "server/api/api.h"
#include "server/pool/pool.h"
#include "server/service.h"

static bool get_devices(struct tp_exchange *exchange, struct tp_error *error)
{
    cJSON *reply = tp_pool_describe(exchange->service->pool);
    tp_json_add_text(reply, "machine", exchange->service->machine);
    tp_reply_json(exchange, MHD_HTTP_OK, reply);
    return true;
}

static bool get_tiers(struct tp_exchange *exchange, struct tp_error *error)
{
    struct tp_parser parser = {0};
    struct tp_tiers tiers = {0};
    bool resolved = tp_tiers_resolve(&parser, NULL, &tiers, error);
    if (resolved)
        tp_reply_json(exchange, MHD_HTTP_OK, tp_tiers_to_json(&tiers));
    tp_parser_finish(&parser);
    return resolved;
}

static bool get_schema(struct tp_exchange *exchange, struct tp_error *error)
{
    tp_reply_json(exchange, MHD_HTTP_OK, tp_schema_create(&tp_scene_table));
    return true;
}

static void reply_with_status(struct tp_exchange *exchange, const char *status)
{
    cJSON *reply = cJSON_CreateObject();
    tp_json_add_text(reply, "status", status);
    tp_json_add_text(reply, "version", TP_VERSION);
    tp_reply_json(exchange, MHD_HTTP_OK, reply);
}

static bool get_health(struct tp_exchange *exchange, struct tp_error *error)
{
    reply_with_status(exchange, "alive");
    return true;
}

static bool get_readiness(struct tp_exchange *exchange, struct tp_error *error)
{
    if (!tp_pool_is_ready(exchange->service->pool, tp_exchange_parameter(exchange, "device"),
                          error) ||
        !tp_store_is_ready(exchange->service->store, error))
        return false;
    reply_with_status(exchange, "ready");
    return true;
}

static bool get_metrics(struct tp_exchange *exchange, struct tp_error *error)
{
    const struct tp_service *service = exchange->service;
    struct tp_metrics *metrics = service->metrics;
    struct tp_store_usage usage = tp_store_usage(service->store);
    tp_metrics_set(metrics, TP_METRIC_BUILD, TP_NAMES(TP_VERSION, service->machine), 1);
    tp_metrics_set(metrics, TP_METRIC_STORE_BYTES, NULL, (double)usage.bytes);
    tp_metrics_set(metrics, TP_METRIC_STORE_PINNED_BYTES, NULL, (double)usage.pinned_bytes);
    tp_metrics_set(metrics, TP_METRIC_STORE_CAPACITY_BYTES, NULL, (double)usage.capacity);
    tp_metrics_set(metrics, TP_METRIC_STORE_FILES, NULL, (double)usage.files);
    tp_metrics_set(metrics, TP_METRIC_STORE_EVICTIONS, NULL, (double)usage.evictions);
    tp_pool_measure(service->pool);

    struct tp_buffer text = {0};
    tp_metrics_print(metrics, &text);
    tp_reply_buffer(exchange, MHD_HTTP_OK, "text/plain; version=0.0.4; charset=utf-8", &text);
    return true;
}

const struct tp_route tp_api_routes[] = {
    {"POST", "/v1/render", tp_api_render, TP_MAX_SCENE_BYTES},
    {"POST", "/v1/profile", tp_api_profile, TP_MAX_SCENE_BYTES},
    {"POST", "/v1/cost", tp_api_cost, TP_MAX_SCENE_BYTES},
    {"POST", "/v1/inspect", tp_api_inspect, TP_MAX_SCENE_BYTES},
    {"GET", "/v1/assets/*", tp_api_get_asset},
    {"PUT", "/v1/assets/*", tp_api_put_asset, TP_MAX_FILE_BYTES, .receive = tp_api_receive_asset},
    {"DELETE", "/v1/assets/*", tp_api_delete_asset},
    {"GET", "/v1/devices", get_devices},
    {"GET", "/v1/tiers", get_tiers},
    {"GET", "/v1/schema", get_schema},
    {"GET", "/healthz", get_health, .without_token = true, .is_health_check = true},
    {"GET", "/readyz", get_readiness, .without_token = true, .is_health_check = true},
    {"GET", "/metrics", get_metrics},
    {0},
};
