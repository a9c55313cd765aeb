#include "renderer/effects/water/plot.h"

#include <string.h>

#include "common/transform.h"

static const struct tp_layout layout = {
    sizeof(struct tp_plot_vertex),
    {
        {"a_position", 3, offsetof(struct tp_plot_vertex, position)},
        {"a_data", 3, offsetof(struct tp_plot_vertex, data)},
    },
};

struct tp_draw tp_plot_draw(struct tp_frame *frame, const char *fragment, struct tp_plot plot)
{
    struct tp_hasher hasher = tp_hasher_start("plot");
    TP_HASH(&hasher, plot.generate);
    TP_HASH(&hasher, plot.key);
    TP_HASH(&hasher, plot.atlas);
    TP_HASH(&hasher, plot.view);
    TP_HASH(&hasher, plot.range);
    struct tp_plot *kept = tp_arena_alloc(&frame->arena, 1, sizeof(*kept));
    *kept = plot;
    kept->key = tp_hasher_end(&hasher);
    return (struct tp_draw){&frame->arena,
                            "chart.vert",
                            fragment,
                            {&layout, .vertices = kept, .key = &kept->key,
                             .generate = plot.generate, .moves = plot.moves}};
}

struct tp_plot tp_plot_of_shore(const struct tp_shore *shore)
{
    const struct tp_slice *slice = &shore->lines->slice;
    return (struct tp_plot){NULL,         slice,        slice->key,
                            shore->moves, shore->atlas, .range = shore->range};
}

struct tp_view tp_view_from_above(struct tp_rect area, float top, float range)
{
    return (struct tp_view){
        .target = tp_vec3(0, -1, 0),
        .near = -top,
        .far = range - top,
        .to_view = {{{1, 0, 0, 0}, {0, 0, 1, 0}, {0, 1, 0, 0}, {0, 0, 0, 1}}},
        .projection = glms_ortho(area.min.x, area.max.x, area.min.y, area.max.y, -top, range - top),
    };
}

struct tp_plot_vertex tp_plot_vertex(const struct tp_plot *plot, vec2s point, vec2s offset,
                                     float depth, vec3s data)
{
    const struct tp_atlas *atlas = &plot->atlas;
    struct tp_plot_vertex vertex = {.position.z = depth, .data = data};
    for (int i = 0; i < 2; i++) {
        float place = tp_axis_map(&atlas->axes[i], point.raw[i]) +
                      offset.raw[i] / (atlas->texel * (float)atlas->axes[i].size);
        vertex.position.raw[i] = 2 * place - 1;
    }
    return vertex;
}

void tp_plot_background(struct tp_batch *batch, vec3s data)
{
    TP_TRIANGLE(batch, {tp_vec3(-1, -1, 1), data}, {tp_vec3(3, -1, 1), data},
                {tp_vec3(-1, 3, 1), data});
}

static struct tp_plot_vertex place(const struct tp_plot *plot, vec2s point)
{
    if (tp_atlas_exists(&plot->atlas))
        return tp_plot_vertex(plot, point, glms_vec2_zero(), 0, glms_vec3_zero());
    vec2s share = glms_vec2_div(glms_vec2_sub(point, plot->view.min), tp_rect_size(plot->view));
    return (struct tp_plot_vertex){tp_vec3(2 * share.x - 1, 2 * share.y - 1, 0)};
}

static void add_fans(const void *source, struct tp_batch *batch)
{
    const struct tp_plot *plot = source;
    const struct tp_slice *slice = plot->subject;
    TP_EACH (segment, slice->segments) {
        if (segment->filled)
            TP_TRIANGLE(batch, place(plot, segment->hub), place(plot, segment->from),
                        place(plot, segment->to));
    }
}

/* Fans that overlap cancel outside a loop, so the stencil ends as each point's winding number,
 * whatever the loops' shapes, holes and overlaps. */
void tp_plot_fill(struct tp_frame *frame, struct tp_pass *pass, struct tp_plot plot,
                  const int region[4], struct tp_color color)
{
    plot.generate = add_fans;
    struct tp_draw draws[] = {tp_plot_draw(frame, "flat.frag", plot),
                              tp_screen_draw(&frame->arena, "flat.frag")};
    draws[0].state = (struct tp_draw_state){.stencil = TP_STENCIL_WIND, .masked = TP_ALL_CHANNELS};
    draws[1].vertex = draws[0].vertex;
    draws[1].state.stencil = TP_STENCIL_INSIDE;
    TP_UNIFORM(&draws[1], "u_color", color);
    for (size_t i = 0; i < TP_COUNT(draws); i++) {
        memcpy(draws[i].state.region, region, sizeof(draws[i].state.region));
        tp_pass_draw(pass, &draws[i]);
    }
}

struct tp_target_spec tp_atlas_spec(const struct tp_atlas *atlas, bool depth)
{
    return (struct tp_target_spec){atlas->axes[0].size, atlas->axes[1].size, .depth = depth};
}

struct tp_draw tp_blur_draw(struct tp_frame *frame, const char *fragment, struct tp_pass *source,
                            int axis, float deviation)
{
    struct tp_draw draw = tp_screen_draw(&frame->arena, fragment);
    tp_draw_read(&draw, "u_source", source, TP_BILINEAR);
    TP_FLOATS(&draw, "u_deviation", axis ? 0 : deviation / (float)source->spec.target.width,
              axis ? deviation / (float)source->spec.target.height : 0);
    return draw;
}
