/* A request for a picture, and the record that goes with it. */
#include "renderer/base/clock.h"
#include "renderer/base/json.h"
#include "renderer/job.h"
#include "renderer/world/query.h"

enum {
    METRE_DECIMALS = 5
};

static void add_vector(cJSON *json, const char *key, vec3s vector)
{
    double scale = pow(10, METRE_DECIMALS);
    double values[3];
    for (int i = 0; i < 3; i++)
        values[i] = round((double)vector.raw[i] * scale) / scale + 0.0;
    cJSON_AddItemToObject(json, key, cJSON_CreateDoubleArray(values, 3));
}

static void add_camera(cJSON *record, const struct tp_view *view)
{
    cJSON *camera = cJSON_AddObjectToObject(record, "camera");
    add_vector(camera, "position", view->position);
    add_vector(camera, "target", view->target);
    add_vector(camera, "up", view->up);
    if (view->fov > 0)
        tp_json_add_rounded(camera, "fov", (double)view->fov, METRE_DECIMALS);
    else
        tp_json_add_rounded(camera, "ortho_height", (double)view->ortho_height, METRE_DECIMALS);
}

static cJSON *pick(const struct tp_job *job)
{
    struct tp_ray ray =
        tp_view_ray(&job->frame.view, tp_vec2(job->query.pick_x, job->query.pick_y));
    struct tp_hit hit;
    if (!tp_world_raycast(&job->frame.world, job->renderer->cache, ray, &hit))
        return cJSON_CreateNull();
    cJSON *json = cJSON_CreateObject();
    tp_json_add_text(json, "pointer", hit.body->pointer);
    add_vector(json, "position", hit.position);
    add_vector(json, "normal", hit.normal);
    return json;
}

static void add_passes(cJSON *record, const struct tp_job *job)
{
    tp_json_add_rounded(record, "frame_ms", job->run.frame_ms, TP_MS_DECIMALS);
    cJSON *passes = cJSON_AddArrayToObject(record, "passes");
    TP_EACH (cost, job->run.passes) {
        cJSON *json = tp_pass_cost_to_json(cost);
        tp_json_add_rounded(json, "ms", cost->ms, TP_MS_DECIMALS);
        cJSON_AddBoolToObject(json, "cold", cost->tally.compiled);
        if (job->query.digests)
            tp_json_add_text(json, "digest", tp_digest_format(&cost->digest).hex);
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
    add_camera(record, &job->frame.view);
    if (job->query.has_pick)
        cJSON_AddItemToObject(record, "pick", pick(job));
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
