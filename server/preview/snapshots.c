/* Shared links and live channels. */
#include <pthread.h>
#include <string.h>

#include <microhttpd.h>

#include "common/clock.h"
#include "common/json.h"
#include "renderer/scene/scene.h"
#include "server/preview/preview.h"
#include "server/service.h"

enum {
    SNAPSHOT_VERSION = 1,
    MAX_CHANNELS = 256,
    /* `tidepool preview` writes again well within this, for as long as it runs. */
    CHANNEL_LIFETIME_MS = 10000,
};

struct channel {
    struct tp_digest name;
    struct tp_digest snapshot;
    double expiry_ms;
};

/* Channels are not stored: after a restart, their writers bring them back. */
static struct channel channels[MAX_CHANNELS];
static pthread_mutex_t channels_lock = PTHREAD_MUTEX_INITIALIZER;

/* What a route does with a snapshot that is in the store, along with its scene's files. */
typedef bool keep_function(struct tp_exchange *exchange, const struct tp_digest *id,
                           const struct tp_scene *scene, struct tp_error *error);

/* A snapshot with a problem in place of a scene reads as an empty scene. */
static bool parse_snapshot(struct tp_parser *parser, const cJSON *json, struct tp_scene *scene,
                           struct tp_error *error)
{
    if (tp_json_number(json, "version") != SNAPSHOT_VERSION) {
        return TP_REJECT_AT(error, "/version",
                            "the snapshot has version %g, and this tidepool reads version %d",
                            tp_json_number(json, "version"), SNAPSHOT_VERSION);
    }
    if (!tp_json_text(json, "name")[0])
        return TP_REJECT_AT(error, "/name", "a snapshot needs a name");
    if (!tp_json_member(json, "scene")) {
        return tp_json_text(tp_json_member(json, "problem"), "detail")[0] ||
               TP_REJECT_AT(error, "/scene", "a snapshot needs a scene");
    }
    if (tp_scene_parse(parser, tp_json_member(json, "scene"), scene, error))
        return true;
    tp_error_locate(error, "/scene");
    return false;
}

static void list_missing(struct tp_store *store, const struct tp_digest_map *files, cJSON *missing)
{
    TP_EACH (file, *files) {
        if (tp_store_touch(store, &file->digest))
            continue;
        cJSON *entry = cJSON_CreateObject();
        tp_json_add_text(entry, "path", file->name);
        tp_json_add_text(entry, "sha256", tp_digest_format(&file->digest).hex);
        cJSON_AddItemToArray(missing, entry);
    }
}

/* Replies with a 409, and returns true, if the store lacks any of the scene's files. */
static bool ask_for_files(struct tp_exchange *exchange, const struct tp_scene *scene)
{
    struct tp_error error;
    tp_error_set(&error, TP_FAULT_MISSING_FILES, "upload the missing files, then ask again");
    cJSON *problem = tp_error_to_problem(&error);
    cJSON *missing = cJSON_AddArrayToObject(problem, "missing");
    list_missing(exchange->service->store, &scene->assets, missing);
    list_missing(exchange->service->store, &scene->shaders, missing);
    if (!missing->child) {
        cJSON_Delete(problem);
        return false;
    }
    tp_reply_problem(exchange, problem);
    return true;
}

/* `id` is NULL where there is no snapshot. */
static void reply_with_id(struct tp_exchange *exchange, const struct tp_digest *id)
{
    cJSON *reply = cJSON_CreateObject();
    tp_json_set(reply, "id",
                id ? cJSON_CreateString(tp_digest_format(id).hex) : cJSON_CreateNull());
    tp_reply_json(exchange, MHD_HTTP_OK, reply);
    tp_reply_header(exchange, "Cache-Control", "no-store");
}

static bool accept_snapshot(struct tp_exchange *exchange, keep_function *keep,
                            struct tp_error *error)
{
    struct tp_bytes body = tp_buffer_bytes(&exchange->body);
    struct tp_parser parser = {0};
    struct tp_scene scene = {0};
    cJSON *json = tp_json_parse(body, error);
    bool answered = json && parse_snapshot(&parser, json, &scene, error);
    if (answered && !ask_for_files(exchange, &scene)) {
        struct tp_digest id;
        answered = tp_store_put(exchange->service->store, body, &id, error) &&
                   keep(exchange, &id, &scene, error);
        if (answered)
            reply_with_id(exchange, &id);
    }
    tp_parser_finish(&parser);
    cJSON_Delete(json);
    return answered;
}

static bool pin_files(struct tp_store *store, const struct tp_digest_map *files,
                      struct tp_error *error)
{
    TP_EACH (file, *files) {
        if (!tp_store_pin(store, &file->digest, error))
            return false;
    }
    return true;
}

static bool keep_as_link(struct tp_exchange *exchange, const struct tp_digest *id,
                         const struct tp_scene *scene, struct tp_error *error)
{
    struct tp_store *store = exchange->service->store;
    return pin_files(store, &scene->assets, error) && pin_files(store, &scene->shaders, error) &&
           tp_store_pin(store, id, error);
}

bool tp_preview_create_link(struct tp_exchange *exchange, struct tp_error *error)
{
    return accept_snapshot(exchange, keep_as_link, error);
}

static struct tp_digest channel_name(const struct tp_exchange *exchange)
{
    return tp_digest_derive("channel", exchange->tail, strlen(exchange->tail));
}

/* The channel of that name, or else the one that expires first. The caller holds the lock. */
static struct channel *find_channel(const struct tp_digest *name)
{
    struct channel *oldest = channels;
    for (struct channel *channel = channels; channel < channels + MAX_CHANNELS; channel++) {
        if (tp_digest_equal(&channel->name, name))
            return channel;
        if (channel->expiry_ms < oldest->expiry_ms)
            oldest = channel;
    }
    return oldest;
}

static bool keep_in_channel(struct tp_exchange *exchange, const struct tp_digest *id,
                            const struct tp_scene *scene, struct tp_error *error)
{
    struct tp_digest name = channel_name(exchange);
    double now_ms = tp_clock_ms();
    pthread_mutex_lock(&channels_lock);
    struct channel *channel = find_channel(&name);
    bool available = tp_digest_equal(&channel->name, &name) || channel->expiry_ms < now_ms;
    if (available)
        *channel = (struct channel){name, *id, now_ms + CHANNEL_LIFETIME_MS};
    pthread_mutex_unlock(&channels_lock);
    return available ||
           TP_FAIL(error, TP_FAULT_BUSY, "all %d live channels are in use", MAX_CHANNELS);
}

bool tp_preview_put_channel(struct tp_exchange *exchange, struct tp_error *error)
{
    return accept_snapshot(exchange, keep_in_channel, error);
}

bool tp_preview_get_channel(struct tp_exchange *exchange, struct tp_error *error)
{
    struct tp_digest name = channel_name(exchange);
    pthread_mutex_lock(&channels_lock);
    struct channel channel = *find_channel(&name);
    pthread_mutex_unlock(&channels_lock);
    bool alive = tp_digest_equal(&channel.name, &name) && channel.expiry_ms > tp_clock_ms();
    reply_with_id(exchange, alive ? &channel.snapshot : NULL);
    return true;
}
