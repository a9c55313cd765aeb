#include "renderer/passes/water/chart.h"

enum {
    BATCH_VERTICES = 3 << 14
};

static const struct tp_layout layout = {
    sizeof(struct tp_chart_vertex),
    {
        {"a_position", 3, offsetof(struct tp_chart_vertex, position)},
        {"a_data", 3, offsetof(struct tp_chart_vertex, data)},
    },
};

struct tp_chart_vertex tp_chart_vertex(const struct tp_chart *chart, vec2s point, vec2s offset,
                                       float depth, vec3s data)
{
    const struct tp_atlas *atlas = chart->atlas;
    struct tp_chart_vertex vertex = {.position.z = depth, .data = data};
    for (int i = 0; i < 2; i++) {
        float place = tp_axis_map(&atlas->axes[i], point.raw[i]) +
                      offset.raw[i] / (atlas->texel * (float)atlas->axes[i].size);
        vertex.position.raw[i] = 2 * place - 1;
    }
    return vertex;
}

void tp_chart_flush(struct tp_chart *chart)
{
    chart->draw.program.vertex = "chart.vert";
    chart->draw.geometry = (struct tp_geometry){&layout, .vertices = chart->vertices.items,
                                                .vertex_count = chart->vertices.count};
    tp_gpu_draw(chart->gpu, &chart->draw);
    free(chart->vertices.items);
    chart->vertices.items = NULL;
    chart->vertices.count = 0;
    chart->vertices.room = 0;
}

void tp_chart_triangle(struct tp_chart *chart, struct tp_chart_vertex a, struct tp_chart_vertex b,
                       struct tp_chart_vertex c)
{
    TP_PUSH(chart->vertices, a);
    TP_PUSH(chart->vertices, b);
    TP_PUSH(chart->vertices, c);
    if (chart->vertices.count >= BATCH_VERTICES)
        tp_chart_flush(chart);
}

void tp_chart_background(struct tp_chart *chart, vec3s data)
{
    tp_chart_triangle(chart, (struct tp_chart_vertex){tp_vec3(-1, -1, 1), data},
                      (struct tp_chart_vertex){tp_vec3(3, -1, 1), data},
                      (struct tp_chart_vertex){tp_vec3(-1, 3, 1), data});
}

static struct tp_chart_vertex place(const struct tp_chart *chart, const struct tp_rect *view,
                                    vec2s point)
{
    if (!view)
        return tp_chart_vertex(chart, point, glms_vec2_zero(), 0, glms_vec3_zero());
    vec2s share = glms_vec2_div(glms_vec2_sub(point, view->min), tp_rect_size(*view));
    return (struct tp_chart_vertex){tp_vec3(2 * share.x - 1, 2 * share.y - 1, 0)};
}

/* Fans that overlap cancel outside a loop, so the stencil ends as each point's winding number,
 * whatever the loops' shapes, holes and overlaps. */
void tp_chart_fill(struct tp_chart *chart, const struct tp_slice *slice, const struct tp_rect *view,
                   struct tp_color color)
{
    chart->draw = (struct tp_draw){
        .program.fragment = "flat.frag", .stencil = TP_STENCIL_WIND, .masked = TP_ALL_CHANNELS};
    TP_EACH (segment, slice->segments) {
        if (segment->filled)
            tp_chart_triangle(chart, place(chart, view, segment->hub),
                              place(chart, view, segment->from), place(chart, view, segment->to));
    }
    tp_chart_flush(chart);

    chart->draw = (struct tp_draw){.program.fragment = "flat.frag", .stencil = TP_STENCIL_INSIDE};
    TP_UNIFORM(&chart->draw, "u_color", color);
    tp_chart_background(chart, glms_vec3_zero());
    tp_chart_flush(chart);
}

struct tp_target_spec tp_atlas_spec(const struct tp_atlas *atlas, bool depth)
{
    return (struct tp_target_spec){atlas->axes[0].size, atlas->axes[1].size, .depth = depth};
}

void tp_draw_blur(struct tp_draw *draw, const char *fragment, struct tp_target *source, int axis,
                  float deviation)
{
    *draw = (struct tp_draw){TP_SCREEN_DRAW(fragment)};
    tp_draw_texture(draw, "u_source", &source->texture, (struct tp_sampling){0});
    TP_FLOATS(draw, "u_deviation", axis ? 0 : deviation / (float)source->spec.width,
              axis ? deviation / (float)source->spec.height : 0);
}
