/* A model at one moment, as meshes in the model's own space: one for each material and kind of
 * primitive. Posing on the processor gives shadows, picks and effects the very triangles that are
 * drawn, and has no limit on joints or morph targets on any tier. */
#pragma once

#include "renderer/assets/clip.h"

struct tp_pose_spec {
    struct tp_moment moment;
    const bool *shown; /* for each node */
    int variant;       /* or TP_NONE */
};

struct tp_pose_part {
    struct tp_mesh mesh;
    int geometry; /* whose own mesh serves as it is, in place of `mesh`; or TP_NONE */
    int material;
    bool has_normals;
    float scale; /* of its first node */
};

/* It holds no pointer into its model, so either may outlive the other in a cache. */
struct tp_pose {
    TP_ARRAY(struct tp_pose_part) parts;
    struct tp_box bounds;
    struct tp_skeleton skeleton;
    bool is_finite;
};

/* The meshes take their keys from `key`. */
void tp_pose_init(struct tp_pose *pose, const struct tp_model *model,
                  const struct tp_pose_spec *spec, struct tp_digest key);
void tp_pose_finish(struct tp_pose *pose);
size_t tp_pose_bytes(const struct tp_pose *pose, const struct tp_model *model);
