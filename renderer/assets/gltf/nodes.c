/* A glTF's tree of nodes, its scenes, and what hangs on a node. */
#include <string.h>

#include "common/color.h"
#include "renderer/assets/clip.h"
#include "renderer/assets/gltf/gltf.h"

static struct tp_gltf_item *node_at(struct tp_gltf *gltf, const cJSON *index)
{
    struct tp_gltf_item *node = tp_gltf_item(gltf, index, TP_GLTF_NODES);
    if (!node)
        tp_gltf_reject(gltf, index, "expected a node's index");
    return node;
}

static bool find_parents(struct tp_gltf *gltf)
{
    TP_EACH (node, gltf->lists[TP_GLTF_NODES])
        node->node.parent = node->node.place = TP_NONE;
    TP_EACH (node, gltf->lists[TP_GLTF_NODES]) {
        const cJSON *children = tp_gltf_members(gltf, node->json, "children");
        const cJSON *index = NULL;
        cJSON_ArrayForEach (index, children) {
            struct tp_gltf_item *child = node_at(gltf, index);
            if (!child)
                return false;
            if (child->node.parent != TP_NONE)
                return tp_gltf_reject(gltf, index, "node %d is shared by two parents",
                                      index->valueint);
            child->node.parent = tp_gltf_index(gltf, node, TP_GLTF_NODES);
        }
    }
    return !gltf->failed;
}

static bool place_tree(struct tp_gltf *gltf, struct tp_gltf_item *node, int depth, int *placed)
{
    if (depth > TP_MAX_MODEL_DEPTH) {
        return TP_FAIL(gltf->error, TP_FAULT_TOO_LARGE, "its nodes nest over %d deep, the limit",
                       TP_MAX_MODEL_DEPTH);
    }
    node->node.place = (*placed)++;
    const cJSON *index = NULL;
    cJSON_ArrayForEach (index, tp_json_member(node->json, "children")) {
        if (!place_tree(gltf, node_at(gltf, index), depth + 1, placed))
            return false;
    }
    return true;
}

static bool place_if_root(struct tp_gltf *gltf, struct tp_gltf_item *node, int *placed)
{
    return node && (node->node.parent != TP_NONE || node->node.place != TP_NONE ||
                    place_tree(gltf, node, 1, placed));
}

/* Parents come before their children, in the order in which the scenes list them. */
bool tp_gltf_order_nodes(struct tp_gltf *gltf)
{
    if (!find_parents(gltf))
        return false;
    int placed = 0;
    TP_EACH (scene, gltf->lists[TP_GLTF_SCENES]) {
        const cJSON *roots = tp_gltf_members(gltf, scene->json, "nodes");
        const cJSON *index = NULL;
        cJSON_ArrayForEach (index, roots) {
            if (!place_if_root(gltf, node_at(gltf, index), &placed))
                return false;
        }
    }
    TP_EACH (node, gltf->lists[TP_GLTF_NODES]) {
        if (!place_if_root(gltf, node, &placed))
            return false;
    }
    TP_EACH (node, gltf->lists[TP_GLTF_NODES]) {
        if (node->node.place == TP_NONE)
            return tp_gltf_reject(gltf, node->json, "the nodes loop, here or above it");
    }
    return !gltf->failed;
}

/* The model's indices for a list of nodes. */
static const int *read_places(struct tp_gltf *gltf, const cJSON *owner, const char *key,
                              size_t *count)
{
    const cJSON *indices = tp_gltf_members(gltf, owner, key);
    int *places =
        tp_arena_alloc(&gltf->model->arena, (size_t)cJSON_GetArraySize(indices), sizeof(int));
    const cJSON *index = NULL;
    *count = 0;
    cJSON_ArrayForEach (index, indices) {
        const struct tp_gltf_item *node = node_at(gltf, index);
        if (node)
            places[(*count)++] = node->node.place;
    }
    return places;
}

static void read_scenes(struct tp_gltf *gltf)
{
    TP_EACH (item, gltf->lists[TP_GLTF_SCENES]) {
        struct tp_model_scene scene = {tp_gltf_name(gltf, item, TP_GLTF_SCENES, "scene")};
        scene.roots = read_places(gltf, item->json, "nodes", &scene.root_count);
        TP_PUSH(gltf->model->scenes, scene);
    }
    const struct tp_gltf_item *chosen = TP_GLTF_OPTIONAL(gltf, gltf->root, "scene", TP_GLTF_SCENES);
    gltf->model->default_scene = chosen ? tp_gltf_index(gltf, chosen, TP_GLTF_SCENES) : 0;
}

static void read_skin(struct tp_gltf *gltf, const cJSON *json)
{
    struct tp_model_skin skin = {0};
    skin.joints = read_places(gltf, json, "joints", &skin.count);
    const cJSON *index = tp_json_member(json, "inverseBindMatrices");
    size_t count = 0;
    if (index)
        skin.inverse_binds = (const mat4s *)tp_gltf_floats(gltf, index, 16, &count);
    if (index && count < skin.count)
        tp_gltf_reject(gltf, index, "it has %zu matrices for %zu joints", count, skin.count);
    TP_PUSH(gltf->model->skins, skin);
}

static struct tp_model_node read_transform(struct tp_gltf *gltf, const cJSON *json)
{
    mat4s matrix;
    if (tp_gltf_numbers(gltf, json, "matrix", (float *)&matrix, 16))
        return tp_import_node(NULL, TP_NONE, matrix);
    struct tp_trs rest = tp_trs_identity();
    tp_gltf_numbers(gltf, json, "translation", rest.translation.raw, 3);
    tp_gltf_numbers(gltf, json, "rotation", rest.rotation.raw, 4);
    tp_gltf_numbers(gltf, json, "scale", rest.scale.raw, 3);
    return (struct tp_model_node){.parent = TP_NONE, .rest = rest, .matrix = tp_trs_matrix(&rest)};
}

static void read_instances(struct tp_gltf *gltf, const cJSON *json, struct tp_model_node *node)
{
    static const struct {
        const char *semantic;
        size_t components;
        size_t offset;
    } members[] = {{"TRANSLATION", 3, offsetof(struct tp_trs, translation)},
                   {"ROTATION", 4, offsetof(struct tp_trs, rotation)},
                   {"SCALE", 3, offsetof(struct tp_trs, scale)}};
    const cJSON *attributes =
        tp_json_member(tp_gltf_extension(json, "EXT_mesh_gpu_instancing"), "attributes");
    const float *values[TP_COUNT(members)] = {0};
    size_t count = 0;
    for (size_t i = 0; i < TP_COUNT(members); i++) {
        const cJSON *index = tp_json_member(attributes, members[i].semantic);
        size_t own = count;
        values[i] = index ? tp_gltf_floats(gltf, index, members[i].components, &own) : NULL;
        if (index && (!own || (count && own != count)))
            tp_gltf_reject(gltf, index, "it needs one element for each instance");
        count = own;
    }
    if (!count || !tp_gltf_charge(gltf, (double)(count * sizeof(mat4s))))
        return;
    mat4s *instances = tp_arena_alloc(&gltf->model->arena, count, sizeof(*instances));
    for (size_t instance = 0; instance < count; instance++) {
        struct tp_trs place = tp_trs_identity();
        for (size_t i = 0; i < TP_COUNT(members); i++) {
            if (values[i]) {
                memcpy((char *)&place + members[i].offset,
                       values[i] + instance * members[i].components,
                       members[i].components * sizeof(float));
            }
        }
        instances[instance] = tp_trs_matrix(&place);
    }
    node->instances = instances;
    node->instance_count = count;
}

static void hang_mesh(struct tp_gltf *gltf, const struct tp_gltf_item *item,
                      struct tp_gltf_item *mesh)
{
    struct tp_model *model = gltf->model;
    struct tp_model_node *node = &model->nodes.items[item->node.place];
    const struct tp_gltf_item *skin = TP_GLTF_OPTIONAL(gltf, item->json, "skin", TP_GLTF_SKINS);
    if (!tp_gltf_read_mesh(gltf, mesh) ||
        !tp_gltf_charge(gltf, (double)(mesh->mesh.piece_count * sizeof(struct tp_model_piece))))
        return;
    size_t targets = mesh->mesh.target_count;
    float *weights = tp_import_add_weights(gltf->import, node, targets);
    if (targets && !tp_gltf_numbers(gltf, item->json, "weights", weights, targets))
        tp_gltf_numbers(gltf, mesh->json, "weights", weights, targets);
    read_instances(gltf, item->json, node);
    for (size_t i = 0; i < mesh->mesh.piece_count; i++) {
        struct tp_model_piece piece = mesh->mesh.pieces[i];
        size_t joints = model->geometries.items[piece.geometry].joints_needed;
        piece.node = item->node.place;
        piece.skin = skin && joints ? tp_gltf_index(gltf, skin, TP_GLTF_SKINS) : TP_NONE;
        if (piece.skin != TP_NONE && joints > model->skins.items[piece.skin].count) {
            tp_gltf_reject(gltf, item->json, "its mesh uses joint %zu, and its skin has %zu joints",
                           joints - 1, model->skins.items[piece.skin].count);
        }
        TP_PUSH(model->pieces, piece);
    }
}

/* The thing's own name, or else its node's. */
static const char *name_of(struct tp_gltf *gltf, const cJSON *thing, const cJSON *node,
                           const char *noun, size_t index)
{
    const char *own = tp_json_text(thing, "name");
    return tp_import_name(gltf->import, own[0] ? own : tp_json_text(node, "name"), noun, index);
}

static void hang_camera(struct tp_gltf *gltf, const struct tp_gltf_item *node, const cJSON *json)
{
    static const char *const types[] = {"perspective", "orthographic", NULL};
    int type = tp_gltf_choice(gltf, json, "type", types);
    const cJSON *lens = tp_json_member(json, types[type]);
    struct tp_model_camera camera = {
        .name = name_of(gltf, json, node->json, "camera", gltf->model->cameras.count),
        .node = node->node.place,
        .fov = glm_deg(tp_gltf_number(gltf, lens, "yfov", 0)),
        .ortho_height = 2 * fabsf(tp_gltf_number(gltf, lens, "ymag", 0)),
        .near = fmaxf(tp_gltf_number(gltf, lens, "znear", 0), 0),
        .far = fmaxf(tp_gltf_number(gltf, lens, "zfar", 0), 0),
    };
    if (camera.ortho_height > 0 || (camera.fov > 0 && camera.fov < 180))
        TP_PUSH(gltf->model->cameras, camera);
    else
        TP_IGNORE(gltf->import, "cameras that have no field of view");
}

static void hang_light(struct tp_gltf *gltf, const struct tp_gltf_item *node, const cJSON *json)
{
    const cJSON *spot = tp_json_member(json, "spot");
    vec3s color = glms_vec3_one();
    tp_gltf_numbers(gltf, json, "color", color.raw, 3);
    color = glms_vec3_clamp(color, 0, 1);
    struct tp_model_light light = {
        .name = name_of(gltf, json, node->json, "light", gltf->model->lights.count),
        .node = node->node.place,
        .type =
            (unsigned)tp_gltf_choice(gltf, json, "type", TP_NAMES("directional", "point", "spot")),
        .color = {tp_linear_to_srgb(color.x), tp_linear_to_srgb(color.y),
                  tp_linear_to_srgb(color.z), 1},
        .intensity = fmaxf(tp_gltf_number(gltf, json, "intensity", 1), 0),
        .range = fmaxf(tp_gltf_number(gltf, json, "range", 0), 0),
        .inner_angle = glm_deg(tp_gltf_number(gltf, spot, "innerConeAngle", 0)),
        .outer_angle = glm_deg(tp_gltf_number(gltf, spot, "outerConeAngle", TP_TAU_F / 8)),
    };
    TP_PUSH(gltf->model->lights, light);
}

static void read_node(struct tp_gltf *gltf, const struct tp_gltf_item *item)
{
    const cJSON *json = item->json;
    struct tp_gltf_item *mesh = TP_GLTF_OPTIONAL(gltf, json, "mesh", TP_GLTF_MESHES);
    const struct tp_gltf_item *camera = TP_GLTF_OPTIONAL(gltf, json, "camera", TP_GLTF_CAMERAS);
    const struct tp_gltf_item *light = TP_GLTF_OPTIONAL(
        gltf, tp_gltf_extension(json, "KHR_lights_punctual"), "light", TP_GLTF_LIGHTS);
    struct tp_model_node node = read_transform(gltf, json);
    node.name = name_of(gltf, json, mesh ? mesh->json : NULL, "node",
                        (size_t)tp_gltf_index(gltf, item, TP_GLTF_NODES));
    if (item->node.parent != TP_NONE)
        node.parent = gltf->lists[TP_GLTF_NODES].items[item->node.parent].node.place;
    TP_PUSH(gltf->model->nodes, node);
    if (mesh)
        hang_mesh(gltf, item, mesh);
    if (camera)
        hang_camera(gltf, item, camera->json);
    if (light)
        hang_light(gltf, item, light->json);
}

bool tp_gltf_read_nodes(struct tp_gltf *gltf)
{
    read_scenes(gltf);
    TP_EACH (skin, gltf->lists[TP_GLTF_SKINS])
        read_skin(gltf, skin->json);
    size_t count = gltf->lists[TP_GLTF_NODES].count;
    int *order = tp_arena_alloc(&gltf->import->scratch, count, sizeof(*order));
    TP_EACH (node, gltf->lists[TP_GLTF_NODES])
        order[node->node.place] = tp_gltf_index(gltf, node, TP_GLTF_NODES);
    for (size_t i = 0; !gltf->failed && i < count; i++)
        read_node(gltf, &gltf->lists[TP_GLTF_NODES].items[order[i]]);
    return !gltf->failed;
}
