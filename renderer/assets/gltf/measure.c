/* What a glTF's meshes would take, from their counts alone. */
#include <sys/param.h>

#include "renderer/assets/gltf/primitive.h"

/* Adds to the mesh's counts, and returns the memory that the primitive needs. */
static double measure_primitive(struct tp_gltf *gltf, const cJSON *primitive,
                                struct tp_gltf_item *mesh)
{
    const cJSON *position = tp_json_member(tp_json_member(primitive, "attributes"), "POSITION");
    const cJSON *indices = tp_json_member(primitive, "indices");
    struct tp_gltf_array positions;
    struct tp_gltf_array corners;
    if (!tp_gltf_require(gltf, primitive, "attributes") || !position ||
        !tp_gltf_describe(gltf, position, 3, 3, &positions) ||
        (indices && !tp_gltf_describe(gltf, indices, 1, 1, &corners)))
        return 0;
    size_t faces = tp_gltf_count_faces(tp_gltf_read_mode(gltf, primitive),
                                       indices ? corners.count : positions.count);
    size_t targets = (size_t)cJSON_GetArraySize(tp_gltf_members(gltf, primitive, "targets"));
    mesh->mesh.triangles += (double)faces;
    mesh->mesh.vertices += (double)positions.count;
    mesh->mesh.target_count = MAX(mesh->mesh.target_count, targets);
    return (double)positions.count * (double)tp_gltf_vertex_bytes(primitive) +
           (double)(3 * faces * sizeof(uint32_t) + sizeof(struct tp_model_geometry));
}

static double count_instances(struct tp_gltf *gltf, const cJSON *node)
{
    const cJSON *attributes =
        tp_json_member(tp_gltf_extension(node, "EXT_mesh_gpu_instancing"), "attributes");
    double most = 1;
    const cJSON *index = NULL;
    cJSON_ArrayForEach (index, attributes) {
        const struct tp_gltf_item *accessor = tp_gltf_item(gltf, index, TP_GLTF_ACCESSORS);
        if (accessor)
            most = fmax(most, (double)tp_gltf_whole(gltf, accessor->json, "count", 0));
    }
    return most;
}

bool tp_gltf_measure_meshes(struct tp_gltf *gltf)
{
    double bytes = 0;
    TP_EACH (mesh, gltf->lists[TP_GLTF_MESHES]) {
        const cJSON *primitives = tp_gltf_members(gltf, mesh->json, "primitives");
        const cJSON *primitive = NULL;
        cJSON_ArrayForEach (primitive, primitives)
            bytes += measure_primitive(gltf, primitive, mesh);
    }
    double triangles = 0;
    double vertices = 0;
    TP_EACH (node, gltf->lists[TP_GLTF_NODES]) {
        const struct tp_gltf_item *mesh =
            TP_GLTF_OPTIONAL(gltf, node->json, "mesh", TP_GLTF_MESHES);
        bytes += sizeof(struct tp_model_node);
        if (mesh) {
            double instances = count_instances(gltf, node->json);
            triangles += instances * mesh->mesh.triangles;
            vertices += instances * mesh->mesh.vertices;
            bytes += (double)(mesh->mesh.target_count * sizeof(float));
        }
    }
    gltf->failed = gltf->failed || !tp_import_is_within_limits(triangles, vertices, gltf->error);
    return tp_gltf_charge(gltf, bytes);
}
