/* Shows the water's maps where they lie: on its surface, through the scene's camera. */
#include <strings.h>

#include "renderer/passes/water/water.h"

static const struct map {
    const char *name; /* of the output, and of the target */
    const char *moving_target;
    const char *feature;
} maps[] = {
    {TP_TARGET_SLICE, TP_TARGET_MOVING_SLICE, "SHOW_SLICE"},
    {TP_TARGET_FIELD, TP_TARGET_MOVING_FIELD, "SHOW_FIELD"},
    {TP_TARGET_WAKE, NULL, "SHOW_WAKE"},
    {TP_TARGET_FLOOR, NULL, "SHOW_FLOOR"},
};

static size_t count_maps(const struct tp_frame *frame)
{
    return tp_count_pools(frame) ? TP_COUNT(maps) : 0;
}

static const char *name_canvas(const struct tp_step *step)
{
    return maps[step->index].name;
}

static void clear(struct tp_step *step)
{
    tp_target_clear((struct tp_color){0, 0, 0, 1});
}

/* Offers each map as an output, and starts its picture. */
const struct tp_pass tp_water_canvas_output = {
    .name = "water-canvas",
    .stage = TP_STAGE_OUTPUT,
    .writes = TP_TARGET_COLOR,
    .count = count_maps,
    .label = name_canvas,
    .describe = tp_describe_flat,
    .draw = clear,
};

static const struct map *chosen_map(const struct tp_step *step)
{
    for (size_t i = 0; i < TP_COUNT(maps); i++) {
        if (strcasecmp(maps[i].name, step->frame->output) == 0)
            return &maps[i];
    }
    return NULL;
}

static bool is_chosen(const struct tp_step *step)
{
    return chosen_map(step);
}

static const char *name_chosen(const struct tp_step *step)
{
    return chosen_map(step)->name;
}

static void show_map(struct tp_step *step)
{
    const struct map *map = chosen_map(step);
    struct tp_draw draw = {.program.fragment = "water-map.frag"};
    struct tp_sampling bilinear = {0};
    tp_draw_define(&draw, map->feature, true);
    tp_draw_define(&draw, "STILL_FIELD",
                   tp_draw_input(&draw, "u_still_field", step, map->name, bilinear));
    tp_draw_define(&draw, "MOVING_FIELD",
                   map->moving_target &&
                       tp_draw_input(&draw, "u_moving_field", step, map->moving_target, bilinear));
    tp_draw_sheet(&draw, step);
}

const struct tp_pass tp_water_map_output = {
    .name = "water-map",
    .stage = TP_STAGE_OUTPUT,
    .reads =
        {
            {TP_TARGET_SLICE, .same_index = true},
            {TP_TARGET_MOVING_SLICE, .same_index = true},
            {TP_TARGET_FIELD, .same_index = true},
            {TP_TARGET_MOVING_FIELD, .same_index = true},
            {TP_TARGET_WAKE, .same_index = true},
            {TP_TARGET_FLOOR, .same_index = true},
        },
    .writes = TP_TARGET_COLOR,
    .count = tp_count_pools,
    .needed = is_chosen,
    .label = name_chosen,
    .draw = show_map,
};
