/* Paint on bodies, and the slimes and guns that put it there. */
#pragma once

#include "renderer/passes/core/core.h"
#include "renderer/world/paint/registry.h"
#include "renderer/world/paint/texture.h"

extern const struct tp_effect tp_paint_effect;

extern const struct tp_pass tp_paint_pass;
extern const struct tp_pass tp_paint_output;
extern const struct tp_pass tp_eyes_pass;
extern const struct tp_pass tp_guns_pass;
extern const struct tp_pass tp_wading_slimes_pass;
extern const struct tp_pass tp_slimes_pass;
extern const struct tp_pass tp_streams_pass;
extern const struct tp_pass tp_splashes_pass;

struct tp_paintable {
    const struct tp_body *body;
    const char *label; /* its name; or with none, or one already taken, its pointer */
};

enum tp_prop_kind {
    TP_PROP_SKIN,
    TP_PROP_WADING_SKIN, /* of a slime that is in water */
    TP_PROP_EYES,
    TP_PROP_GUN, /* with its blobs */
    TP_PROP_STREAM,
    TP_PROP_SPLASHES,
};

/* Part of a slime or a gun, built for this frame. */
struct tp_prop {
    enum tp_prop_kind kind;
    size_t owner; /* in the scene's list of slimes or of guns */
    struct tp_mesh mesh;
    float depth;
};

/* A frame has none if its scene has nothing to do with paint. */
struct tp_paint_state {
    struct tp_paint_pictures pictures;
    struct tp_space space;
    struct tp_moment moment;
    TP_ARRAY(struct tp_paintable) paintables;
    TP_ARRAY(struct tp_prop) props; /* back to front */
    struct tp_painter *painter;     /* once the paint pass has run */
};

/* A body's paint, as the paint pass left it. */
struct tp_paint_map {
    struct tp_target *target;
    const struct tp_paint_atlas *atlas;
};

/* False if the body has never been hit. */
bool tp_paint_map_of(const struct tp_frame *frame, const struct tp_body *body,
                     struct tp_paint_map *map);
/* The painted share of the body's surface. It reads back the rows of the map that have changed. */
double tp_paint_coverage(const struct tp_frame *frame, const struct tp_body *body);

/* Sets the uniforms of slime.glsl. */
void tp_draw_slime_material(struct tp_draw *draw, const struct tp_frame *frame);

void tp_props_build(struct tp_frame *frame);
void tp_props_arrange(struct tp_frame *frame);
void tp_props_cast_shadows(struct tp_step *step, const mat4s *to_light);
/* Whether the frame has a prop of this kind. */
bool tp_props_have(const struct tp_frame *frame, enum tp_prop_kind kind);
/* Draws each prop of a kind, lit and dressed like a body, once `finish` has added to its draw. */
void tp_props_draw(struct tp_step *step, enum tp_prop_kind kind,
                   void (*finish)(struct tp_draw *draw, const struct tp_frame *frame,
                                  const struct tp_prop *prop));
const char *tp_props_pick(struct tp_frame *frame, struct tp_ray ray, struct tp_hit *hit);
void tp_props_measure(const struct tp_frame *frame, const char *pointer, struct tp_box *bounds);
