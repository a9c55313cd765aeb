/* The floor map: how deep the water is, straight down from each point, whatever the camera. */
#include "renderer/effects/water/plot.h"
#include "renderer/effects/water/water.h"

/* In texels: enough to carry the water's depth a little way into every solid. */
static const float least_blur = 1.2F;

/* In metres. */
static float blur_of(const struct tp_basin *basin)
{
    return fmaxf(basin->water->depth_blur, least_blur * basin->floor.texel);
}

static void draw_cell(struct tp_frame *frame, struct tp_pass *pass, const struct tp_basin *basin,
                      const struct tp_knot *x, const struct tp_knot *y)
{
    struct tp_rect area = {tp_vec2(x[0].world, y[0].world), tp_vec2(x[1].world, y[1].world)};
    /* From a little above the surface, or the dry part of a beach that is only a sheet would be a
     * bottomless hole. */
    struct tp_view view = tp_view_from_above(area, basin->water->position.y + blur_of(basin),
                                             blur_of(basin) + basin->floor_range);
    struct tp_draw_state state = {.depth = TP_DEPTH_WRITE,
                                  .region = {(int)x[0].texels, (int)y[0].texels,
                                             (int)(x[1].texels - x[0].texels),
                                             (int)(y[1].texels - y[0].texels)}};
    if (!state.region[2] || !state.region[3])
        return;
    struct tp_draw shared = {&frame->arena,
                             .inputs = tp_camera_inputs(frame, &view, &state.region[2])};
    TP_FLOATS(&shared, "u_floor", basin->water->position.y, 1 / basin->floor_range);
    TP_EACH (item, frame->items) {
        if (!item->body || !tp_mesh_triangle_count(item->part->mesh) ||
            !tp_basin_has_on_floor(basin, item->body) ||
            !tp_rects_meet(tp_rect_of(&item->bounds), area))
            continue;
        struct tp_draw draw = item->draws.shape;
        draw.fragment = "floor.frag";
        draw.state = state;
        draw.shared = shared.inputs;
        tp_pass_draw(pass, &draw);
    }
    /* What is seen from inside a solid is no depth of water, so it gets no weight in the blur. */
    const struct tp_slice *slice = &basin->calm->slice;
    tp_plot_fill(frame, pass, (struct tp_plot){NULL, slice, slice->key, .view = area}, state.region,
                 (struct tp_color){0});
}

struct tp_pass *tp_add_floor(struct tp_frame *frame, const struct tp_basin *basin)
{
    if (!tp_atlas_exists(&basin->floor))
        return NULL;
    const struct tp_axis *axes = basin->floor.axes;
    struct tp_pass *floor = tp_graph_add(
        &frame->graph, "floor",
        (struct tp_pass_spec){tp_atlas_spec(&basin->floor, true), .clear = {1, 1, 1, 1}});
    for (int row = 0; row < axes[1].count - 1; row++) {
        for (int column = 0; column < axes[0].count - 1; column++)
            draw_cell(frame, floor, basin, &axes[0].knots[column], &axes[1].knots[row]);
    }
    for (int axis = 0; axis < 2; axis++) {
        struct tp_draw draw = tp_blur_draw(frame, axis ? "blurred-floor.frag" : "blur.frag", floor,
                                           axis, blur_of(basin) / basin->floor.texel);
        floor = tp_graph_filter(&frame->graph, "floor", tp_atlas_spec(&basin->floor, false), &draw);
    }
    floor->spec.keep = true;
    return floor;
}
