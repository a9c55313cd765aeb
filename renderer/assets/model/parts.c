/* Flattens Assimp's tree of nodes into one mesh for each material and kind of primitive. */
#include <string.h>

#include "common/transform.h"
#include "renderer/assets/model/import.h"

enum {
    PRIMITIVE_KINDS = TP_PRIMITIVE_POINTS + 1,
    FBX_Z_AXIS = 2,
};

struct placed_node {
    const struct aiNode *node;
    mat4s matrix; /* to the model's space */
};

struct batch {
    bool is_used;
    struct tp_import_material material;
    struct tp_mesh *meshes[PRIMITIVE_KINDS];
};

struct baker {
    struct tp_import *import;
    TP_ARRAY(struct placed_node) nodes;
    struct batch *batches; /* one for each material */
    size_t vertices;
    size_t faces;
};

static mat4s as_matrix(const struct aiMatrix4x4 *rows)
{
    mat4s matrix;
    memcpy(&matrix, rows, sizeof(matrix));
    return glms_mat4_transpose(matrix);
}

static vec3s as_vector(struct aiVector3D vector)
{
    return tp_vec3(vector.x, vector.y, vector.z);
}

static float read_setting(const struct aiMetadata *settings, const char *key, float fallback)
{
    for (unsigned i = 0; settings && i < settings->mNumProperties; i++) {
        const struct aiMetadataEntry *entry = &settings->mValues[i];
        if (strcmp(settings->mKeys[i].data, key) == 0 && entry->mType == AI_INT32)
            return (float)*(const int32_t *)entry->mData;
        if (strcmp(settings->mKeys[i].data, key) == 0 && entry->mType == AI_FLOAT)
            return *(const float *)entry->mData;
    }
    return fallback;
}

/* An FBX file states its own unit, in centimetres, and its own up. */
static mat4s to_metres_and_y_up(const struct aiScene *scene)
{
    float unit = read_setting(scene->mMetaData, "UnitScaleFactor", 100) / 100;
    mat4s matrix = glms_scale_make(glms_vec3_broadcast(unit));
    if (read_setting(scene->mMetaData, "UpAxis", 1) == FBX_Z_AXIS)
        matrix = glms_rotate_x(matrix, -TP_TAU_F / 4);
    return matrix;
}

bool tp_import_is_within_limits(double triangles, double vertices, struct tp_error *error)
{
    if (vertices > TP_MAX_MODEL_VERTICES) {
        return TP_FAIL(error, TP_FAULT_TOO_LARGE, "it is over the limit of %d vertices in a model",
                       TP_MAX_MODEL_VERTICES);
    }
    return triangles <= TP_MAX_MODEL_TRIANGLES ||
           TP_FAIL(error, TP_FAULT_TOO_LARGE, "it is over the limit of %d triangles in a model",
                   TP_MAX_MODEL_TRIANGLES);
}

static bool place_nodes(struct baker *baker, const struct aiNode *node, const mat4s *above,
                        int depth, struct tp_error *error)
{
    if (depth > TP_MAX_MODEL_DEPTH) {
        return TP_FAIL(error, TP_FAULT_TOO_LARGE, "its nodes nest over %d deep, the limit",
                       TP_MAX_MODEL_DEPTH);
    }
    mat4s matrix = glms_mat4_mul(*above, as_matrix(&node->mTransformation));
    TP_PUSH(baker->nodes, (struct placed_node){node, matrix});
    for (unsigned i = 0; i < node->mNumMeshes; i++) {
        const struct aiMesh *mesh = baker->import->scene->mMeshes[node->mMeshes[i]];
        baker->vertices += mesh->mNumVertices;
        baker->faces += mesh->mNumFaces;
        baker->batches[mesh->mMaterialIndex].is_used = true;
        if (mesh->mNumAnimMeshes)
            tp_strings_add(&baker->import->model->ignored, "morph targets");
    }
    if (!tp_import_is_within_limits((double)baker->faces, (double)baker->vertices, error))
        return false;
    for (unsigned i = 0; i < node->mNumChildren; i++) {
        if (!place_nodes(baker, node->mChildren[i], &matrix, depth + 1, error))
            return false;
    }
    return true;
}

/* Goes on past missing pictures, so that a client learns of them all at once. */
static bool read_materials(struct baker *baker, struct tp_error *error)
{
    const struct aiScene *scene = baker->import->scene;
    bool complete = true;
    for (unsigned i = 0; i < scene->mNumMaterials; i++) {
        struct batch *batch = &baker->batches[i];
        if (batch->is_used &&
            !tp_import_material(baker->import, scene->mMaterials[i], &batch->material, error)) {
            if (error->fault != TP_FAULT_MISSING_FILES)
                return false;
            complete = false;
        }
    }
    return complete;
}

static mat4s bone_matrix(const struct baker *baker, const struct aiBone *bone)
{
    TP_EACH (placed, baker->nodes) {
        if (strcmp(placed->node->mName.data, bone->mName.data) == 0)
            return glms_mat4_mul(placed->matrix, as_matrix(&bone->mOffsetMatrix));
    }
    return glms_mat4_zero();
}

/* For each vertex, the weighted sum of its bones' matrices, whose last element is the weight. */
static mat4s *blend_bones(const struct baker *baker, const struct aiMesh *source)
{
    mat4s *sums = tp_alloc(source->mNumVertices, sizeof(*sums));
    for (unsigned i = 0; i < source->mNumBones; i++) {
        const struct aiBone *bone = source->mBones[i];
        mat4s matrix = bone_matrix(baker, bone);
        for (unsigned j = 0; j < bone->mNumWeights; j++) {
            mat4s *sum = &sums[bone->mWeights[j].mVertexId];
            for (int k = 0; k < 4; k++)
                sum->col[k] =
                    glms_vec4_muladds(matrix.col[k], bone->mWeights[j].mWeight, sum->col[k]);
        }
    }
    return sums;
}

static void add_vertices(const struct baker *baker, const struct aiMesh *source,
                         const mat4s *matrix, struct tp_mesh *piece)
{
    unsigned uv_set = baker->batches[source->mMaterialIndex].material.uv_set;
    const struct aiVector3D *uvs =
        uv_set < AI_MAX_NUMBER_OF_TEXTURECOORDS ? source->mTextureCoords[uv_set] : NULL;
    const struct aiVector3D *second_uvs = source->mTextureCoords[1];
    mat4s *skin = source->mNumBones ? blend_bones(baker, source) : NULL;
    mat4s place = *matrix;
    mat3s turn = tp_normal_matrix(&place);
    for (unsigned i = 0; i < source->mNumVertices; i++) {
        if (skin) {
            place = skin[i].m33 > 0 ? glms_mat4_scale(skin[i], 1 / skin[i].m33) : *matrix;
            turn = tp_normal_matrix(&place);
        }
        vec3s normal = source->mNormals ? glms_mat3_mulv(turn, as_vector(source->mNormals[i]))
                                        : tp_vec3(0, 1, 0);
        tp_mesh_add_vertex(piece, tp_transform_point(&place, as_vector(source->mVertices[i])),
                           glms_vec3_normalize(normal),
                           uvs ? tp_vec2(uvs[i].x, 1 - uvs[i].y) : tp_vec2(0, 0));
        if (second_uvs)
            piece->vertices.items[i].uv2 = tp_vec2(second_uvs[i].x, 1 - second_uvs[i].y);
    }
    free(skin);
}

static void add_colors(const struct tp_import *import, const struct aiColor4D *colors,
                       struct tp_mesh *piece)
{
    /* Assimp leaves alpha at 0 where the file has none. */
    bool has_alpha = false;
    for (size_t i = 0; i < piece->vertices.count; i++)
        has_alpha |= colors[i].a > 0;
    TP_EACH (vertex, piece->vertices) {
        vertex->color[0] = tp_to_byte(tp_import_channel(import, colors->r));
        vertex->color[1] = tp_to_byte(tp_import_channel(import, colors->g));
        vertex->color[2] = tp_to_byte(tp_import_channel(import, colors->b));
        vertex->color[3] = has_alpha ? tp_to_byte(colors->a) : UINT8_MAX;
        colors++;
    }
}

static void add_faces(const struct aiMesh *source, bool mirrored, struct tp_mesh *piece)
{
    unsigned corners = 3 - (unsigned)piece->primitive;
    for (unsigned i = 0; i < source->mNumFaces; i++) {
        const struct aiFace *face = &source->mFaces[i];
        for (unsigned j = 0; face->mNumIndices == corners && j < corners; j++)
            TP_PUSH(piece->indices, face->mIndices[mirrored ? corners - 1 - j : j]);
    }
}

static void join(struct tp_mesh *mesh, const struct tp_mesh *piece)
{
    TP_EACH (index, piece->indices)
        TP_PUSH(mesh->indices, (uint32_t)mesh->vertices.count + *index);
    TP_EACH (vertex, piece->vertices)
        TP_PUSH(mesh->vertices, *vertex);
}

static struct tp_mesh *mesh_for(const struct baker *baker, const struct aiMesh *source,
                                enum tp_primitive primitive)
{
    struct batch *batch = &baker->batches[source->mMaterialIndex];
    if (!batch->meshes[primitive]) {
        struct tp_mesh *mesh = batch->meshes[primitive] = TP_NEW(struct tp_mesh);
        mesh->primitive = primitive;
        struct tp_part part = {mesh, batch->material.surface};
        if (primitive != TP_PRIMITIVE_TRIANGLES && !source->mNormals)
            part.surface.shading = TP_SHADING_UNLIT;
        TP_PUSH(baker->import->model->parts, part);
    }
    return batch->meshes[primitive];
}

static void add_mesh(const struct baker *baker, const struct aiMesh *source, const mat4s *matrix)
{
    for (enum tp_primitive kind = 0; kind <= TP_PRIMITIVE_POINTS; kind++) {
        struct tp_mesh piece = {.primitive = kind};
        add_faces(source, tp_is_mirror(matrix), &piece);
        if (!piece.indices.count)
            continue;
        add_vertices(baker, source, matrix, &piece);
        if (source->mColors[0])
            add_colors(baker->import, source->mColors[0], &piece);
        if (kind == TP_PRIMITIVE_TRIANGLES && !source->mNormals)
            tp_mesh_facet(&piece);
        join(mesh_for(baker, source, kind), &piece);
        tp_mesh_finish(&piece);
    }
}

static bool measure(struct tp_model *model, struct tp_error *error)
{
    model->bounds = tp_box_empty();
    TP_EACH (part, model->parts) {
        struct tp_mesh *mesh = (struct tp_mesh *)part->mesh;
        TP_EACH (vertex, mesh->vertices) {
            if (!glms_vec3_isvalid(vertex->position))
                return TP_REJECT(error, "it has a vertex that is infinite or not a number");
            if (!glms_vec3_isvalid(vertex->normal))
                vertex->normal = tp_vec3(0, 1, 0);
        }
        tp_mesh_measure(mesh);
        tp_box_merge(&model->bounds, &mesh->bounds);
    }
    return model->parts.count || TP_REJECT(error, "it has nothing to draw");
}

static void note_ignored(const struct tp_import *import)
{
    const struct aiScene *scene = import->scene;
    struct tp_strings *ignored = &import->model->ignored;
    if (scene->mNumAnimations)
        tp_strings_add(ignored, "animations");
    if (scene->mNumCameras)
        tp_strings_add(ignored, "cameras");
    if (scene->mNumLights)
        tp_strings_add(ignored, "lights");
}

bool tp_import_parts(struct tp_import *import, struct tp_error *error)
{
    const struct aiScene *scene = import->scene;
    if (!scene->mRootNode || !scene->mNumMaterials)
        return TP_REJECT(error, "it has nothing to draw");
    struct baker baker = {import, .batches = tp_alloc(scene->mNumMaterials, sizeof(struct batch))};
    mat4s root = to_metres_and_y_up(scene);
    note_ignored(import);
    bool valid =
        place_nodes(&baker, scene->mRootNode, &root, 0, error) && read_materials(&baker, error);
    TP_EACH (placed, baker.nodes) {
        for (unsigned i = 0; valid && i < placed->node->mNumMeshes; i++)
            add_mesh(&baker, scene->mMeshes[placed->node->mMeshes[i]], &placed->matrix);
    }
    free(baker.nodes.items);
    free(baker.batches);
    return valid && measure(import->model, error);
}
