/* A request for a picture, and the record that goes with it. */
#include <string.h>

#include "common/clock.h"
#include "common/json.h"
#include "renderer/cost/heat.h"
#include "renderer/pipeline/effect.h"
#include "renderer/task.h"

static void add_passes(cJSON *record, const struct tp_task *task)
{
    tp_json_add_rounded(record, "frame_ms", task->run.frame_ms, TP_MS_DECIMALS);
    cJSON *passes = cJSON_AddArrayToObject(record, "passes");
    TP_EACH (cost, task->run.passes) {
        cJSON *json = tp_pass_cost_to_json(cost);
        tp_json_add_rounded(json, "ms", cost->ms, TP_MS_DECIMALS);
        if (cost->spared_ms > 0)
            tp_json_add_rounded(json, "spared_ms", cost->spared_ms, TP_MS_DECIMALS);
        cJSON_AddBoolToObject(json, "cold", cost->tally.programs > 0);
        if (task->query.digests) {
            tp_json_add_text(json, "digest", tp_digest_format(&cost->digest).hex);
            cJSON_AddItemToObject(json, "shaders",
                                  tp_shaders_to_json(&task->shaders, &cost->shaders));
        }
        cJSON_AddItemToArray(passes, json);
    }
}

static void add_files(cJSON *record, const struct tp_task *task)
{
    cJSON_AddItemToObject(record, "shaders",
                          tp_shaders_to_json(&task->shaders, &task->run.shaders));
    cJSON_AddItemToObject(record, "assets", tp_loader_used_to_json(&task->loader));
}

/* The record of a dry run, or NULL. */
static cJSON *list_files(struct tp_task *task, struct tp_error *error)
{
    task->dry = true;
    if (!tp_task_draw(task, task->query.time, TP_CLOCK_GPU, error))
        return NULL;
    cJSON *record = tp_task_start_reply(task);
    add_files(record, task);
    return record;
}

static void add_cost_maps(cJSON *record, struct tp_task *task)
{
    struct tp_compilers *compilers = &task->renderer->compilers;
    struct tp_error ignored;
    bool installed = compilers->version[0] || tp_compilers_find(compilers, &ignored);
    cJSON *maps = cJSON_AddObjectToObject(record, "cost_maps");
    for (const struct tp_phone *phone = tp_phones; phone < tp_phones + TP_PHONE_COUNT; phone++) {
        char *output = tp_format(TP_COST_OUTPUT ":%s", phone->id);
        if (installed && tp_tier_runs_on(task->tier, phone))
            tp_json_add_text(maps, output, phone->title);
        free(output);
    }
}

static cJSON *create_record(struct tp_task *task)
{
    cJSON *record = tp_task_start_reply(task);
    add_passes(record, task);
    const struct tp_frame *frame = &task->frame;
    if (task->query.graph)
        cJSON_AddItemToObject(record, "graph", tp_graph_to_json(&frame->graph));
    TP_CALL_EFFECTS(frame, report, frame, record)
    cJSON_AddItemToObject(record, "materials",
                          tp_loaded_code_to_json(&frame->code, TP_LANGUAGE_SPATIAL));
    add_files(record, task);
    cJSON_AddItemToObject(record, "pass_shaders",
                          tp_loaded_code_to_json(&frame->code, TP_LANGUAGE_IMAGE));
    cJSON *outputs = cJSON_AddArrayToObject(record, "outputs");
    TP_EACH (name, frame->outputs)
        cJSON_AddItemToArray(outputs, tp_json_create_text(*name));
    add_cost_maps(record, task);
    cJSON_AddItemToObject(record, "camera", tp_camera_to_json(&frame->viewport->view));
    if (task->picks)
        cJSON_AddItemToObject(record, "picks", tp_picks_to_json(task->picks));
    if (task->query.select)
        cJSON_AddItemToObject(record, "selection", tp_selection_to_json(frame, task->query.select));
    return record;
}

static bool draw(struct tp_task *task, struct tp_error *error)
{
    for (int i = 0; i <= task->query.warmup; i++) {
        if (!tp_task_draw(task, task->query.time, TP_CLOCK_GPU, error))
            return false;
    }
    return task->run.trusted || tp_task_draw(task, task->query.time, TP_CLOCK_FENCED, error);
}

/* Returns the record, or NULL. `heat` takes the place of the picture, unless it is NULL. */
static cJSON *deliver(struct tp_task *task, const struct tp_heat_map *heat, struct tp_buffer *file,
                      struct tp_error *error)
{
    double start = tp_clock_ms();
    struct tp_image image;
    if (heat) {
        tp_heat_map_color(heat, &image);
    } else {
        tp_target_read(task->frame.picture->output.target, 0, task->size[1], &image);
        tp_image_flip(&image);
    }
    double read = tp_clock_ms();
    bool encoded = tp_gpu_check(&task->renderer->gpu, error) &&
                   (task->query.format == TP_FORMAT_JPEG
                        ? tp_jpeg_encode(&image, task->query.quality, file, error)
                        : tp_png_encode_fast(&image, file, error));
    tp_image_finish(&image);
    double end = tp_clock_ms();
    if (!encoded)
        return NULL;

    cJSON *record = create_record(task);
    cJSON *stages = cJSON_AddObjectToObject(record, "stages");
    tp_json_add_rounded(stages, "parse", task->parse_ms, TP_MS_DECIMALS);
    tp_json_add_rounded(stages, "prepare", task->prepare_ms + task->run.prepare_ms, TP_MS_DECIMALS);
    tp_json_add_rounded(stages, "readback", read - start, TP_MS_DECIMALS);
    tp_json_add_rounded(stages, "encode", end - read, TP_MS_DECIMALS);
    if (heat)
        cJSON_AddItemToObject(record, "legend", tp_heat_map_legend(heat));
    return record;
}

/* Whether the output is "cost" or "cost:GPU". */
static bool shows_cost(const char *output)
{
    size_t length = strlen(TP_COST_OUTPUT);
    return strncasecmp(output, TP_COST_OUTPUT, length) == 0 && strchr(":", output[length]);
}

/* The one that the output names, the tier's first, or for a tier with none, a common one. */
static const struct tp_phone *choose_phone(struct tp_task *task, struct tp_error *error)
{
    const struct tp_tier *tier = task->tier;
    const char *colon = strchr(task->query.output, ':');
    const char *usual = tier->phones.count ? tier->phones.items[0]->id : "mali-g52";
    const struct tp_phone *phone = tp_phone_find(colon ? colon + 1 : usual, error);
    if (phone && !tp_tier_runs_on(tier, phone)) {
        tp_error_set(error, TP_FAULT_INPUT, "unknown output for the tier %s: %s has only GLES 2.0",
                     tier->name, phone->title);
        return NULL;
    }
    return phone && tp_compilers_find(&task->renderer->compilers, error) ? phone : NULL;
}

/* The frame that is counted is not the one that is timed. */
static cJSON *deliver_heat(struct tp_task *task, struct tp_buffer *file, struct tp_error *error)
{
    const struct tp_phone *phone = NULL;
    if (shows_cost(task->query.output) && !(phone = choose_phone(task, error)))
        return NULL;
    task->query.output = TP_OVERDRAW_OUTPUT;
    struct tp_heat_map heat;
    tp_heat_map_init(&heat, &task->frame, &task->renderer->gpu, &task->renderer->compilers, phone);
    task->onlooker = &heat.onlooker;
    bool counted = tp_task_draw(task, task->query.time, TP_CLOCK_FENCED, error);
    task->onlooker = NULL;
    cJSON *record = counted && draw(task, error) ? deliver(task, &heat, file, error) : NULL;
    tp_heat_map_finish(&heat);
    return record;
}

bool tp_renderer_render(struct tp_renderer *renderer, const struct tp_request *request,
                        struct tp_buffer *image, cJSON **reply)
{
    struct tp_task task;
    struct tp_error error;
    cJSON *record = NULL;
    bool ready = tp_task_init(&task, renderer, request, &error);
    bool shows_heat = ready && (shows_cost(task.query.output) ||
                                strcasecmp(task.query.output, TP_OVERDRAW_OUTPUT) == 0);
    task.is_picture_only = !task.measures && !task.query.cold && !shows_heat;
    if (ready && task.query.dry)
        record = list_files(&task, &error);
    else if (shows_heat)
        record = deliver_heat(&task, image, &error);
    else if (ready && draw(&task, &error))
        record = deliver(&task, NULL, image, &error);
    *reply = record ? record : tp_task_problem(&task, &error);
    tp_task_finish(&task);
    return record;
}
