/* What is seen of a gun at one moment: the gun itself, what it has in the air, and its splashes. */
#pragma once

#include "renderer/effects/paint/simulation.h"

struct tp_spraying {
    const struct tp_paint_scene *scene;
    const struct tp_gun *gun;
    const struct tp_gun_log *log;
    double time;
    const struct tp_image *slime; /* the slime texture, which shapes a stream's waves */
};

/* The gun, if it is visible, and a paint gun's blobs. */
void tp_spray_add_solids(const struct tp_spraying *spraying, struct tp_mesh *mesh);
/* Spheres, whose U is their age from 0 to 1, and whose V is a random number. */
void tp_spray_add_splashes(const struct tp_spraying *spraying, struct tp_mesh *mesh);
/* The same, from a slime that has popped. */
void tp_spray_add_pop(const struct tp_paint_scene *scene, const struct tp_slime_pose *pose,
                      double time, struct tp_mesh *mesh);
/* A water gun's stream. U runs round it, and V counts tiles from the muzzle. */
void tp_spray_add_stream(const struct tp_spraying *spraying, struct tp_mesh *mesh);
