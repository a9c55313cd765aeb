/* The reader of glTF 2.0. The first fault in a file sticks, with the JSON Pointer of its place.
 * After it every getter still returns something safe, so callers check `failed` only before they
 * rely on a size or an index. */
#pragma once

#include "common/json.h"
#include "renderer/assets/model/import.h"

enum tp_gltf_list {
    TP_GLTF_BUFFERS,
    TP_GLTF_VIEWS,
    TP_GLTF_ACCESSORS,
    TP_GLTF_IMAGES,
    TP_GLTF_SAMPLERS,
    TP_GLTF_TEXTURES,
    TP_GLTF_MATERIALS,
    TP_GLTF_MESHES,
    TP_GLTF_NODES,
    TP_GLTF_SKINS,
    TP_GLTF_CAMERAS,
    TP_GLTF_SCENES,
    TP_GLTF_ANIMATIONS,
    TP_GLTF_LIGHTS,
    TP_GLTF_VARIANTS,
    TP_GLTF_LIST_COUNT,
};

enum tp_gltf_component {
    TP_GLTF_BYTE = 5120,
    TP_GLTF_UNSIGNED_BYTE,
    TP_GLTF_SHORT,
    TP_GLTF_UNSIGNED_SHORT,
    TP_GLTF_UNSIGNED_INT = 5125,
    TP_GLTF_FLOAT,
};

/* An accessor's elements, all known to lie in memory. */
struct tp_gltf_array {
    const cJSON *json;
    const uint8_t *data;
    size_t count;
    size_t stride;
    size_t components;
    enum tp_gltf_component type;
    bool normalized;
};

/* An item of one of the file's lists, with what has been made of it so far. */
struct tp_gltf_item {
    const cJSON *json;
    bool done;
    union {
        struct tp_bytes bytes; /* a buffer or a view */
        struct {
            const uint8_t *dense; /* if it is sparse, or has no view */
            const float *floats;
            bool rises;
        } accessor;
        int image;      /* in the model */
        int second_set; /* a material's: the TEXCOORD that goes in a vertex's second place */
        struct {
            struct tp_model_piece *pieces; /* on no node yet */
            size_t piece_count;
            size_t target_count;
            double triangles;
            double vertices;
        } mesh;
        struct {
            int parent;
            int place; /* in the model */
        } node;
    };
};

struct tp_gltf {
    struct tp_import *import;
    struct tp_model *model;
    const cJSON *root;
    struct tp_bytes binary; /* a GLB's own buffer */
    struct {
        struct tp_gltf_item *items;
        size_t count;
    } lists[TP_GLTF_LIST_COUNT];
    int default_material;
    bool failed;
    struct tp_error *error;
};

/* json.c. A getter reads the member `key` of `owner`, and gives `fallback` if that is absent. */

/* These return false. The first is for a fault at `place`, and the second for one in `error`. */
bool tp_gltf_reject(struct tp_gltf *gltf, const cJSON *place, const char *format, ...) TP_PRINTF(3);
bool tp_gltf_fail(struct tp_gltf *gltf, const struct tp_error *error);
bool tp_gltf_charge(struct tp_gltf *gltf, double bytes);
bool tp_gltf_require(struct tp_gltf *gltf, const cJSON *owner, const char *key);
void tp_gltf_index_lists(struct tp_gltf *gltf);

const cJSON *tp_gltf_extension(const cJSON *owner, const char *name);
/* NULL if it is absent. */
const cJSON *tp_gltf_members(struct tp_gltf *gltf, const cJSON *owner, const char *key);
/* A count, an offset or a constant. */
size_t tp_gltf_whole(struct tp_gltf *gltf, const cJSON *owner, const char *key, size_t fallback);
float tp_gltf_number(struct tp_gltf *gltf, const cJSON *owner, const char *key, float fallback);
/* Leaves `numbers` as they are if it is absent, and returns whether it was read. */
bool tp_gltf_numbers(struct tp_gltf *gltf, const cJSON *owner, const char *key, float *numbers,
                     size_t count);
/* Its index in `names`, of which the first is the default. */
int tp_gltf_choice(struct tp_gltf *gltf, const cJSON *owner, const char *key,
                   const char *const *names);
/* The item of a list that `index` refers to. NULL if `index` is NULL or wrong. */
struct tp_gltf_item *tp_gltf_item(struct tp_gltf *gltf, const cJSON *index, enum tp_gltf_list list);
#define TP_GLTF_OPTIONAL(gltf, owner, key, list) \
    tp_gltf_item(gltf, tp_json_member(owner, key), list)
#define TP_GLTF_REQUIRED(gltf, owner, key, list) \
    (tp_gltf_require(gltf, owner, key) ? TP_GLTF_OPTIONAL(gltf, owner, key, list) : NULL)

static inline int tp_gltf_index(const struct tp_gltf *gltf, const struct tp_gltf_item *item,
                                enum tp_gltf_list list)
{
    return (int)(item - gltf->lists[list].items);
}

/* The item's own name, or one made from its index. */
const char *tp_gltf_name(struct tp_gltf *gltf, const struct tp_gltf_item *item,
                         enum tp_gltf_list list, const char *noun);

/* buffers.c */

/* Goes on past a missing file, so that a client learns of them all at once. */
bool tp_gltf_read_buffers(struct tp_gltf *gltf);
/* The bytes of a view, decompressed. */
bool tp_gltf_view(struct tp_gltf *gltf, struct tp_gltf_item *view, struct tp_bytes *bytes);
/* Decodes the `uri` of `owner` into a file's name, or if it holds the data itself, into `bytes`. */
const char *tp_gltf_uri(struct tp_gltf *gltf, const cJSON *owner, struct tp_bytes *bytes);

/* accessor.c */

/* Reads what an accessor says of its elements, which must have from `least` to `most` components.
 * It leaves `data` NULL. */
bool tp_gltf_describe(struct tp_gltf *gltf, const cJSON *index, size_t least, size_t most,
                      struct tp_gltf_array *array);
bool tp_gltf_array(struct tp_gltf *gltf, const cJSON *index, size_t least, size_t most,
                   struct tp_gltf_array *array);
void tp_gltf_element(const struct tp_gltf_array *array, size_t index, float *components);
/* The array must hold unsigned scalars. */
uint32_t tp_gltf_unsigned(const struct tp_gltf_array *array, size_t index);
bool tp_gltf_check_unsigned(struct tp_gltf *gltf, const struct tp_gltf_array *array);
/* A whole accessor as finite floats in the model's memory, or NULL. */
const float *tp_gltf_floats(struct tp_gltf *gltf, const cJSON *index, size_t components,
                            size_t *count);

/* The steps, in their order. */

/* Refuses from its counts alone a file that is past the limits. */
bool tp_gltf_measure_meshes(struct tp_gltf *gltf);
bool tp_gltf_order_nodes(struct tp_gltf *gltf);
bool tp_gltf_read_materials(struct tp_gltf *gltf);
bool tp_gltf_read_nodes(struct tp_gltf *gltf);
bool tp_gltf_read_animations(struct tp_gltf *gltf);

/* Fills the item's `mesh`, the first time that a node needs it. */
bool tp_gltf_read_mesh(struct tp_gltf *gltf, struct tp_gltf_item *mesh);
/* The model's index for a primitive's or a mapping's `material`. */
int tp_gltf_material(struct tp_gltf *gltf, const cJSON *owner);
