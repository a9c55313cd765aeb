/* The reader of FBX. Assimp reads the polygons, with their weights and shapes. The rest comes from
 * the file's own objects, since Assimp loses what is hidden, levels of detail, the materials of
 * instances and physical materials, misplaces pivots and skins, and turns Z up in some versions. */
#pragma once

#include "renderer/assets/fbx/records.h"
#include "renderer/assets/model/assimp.h"

struct tp_fbx_object;

struct tp_fbx_link {
    struct tp_fbx_object *child;
    struct tp_bytes property; /* of the parent; empty for the parent as a whole */
};

enum tp_fbx_motion {
    TP_FBX_TRANSLATION,
    TP_FBX_ROTATION,
    TP_FBX_SCALING,
    TP_FBX_MOTION_COUNT,
};

/* What places a Model in its parent. Angles are degrees. */
struct tp_fbx_placement {
    vec3s motions[TP_FBX_MOTION_COUNT];
    vec3s rotation_offset, rotation_pivot, pre_rotation, post_rotation;
    vec3s scaling_offset, scaling_pivot;
    int rotation_order;
};

/* A Model at one of its places in the tree. */
struct tp_fbx_place {
    struct tp_fbx_object *object;
    struct tp_fbx_object *parent;
    struct tp_fbx_placement placement;
    int depth;
    int node;
    int unscaling_node; /* above `node`, if it does not inherit its parent's scale; or TP_NONE */
    int mesh_node;      /* `node`, or one below it that holds a geometric transform */
    const struct aiNode *meshes;
};

struct tp_fbx_object {
    int64_t id;
    struct tp_fbx_record record; /* whose name is its type */
    struct tp_bytes kind;        /* within that type */
    const char *name;
    TP_ARRAY(struct tp_fbx_link) links; /* to its children, in the file's order */
    struct tp_fbx_object *driven;       /* the first parent that takes it for a property */
    struct tp_bytes driven_property;
    /* What it has become, or TP_NONE: a Model's first place, or a Material's or a Video's index in
     * the model. */
    int index;
    size_t last_weight; /* a BlendShapeChannel's, in the model; `index` is then its node */
};

struct tp_fbx {
    struct tp_import *import;
    struct tp_model *model;
    struct tp_fbx_record root;
    TP_ARRAY(struct tp_fbx_object) objects; /* by id */
    struct tp_fbx_object top;
    TP_ARRAY(struct tp_fbx_place) places; /* depth first */
    struct tp_fbx_record material_defaults;
    struct tp_name_table embedded; /* images, by their files' names */
    int default_material;
};

/* objects.c */

void tp_fbx_init(struct tp_fbx *fbx, struct tp_import *import);
void tp_fbx_finish(struct tp_fbx *fbx);
struct tp_fbx_object *tp_fbx_find(struct tp_fbx *fbx, int64_t id);

/* Reads up to `count` numbers of a property, and leaves the rest as they are. False if it is
 * absent. */
bool tp_fbx_property(struct tp_fbx_record owner, const char *name, float *numbers, int count);
float tp_fbx_number(struct tp_fbx_record owner, const char *name, float fallback);
vec3s tp_fbx_vector(struct tp_fbx_record owner, const char *name, float fallback);
/* A property's first value, in full precision. */
struct tp_fbx_value tp_fbx_raw_property(struct tp_fbx_record owner, const char *name);

/* The next child of this type, and of this kind unless that is NULL. `cursor` starts at 0. */
struct tp_fbx_object *tp_fbx_next(const struct tp_fbx_object *parent, const char *type,
                                  const char *kind, size_t *cursor);
struct tp_fbx_object *tp_fbx_first(const struct tp_fbx_object *parent, const char *type,
                                   const char *kind);
#define TP_FBX_EACH(child, parent, type, kind)                                        \
    for (size_t child##_cursor = 0, child##_once = 1; child##_once; child##_once = 0) \
        for (struct tp_fbx_object * (child);                                          \
             ((child) = tp_fbx_next(parent, type, kind, &child##_cursor));)

/* The steps, in their order. */

bool tp_fbx_read_nodes(struct tp_fbx *fbx, struct tp_error *error);
bool tp_fbx_read_meshes(struct tp_fbx *fbx, struct tp_error *error);
bool tp_fbx_read_clips(struct tp_fbx *fbx, struct tp_error *error);

/* Gives a copy of one of Assimp's meshes the shapes of its Geometry, if it lacks any. */
bool tp_fbx_restore_shapes(struct tp_fbx *fbx, const struct tp_fbx_object *geometry,
                           struct aiMesh *mesh, struct tp_error *error);
/* Splits a placement between a place's node and its unscaling node, if it has one. */
void tp_fbx_solve(const struct tp_fbx_placement *placement, const vec3s *parent_scale,
                  struct tp_trs *own, struct tp_trs *unscaling);
/* The model's index for a Material, or for none. `geometry` names the sets of UVs, and `uv_set`
 * gets the one that belongs in a vertex's second place. */
int tp_fbx_material(struct tp_fbx *fbx, struct tp_fbx_object *material,
                    const struct tp_fbx_object *geometry, unsigned *uv_set);
