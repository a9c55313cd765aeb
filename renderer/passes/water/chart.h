/* Draws flat geometry, given in the world's X and Z, into a top-down map. */
#pragma once

#include "renderer/gpu/draw.h"
#include "renderer/gpu/target.h"
#include "renderer/world/water/atlas.h"
#include "renderer/world/water/slice.h"

struct tp_chart_vertex {
    vec3s position; /* in clip space */
    vec3s data;     /* reaches the fragment shader as v_data */
};

/* Set `gpu`, `atlas` and `draw`. Vertices are drawn in batches, so their number has no limit. */
struct tp_chart {
    struct tp_gpu *gpu;
    const struct tp_atlas *atlas;
    struct tp_draw draw; /* its vertex shader is chart.vert */
    TP_ARRAY(struct tp_chart_vertex) vertices;
};

/* A vertex `offset` metres from `point`, on the scale of the span that holds `point`. Of two at one
 * texel, the lesser `depth`, from -1 to 1, is kept. */
struct tp_chart_vertex tp_chart_vertex(const struct tp_chart *chart, vec2s point, vec2s offset,
                                       float depth, vec3s data);
void tp_chart_triangle(struct tp_chart *chart, struct tp_chart_vertex a, struct tp_chart_vertex b,
                       struct tp_chart_vertex c);
/* A triangle over the whole map, behind all else. */
void tp_chart_background(struct tp_chart *chart, vec3s data);
/* Draws what is left. The chart may then be used again. */
void tp_chart_flush(struct tp_chart *chart);

/* Paints what the slice's loops enclose, in the bound target, whose stencil must be clear. `view`
 * is the part of the world that the viewport shows, or NULL for the chart's own atlas. */
void tp_chart_fill(struct tp_chart *chart, const struct tp_slice *slice, const struct tp_rect *view,
                   struct tp_color color);

struct tp_target_spec tp_atlas_spec(const struct tp_atlas *atlas, bool depth);
/* Starts a draw that blurs `source` along one axis, by `deviation` texels. */
void tp_draw_blur(struct tp_draw *draw, const char *fragment, struct tp_target *source, int axis,
                  float deviation);
