#include "renderer/cost/heat.h"

#include <stdio.h>

#include "common/json.h"
#include "renderer/pipeline/viewport.h"

/* Each is lighter than the last, so the order survives in grey. For overdraw each is one layer. */
static const uint8_t ramp[][3] = {
    {0, 0, 0},      {24, 40, 130},  {110, 48, 170},  {190, 56, 130},  {240, 84, 60},
    {255, 144, 32}, {255, 200, 48}, {255, 238, 140}, {255, 255, 255},
};

enum {
    STEPS = TP_COUNT(ramp) - 1,
    DECIMALS = 2,
};

static bool start(struct tp_heat_map *map, struct tp_error *error)
{
    const int *size = map->frame->size;
    map->values = tp_alloc((size_t)size[0] * (size_t)size[1], sizeof(*map->values));
    struct tp_phone_list phones = {{map->phone}, 1};
    return !map->phone ||
           tp_frame_programs_compile(&map->programs, &map->frame->graph, map->counter.gpu,
                                     map->compilers, &phones, error);
}

static bool weigh(struct tp_heat_map *map, const struct tp_draw *draw, float *weight,
                  struct tp_error *error)
{
    *weight = 1;
    if (!map->phone)
        return true;
    size_t number = tp_frame_programs_find(&map->programs, draw);
    const struct tp_figures *figures =
        &map->programs.jobs[number].figures[tp_phone_index(map->phone)];
    *weight = (float)tp_stage_cost(&figures->fragment, map->phone);
    map->loops |= figures->fragment.loops;
    if (figures->verdict == TP_COMPILES)
        return true;
    struct tp_program_cost program =
        tp_frame_programs_describe(&map->programs, number, map->phone, draw->arena);
    tp_error_set(error, TP_FAULT_INPUT, "%s does not compile for %s: %s", program.name,
                 map->phone->title, program.reason);
    return false;
}

static bool see(struct tp_onlooker *onlooker, const struct tp_pass *pass, struct tp_error *error)
{
    struct tp_heat_map *map = (struct tp_heat_map *)onlooker;
    if (pass->first != map->frame->viewport->color->first)
        return true;
    if ((!pass->base && !start(map, error)) || !tp_counter_begin(&map->counter, pass, error))
        return false;
    TP_EACH (draw, pass->draws) {
        struct tp_fragment_sum sum = {.map = map->values};
        if (!weigh(map, draw, &sum.weight, error))
            return false;
        for (size_t i = 0; i < tp_draw_instance_count(draw); i++) {
            struct tp_draw one = draw->instances ? tp_draw_instance(draw, i) : *draw;
            if (!tp_counter_add(&map->counter, &one, sum, error))
                return false;
        }
    }
    tp_counter_end(&map->counter);
    return true;
}

void tp_heat_map_init(struct tp_heat_map *map, const struct tp_frame *frame, struct tp_gpu *gpu,
                      struct tp_compilers *compilers, const struct tp_phone *phone)
{
    *map = (struct tp_heat_map){{see}, frame, compilers, phone, {gpu}};
}

static float hottest(const struct tp_heat_map *map)
{
    return map->phone ? map->phone->hottest : STEPS;
}

/* A frame whose posts never read the scene's picture does not draw it. */
static float value_at(const struct tp_heat_map *map, int x, int y)
{
    return map->values ? map->values[(ptrdiff_t)y * map->frame->size[0] + x] : 0;
}

void tp_heat_map_color(const struct tp_heat_map *map, struct tp_image *image)
{
    tp_image_init(image, map->frame->size[0], map->frame->size[1]);
    float scale = STEPS / hottest(map);
    for (int y = 0; y < image->height; y++) {
        for (int x = 0; x < image->width; x++) {
            float place = glm_min(value_at(map, x, y) * scale, STEPS);
            int below = place < STEPS ? (int)place : STEPS - 1;
            uint8_t *pixel = tp_image_at(image, x, image->height - 1 - y);
            for (int i = 0; i < 3; i++)
                pixel[i] =
                    (uint8_t)(glm_lerp(ramp[below][i], ramp[below + 1][i], place - (float)below) +
                              0.5F);
            pixel[3] = UINT8_MAX;
        }
    }
}

cJSON *tp_heat_map_legend(const struct tp_heat_map *map)
{
    const int *size = map->frame->size;
    double sum = 0;
    float most = 0;
    for (int y = 0; y < size[1]; y++) {
        for (int x = 0; x < size[0]; x++) {
            sum += (double)value_at(map, x, y);
            most = glm_max(most, value_at(map, x, y));
        }
    }
    cJSON *json = cJSON_CreateObject();
    if (map->phone) {
        tp_json_add_text(json, "gpu", map->phone->id);
        tp_json_add_text(json, "title", map->phone->title);
        cJSON_AddBoolToObject(json, "loops", map->loops);
    }
    tp_json_add_text(json, "unit", map->phone ? tp_phone_unit(map->phone) : "fragments");
    cJSON_AddNumberToObject(json, "hottest", (double)hottest(map));
    tp_json_add_rounded(json, "mean", sum / size[0] / size[1], DECIMALS);
    tp_json_add_rounded(json, "most", (double)most, DECIMALS);
    cJSON *colors = cJSON_AddArrayToObject(json, "colors");
    for (size_t i = 0; i < TP_COUNT(ramp); i++) {
        char text[sizeof("#rrggbb")];
        snprintf(text, sizeof(text), "#%02x%02x%02x", ramp[i][0], ramp[i][1], ramp[i][2]);
        cJSON_AddItemToArray(colors, cJSON_CreateString(text));
    }
    return json;
}

void tp_heat_map_finish(struct tp_heat_map *map)
{
    tp_counter_finish(&map->counter);
    tp_frame_programs_finish(&map->programs);
    free(map->values);
}
