/* Builds the meshes that slimes and guns are drawn with. They are made anew for each frame, in the
 * world's space. */
#pragma once

#include "renderer/assets/mesh.h"
#include "renderer/effects/paint/ink.h"

/* Rings of vertices that lie one after another at the end of a mesh. A ring has `sides` + 1, the
 * last on top of the first, and turns counter-clockwise as seen from the first ring's end. */
struct tp_rings {
    int count;
    int sides;
};

/* Joins the rings with triangles, and gives their vertices smooth normals. */
void tp_rings_close(struct tp_mesh *mesh, struct tp_rings rings);
/* The point of a unit ball for a vertex of such rings, from its top down. */
vec3s tp_rings_ball_point(struct tp_rings rings, int ring, int side);

struct tp_ellipsoid {
    vec3s center;
    mat3s axes; /* right-handed, and as long as its radii */
    struct tp_color color;
    vec2s uv;   /* the same for all its vertices */
    bool rough; /* fewer triangles, for what comes in hundreds */
};

void tp_add_ellipsoid(struct tp_mesh *mesh, const struct tp_ellipsoid *ellipsoid);
void tp_add_colored_vertex(struct tp_mesh *mesh, vec3s position, vec2s uv, struct tp_color color);

mat3s tp_axes_scale(mat3s axes, vec3s lengths);
