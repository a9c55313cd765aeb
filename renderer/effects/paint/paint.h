/* Paint on bodies, and the slimes and guns that put it there. */
#pragma once

#include "renderer/effects/paint/registry.h"
#include "renderer/effects/paint/texture.h"
#include "renderer/pipeline/effect.h"

struct tp_paintable {
    const struct tp_body *body;
    const char *label; /* its name; or with none, or one already taken, its pointer */
};

/* A body's paint. */
struct tp_paint_map {
    struct tp_pass *pass;
    const struct tp_canvas *canvas;
    struct tp_paint_state *state;
};

/* One frame's. */
struct tp_paint_state {
    const struct tp_frame *frame; /* NULL if the scene has nothing to do with paint */
    struct tp_paint_scene scene;
    struct tp_paint_pictures pictures;
    struct tp_space space;
    struct tp_paint_moment moment;
    const struct tp_registry *registry;
    const struct tp_palette *palette; /* NULL where all paint is hues */
    TP_ARRAY(struct tp_paintable) paintables;
    struct tp_paint_map *maps; /* for each body; its pass is NULL until it has been hit */
};

static inline const struct tp_paint_map *tp_paint_map_of(const struct tp_paint_state *state,
                                                         const struct tp_body *body)
{
    return &state->maps[body - state->frame->world.bodies.items];
}

/* Fills `maps`, with a pass for each. */
bool tp_add_paint_maps(struct tp_paint_state *state, struct tp_frame *frame,
                       struct tp_error *error);
/* The painted share of the body's surface. It reads back the rows of the map that have changed. */
double tp_paint_coverage(const struct tp_paint_map *map);

/* Adds the slimes, the guns and their shots to the frame's items. */
void tp_add_props(const struct tp_paint_state *state, struct tp_frame *frame);

/* Draws each large and still surface as two items, of which only one takes the paint's layer. */
void tp_part_painted_items(const struct tp_paint_state *state, struct tp_frame *frame);
void tp_dress_in_paint(void *own, const struct tp_viewport *viewport, const struct tp_item *item,
                       struct tp_draw *draw);
/* Sets the uniforms of slime.glsl. */
void tp_draw_slime_material(struct tp_draw *draw, const struct tp_paint_state *state);
