/* Renders, profiles, costs and inspections. The daemon reads only the query; the scene goes to a
 * worker unopened. */
#include <ctype.h>
#include <fcntl.h>
#include <string.h>

#include <microhttpd.h>

#include "common/host.h"
#include "common/json.h"
#include "common/version.h"
#include "renderer/scene/query.h"
#include "server/api/api.h"
#include "server/log.h"
#include "server/pool/pool.h"
#include "server/service.h"

enum {
    LONGEST_TIMING_NAME = 64
};

static const char *const image_types[] = {
    [TP_FORMAT_PNG] = "image/png",
    [TP_FORMAT_JPEG] = "image/jpeg",
};

/* A request that a worker has answered. */
struct outcome {
    struct tp_query query;
    struct tp_job job;
    cJSON *record;
};

static enum MHD_Result add_parameter(void *json, enum MHD_ValueKind kind, const char *name,
                                     const char *value)
{
    if (name[0] || value)
        tp_query_add_parameter(json, name, value ? value : "");
    return MHD_YES;
}

/* A name in Server-Timing must be a token, whatever a client has called its pass. */
static void add_timing(struct tp_buffer *header, const char *name, double ms, const char *note)
{
    tp_buffer_list(header, "");
    for (size_t i = 0; name[i] && i < LONGEST_TIMING_NAME; i++) {
        bool plain = isalnum((unsigned char)name[i]) || strchr("-.", name[i]);
        tp_buffer_append(header, plain ? &name[i] : "_", 1);
    }
    tp_buffer_printf(header, ";dur=%.3f%s", ms, note);
}

static struct tp_buffer format_timings(const cJSON *record)
{
    struct tp_buffer header = {0};
    const cJSON *passes = tp_json_member(record, "passes");
    const cJSON *stages = tp_json_member(record, "stages");
    const cJSON *item = NULL;
    cJSON_ArrayForEach (item, passes) {
        add_timing(&header, tp_json_text(item, "name"), tp_json_number(item, "ms"),
                   tp_json_flag(item, "cached") ? ";desc=cached" : "");
    }
    add_timing(&header, "frame", tp_json_number(record, "frame_ms"), ";desc=total");
    cJSON_ArrayForEach (item, stages)
        add_timing(&header, item->string, item->valuedouble, ";desc=stage");
    return header;
}

static void measure_frame(struct tp_metrics *metrics, const struct outcome *outcome)
{
    const char *device = outcome->job.device;
    const char *tier = tp_json_text(outcome->record, "tier");
    tp_metrics_add(metrics, TP_METRIC_FRAME_SECONDS, TP_NAMES(device, tier),
                   tp_json_number(outcome->record, "frame_ms") / 1000);
    const cJSON *passes = tp_json_member(outcome->record, "passes");
    const cJSON *pass = NULL;
    cJSON_ArrayForEach (pass, passes) {
        if (!tp_json_flag(pass, "cached")) {
            tp_metrics_add(metrics, TP_METRIC_PASS_SECONDS,
                           TP_NAMES(device, tier, tp_json_text(pass, "name")),
                           tp_json_number(pass, "ms") / 1000);
        }
    }
}

/* Workers cannot write to the store, so it learns of their reads from the record. */
static void touch_files(struct tp_store *store, const cJSON *hashes)
{
    const cJSON *hash = NULL;
    cJSON_ArrayForEach (hash, hashes) {
        struct tp_digest name;
        if (cJSON_IsString(hash) && tp_digest_parse(hash->valuestring, &name))
            tp_store_touch(store, &name);
    }
}

/* The image is encoded straight into the reply; cJSON would copy and scan it twice. */
static void reply_with_record(struct tp_exchange *exchange, const struct outcome *outcome)
{
    struct tp_bytes image = outcome->job.answer.payload;
    char *record = cJSON_PrintUnformatted(outcome->record);
    struct tp_buffer body = {0};
    tp_buffer_printf(&body, "%.*s,\"image\":\"", (int)strlen(record) - 1, record);
    tp_buffer_base64(&body, image);
    tp_buffer_printf(&body, "\"}\n");
    tp_reply_buffer(exchange, MHD_HTTP_OK, "application/json", &body);
    free(record);
}

static void reply_with_image(struct tp_exchange *exchange, const struct outcome *outcome)
{
    const struct tp_message *answer = &outcome->job.answer;
    const char *type = image_types[outcome->query.format];
    int descriptor = fcntl(answer->descriptor, F_DUPFD_CLOEXEC, 0);
    if (descriptor < 0) {
        tp_reply_bytes(exchange, MHD_HTTP_OK, type, answer->payload);
        return;
    }
    tp_reply_file(exchange, type, descriptor, answer->mapping.size - answer->payload.size,
                  answer->payload.size);
}

static void reply_with_frame(struct tp_exchange *exchange, const struct outcome *outcome)
{
    measure_frame(exchange->service->metrics, outcome);
    const char *accept = tp_exchange_header(exchange, "Accept");
    if (accept && strcasestr(accept, "application/json"))
        reply_with_record(exchange, outcome);
    else
        reply_with_image(exchange, outcome);
    struct tp_buffer timings = format_timings(outcome->record);
    tp_reply_header(exchange, "Server-Timing", timings.data);
    tp_buffer_finish(&timings);
    tp_reply_header(exchange, "Tidepool-Device", outcome->job.device);
    tp_reply_header(exchange, "Tidepool-Clock", tp_json_text(outcome->record, "clock"));
    tp_reply_header(exchange, "Vary", "Accept");
}

static void reply_with_profile(struct tp_exchange *exchange, const struct outcome *outcome)
{
    cJSON *profile = cJSON_Duplicate(outcome->record, true);
    tp_json_set(profile, "host", tp_host_describe(""));
    tp_reply_json(exchange, MHD_HTTP_OK, profile);
}

static void add_queueing(cJSON *record, const struct tp_job *job)
{
    tp_json_set(record, "workers", cJSON_CreateNumber(job->workers));
    if (!cJSON_IsObject(tp_json_member(record, "stages")))
        tp_json_set(record, "stages", cJSON_CreateObject());
    tp_json_add_rounded(tp_json_member(record, "stages"), "queue", job->queue_ms, 3);
}

static void complete_record(const struct tp_service *service, const struct outcome *outcome)
{
    cJSON *record = outcome->record;
    tp_json_set(record, "machine", tp_json_create_text(service->machine));
    tp_json_set(record, "tidepool", cJSON_CreateString(TP_VERSION));
    /* A cost has no times in it, so that it is the same bytes whenever it is asked for. */
    if (outcome->job.request.kind != TP_MESSAGE_COST)
        add_queueing(record, &outcome->job);
    if (outcome->job.warning && cJSON_IsArray(tp_json_member(record, "warnings")))
        cJSON_AddItemToArray(tp_json_member(record, "warnings"),
                             tp_json_create_text(outcome->job.warning));
    touch_files(service->store, tp_json_member(record, "assets"));
    touch_files(service->store, tp_json_member(record, "shaders"));
}

static bool pass_on_answer(struct tp_exchange *exchange, struct outcome *outcome,
                           struct tp_error *error)
{
    const struct tp_job *job = &outcome->job;
    tp_metrics_add(exchange->service->metrics, TP_METRIC_QUEUE_SECONDS, TP_NAMES(job->device),
                   job->queue_ms / 1000);
    tp_log_field(&exchange->notes, "device", job->device);
    tp_log_field(&exchange->notes, "tier", outcome->query.tier);
    tp_buffer_printf(&exchange->notes, " queue_ms=%.1f", job->queue_ms);

    const cJSON *problem = tp_json_member(job->answer.json, "problem");
    if (problem) {
        tp_reply_problem(exchange, cJSON_Duplicate(problem, true));
        return true;
    }
    outcome->record = tp_json_member(job->answer.json, "result");
    if (!cJSON_IsObject(outcome->record))
        return TP_FAIL(error, TP_FAULT_CRASH, "the worker's answer has no result");
    complete_record(exchange->service, outcome);
    if (job->request.kind == TP_MESSAGE_PROFILE)
        reply_with_profile(exchange, outcome);
    else if (outcome->query.dry || job->request.kind != TP_MESSAGE_RENDER)
        tp_reply_json(exchange, MHD_HTTP_OK, cJSON_Duplicate(outcome->record, true));
    else
        reply_with_frame(exchange, outcome);
    return true;
}

static struct tp_job describe_job(const struct tp_exchange *exchange, enum tp_message_kind kind)
{
    const char *affinity = tp_exchange_header(exchange, "Tidepool-Affinity");
    const char *priority = tp_exchange_header(exchange, "Tidepool-Priority");
    bool interactive = priority && strcasecmp(priority, "interactive") == 0;
    struct tp_job job = {
        .client = affinity ? affinity : exchange->address,
        .scene = tp_exchange_header(exchange, "Tidepool-Scene"),
        .lane = interactive ? TP_LANE_INTERACTIVE : TP_LANE_BATCH,
        .client_socket = tp_exchange_socket(exchange),
        .request = {kind, cJSON_CreateObject(), tp_buffer_bytes(&exchange->body)},
    };
    MHD_get_connection_values(exchange->connection, MHD_GET_ARGUMENT_KIND, add_parameter,
                              job.request.json);
    return job;
}

static bool run(struct tp_exchange *exchange, enum tp_message_kind kind, struct tp_error *error)
{
    struct outcome outcome = {.job = describe_job(exchange, kind)};
    struct tp_parser parser = {0};
    bool replied = tp_query_parse(&parser, outcome.job.request.json, &outcome.query, error);
    if (replied) {
        outcome.job.device = outcome.query.device;
        replied = tp_pool_run(exchange->service->pool, &outcome.job, error) &&
                  pass_on_answer(exchange, &outcome, error);
    }
    tp_message_finish(&outcome.job.answer);
    tp_message_finish(&outcome.job.request);
    tp_parser_finish(&parser);
    return replied;
}

bool tp_api_render(struct tp_exchange *exchange, struct tp_error *error)
{
    return run(exchange, TP_MESSAGE_RENDER, error);
}

bool tp_api_inspect(struct tp_exchange *exchange, struct tp_error *error)
{
    return run(exchange, TP_MESSAGE_INSPECT, error);
}

bool tp_api_profile(struct tp_exchange *exchange, struct tp_error *error)
{
    return run(exchange, TP_MESSAGE_PROFILE, error);
}

bool tp_api_cost(struct tp_exchange *exchange, struct tp_error *error)
{
    return run(exchange, TP_MESSAGE_COST, error);
}
