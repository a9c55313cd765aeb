#include "renderer/task.h"

#include "common/clock.h"
#include "common/json.h"

enum {
    MOST_BRIEF_PIXELS = 512 * 512
};

static bool choose_size(struct tp_task *task, struct tp_error *error)
{
    const int *own = task->scene.size;
    int wanted[] = {task->query.width, task->query.height};
    int limit = task->renderer->gpu.capabilities.max_size;
    limit = limit < TP_MAX_FRAME_SIDE ? limit : TP_MAX_FRAME_SIDE;
    for (int axis = 0; axis < 2; axis++) {
        double scale = wanted[!axis] ? (double)wanted[!axis] / own[!axis] : 1;
        task->size[axis] = wanted[axis] ? wanted[axis] : (int)fmax(round(own[axis] * scale), 1);
    }
    return (task->size[0] <= limit && task->size[1] <= limit) ||
           TP_REJECT(error, "the frame would be %dx%d; the limit here is %d a side", task->size[0],
                     task->size[1], limit);
}

static bool parse_scene(struct tp_task *task, struct tp_error *error)
{
    struct tp_recent_scene *last = &task->renderer->last;
    if (!tp_recent_scene_take(last, task->request->scene, error))
        return false;
    task->scene = last->scene;
    return true;
}

bool tp_task_parse(struct tp_task *task, struct tp_renderer *renderer,
                   const struct tp_request *request, struct tp_error *error)
{
    *task = (struct tp_task){
        .renderer = renderer,
        .request = request,
        .loader = {renderer->asset_folder, &task->scene.assets, renderer->cache,
                   &task->scene.absent},
    };
    return tp_query_parse(&task->parser, request->query, &task->query, error) &&
           parse_scene(task, error);
}

bool tp_task_init(struct tp_task *task, struct tp_renderer *renderer,
                  const struct tp_request *request, struct tp_error *error)
{
    double start = tp_clock_ms();
    if (!tp_task_parse(task, renderer, request, error))
        return false;
    if (!task->query.has_time)
        task->query.time = task->scene.time;
    task->measures = task->query.warmup > 0;
    task->tier = tp_tiers_find(&task->scene.tiers, task->query.tier, error);
    bool ready = task->tier && tp_gpu_meets(&renderer->gpu, task->tier, error) &&
                 choose_size(task, error) &&
                 tp_shaders_init(&task->shaders, &task->scene.shaders, &task->loader, error);
    task->parse_ms = tp_clock_ms() - start;
    return ready;
}

void tp_task_drop_frame(struct tp_task *task)
{
    if (!task->has_frame)
        return;
    task->has_frame = false;
    tp_run_finish(&task->run);
    tp_frame_finish(&task->frame);
    tp_cache_trim(task->renderer->cache);
}

void tp_task_finish(struct tp_task *task)
{
    tp_task_drop_frame(task);
    free(task->step_costs.items);
    tp_shaders_finish(&task->shaders);
    tp_loader_finish(&task->loader);
    tp_parser_finish(&task->parser);
}

bool tp_task_build(struct tp_task *task, const struct tp_scene *scene, double time,
                   const char *const *stepped, struct tp_error *error)
{
    static const char *const none[] = {NULL};
    tp_task_drop_frame(task);
    task->has_frame = true;
    task->frame = (struct tp_frame){
        .capabilities = &task->renderer->gpu.capabilities,
        .loader = &task->loader,
        .scene = scene,
        .tier = task->tier,
        .output = stepped ? "color" : task->query.output,
        .size = {task->size[0], task->size[1]},
        .time = time,
        .shaders = &task->shaders,
        .stepped = stepped ? stepped : none,
        .camera = task->query.camera,
        .is_picture_only = task->is_picture_only,
    };
    return tp_frame_build(&task->frame, error);
}

bool tp_task_run(struct tp_task *task, struct tp_error *error)
{
    bool is_brief = !task->query.hold && task->is_picture_only &&
                    task->size[0] * task->size[1] <= MOST_BRIEF_PIXELS;
    tp_gpu_begin(&task->renderer->gpu, task->tier, &task->shaders, is_brief);
    return tp_graph_run(&task->frame.graph, &task->renderer->gpu, &task->run, error);
}

static enum tp_reuse choose_reuse(const struct tp_task *task)
{
    if (task->query.cold)
        return TP_REUSE_NOTHING;
    if (task->measures)
        return TP_REUSE_STILL;
    return task->query.hold ? TP_REUSE_ALL : TP_REUSE_KEPT;
}

bool tp_task_draw(struct tp_task *task, double time, enum tp_clock clock, struct tp_error *error)
{
    tp_task_drop_frame(task);
    double start = tp_clock_ms();
    if (!tp_task_build(task, &task->scene, time, NULL, error) ||
        (task->frame.targets.feedback.count && !task->dry &&
         !tp_feedback_catch_up(task, clock, error)))
        return false;
    if (task->query.pick.count)
        task->picks = tp_picks_add(&task->frame, &task->query.pick);
    task->prepare_ms = tp_clock_ms() - start;

    task->run = (struct tp_run){clock, choose_reuse(task), task->query.digests};
    task->run.onlooker = task->onlooker;
    task->run.dry = task->dry;
    if (task->run.reuse == TP_REUSE_ALL && !task->query.digests && !task->dry && !task->onlooker &&
        task->renderer->gpu.capabilities.copies_images)
        task->run.recent = &task->renderer->recent;
    if (!tp_task_run(task, error))
        return false;
    tp_feedback_account(task);
    tp_task_note_caveats(task);
    return true;
}

cJSON *tp_device_to_json(const struct tp_gpu *gpu)
{
    const struct tp_device *device = &gpu->device;
    cJSON *json = cJSON_CreateObject();
    tp_json_add_text(json, "id", device->id);
    tp_json_add_text(json, "renderer", gpu->renderer);
    tp_json_add_text(json, "vendor", gpu->vendor);
    tp_json_add_text(json, "version", gpu->version);
    cJSON_AddBoolToObject(json, "software", device->software);
    if (device->arithmetic[0])
        tp_json_add_text(json, "arithmetic", device->arithmetic);
    return json;
}

cJSON *tp_task_start_reply(const struct tp_task *task)
{
    cJSON *reply = cJSON_CreateObject();
    cJSON_AddNumberToObject(reply, "width", task->size[0]);
    cJSON_AddNumberToObject(reply, "height", task->size[1]);
    tp_json_add_text(reply, "tier", task->tier->name);
    cJSON_AddNumberToObject(reply, "time", task->query.time);
    cJSON_AddItemToObject(reply, "device", tp_device_to_json(&task->renderer->gpu));
    tp_json_add_text(reply, "clock", tp_clock_name(task->run.clock));
    tp_json_add_rounded(reply, "budget_ms", (double)task->tier->frame_budget_ms, TP_MS_DECIMALS);
    cJSON *warnings = cJSON_AddArrayToObject(reply, "warnings");
    TP_EACH (warning, task->loader.warnings)
        cJSON_AddItemToArray(warnings, tp_json_create_text(*warning));
    cJSON *lost = cJSON_AddArrayToObject(reply, "missing_files");
    TP_EACH (name, task->loader.lost)
        cJSON_AddItemToArray(lost, tp_json_create_text(*name));
    cJSON *lowered = cJSON_AddArrayToObject(reply, "lowered");
    TP_EACH (text, task->frame.lowered)
        cJSON_AddItemToArray(lowered, tp_json_create_text(*text));
    return reply;
}

cJSON *tp_task_problem(const struct tp_task *task, const struct tp_error *error)
{
    cJSON *problem = tp_error_to_problem(error);
    if (error->fault == TP_FAULT_MISSING_FILES)
        tp_loader_add_missing(&task->loader, problem);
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
