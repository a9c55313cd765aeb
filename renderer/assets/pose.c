#include "renderer/assets/pose.h"

#include <string.h>
#include <sys/param.h>

enum {
    PRIMITIVE_KINDS = TP_PRIMITIVE_POINTS + 1
};

/* What a part will need. */
struct plan {
    size_t part; /* from 1, or 0 if there is none */
    size_t copies;
    size_t vertices;
    size_t indices;
};

struct poser {
    struct tp_pose *pose;
    const struct tp_model *model;
    const struct tp_pose_spec *spec;
    struct plan *plans; /* for each material and kind of primitive */
    mat4s **palettes;   /* for each skin, once it is needed */
};

static int material_of(const struct poser *poser, const struct tp_model_piece *piece)
{
    for (size_t i = 0; i < piece->variant_count; i++) {
        if (piece->variants[i].variant == poser->spec->variant)
            return piece->variants[i].material;
    }
    return piece->material;
}

static const struct tp_model_geometry *geometry_of(const struct poser *poser,
                                                   const struct tp_model_piece *piece)
{
    return &poser->model->geometries.items[piece->geometry];
}

static struct plan *plan_of(const struct poser *poser, const struct tp_model_piece *piece)
{
    return &poser->plans[(size_t)material_of(poser, piece) * PRIMITIVE_KINDS +
                         geometry_of(poser, piece)->mesh.primitive];
}

static bool is_faceted(const struct tp_model_geometry *geometry)
{
    return !geometry->has_normals && geometry->mesh.primitive == TP_PRIMITIVE_TRIANGLES;
}

static void plan_piece(struct poser *poser, const struct tp_model_piece *piece)
{
    const struct tp_model_geometry *geometry = geometry_of(poser, piece);
    const struct tp_mesh *mesh = &geometry->mesh;
    struct plan *plan = plan_of(poser, piece);
    if (!plan->part) {
        TP_PUSH(poser->pose->parts,
                (struct tp_pose_part){{.primitive = mesh->primitive, .bounds = tp_box_empty()},
                                      TP_NONE,
                                      material_of(poser, piece),
                                      geometry->has_normals,
                                      tp_mean_scale(&poser->pose->skeleton.matrices[piece->node])});
        plan->part = poser->pose->parts.count;
    }
    size_t copies = MAX(poser->model->nodes.items[piece->node].instance_count, 1);
    plan->copies += copies;
    plan->vertices += copies * (is_faceted(geometry) ? mesh->indices.count : mesh->vertices.count);
    plan->indices += copies * mesh->indices.count;
}

/* Whether the piece is all of its part, and the pose leaves it as the file has it. */
static bool serves_as_it_is(const struct poser *poser, const struct tp_model_piece *piece)
{
    const struct tp_model_geometry *geometry = geometry_of(poser, piece);
    const mat4s *matrix = &poser->pose->skeleton.matrices[piece->node];
    mat4s identity = glms_mat4_identity();
    for (int column = 0; column < 4; column++) {
        if (!glms_vec4_eqv(matrix->col[column], identity.col[column]))
            return false;
    }
    return plan_of(poser, piece)->copies == 1 &&
           !poser->model->nodes.items[piece->node].instances && piece->skin == TP_NONE &&
           !geometry->target_count && !is_faceted(geometry);
}

static const mat4s *palette_of(struct poser *poser, int index)
{
    const struct tp_model_skin *skin = &poser->model->skins.items[index];
    if (!poser->palettes[index]) {
        mat4s *palette = poser->palettes[index] = tp_alloc(skin->count, sizeof(mat4s));
        for (size_t i = 0; i < skin->count; i++) {
            palette[i] = poser->pose->skeleton.matrices[skin->joints[i]];
            if (skin->inverse_binds)
                palette[i] = glms_mat4_mul(palette[i], skin->inverse_binds[i]);
        }
    }
    return poser->palettes[index];
}

static void morph(const struct tp_model_geometry *geometry, const float *weights,
                  size_t weight_count, struct tp_vertex *vertices)
{
    size_t count = geometry->mesh.vertices.count;
    vec3s *tangents = NULL; /* summed apart, since a vertex keeps only the direction */
    for (size_t index = 0; index < MIN(weight_count, geometry->target_count); index++) {
        const struct tp_morph_target *target = &geometry->targets[index];
        float weight = weights[index];
        if (weight == 0)
            continue;
        if (geometry->has_tangents && target->tangents && !tangents)
            tangents = tp_alloc(count, sizeof(*tangents));
        for (size_t i = 0; target->positions && i < count; i++)
            vertices[i].position = tp_vec3_step(vertices[i].position, target->positions[i], weight);
        for (size_t i = 0; target->normals && i < count; i++)
            vertices[i].normal = tp_vec3_step(vertices[i].normal, target->normals[i], weight);
        for (size_t i = 0; tangents && target->tangents && i < count; i++)
            tangents[i] = tp_vec3_step(tangents[i], target->tangents[i], weight);
    }
    for (size_t i = 0; tangents && i < count; i++) {
        vec4s own = tp_vertex_tangent(&vertices[i]);
        tp_vertex_set_tangent(&vertices[i], glms_vec3_add(glms_vec3(own), tangents[i]), own.w);
    }
    free(tangents);
}

/* A vertex with no weight stays with its node. */
static mat4s blend_joints(const struct tp_influence *influences, size_t sets, const mat4s *palette,
                          const mat4s *node)
{
    mat4s sum = glms_mat4_zero();
    float total = 0;
    for (const struct tp_influence *set = influences; set < influences + sets; set++) {
        for (int i = 0; i < TP_JOINTS_IN_SET; i++) {
            if (set->weights[i] == 0)
                continue;
            const mat4s *joint = &palette[set->joints[i]];
            for (int column = 0; column < 4; column++)
                sum.col[column] =
                    glms_vec4_muladds(joint->col[column], set->weights[i], sum.col[column]);
            total += set->weights[i];
        }
    }
    return total > 0 ? glms_mat4_scale(sum, 1 / total) : *node;
}

/* Returns whether the first vertex is mirrored, which stands for them all. */
static bool place_vertices(const struct tp_model_geometry *geometry, const mat4s *palette,
                           const mat4s *node, struct tp_vertex *vertices)
{
    size_t sets = geometry->influence_sets;
    mat4s matrix = palette ? blend_joints(geometry->influences, sets, palette, node) : *node;
    mat3s turn = tp_normal_matrix(&matrix);
    bool mirrored = tp_is_mirror(&matrix);
    for (size_t i = 0; i < geometry->mesh.vertices.count; i++) {
        struct tp_vertex *vertex = &vertices[i];
        /* Neighbours often have the same weights. */
        const struct tp_influence *own = palette ? &geometry->influences[i * sets] : NULL;
        if (own && i &&
            memcmp((const void *)own, (const void *)(own - sets), sets * sizeof(*own)) != 0) {
            matrix = blend_joints(own, sets, palette, node);
            turn = tp_normal_matrix(&matrix);
        }
        vertex->position = tp_transform_point(&matrix, vertex->position);
        vec3s normal = glms_mat3_mulv(turn, vertex->normal);
        float length = glms_vec3_norm(normal);
        vertex->normal = length > 0 && length <= FLT_MAX ? glms_vec3_scale(normal, 1 / length)
                                                         : tp_vec3(0, 1, 0);
        if (geometry->has_tangents) {
            vec4s tangent = tp_vertex_tangent(vertex);
            tp_vertex_set_tangent(vertex, glms_mat4_mulv3(matrix, glms_vec3(tangent), 0),
                                  mirrored ? -tangent.w : tangent.w);
        }
    }
    return mirrored;
}

/* Room for `count` more items at the end of one of a mesh's arrays. */
#define EXTEND(array, added)                                                           \
    ((array).items = tp_reserve((array).items, &(array).room, (array).count + (added), \
                                sizeof(*(array).items)),                               \
     (array).count += (added), (array).items + (array).count - (added))

static void append_deformed(struct poser *poser, const struct tp_model_piece *piece,
                            const mat4s *matrix, struct tp_mesh *mesh)
{
    const struct tp_model_geometry *geometry = geometry_of(poser, piece);
    const struct tp_model_node *node = &poser->model->nodes.items[piece->node];
    const struct tp_mesh *source = &geometry->mesh;
    uint32_t first = (uint32_t)mesh->vertices.count;
    struct tp_vertex *vertices = EXTEND(mesh->vertices, source->vertices.count);
    tp_prefer_large_pages(vertices, source->vertices.count * sizeof(*vertices));
    memcpy(vertices, source->vertices.items, source->vertices.count * sizeof(*vertices));
    morph(geometry, poser->pose->skeleton.weights + node->first_weight, node->weight_count,
          vertices);
    bool mirrored = place_vertices(
        geometry, piece->skin == TP_NONE ? NULL : palette_of(poser, piece->skin), matrix, vertices);

    uint32_t *indices = EXTEND(mesh->indices, source->indices.count);
    tp_prefer_large_pages(indices, source->indices.count * sizeof(*indices));
    for (size_t i = 0; i < source->indices.count; i++)
        indices[i] = first + source->indices.items[i];
    for (size_t i = 0; mirrored && i < tp_mesh_triangle_count(source); i++) {
        indices[3 * i] = first + source->indices.items[3 * i + 2];
        indices[3 * i + 2] = first + source->indices.items[3 * i];
    }
}

static void append_faceted(struct poser *poser, const struct tp_model_piece *piece,
                           const mat4s *matrix, struct tp_mesh *mesh)
{
    struct tp_mesh smooth = {0};
    append_deformed(poser, piece, matrix, &smooth);
    uint32_t first = (uint32_t)mesh->vertices.count;
    tp_mesh_write_facets(&smooth, EXTEND(mesh->vertices, smooth.indices.count));
    uint32_t *indices = EXTEND(mesh->indices, smooth.indices.count);
    for (uint32_t i = 0; i < smooth.indices.count; i++)
        indices[i] = first + i;
    tp_mesh_finish(&smooth);
}

static void add_piece(struct poser *poser, const struct tp_model_piece *piece)
{
    const struct plan *plan = plan_of(poser, piece);
    struct tp_pose_part *part = &poser->pose->parts.items[plan->part - 1];
    struct tp_mesh *mesh = &part->mesh;
    const struct tp_model_geometry *geometry = geometry_of(poser, piece);
    if (serves_as_it_is(poser, piece)) {
        part->geometry = piece->geometry;
        mesh->bounds = geometry->mesh.bounds;
        return;
    }
    mesh->vertices.items = tp_reserve(mesh->vertices.items, &mesh->vertices.room, plan->vertices,
                                      sizeof(struct tp_vertex));
    mesh->indices.items =
        tp_reserve(mesh->indices.items, &mesh->indices.room, plan->indices, sizeof(uint32_t));
    const struct tp_model_node *node = &poser->model->nodes.items[piece->node];
    for (size_t i = 0; i < MAX(node->instance_count, 1); i++) {
        mat4s matrix = poser->pose->skeleton.matrices[piece->node];
        if (node->instances)
            matrix = glms_mat4_mul(matrix, node->instances[i]);
        (is_faceted(geometry) ? append_faceted : append_deformed)(poser, piece, &matrix, mesh);
    }
}

/* Returns whether it is finite. */
static bool measure(struct tp_mesh *mesh)
{
    struct tp_box box = mesh->bounds;
    vec3s nothing = glms_vec3_zero(); /* unless a number is infinite or none */
    TP_EACH (vertex, mesh->vertices) {
        tp_box_add(&box, vertex->position);
        nothing = tp_vec3_step(nothing, vertex->position, 0);
    }
    mesh->bounds = box;
    return glms_vec3_eq(nothing, 0);
}

void tp_pose_init(struct tp_pose *pose, const struct tp_model *model,
                  const struct tp_pose_spec *spec, struct tp_digest key)
{
    *pose = (struct tp_pose){.bounds = tp_box_empty(), .is_finite = true};
    tp_skeleton_init(&pose->skeleton, model, &spec->moment);
    struct poser poser = {pose, model, spec,
                          tp_alloc(model->materials.count * PRIMITIVE_KINDS, sizeof(struct plan)),
                          tp_alloc(model->skins.count, sizeof(mat4s *))};
    TP_EACH (piece, model->pieces) {
        if (spec->shown[piece->node])
            plan_piece(&poser, piece);
    }
    TP_EACH (piece, model->pieces) {
        if (spec->shown[piece->node])
            add_piece(&poser, piece);
    }
    TP_EACH (part, pose->parts) {
        part->mesh.key = key = tp_digest_derive("next part", &key, sizeof(key));
        pose->is_finite &= measure(&part->mesh);
        tp_box_merge(&pose->bounds, &part->mesh.bounds);
    }
    for (size_t i = 0; i < model->skins.count; i++)
        free(poser.palettes[i]);
    free(poser.palettes);
    free(poser.plans);
}

void tp_pose_finish(struct tp_pose *pose)
{
    TP_EACH (part, pose->parts)
        tp_mesh_finish(&part->mesh);
    free(pose->parts.items);
    tp_skeleton_finish(&pose->skeleton);
}

size_t tp_pose_bytes(const struct tp_pose *pose, const struct tp_model *model)
{
    size_t bytes = model->nodes.count * sizeof(mat4s) + model->weights.count * sizeof(float);
    TP_EACH (part, pose->parts)
        bytes += sizeof(*part) + tp_mesh_bytes(&part->mesh);
    return bytes;
}
