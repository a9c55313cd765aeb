/* A slime's body: a ball that swells towards whatever is near it, by the scene's distance field. */
#pragma once

#include "renderer/effects/paint/simulation.h"

struct tp_skinning {
    const struct tp_paint_scene *scene;
    const struct tp_space *space; /* at the moment's time */
    const struct tp_paint_moment *moment;
};

/* On the skin, V runs from the top down and pans with time, the colour is the slime's, and alpha is
 * how near a surface is. */
struct tp_slime_meshes {
    struct tp_mesh skin;
    struct tp_mesh eyes;
};

/* Fills the empty `meshes`, of which there are as many as the moment has slimes. */
void tp_slimes_build(const struct tp_skinning *skinning, struct tp_slime_meshes *meshes);
