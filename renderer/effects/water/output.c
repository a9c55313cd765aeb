/* Shows the water's maps where they lie: on its surface, through the scene's camera. */
#include "renderer/effects/water/water.h"

enum map {
    SLICE,
    FIELD,
    WAKE,
    FLOOR,
    MAP_COUNT,
};

const char *const tp_water_outputs[] = {"slice", "ripple-field", "wake", "floor", NULL};

static struct tp_draw show(const struct tp_viewport *viewport, const struct tp_water_body *body,
                           enum map map)
{
    struct tp_pass *const still[] = {body->still.slice, body->still.field, body->wake, body->floor};
    struct tp_pass *const moving[MAP_COUNT] = {body->moving.slice, body->moving.field};
    struct tp_water_sight sight = {body,
                                   tp_sheet_create(&viewport->frame->arena, &body->basin, NULL)};
    struct tp_draw draw = tp_sheet_draw(viewport, &sight, "water-map.frag");
    draw.state.depth = TP_DEPTH_WRITE;
    tp_draw_define(&draw, TP_NAMES("SHOW_SLICE", "SHOW_FIELD", "SHOW_WAKE", "SHOW_FLOOR")[map],
                   true);
    tp_draw_define(&draw, "STILL_FIELD",
                   tp_draw_read(&draw, "u_still_field", still[map], TP_BILINEAR));
    tp_draw_define(&draw, "MOVING_FIELD",
                   tp_draw_read(&draw, "u_moving_field", moving[map], TP_BILINEAR));
    return draw;
}

void tp_show_water_maps(void *state, struct tp_viewport *viewport)
{
    const struct tp_water_bodies *bodies = state;
    struct tp_frame *frame = viewport->frame;
    for (enum map map = 0; bodies->count && map < MAP_COUNT; map++) {
        if (!tp_frame_offers(frame, tp_water_outputs[map]))
            continue;
        struct tp_pass_spec spec = {tp_frame_target(frame), .clear.a = 1};
        spec.target.depth = true;
        frame->picture = tp_graph_add(&frame->graph, TP_OUTPUT_PASS, spec);
        for (size_t i = 0; i < bodies->count; i++) {
            struct tp_draw draw = show(viewport, &bodies->items[i], map);
            tp_pass_draw(frame->picture, &draw);
        }
    }
}
