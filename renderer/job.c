#include "renderer/job.h"

#include "common/clock.h"
#include "common/json.h"

static bool choose_size(struct tp_job *job, struct tp_error *error)
{
    const int *own = job->scene.size;
    int wanted[] = {job->query.width, job->query.height};
    int limit = job->renderer->gpu.capabilities.max_size;
    limit = limit < TP_MAX_FRAME_SIDE ? limit : TP_MAX_FRAME_SIDE;
    for (int axis = 0; axis < 2; axis++) {
        double scale = wanted[!axis] ? (double)wanted[!axis] / own[!axis] : 1;
        job->size[axis] = wanted[axis] ? wanted[axis] : (int)fmax(round(own[axis] * scale), 1);
    }
    return (job->size[0] <= limit && job->size[1] <= limit) ||
           TP_REJECT(error, "the frame would be %dx%d; the limit here is %d a side", job->size[0],
                     job->size[1], limit);
}

bool tp_job_init(struct tp_job *job, struct tp_renderer *renderer, const struct tp_request *request,
                 struct tp_error *error)
{
    double start = tp_clock_ms();
    *job = (struct tp_job){
        .renderer = renderer,
        .loader = {renderer->asset_folder, &job->scene.assets, renderer->cache},
    };
    if (!tp_query_parse(&job->parser, request->query, &job->query, error) ||
        !tp_scene_parse_text(&job->parser, request->scene, &job->scene, error))
        return false;
    if (!job->query.has_time)
        job->query.time = job->scene.time;
    job->tier = tp_tiers_find(&job->scene.tiers, job->query.tier, error);
    bool ready = job->tier && tp_gpu_meets(&renderer->gpu, job->tier, error) &&
                 choose_size(job, error) &&
                 tp_shaders_init(&job->shaders, &job->scene.shaders, &job->loader, error);
    job->parse_ms = tp_clock_ms() - start;
    return ready;
}

static void drop_frame(struct tp_job *job)
{
    if (!job->has_frame)
        return;
    tp_run_finish(&job->run);
    tp_plan_finish(&job->plan);
    tp_frame_finish(&job->frame);
    tp_gpu_end(&job->renderer->gpu);
    tp_cache_trim(job->renderer->gpu.cache);
    tp_cache_trim(job->renderer->cache);
}

void tp_job_finish(struct tp_job *job)
{
    drop_frame(job);
    tp_shaders_finish(&job->shaders);
    tp_loader_finish(&job->loader);
    tp_parser_finish(&job->parser);
}

bool tp_job_draw(struct tp_job *job, double time, enum tp_clock clock, struct tp_error *error)
{
    drop_frame(job);
    double start = tp_clock_ms();
    job->has_frame = true;
    job->plan = (struct tp_plan){0};
    job->frame = (struct tp_frame){
        .gpu = &job->renderer->gpu,
        .loader = &job->loader,
        .scene = &job->scene,
        .tier = job->tier,
        .output = job->query.output,
        .width = job->size[0],
        .height = job->size[1],
        .time = time,
        .cold = job->query.cold,
        .paused = job->query.paused,
        .digests = job->query.digests,
    };
    tp_gpu_begin(job->frame.gpu, job->tier, &job->shaders);
    if (!tp_frame_prepare(&job->frame, error) || !tp_plan_init(&job->plan, &job->frame, error))
        return false;
    job->prepare_ms = tp_clock_ms() - start;
    return tp_run_plan(&job->run, &job->plan, clock, error);
}

cJSON *tp_device_to_json(const struct tp_device *device)
{
    cJSON *json = cJSON_CreateObject();
    tp_json_add_text(json, "id", device->id);
    tp_json_add_text(json, "renderer", (const char *)tp_gl.GetString(GL_RENDERER));
    tp_json_add_text(json, "vendor", (const char *)tp_gl.GetString(GL_VENDOR));
    tp_json_add_text(json, "version", (const char *)tp_gl.GetString(GL_VERSION));
    cJSON_AddBoolToObject(json, "software", device->software);
    if (device->arithmetic[0])
        tp_json_add_text(json, "arithmetic", device->arithmetic);
    return json;
}

cJSON *tp_job_start_reply(const struct tp_job *job)
{
    cJSON *reply = cJSON_CreateObject();
    cJSON_AddNumberToObject(reply, "width", job->size[0]);
    cJSON_AddNumberToObject(reply, "height", job->size[1]);
    tp_json_add_text(reply, "tier", job->tier->name);
    cJSON_AddNumberToObject(reply, "time", job->query.time);
    cJSON_AddItemToObject(reply, "device", tp_device_to_json(&job->renderer->gpu.device));
    tp_json_add_text(reply, "clock", tp_clock_name(job->run.clock));
    tp_json_add_rounded(reply, "budget_ms", (double)job->tier->frame_budget_ms, TP_MS_DECIMALS);
    cJSON *warnings = cJSON_AddArrayToObject(reply, "warnings");
    TP_EACH (warning, job->loader.warnings)
        cJSON_AddItemToArray(warnings, tp_json_create_text(*warning));
    return reply;
}

cJSON *tp_job_problem(const struct tp_job *job, const struct tp_error *error)
{
    cJSON *problem = tp_error_to_problem(error);
    if (error->fault == TP_FAULT_MISSING_FILES)
        cJSON_AddItemToObject(problem, "missing", tp_loader_missing_to_json(&job->loader));
    return problem;
}

cJSON *tp_pass_cost_to_json(const struct tp_pass_cost *cost)
{
    cJSON *json = cJSON_CreateObject();
    tp_json_add_text(json, "name", cost->name);
    cJSON_AddBoolToObject(json, "cached", cost->cached);
    cJSON_AddNumberToObject(json, "draws", (double)cost->tally.draws);
    cJSON_AddNumberToObject(json, "triangles", (double)cost->tally.triangles);
    return json;
}
