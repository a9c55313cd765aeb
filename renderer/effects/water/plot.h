/* Draws flat geometry, given in the world's X and Z, into a top-down map. */
#pragma once

#include "renderer/effects/water/basin.h"
#include "renderer/pipeline/frame.h"

struct tp_plot_vertex {
    vec3s position; /* in clip space */
    vec3s data;     /* reaches the fragment shader as v_data */
};

/* All that the triangles are made from. `generate` gets the plot, and may look at nothing else. */
struct tp_plot {
    void (*generate)(const void *plot, struct tp_batch *batch);
    const void *subject;
    struct tp_digest key; /* of the subject */
    bool moves;
    struct tp_atlas atlas;
    struct tp_rect view; /* in place of an atlas: the part of the world that the draw shows */
    vec2s range;         /* as a shore's */
};

struct tp_draw tp_plot_draw(struct tp_frame *frame, const char *fragment, struct tp_plot plot);
struct tp_plot tp_plot_of_shore(const struct tp_shore *shore);
/* Looks down at `area` from a height, with X across the map and Z up it. */
struct tp_view tp_view_from_above(struct tp_rect area, float top, float range);

/* A vertex `offset` metres from `point`, on the scale of the span that holds `point`. Of two at one
 * texel, the lesser `depth`, from -1 to 1, is kept. */
struct tp_plot_vertex tp_plot_vertex(const struct tp_plot *plot, vec2s point, vec2s offset,
                                     float depth, vec3s data);
#define TP_TRIANGLE(batch, ...) tp_batch_add(batch, (const struct tp_plot_vertex[3]){__VA_ARGS__})
/* A triangle over the whole map, behind all else. */
void tp_plot_background(struct tp_batch *batch, vec3s data);

/* Paints what the loops of the plot's slice enclose, within `region` as a draw's state has it. The
 * pass's stencil must be clear there. */
void tp_plot_fill(struct tp_frame *frame, struct tp_pass *pass, struct tp_plot plot,
                  const int region[4], struct tp_color color);

struct tp_target_spec tp_atlas_spec(const struct tp_atlas *atlas, bool depth);
/* Starts a draw that blurs `source` along one axis, by `deviation` texels. */
struct tp_draw tp_blur_draw(struct tp_frame *frame, const char *fragment, struct tp_pass *source,
                            int axis, float deviation);
