/* An FBX file's tree of Models, with their pivots, and its cameras. */
#include "common/transform.h"
#include "renderer/assets/clip.h"
#include "renderer/assets/fbx/fbx.h"

enum {
    Z_AXIS = 2,
    INHERITS_NO_SCALE = 2,
    ORTHOGRAPHIC = 1,
};

static const float millimetres_in_inch = 25.4F;
static const float even_scale_share = 1e-3F;

static versors from_angles(vec3s degrees, int order)
{
    static const char orders[][4] = {"xyz", "xzy", "yzx", "yxz", "zxy", "zyx"};
    versors rotation = glms_quat_identity();
    for (const char *letter = orders[order]; *letter; letter++) {
        int axis = *letter - 'x';
        float half = glm_rad(degrees.raw[axis]) / 2;
        versors turn = {{0, 0, 0, cosf(half)}};
        turn.raw[axis] = sinf(half);
        rotation = glms_quat_mul(turn, rotation);
    }
    return rotation;
}

static struct tp_trs as_trs(vec3s translation, versors rotation, vec3s scale)
{
    return (struct tp_trs){translation, scale, {{rotation.x, rotation.y, rotation.z, rotation.w}}};
}

void tp_fbx_solve(const struct tp_fbx_placement *placement, const vec3s *parent_scale,
                  struct tp_trs *own, struct tp_trs *unscaling)
{
    vec3s scale = placement->motions[TP_FBX_SCALING];
    versors rotation = glms_quat_mul(
        glms_quat_mul(from_angles(placement->pre_rotation, 0),
                      from_angles(placement->motions[TP_FBX_ROTATION], placement->rotation_order)),
        glms_quat_conjugate(from_angles(placement->post_rotation, 0)));
    /* Where the origin goes: scaled about one pivot, turned about the other, and moved. */
    vec3s origin =
        glms_vec3_sub(placement->scaling_pivot, glms_vec3_mul(scale, placement->scaling_pivot));
    origin =
        glms_vec3_sub(glms_vec3_add(origin, placement->scaling_offset), placement->rotation_pivot);
    origin = glms_vec3_add(glms_quat_rotatev(rotation, origin), placement->rotation_pivot);
    origin = glms_vec3_add(glms_vec3_add(origin, placement->rotation_offset),
                           placement->motions[TP_FBX_TRANSLATION]);
    *own = as_trs(parent_scale ? glms_vec3_zero() : origin, rotation, scale);
    *unscaling = as_trs(origin, glms_quat_identity(), glms_vec3_one());
    for (int axis = 0; parent_scale && axis < 3; axis++) {
        if (fabsf(parent_scale->raw[axis]) > FLT_EPSILON)
            unscaling->scale.raw[axis] = 1 / parent_scale->raw[axis];
    }
}

static struct tp_fbx_placement read_placement(struct tp_fbx_record model)
{
    const float last_order = 5;
    float order = tp_fbx_number(model, "RotationOrder", 0);
    return (struct tp_fbx_placement){
        .motions = {tp_fbx_vector(model, "Lcl Translation", 0),
                    tp_fbx_vector(model, "Lcl Rotation", 0),
                    tp_fbx_vector(model, "Lcl Scaling", 1)},
        .rotation_offset = tp_fbx_vector(model, "RotationOffset", 0),
        .rotation_pivot = tp_fbx_vector(model, "RotationPivot", 0),
        .pre_rotation = tp_fbx_vector(model, "PreRotation", 0),
        .post_rotation = tp_fbx_vector(model, "PostRotation", 0),
        .scaling_offset = tp_fbx_vector(model, "ScalingOffset", 0),
        .scaling_pivot = tp_fbx_vector(model, "ScalingPivot", 0),
        .rotation_order = order >= 0 && order <= last_order ? (int)order : 0,
    };
}

/* With no name, it is a helper. */
static int add_node(struct tp_fbx *fbx, const char *name, int parent, struct tp_trs rest)
{
    size_t index = fbx->model->nodes.count;
    TP_PUSH(fbx->model->nodes,
            (struct tp_model_node){name ? tp_import_name(fbx->import, name, "node", index) : "",
                                   parent, .helper = !name, .rest = rest,
                                   .matrix = tp_trs_matrix(&rest)});
    return (int)index;
}

/* It moves a Model's own mesh, and not its children. */
static int add_geometric_node(struct tp_fbx *fbx, struct tp_fbx_record model, int node)
{
    vec3s translation = tp_fbx_vector(model, "GeometricTranslation", 0);
    vec3s rotation = tp_fbx_vector(model, "GeometricRotation", 0);
    vec3s scale = tp_fbx_vector(model, "GeometricScaling", 1);
    if (glms_vec3_eq(translation, 0) && glms_vec3_eq(rotation, 0) && glms_vec3_eq(scale, 1))
        return node;
    return add_node(fbx, NULL, node, as_trs(translation, from_angles(rotation, 0), scale));
}

static float metres_in_unit(const struct tp_fbx *fbx)
{
    const float centimetres = 100;
    return tp_fbx_number(tp_fbx_child(fbx->root, "GlobalSettings"), "UnitScaleFactor", 1) /
           centimetres;
}

static void add_camera(struct tp_fbx *fbx, const struct tp_fbx_place *place,
                       struct tp_fbx_record lens)
{
    /* The defaults are the FBX SDK's, whose cameras look along +X. */
    const float ortho_span = 30;
    float unit = fbx->model->nodes.items[0].rest.scale.x;
    float film = tp_fbx_number(lens, "FilmHeight", 0.612F) * millimetres_in_inch;
    struct tp_model_camera camera = {
        .name = fbx->model->nodes.items[place->node].name,
        .fov = glm_deg(2 * atan2f(film / 2, tp_fbx_number(lens, "FocalLength", 34.89327F))),
    };
    if (tp_fbx_number(lens, "CameraProjectionType", 0) == ORTHOGRAPHIC)
        camera.ortho_height = fabsf(tp_fbx_number(lens, "OrthoZoom", 1) * ortho_span * unit);
    camera.node =
        add_node(fbx, NULL, place->mesh_node,
                 as_trs(glms_vec3_zero(), from_angles(tp_vec3(0, -90, 0), 0), glms_vec3_one()));
    if (camera.fov > 0 && camera.fov < 180)
        TP_PUSH(fbx->model->cameras, camera);
}

/* Such a scale would apply along the child's own axes, where here it shears the child. */
static bool inherits_scale_unturned(const struct tp_fbx *fbx, const struct tp_fbx_place *place)
{
    vec3s scale = fbx->places.items[place->parent->index].placement.motions[TP_FBX_SCALING];
    return glms_vec3_max(scale) - glms_vec3_min(scale) > even_scale_share * glms_vec3_max(scale) &&
           !glms_vec3_eq(glms_vec3_add(place->placement.motions[TP_FBX_ROTATION],
                                       place->placement.pre_rotation),
                         0) &&
           tp_fbx_number(place->object->record, "InheritType", 0) == 0;
}

static void add_place(struct tp_fbx *fbx, struct tp_fbx_place *place, int above)
{
    struct tp_fbx_record model = place->object->record;
    place->placement = read_placement(model);
    const vec3s *parent_scale = NULL;
    if (place->parent != &fbx->top && tp_fbx_number(model, "InheritType", 0) == INHERITS_NO_SCALE)
        parent_scale = &fbx->places.items[place->parent->index].placement.motions[TP_FBX_SCALING];
    if (place->parent != &fbx->top && inherits_scale_unturned(fbx, place))
        TP_IGNORE(fbx->import, "the way that \"%.80s\" inherits an uneven scale",
                  place->object->name);
    struct tp_trs own;
    struct tp_trs unscaling;
    tp_fbx_solve(&place->placement, parent_scale, &own, &unscaling);
    place->unscaling_node = parent_scale ? add_node(fbx, NULL, above, unscaling) : TP_NONE;
    place->node =
        add_node(fbx, place->object->name, parent_scale ? place->unscaling_node : above, own);
    place->mesh_node = add_geometric_node(fbx, model, place->node);
    fbx->model->nodes.items[place->node].hidden =
        tp_fbx_number(model, "Visibility", 1) <= 0 || tp_fbx_number(model, "Show", 1) == 0;

    const struct tp_fbx_object *lens = tp_fbx_first(place->object, "NodeAttribute", "Camera");
    if (lens)
        add_camera(fbx, place, lens->record);
    if (tp_fbx_first(place->object, "NodeAttribute", "Light"))
        TP_IGNORE(fbx->import, "lights");
    if (place->object->index == TP_NONE)
        place->object->index = (int)fbx->places.count;
    TP_PUSH(fbx->places, *place);
}

static bool add_children(struct tp_fbx *fbx, struct tp_fbx_object *parent, int above, int depth,
                         struct tp_error *error)
{
    bool has_levels =
        tp_fbx_is(parent->kind, "LodGroup") || tp_fbx_first(parent, "NodeAttribute", "LodGroup");
    bool is_first = true;
    TP_FBX_EACH (object, parent, "Model", NULL) {
        if (depth > TP_MAX_MODEL_DEPTH) {
            return TP_FAIL(error, TP_FAULT_TOO_LARGE,
                           "its nodes loop, or nest over %d deep, the limit", TP_MAX_MODEL_DEPTH);
        }
        /* A Model with several parents is at each, and Assimp keeps a copy of its own. */
        if (!tp_import_charge(fbx->import, sizeof(struct aiNode) + 4 * sizeof(struct tp_model_node),
                              error))
            return false;
        struct tp_fbx_place place = {object, parent, .depth = depth};
        add_place(fbx, &place, above);
        fbx->model->nodes.items[place.node].hidden |= has_levels && !is_first;
        is_first = false;
        if (!add_children(fbx, object, place.node, depth + 1, error))
            return false;
    }
    return true;
}

bool tp_fbx_read_nodes(struct tp_fbx *fbx, struct tp_error *error)
{
    bool is_z_up = tp_fbx_number(tp_fbx_child(fbx->root, "GlobalSettings"), "UpAxis", 1) == Z_AXIS;
    int root = add_node(fbx, NULL, TP_NONE,
                        as_trs(glms_vec3_zero(), from_angles(tp_vec3(is_z_up ? -90 : 0, 0, 0), 0),
                               glms_vec3_broadcast(metres_in_unit(fbx))));
    return add_children(fbx, &fbx->top, root, 1, error);
}
