/* A request for a picture, and the record that goes with it. */
#include "common/clock.h"
#include "common/json.h"
#include "renderer/job.h"
#include "renderer/scout.h"

static void add_passes(cJSON *record, const struct tp_job *job)
{
    tp_json_add_rounded(record, "frame_ms", job->run.frame_ms, TP_MS_DECIMALS);
    cJSON *passes = cJSON_AddArrayToObject(record, "passes");
    TP_EACH (cost, job->run.passes) {
        cJSON *json = tp_pass_cost_to_json(cost);
        tp_json_add_rounded(json, "ms", cost->ms, TP_MS_DECIMALS);
        cJSON_AddBoolToObject(json, "cold", cost->tally.compiled);
        if (job->query.digests) {
            tp_json_add_text(json, "digest", tp_digest_format(&cost->digest).hex);
            cJSON_AddItemToObject(json, "shaders",
                                  tp_shaders_to_json(&job->shaders, &cost->tally.shaders));
        }
        cJSON_AddItemToArray(passes, json);
    }
}

static cJSON *create_record(struct tp_job *job)
{
    cJSON *record = tp_job_start_reply(job);
    add_passes(record, job);
    cJSON_AddObjectToObject(record, "coverage");
    TP_EACH_EFFECT (effect, report)
        (*effect)->report(&job->frame, record);
    cJSON_AddItemToObject(record, "shaders", tp_shaders_to_json(&job->shaders, &job->run.shaders));
    cJSON_AddItemToObject(record, "assets", tp_loader_used_to_json(&job->loader));
    cJSON *outputs = cJSON_AddArrayToObject(record, "outputs");
    TP_EACH (name, job->plan.outputs)
        cJSON_AddItemToArray(outputs, tp_json_create_text(*name));
    tp_scout(&job->frame, &job->query, record);
    return record;
}

static bool draw(struct tp_job *job, struct tp_error *error)
{
    for (int i = 0; i <= job->query.warmup; i++) {
        if (!tp_job_draw(job, job->query.time, TP_CLOCK_GPU, error))
            return false;
    }
    return job->run.trusted || tp_job_draw(job, job->query.time, TP_CLOCK_FENCED, error);
}

/* Returns the record, or NULL. */
static cJSON *deliver(struct tp_job *job, struct tp_buffer *file, struct tp_error *error)
{
    double start = tp_clock_ms();
    struct tp_image image;
    tp_target_read(job->plan.last->target, &image);
    tp_image_flip(&image);
    double read = tp_clock_ms();
    bool encoded = tp_gpu_check(job->frame.gpu, error) &&
                   (job->query.format == TP_FORMAT_JPEG
                        ? tp_jpeg_encode(&image, job->query.quality, file, error)
                        : tp_png_encode_fast(&image, file, error));
    tp_image_finish(&image);
    double end = tp_clock_ms();
    if (!encoded)
        return NULL;

    cJSON *record = create_record(job);
    cJSON *stages = cJSON_AddObjectToObject(record, "stages");
    tp_json_add_rounded(stages, "parse", job->parse_ms, TP_MS_DECIMALS);
    tp_json_add_rounded(stages, "prepare", job->prepare_ms, TP_MS_DECIMALS);
    tp_json_add_rounded(stages, "readback", read - start, TP_MS_DECIMALS);
    tp_json_add_rounded(stages, "encode", end - read, TP_MS_DECIMALS);
    return record;
}

bool tp_renderer_render(struct tp_renderer *renderer, const struct tp_request *request,
                        struct tp_buffer *image, cJSON **reply)
{
    struct tp_job job;
    struct tp_error error;
    cJSON *record = NULL;
    if (tp_job_init(&job, renderer, request, &error) && draw(&job, &error))
        record = deliver(&job, image, &error);
    *reply = record ? record : tp_job_problem(&job, &error);
    tp_job_finish(&job);
    return record;
}
