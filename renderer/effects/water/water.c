/* Plans each body of water, and lists its passes. */
#include "renderer/effects/water/water.h"

#include <strings.h>

static struct tp_scenery scenery_of(const struct tp_water *water)
{
    float swell = water->waves.enabled ? water->waves.height : 0;
    vec3s half = tp_vec3(water->size.x / 2, swell, water->size.y / 2);
    struct tp_box bounds = {glms_vec3_sub(water->position, half),
                            glms_vec3_add(water->position, half)};
    struct tp_scenery scenery = {bounds, bounds};
    scenery.reach.min.y -= water->max_depth;
    return scenery;
}

/* Three sines whose lengths share no measure. Each has the period that deep water would give it. */
static struct tp_liquid liquid_of(const struct tp_water *water)
{
    static const struct {
        float length;
        float turn;
        float share;
    } parts[TP_SWELL_SINES] = {{1, 0, 0.5F}, {0.61F, 38, 0.3F}, {0.37F, -52, 0.2F}};
    const struct tp_waves *waves = &water->waves;
    struct tp_liquid liquid = {water->position, glms_vec2_scale(water->size, 0.5F),
                               waves->enabled ? waves->height : 0,
                               .washing = water->wash.enabled ? water->wash.duration : 0};
    for (int i = 0; i < TP_SWELL_SINES; i++) {
        float angle = glm_rad(waves->direction + parts[i].turn);
        float cycles = 1 / (waves->length * parts[i].length);
        liquid.swell[i] = (struct tp_sine){tp_vec2(sinf(angle) * cycles, cosf(angle) * cycles),
                                           waves->period * sqrtf(parts[i].length), parts[i].share};
    }
    return liquid;
}

static void pour(void *state, const struct tp_scene *scene, struct tp_liquids *liquids)
{
    struct tp_water_bodies *bodies = state;
    const struct tp_waters *waters = tp_extension_of(scene, &tp_water_fields.scene);
    bodies->first_liquid = liquids->count;
    TP_EACH (water, waters->water)
        TP_PUSH(*liquids, liquid_of(water));
}

static bool prepare(void *state, struct tp_frame *frame, struct tp_error *error)
{
    struct tp_water_bodies *bodies = state;
    const struct tp_waters *waters = tp_extension_of(frame->scene, &tp_water_fields.scene);
    if (!waters->water.count)
        return true;
    struct tp_traceables traceables = tp_traceables_of(frame);
    tp_arena_adopt(&frame->arena, traceables.items.items);
    TP_EACH (water, waters->water) {
        struct tp_water_body *body = &bodies->items[bodies->count++];
        struct tp_basin_spec spec = {
            frame,
            &traceables,
            water,
            &frame->world.liquids.items[bodies->first_liquid + bodies->count - 1],
            frame->tier->map_size,
            .all_maps = strcasecmp(frame->output, "color") != 0};
        body->pointer = tp_arena_adopt(&frame->arena, tp_format("/water/%zu", bodies->count - 1));
        body->bounds = scenery_of(water).bounds;
        if (!tp_basin_init(&body->basin, &spec, error)) {
            tp_error_locate(error, "%s", body->pointer);
            return false;
        }
        body->still = tp_add_shore(frame, &body->basin, false);
        body->moving = tp_add_shore(frame, &body->basin, true);
        body->wake = tp_add_wake(frame, &body->basin);
        body->floor = tp_add_floor(frame, &body->basin);
        if (water->splashes.enabled)
            tp_add_plunges(frame, &body->basin);
        TP_PUSH(frame->extras.scenery, scenery_of(water));
    }
    return true;
}

static int lowest_first(const void *a, const void *b)
{
    const struct tp_water_body *left = *(const struct tp_water_body *const *)a;
    const struct tp_water_body *right = *(const struct tp_water_body *const *)b;
    int order = TP_ORDER(left->basin.water->position.y, right->basin.water->position.y);
    return order ? order : TP_ORDER(left, right);
}

static void draw(void *state, struct tp_viewport *viewport)
{
    struct tp_water_bodies *bodies = state;
    struct tp_arena *arena = &viewport->frame->arena;
    const struct tp_basin *round = tp_basin_round(bodies, viewport);
    const struct tp_water_body *sorted[TP_MAX_WATERS];
    for (size_t i = 0; i < bodies->count; i++)
        sorted[i] = &bodies->items[i];
    qsort(sorted, bodies->count, sizeof(const struct tp_water_body *), lowest_first);
    for (size_t i = 0; i < bodies->count; i++) {
        const struct tp_water *water = sorted[i]->basin.water;
        struct tp_water_sight *sight = tp_arena_alloc(arena, 1, sizeof(*sight));
        *sight =
            (struct tp_water_sight){sorted[i], tp_sheet_create(arena, &sorted[i]->basin, viewport),
                                    round == &sorted[i]->basin};
        if (water->visibility > 0 && viewport->view.position.y > water->position.y)
            tp_draw_abyss(viewport, sight);
        TP_PUSH(viewport->dividers,
                (struct tp_divider){water->position.y, sorted[i]->bounds, tp_draw_water, sight});
    }
    if (round)
        tp_draw_murk(viewport, round);
}

static void finish(void *state)
{
    struct tp_water_bodies *bodies = state;
    for (size_t i = 0; i < bodies->count; i++)
        tp_basin_finish(&bodies->items[i].basin);
}

const struct tp_effect tp_water_effect = {
    .state_size = sizeof(struct tp_water_bodies),
    .pass_names = TP_NAMES("slice", "ripple-field", "slice-moving", "ripple-field-moving", "wake",
                           "floor", "abyss", "reflection", "water", "plunges"),
    .output_names = tp_water_outputs,
    .pour = pour,
    .prepare = prepare,
    .dress = tp_dress_in_water,
    .draw = draw,
    .show = tp_show_water_maps,
    .finish = finish,
};
