/* The one path that draws every surface. object.vert places it, the material's files give its
 * colour and light it, and effects lay their layers over that. The pass chooses the fragment
 * shader, so a surface that is cut or displaced agrees in all passes. */
#pragma once

#include "renderer/assets/surface.h"
#include "renderer/gpu/draw.h"

struct tp_material_draws {
    struct tp_draw shape; /* for shadows, depth, normals and picking: give it a `fragment` */
    struct tp_draw color;
    bool transmits; /* `color` needs the picture behind it, as `u_behind` */
};

struct tp_placement {
    const mat4s *matrix;
    bool moves;
    bool vertex_colors;
    bool ordered; /* it shares a surface with other draws, so it keeps its turn among them */
};

uint8_t tp_edge_of(enum tp_wrap wrap);
struct tp_sampling tp_sampling_of(const enum tp_wrap wrap[2], enum tp_filter filter);
/* Gives a draw of object.vert its place. */
void tp_draw_place(struct tp_draw *draw, struct tp_placement placement);

/* `shading` is the file that lights the surface, or NULL for the one that the surface names. */
struct tp_material_draws tp_material_draws(struct tp_arena *arena, const struct tp_part *part,
                                           struct tp_placement placement, const char *shading);

/* Adds a layer to a colour draw. The file NAME.glsl defines NAME_layer twice: for a Vertex, and for
 * a Surface once that is lit. */
void tp_draw_layer(struct tp_draw *draw, const char *name);
/* Call it once, after the last layer. */
void tp_draw_end_layers(struct tp_draw *draw);
