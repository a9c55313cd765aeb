#include "harness/farm/client.h"

#include <math.h>
#include <nettle/base64.h>
#include <string.h>
#include <unistd.h>

#include "common/clock.h"
#include "common/json.h"
#include "harness/command.h"
#include "harness/farm/connection.h"

enum {
    /* With pauses that double, about 6 s: long enough for a fleet to notice a dead machine. */
    MAX_OUTAGES = 6,
    FIRST_PAUSE_MS = 100,
    /* A scene that crashes one worker will crash the next. */
    MAX_CRASHES = 1,
    /* A model may reveal its side files one at a time. */
    MAX_UPLOAD_ROUNDS = 1000,
    /* Rounds that add no new hash: each move to another machine costs one. */
    MAX_REPEATED_ROUNDS = 16,
    /* Below this, sending a file costs less than asking whether it is needed. */
    SMALL_FILE_BYTES = 64 << 10,
};

struct tp_client {
    struct tp_farm *farm;
    struct tp_connection *connection;
    bool has_connected;
};

/* What has gone wrong with one call so far. */
struct setbacks {
    double start_ms;
    int outages;
    int crashes;
};

struct tp_client *tp_client_create(struct tp_farm *farm)
{
    struct tp_client *client = TP_NEW(struct tp_client);
    *client = (struct tp_client){.farm = farm, .connection = tp_connection_create(farm)};
    return client;
}

void tp_client_destroy(struct tp_client *client)
{
    if (!client)
        return;
    tp_connection_destroy(client->connection);
    free(client);
}

const char *tp_client_affinity(const struct tp_client *client)
{
    return tp_connection_affinity(client->connection);
}

void tp_query_set_text(cJSON *query, const char *name, const char *value)
{
    if (value)
        tp_json_set(query, name, tp_json_create_text(value));
}

cJSON *tp_query_create(const struct tp_farm *farm)
{
    cJSON *query = cJSON_CreateObject();
    tp_query_set_text(query, "tier", farm->options->tier);
    tp_query_set_text(query, "device", farm->options->device);
    return query;
}

static cJSON *parse_reply(const struct tp_buffer *reply)
{
    return cJSON_ParseWithLength(tp_buffer_text(reply), reply->size);
}

/* Under any of the usual keys, or in an object under one. */
static const char *find_reason(const cJSON *body)
{
    const char *reason = "";
    for (const char *const *key = TP_NAMES("detail", "message", "error"); *key && !*reason; key++) {
        const cJSON *member = tp_json_member(body, *key);
        reason = cJSON_IsObject(member) ? find_reason(member) : tp_json_text(body, *key);
    }
    return reason;
}

/* A reply that is not one of the daemon's problems comes from a gateway, or answers a HEAD. */
static void explain_foreign(struct tp_connection_outcome outcome, const cJSON *body,
                            struct tp_error *error)
{
    long status = outcome.status;
    enum tp_fault fault =
        status >= 500 || status == 408 ? TP_FAULT_UNAVAILABLE : TP_FAULT_NOT_FOUND;
    const char *reason = find_reason(body);
    if (outcome.location)
        tp_error_set(error, fault, "the server redirects to %s: give its address as --server",
                     outcome.location);
    else
        tp_error_set(error, status == 429 ? TP_FAULT_BUSY : fault,
                     "the server answered with HTTP status %ld%s%s", status, *reason ? ": " : "",
                     reason);
}

static void explain_refusal(struct tp_connection_outcome outcome, const struct tp_buffer *reply,
                            struct tp_error *error)
{
    cJSON *problem = parse_reply(reply);
    if (!tp_error_from_problem(error, problem))
        explain_foreign(outcome, problem, error);
    if (error->fault == TP_FAULT_STORAGE)
        error->fault = TP_FAULT_UNAVAILABLE;
    if (error->fault == TP_FAULT_UNAUTHORIZED)
        tp_error_prefix(error, "check --token-file");
    cJSON_Delete(problem);
}

/* How long to wait before trying again, or -1 to give up. */
static double retry_pause_ms(const struct tp_client *client, struct tp_connection_outcome outcome,
                             enum tp_fault fault, struct setbacks *setbacks)
{
    double asked = 1e3 * (double)outcome.retry_after;
    double left =
        1e3 * client->farm->options->request_timeout - (tp_clock_ms() - setbacks->start_ms);
    if (fault == TP_FAULT_BUSY)
        return fmax(FIRST_PAUSE_MS, asked) < left ? fmax(FIRST_PAUSE_MS, asked) : -1;
    if (fault == TP_FAULT_CRASH)
        return setbacks->crashes++ < MAX_CRASHES ? 0 : -1;
    /* A server that never answered is a wrong address, and a private daemon does not come back. */
    bool may_return = outcome.status || (client->has_connected && !client->farm->daemon);
    if (fault == TP_FAULT_UNAVAILABLE && may_return && setbacks->outages < MAX_OUTAGES &&
        (asked == 0 || asked < left))
        return fmax(FIRST_PAUSE_MS << setbacks->outages++, asked);
    return -1;
}

bool tp_client_call(struct tp_client *client, const struct tp_api_call *call,
                    struct tp_buffer *reply, struct tp_error *error)
{
    struct setbacks setbacks = {.start_ms = tp_clock_ms()};
    for (;;) {
        struct tp_connection_outcome outcome =
            tp_connection_send(client->connection, call, reply, error);
        client->has_connected |= outcome.connected;
        if (outcome.status >= 200 && outcome.status < 300)
            return true;
        if (outcome.status)
            explain_refusal(outcome, reply, error);
        double pause = retry_pause_ms(client, outcome, error->fault, &setbacks);
        if (pause < 0)
            return false;
        if (error->fault == TP_FAULT_UNAVAILABLE)
            tp_connection_move(client->connection);
        usleep((useconds_t)(pause * 1e3));
    }
}

static cJSON *expect_object(const struct tp_buffer *reply, struct tp_error *error)
{
    cJSON *json = parse_reply(reply);
    if (cJSON_IsObject(json))
        return json;
    cJSON_Delete(json);
    tp_error_set(error, TP_FAULT_UNAVAILABLE, "the server's reply is not JSON: is it a tidepoold?");
    return NULL;
}

cJSON *tp_client_get(struct tp_client *client, const char *route, const cJSON *query,
                     struct tp_error *error)
{
    struct tp_buffer reply = {0};
    cJSON *json = NULL;
    if (tp_client_call(client, &(struct tp_api_call){"GET", route, query}, &reply, error))
        json = expect_object(&reply, error);
    tp_buffer_finish(&reply);
    return json;
}

static bool upload(struct tp_client *client, struct tp_scene_file *scene, const cJSON *missing,
                   const char *device, struct tp_error *error)
{
    struct tp_buffer contents = {0};
    if (!tp_scene_file_supply(scene, missing, &contents, error))
        return false;
    struct tp_bytes bytes = tp_buffer_bytes(&contents);
    struct tp_digest digest = tp_digest_of(bytes);
    char *route = tp_format("/v1/assets/%s", tp_digest_format(&digest).hex);
    /* A fleet routes by device, and the file must reach the machine that asked for it. */
    cJSON *query = cJSON_CreateObject();
    tp_query_set_text(query, "device", device[0] ? device : NULL);
    struct tp_buffer reply = {0};
    bool may_be_there = !tp_json_text(missing, "sha256")[0] && bytes.size > SMALL_FILE_BYTES;
    bool stored =
        (may_be_there &&
         tp_client_call(client, &(struct tp_api_call){"HEAD", route, query}, &reply, error)) ||
        tp_client_call(client, &(struct tp_api_call){"PUT", route, query, bytes}, &reply, error);
    if (!stored)
        tp_error_prefix(error, "cannot upload %s", tp_json_text(missing, "path"));
    tp_buffer_finish(&reply);
    tp_buffer_finish(&contents);
    cJSON_Delete(query);
    free(route);
    return stored;
}

/* Answers a 409. Counts the round as repeated unless it asks for a file with no hash yet. */
static bool upload_missing(struct tp_client *client, struct tp_scene_file *scene,
                           const char *device, const struct tp_buffer *reply, int *repeats,
                           struct tp_error *error)
{
    cJSON *problem = parse_reply(reply);
    bool uploaded = true;
    bool repeated = true;
    const cJSON *missing = NULL;
    cJSON_ArrayForEach (missing, tp_json_member(problem, "missing")) {
        repeated = repeated && tp_json_text(missing, "sha256")[0];
        if (tp_json_list_has(tp_json_member(problem, "optional"), tp_json_text(missing, "path")) &&
            tp_scene_file_note_absent(scene, tp_json_text(missing, "path")))
            continue;
        uploaded = uploaded && upload(client, scene, missing, device, error);
    }
    *repeats += repeated;
    cJSON_Delete(problem);
    return uploaded;
}

static bool post_with_files(struct tp_client *client, struct tp_scene_file *scene,
                            struct tp_api_call call, struct tp_buffer *reply,
                            struct tp_error *error)
{
    int repeats = 0;
    for (int round = 0; round < MAX_UPLOAD_ROUNDS && repeats < MAX_REPEATED_ROUNDS; round++) {
        char *body = tp_scene_file_print(scene);
        call.body = (struct tp_bytes){body, strlen(body)};
        bool answered = tp_client_call(client, &call, reply, error);
        free(body);
        if (answered)
            return true;
        if (error->fault != TP_FAULT_MISSING_FILES ||
            !upload_missing(client, scene, tp_json_text(call.query, "device"), reply, &repeats,
                            error))
            return false;
    }
    return TP_FAIL(error, TP_FAULT_UNAVAILABLE,
                   "the server keeps asking for files that were sent: its store may be too small, "
                   "or a proxy may ignore Tidepool-Affinity");
}

static cJSON *post_scene(struct tp_client *client, struct tp_scene_file *scene, const char *route,
                         const cJSON *query, struct tp_error *error)
{
    struct tp_buffer reply = {0};
    cJSON *json = NULL;
    if (post_with_files(client, scene,
                        (struct tp_api_call){"POST", route, query, .scene = scene->path}, &reply,
                        error))
        json = expect_object(&reply, error);
    else if (scene->shaders && tp_starts_with(error->pointer, "/shaders/"))
        tp_error_prefix(error, "--shaders");
    else if (tp_exit_for(error) == TP_EXIT_USAGE)
        tp_error_in_file(error, scene->path);
    tp_buffer_finish(&reply);
    return json;
}

static bool decode_image(const char *text, struct tp_buffer *image)
{
    size_t length = strlen(text);
    size_t start = image->size;
    size_t size = BASE64_DECODE_LENGTH(length);
    struct base64_decode_ctx decoder;
    base64_decode_init(&decoder);
    bool decoded = base64_decode_update(&decoder, &size, (uint8_t *)tp_buffer_extend(image, size),
                                        length, text) &&
                   base64_decode_final(&decoder) && size;
    tp_buffer_truncate(image, decoded ? start + size : start);
    return decoded;
}

cJSON *tp_client_render(struct tp_client *client, struct tp_scene_file *scene, const cJSON *query,
                        struct tp_buffer *image, struct tp_error *error)
{
    cJSON *record = post_scene(client, scene, "/v1/render", query, error);
    if (record && image && !decode_image(tp_json_text(record, "image"), image)) {
        tp_error_set(error, TP_FAULT_UNAVAILABLE, "the server's reply holds no image");
        cJSON_Delete(record);
        return NULL;
    }
    cJSON_DeleteItemFromObjectCaseSensitive(record, "image");
    return record;
}

cJSON *tp_client_inspect(struct tp_client *client, struct tp_scene_file *scene,
                         struct tp_error *error)
{
    struct tp_buffer reply = {0};
    cJSON *json = NULL;
    if (post_with_files(client, scene, (struct tp_api_call){"POST", "/v1/inspect"}, &reply, error))
        json = expect_object(&reply, error);
    tp_buffer_finish(&reply);
    return json;
}

cJSON *tp_client_profile(struct tp_client *client, struct tp_scene_file *scene, const cJSON *query,
                         struct tp_error *error)
{
    return post_scene(client, scene, "/v1/profile", query, error);
}

cJSON *tp_client_cost(struct tp_client *client, struct tp_scene_file *scene, const cJSON *query,
                      struct tp_error *error)
{
    return post_scene(client, scene, "/v1/cost", query, error);
}
