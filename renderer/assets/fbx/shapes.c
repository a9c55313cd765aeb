/* Blend shapes that have no normals, as Blender 4 writes them. Assimp drops those. */
#include <sys/param.h>

#include "renderer/assets/fbx/fbx.h"

static bool is_at(struct aiVector3D vertex, const struct tp_fbx_array *points, double index)
{
    const float *own = &vertex.x;
    bool same = index >= 0 && 3 * index + 3 <= (double)points->count;
    for (size_t axis = 0; same && axis < 3; axis++) {
        double value = points->items[3 * (size_t)index + axis];
        same = fabs(value - (double)own[axis]) <=
               4 * (double)FLT_EPSILON * fabs(value) + (double)FLT_MIN;
    }
    return same;
}

/* A polygon's last corner is negative. */
static double point_of(double corner)
{
    return corner < 0 ? -corner - 1 : corner;
}

/* For each vertex, the file's point. A mesh has some of the file's polygons, in their order. */
static uint32_t *find_points(const struct aiMesh *mesh, const struct tp_fbx_array *points,
                             const struct tp_fbx_array *corners)
{
    uint32_t *found = tp_alloc(mesh->mNumVertices, sizeof(*found));
    const struct aiFace *face = mesh->mFaces;
    for (size_t first = 0, end = 1; end <= corners->count && face < mesh->mFaces + mesh->mNumFaces;
         end++) {
        if (!(corners->items[end - 1] < 0))
            continue;
        bool same = face->mNumIndices == end - first;
        for (size_t i = 0; same && i < face->mNumIndices; i++) {
            uint32_t vertex = face->mIndices[i];
            double point = point_of(corners->items[first + i]);
            same = vertex < mesh->mNumVertices && is_at(mesh->mVertices[vertex], points, point);
            if (same)
                found[vertex] = (uint32_t)point;
        }
        face += same;
        first = end;
    }
    return found;
}

static struct aiAnimMesh *read_shape(const struct tp_fbx_object *shape, const struct aiMesh *mesh,
                                     const uint32_t *points, size_t point_count,
                                     struct tp_arena *arena)
{
    struct tp_fbx_array indices = tp_fbx_array(shape->record, "Indexes", point_count);
    struct tp_fbx_array steps = tp_fbx_array(shape->record, "Vertices", 3 * point_count);
    vec3s *offsets = tp_alloc(point_count, sizeof(*offsets));
    for (size_t i = 0; i < MIN(3 * indices.count, steps.count); i++) {
        double point = indices.items[i / 3];
        if (point >= 0 && point < (double)point_count && fabs(steps.items[i]) <= (double)FLT_MAX)
            offsets[(size_t)point].raw[i % 3] = (float)steps.items[i];
    }
    struct aiAnimMesh *result = tp_arena_alloc(arena, 1, sizeof(*result));
    result->mNumVertices = mesh->mNumVertices;
    result->mVertices = tp_arena_alloc(arena, mesh->mNumVertices, sizeof(*result->mVertices));
    for (size_t i = 0; i < mesh->mNumVertices; i++) {
        struct aiVector3D rest = mesh->mVertices[i];
        vec3s offset = offsets[points[i]];
        result->mVertices[i] =
            (struct aiVector3D){rest.x + offset.x, rest.y + offset.y, rest.z + offset.z};
    }
    free(offsets);
    free(steps.items);
    free(indices.items);
    return result;
}

bool tp_fbx_restore_shapes(struct tp_fbx *fbx, const struct tp_fbx_object *geometry,
                           struct aiMesh *mesh, struct tp_error *error)
{
    TP_ARRAY(const struct tp_fbx_object *) shapes = {0};
    TP_FBX_EACH (deformer, geometry, "Deformer", "BlendShape") {
        TP_FBX_EACH (channel, deformer, "Deformer", "BlendShapeChannel") {
            TP_FBX_EACH (shape, channel, "Geometry", "Shape")
                TP_PUSH(shapes, shape);
        }
    }
    struct tp_arena *scratch = &fbx->import->scratch;
    tp_arena_adopt(scratch, shapes.items);
    if (shapes.count <= mesh->mNumAnimMeshes)
        return true;
    size_t bytes = sizeof(struct aiAnimMesh) + mesh->mNumVertices * sizeof(vec3s);
    if (!tp_import_charge(fbx->import, (double)shapes.count * (double)bytes, error))
        return false;
    struct tp_fbx_array points =
        tp_fbx_array(geometry->record, "Vertices", (size_t)3 * TP_MAX_MODEL_VERTICES);
    struct tp_fbx_array corners =
        tp_fbx_array(geometry->record, "PolygonVertexIndex", TP_MAX_MODEL_VERTICES);
    uint32_t *found = find_points(mesh, &points, &corners);
    mesh->mNumAnimMeshes = (unsigned)shapes.count;
    mesh->mAnimMeshes = tp_arena_alloc(scratch, shapes.count, sizeof(struct aiAnimMesh *));
    for (size_t i = 0; i < shapes.count; i++)
        mesh->mAnimMeshes[i] = read_shape(shapes.items[i], mesh, found, points.count / 3, scratch);
    free(found);
    free(corners.items);
    free(points.items);
    return true;
}
