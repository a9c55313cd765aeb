/* Assimp's meshes, as geometries. It gives each corner of each face a vertex of its own. Its own
 * steps for joining those lose colours and weights, and its triangulation takes cubic time. */
#include <string.h>
#include <sys/param.h>

#include <meshoptimizer.h>

#include "renderer/assets/model/assimp.h"
#include "renderer/assets/model/polygon.h"

enum {
    MOST_JOINTS_ON_VERTEX = 16 * TP_JOINTS_IN_SET
};

struct builder {
    struct tp_import *import;
    struct tp_assimp_faces faces;
    struct tp_model_geometry geometry;
    TP_ARRAY(uint32_t) sources; /* for each vertex, Assimp's */
};

static vec3s as_vector(struct aiVector3D vector)
{
    return tp_vec3(vector.x, vector.y, vector.z);
}

static vec2s read_uv(const struct aiMesh *mesh, unsigned set, uint32_t index)
{
    const struct aiVector3D *uvs =
        set < AI_MAX_NUMBER_OF_TEXTURECOORDS ? mesh->mTextureCoords[set] : NULL;
    return uvs ? tp_vec2(uvs[index].x, 1 - uvs[index].y) : tp_vec2(0, 0);
}

static void add_corner(struct builder *builder, uint32_t index)
{
    const struct aiMesh *mesh = builder->faces.mesh;
    struct tp_vertex vertex = {.position = as_vector(mesh->mVertices[index]),
                               .uv = read_uv(mesh, 0, index),
                               .color = {UINT8_MAX, UINT8_MAX, UINT8_MAX, UINT8_MAX},
                               .uv2 = read_uv(mesh, builder->faces.second_uv_set, index)};
    if (mesh->mNormals)
        vertex.normal = as_vector(mesh->mNormals[index]);
    builder->geometry.has_normals |= glms_vec3_norm2(vertex.normal) > 0;
    if (mesh->mColors[0]) {
        const float *color = &mesh->mColors[0][index].r;
        for (int channel = 0; channel < 4; channel++)
            vertex.color[channel] = tp_to_byte(color[channel]);
    }
    TP_PUSH(builder->geometry.mesh.vertices, vertex);
    TP_PUSH(builder->sources, index);
}

/* A file may give normals to some of its faces and not to others. */
static void fill_normals(struct tp_mesh *mesh)
{
    for (size_t i = 0; i < 3 * tp_mesh_triangle_count(mesh); i++) {
        const uint32_t *corners = &mesh->indices.items[i - i % 3];
        struct tp_vertex *vertices = mesh->vertices.items;
        if (glms_vec3_norm2(vertices[corners[i % 3]].normal) > 0)
            continue;
        vec3s origin = vertices[corners[0]].position;
        vertices[corners[i % 3]].normal =
            glms_vec3_cross(glms_vec3_sub(vertices[corners[1]].position, origin),
                            glms_vec3_sub(vertices[corners[2]].position, origin));
    }
}

/* Alpha that is zero everywhere was never set. */
static void fill_alpha(struct tp_mesh *mesh)
{
    TP_EACH (vertex, mesh->vertices) {
        if (vertex->color[3])
            return;
    }
    TP_EACH (vertex, mesh->vertices)
        vertex->color[3] = UINT8_MAX;
}

static bool add_faces(struct builder *builder, struct tp_error *error)
{
    const struct aiMesh *source = builder->faces.mesh;
    struct tp_mesh *mesh = &builder->geometry.mesh;
    for (size_t i = 0; i < builder->faces.count; i++) {
        const struct aiFace *face = &source->mFaces[builder->faces.first + i];
        if (MIN(face->mNumIndices, 3) != 3 - mesh->primitive)
            continue;
        uint32_t first = (uint32_t)mesh->vertices.count;
        for (unsigned corner = 0; corner < face->mNumIndices; corner++) {
            if (face->mIndices[corner] >= source->mNumVertices)
                return TP_REJECT(error, "a face names a vertex that is not there");
            add_corner(builder, face->mIndices[corner]);
            if (mesh->primitive != TP_PRIMITIVE_TRIANGLES)
                TP_PUSH(mesh->indices, first + corner);
        }
        if (mesh->primitive == TP_PRIMITIVE_TRIANGLES)
            tp_polygon_triangulate(mesh, first, face->mNumIndices);
    }
    if (builder->geometry.has_normals)
        fill_normals(mesh);
    fill_alpha(mesh);
    return true;
}

static bool counts(const struct aiMesh *mesh, const struct aiVertexWeight *weight)
{
    return weight->mVertexId < mesh->mNumVertices && weight->mWeight > 0 &&
           isfinite(weight->mWeight);
}

static bool has_shape(const struct aiMesh *mesh, unsigned target)
{
    return mesh->mAnimMeshes[target]->mVertices &&
           mesh->mAnimMeshes[target]->mNumVertices == mesh->mNumVertices;
}

static void fold(uint64_t *hash, uint32_t owner, float value)
{
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof(bits));
    uint32_t mixed = tp_mix(owner, bits);
    *hash += (uint64_t)mixed << 32 | tp_mix(mixed ^ owner, ~bits);
}

/* For each corner, a hash of how it deforms. */
static uint64_t *hash_motions(const struct builder *builder)
{
    const struct aiMesh *mesh = builder->faces.mesh;
    uint64_t *hashes = tp_alloc(builder->sources.count, sizeof(*hashes));
    if (!mesh->mNumBones && !mesh->mNumAnimMeshes)
        return hashes;
    uint64_t *by_source = tp_alloc(mesh->mNumVertices, sizeof(*by_source));
    for (unsigned bone = 0; bone < mesh->mNumBones; bone++) {
        for (unsigned i = 0; i < mesh->mBones[bone]->mNumWeights; i++) {
            const struct aiVertexWeight *weight = &mesh->mBones[bone]->mWeights[i];
            if (counts(mesh, weight))
                fold(&by_source[weight->mVertexId], bone, weight->mWeight);
        }
    }
    for (unsigned target = 0; target < mesh->mNumAnimMeshes; target++) {
        for (unsigned i = 0; has_shape(mesh, target) && i < 3 * mesh->mNumVertices; i++) {
            fold(&by_source[i / 3], ~(3 * target + i % 3),
                 as_vector(mesh->mAnimMeshes[target]->mVertices[i / 3]).raw[i % 3]);
        }
    }
    for (size_t i = 0; i < builder->sources.count; i++)
        hashes[i] = by_source[builder->sources.items[i]];
    free(by_source);
    return hashes;
}

static void join_equal_corners(struct builder *builder)
{
    struct tp_mesh *mesh = &builder->geometry.mesh;
    /* The library takes only whole triangles. */
    while (mesh->vertices.count % 3) {
        struct tp_vertex first = mesh->vertices.items[0];
        TP_PUSH(mesh->vertices, first);
        TP_PUSH(builder->sources, builder->sources.items[0]);
    }
    size_t corners = mesh->vertices.count;
    uint64_t *motions = hash_motions(builder);
    const struct meshopt_Stream streams[] = {
        {mesh->vertices.items, sizeof(struct tp_vertex), sizeof(struct tp_vertex)},
        {motions, sizeof(*motions), sizeof(*motions)}};
    unsigned *places = tp_alloc(corners, sizeof(*places));
    size_t count = meshopt_generateVertexRemapMulti(places, NULL, corners, corners, streams,
                                                    TP_COUNT(streams));
    /* No vertex goes to a later place than its own. */
    for (size_t i = 0; i < corners; i++) {
        mesh->vertices.items[places[i]] = mesh->vertices.items[i];
        builder->sources.items[places[i]] = builder->sources.items[i];
    }
    TP_EACH (index, mesh->indices)
        *index = places[*index];
    mesh->vertices.count = mesh->vertices.room = builder->sources.count = count;
    mesh->vertices.items = tp_resize(mesh->vertices.items, count, sizeof(struct tp_vertex));
    free(places);
    free(motions);
}

/* Returns the most joints that a vertex has, and fills `influences` unless that is NULL. */
static size_t gather_weights(struct builder *builder, const uint32_t *places,
                             struct tp_influence *influences)
{
    const struct aiMesh *mesh = builder->faces.mesh;
    uint8_t *filled = tp_alloc(builder->sources.count, sizeof(*filled));
    size_t most = 0;
    for (unsigned bone = 0; bone < MIN(mesh->mNumBones, UINT16_MAX); bone++) {
        for (unsigned i = 0; i < mesh->mBones[bone]->mNumWeights; i++) {
            const struct aiVertexWeight *weight = &mesh->mBones[bone]->mWeights[i];
            uint32_t place = counts(mesh, weight) ? places[weight->mVertexId] : 0;
            if (!place-- || filled[place] == MOST_JOINTS_ON_VERTEX)
                continue;
            size_t slot = filled[place]++;
            most = MAX(most, slot + 1);
            if (influences) {
                struct tp_influence *set =
                    &influences[place * builder->geometry.influence_sets + slot / TP_JOINTS_IN_SET];
                set->joints[slot % TP_JOINTS_IN_SET] = (uint16_t)bone;
                set->weights[slot % TP_JOINTS_IN_SET] = weight->mWeight;
            }
        }
    }
    free(filled);
    return most;
}

static bool add_influences(struct builder *builder, struct tp_error *error)
{
    struct tp_model_geometry *geometry = &builder->geometry;
    if (!builder->faces.mesh->mNumBones)
        return true;
    uint32_t *places = tp_alloc(builder->faces.mesh->mNumVertices, sizeof(*places)); /* from 1 */
    for (uint32_t i = 0; i < builder->sources.count; i++)
        places[builder->sources.items[i]] = i + 1;
    geometry->influence_sets = howmany(gather_weights(builder, places, NULL), TP_JOINTS_IN_SET);
    size_t count = geometry->influence_sets * builder->sources.count;
    bool fits =
        tp_import_charge(builder->import, (double)(count * sizeof(struct tp_influence)), error);
    if (fits && count) {
        struct tp_influence *influences =
            tp_arena_alloc(&builder->import->model->arena, count, sizeof(*influences));
        gather_weights(builder, places, influences);
        geometry->influences = influences;
        geometry->joints_needed = builder->faces.mesh->mNumBones;
    }
    free(places);
    return fits;
}

static const vec3s *differences(const struct builder *builder, const struct aiVector3D *to,
                                const struct aiVector3D *from)
{
    if (!to || !from)
        return NULL;
    vec3s *offsets =
        tp_arena_alloc(&builder->import->model->arena, builder->sources.count, sizeof(vec3s));
    for (size_t i = 0; i < builder->sources.count; i++) {
        uint32_t source = builder->sources.items[i];
        vec3s offset = glms_vec3_sub(as_vector(to[source]), as_vector(from[source]));
        offsets[i] = glms_vec3_isvalid(offset) ? offset : glms_vec3_zero();
    }
    return offsets;
}

static bool add_targets(struct builder *builder, struct tp_error *error)
{
    const struct aiMesh *mesh = builder->faces.mesh;
    if (!mesh->mNumAnimMeshes)
        return true;
    size_t vectors = 2 * builder->sources.count * mesh->mNumAnimMeshes;
    if (!tp_import_charge(builder->import, (double)(vectors * sizeof(vec3s)), error))
        return false;
    struct tp_morph_target *targets =
        tp_arena_alloc(&builder->import->model->arena, mesh->mNumAnimMeshes, sizeof(*targets));
    for (unsigned i = 0; i < mesh->mNumAnimMeshes; i++) {
        if (has_shape(mesh, i)) {
            targets[i].positions =
                differences(builder, mesh->mAnimMeshes[i]->mVertices, mesh->mVertices);
            targets[i].normals =
                differences(builder, mesh->mAnimMeshes[i]->mNormals, mesh->mNormals);
        }
    }
    builder->geometry.targets = targets;
    builder->geometry.target_count = mesh->mNumAnimMeshes;
    return true;
}

static bool add_geometry(struct builder *builder, struct tp_error *error)
{
    struct tp_mesh *mesh = &builder->geometry.mesh;
    if (!add_faces(builder, error))
        return false;
    if (!mesh->indices.count)
        return true;
    join_equal_corners(builder);
    if (!tp_import_charge(builder->import, (double)tp_mesh_bytes(mesh), error) ||
        !add_influences(builder, error) || !add_targets(builder, error))
        return false;
    bool added = tp_import_add_geometry(builder->import, &builder->geometry, error);
    *mesh = (struct tp_mesh){0};
    return added;
}

bool tp_assimp_add_geometries(struct tp_import *import, struct tp_assimp_faces faces,
                              struct tp_error *error)
{
    bool added = true;
    for (enum tp_primitive kind = 0; added && kind <= TP_PRIMITIVE_POINTS; kind++) {
        struct builder builder = {import, faces, .geometry.mesh.primitive = kind};
        added = add_geometry(&builder, error);
        tp_mesh_finish(&builder.geometry.mesh);
        free(builder.sources.items);
    }
    return added;
}
