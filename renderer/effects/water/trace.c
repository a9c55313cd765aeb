/* Waterlines that only drawing can find. A body is drawn from above with its own material, keeping
 * a thin band about the surface. A wall has no width from there, so it is drawn leaning three ways,
 * which leaves the waterline in place. A jump flood then spreads the distance from those marks. */
#include "renderer/effects/water/plot.h"
#include "renderer/effects/water/water.h"

enum {
    LEANS = 3
};

static void trace_item(struct tp_pass *pass, const struct tp_item *item,
                       const struct tp_atlas *atlas, struct tp_rect area,
                       const struct tp_input *shared)
{
    /* All that shows of it lies in one span of the atlas, whose scale is extended over the map. */
    struct tp_rect rect = tp_rect_overlap(tp_rect_of(&item->bounds), area);
    vec2s center = glms_vec2_lerp(rect.min, rect.max, 0.5F);
    vec2s at = tp_atlas_map(atlas, center);
    struct tp_draw draw = item->draws.shape;
    draw.fragment = "trace.frag";
    draw.state = (struct tp_draw_state){.masked = TP_BLUE};
    draw.shared = shared;
    tp_draw_layer(&draw, "trace");
    tp_draw_end_layers(&draw);
    TP_FLOATS(&draw, "u_trace_anchor", center.x, center.y, 2 * at.x - 1, 2 * at.y - 1);
    for (int i = 0; i < LEANS; i++) {
        float angle = TP_TAU_F * (float)i / LEANS;
        TP_FLOATS(&draw, "u_trace_lean", cosf(angle), sinf(angle));
        tp_pass_draw(pass, &draw);
    }
}

static int by_number(const void *a, const void *b)
{
    return TP_ORDER(*(const size_t *)a, *(const size_t *)b);
}

void tp_trace(struct tp_frame *frame, struct tp_pass *slice, const struct tp_basin *basin,
              const struct tp_shore *shore)
{
    const struct tp_atlas *atlas = &shore->atlas;
    const int size[] = {atlas->axes[0].size, atlas->axes[1].size};
    struct tp_view view = tp_view_from_above(basin->area, basin->water->position.y + 1, 2);
    struct tp_draw shared = {&frame->arena, .inputs = tp_camera_inputs(frame, &view, size)};
    tp_draw_waves(&shared, basin, frame->time);
    TP_FLOATS(&shared, "u_trace_level", basin->water->position.y);
    TP_FLOATS(&shared, "u_trace_scale", 2 / (atlas->texel * (float)size[0]),
              2 / (atlas->texel * (float)size[1]), 1 / atlas->texel);
    TP_EACH (item, frame->items) {
        size_t number = item->body ? (size_t)(item->body - frame->world.bodies.items) : SIZE_MAX;
        if (bsearch(&number, shore->lines->traced.items, shore->lines->traced.count, sizeof(number),
                    by_number) &&
            tp_mesh_triangle_count(item->part->mesh) && tp_cut_meets(&basin->cut, &item->bounds))
            trace_item(slice, item, atlas, basin->cut.area, shared.inputs);
    }
}

struct tp_pass *tp_add_flood(struct tp_frame *frame, struct tp_shore_maps maps,
                             const struct tp_shore *shore, bool blurred)
{
    struct tp_target_spec target = tp_atlas_spec(&shore->atlas, false);
    struct tp_pass *flood = maps.slice;
    int jump = 1;
    while ((float)(2 * jump) < shore->range.y / shore->atlas.texel && 2 * jump < TP_FLOOD_TEXELS)
        jump *= 2;
    for (; jump; jump /= 2) {
        struct tp_draw draw = tp_screen_draw(&frame->arena, "flood.frag");
        tp_draw_define(&draw, "FROM_SLICE", flood == maps.slice);
        tp_draw_read(&draw, "u_source", flood, TP_NEAREST);
        TP_FLOATS(&draw, "u_jump", 1 / (float)target.width, 1 / (float)target.height, (float)jump);
        if (tp_draw_define(&draw, "INTO_FIELD", jump == 1)) {
            tp_draw_define(&draw, "BLUR_FIELD", blurred);
            tp_draw_read(&draw, "u_field", maps.field, TP_NEAREST);
            TP_FLOATS(&draw, "u_range", shore->range.x, shore->range.y, shore->atlas.texel);
        }
        flood = tp_graph_filter(&frame->graph, maps.field->name, target, &draw);
    }
    return flood;
}
