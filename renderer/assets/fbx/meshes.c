/* Hangs the meshes that Assimp reads on an FBX file's nodes, with their skins, shapes and
 * materials. */
#include <string.h>

#include "renderer/assets/fbx/fbx.h"

/* What one of Assimp's meshes has become. It is one Geometry's faces of one material. */
struct converted {
    bool done;
    struct aiMesh mesh; /* with all of its shapes */
    size_t first_geometry;
    size_t end_geometry;
    size_t slot; /* among a Model's materials */
};

struct hanger {
    struct tp_fbx *fbx;
    const struct aiScene *scene;
    struct converted *meshes;
    double triangles;
    double vertices;
};

/* Assimp keeps a name's type in some places, and adds to a name that is taken. */
static bool is_called(const struct aiString *theirs, const char *ours)
{
    size_t length = strnlen(ours, sizeof(theirs->data) - 1);
    return !ours[0] || memmem(theirs->data, theirs->length, ours, length);
}

/* Assimp's tree has the same order, but may lack a node. Returns the place after the subtrees. */
static size_t pair_nodes(struct tp_fbx *fbx, size_t next, int depth, const struct aiNode *parent)
{
    unsigned child = 0;
    while (next < fbx->places.count && fbx->places.items[next].depth == depth) {
        struct tp_fbx_place *place = &fbx->places.items[next];
        if (parent && child < parent->mNumChildren &&
            is_called(&parent->mChildren[child]->mName, place->object->name))
            place->meshes = parent->mChildren[child++];
        next = pair_nodes(fbx, next + 1, depth + 1, place->meshes);
    }
    return next;
}

static struct tp_fbx_object *material_in(const struct tp_fbx_object *model, size_t slot)
{
    TP_FBX_EACH (material, model, "Material", NULL) {
        if (!slot--)
            return material;
    }
    return NULL;
}

/* Assimp takes a mesh's materials from the first Model that has it. */
static size_t find_slot(const struct hanger *hanger, const struct tp_fbx_object *model,
                        const struct aiMesh *mesh)
{
    struct aiString name = {0};
    if (mesh->mMaterialIndex < hanger->scene->mNumMaterials)
        tp_assimp_name_material(hanger->scene->mMaterials[mesh->mMaterialIndex], &name);
    size_t slot = 0;
    TP_FBX_EACH (material, model, "Material", NULL) {
        if (strcmp(material->name, name.data) == 0)
            return slot;
        slot++;
    }
    return 0;
}

static mat4s read_bind(const struct tp_fbx_object *cluster)
{
    mat4s matrix = glms_mat4_identity();
    struct tp_fbx_array numbers = tp_fbx_array(cluster->record, "Transform", 16);
    for (size_t i = 0; numbers.count == 16 && i < 16; i++)
        matrix.raw[i / 4][i % 4] =
            fabs(numbers.items[i]) <= (double)FLT_MAX ? (float)numbers.items[i] : 0;
    free(numbers.items);
    return matrix;
}

/* A mesh has the bones of the clusters that touch it, in their order. */
static int add_skin(struct tp_fbx *fbx, const struct tp_fbx_place *place, const struct aiMesh *mesh)
{
    struct tp_model *model = fbx->model;
    const struct tp_fbx_object *geometry = tp_fbx_first(place->object, "Geometry", "Mesh");
    int *joints = tp_arena_alloc(&model->arena, mesh->mNumBones, sizeof(*joints));
    mat4s *binds = tp_arena_alloc(&model->arena, mesh->mNumBones, sizeof(*binds));
    mat4s geometric = place->mesh_node == place->node ? glms_mat4_identity()
                                                      : model->nodes.items[place->mesh_node].matrix;
    for (unsigned bone = 0; bone < mesh->mNumBones; bone++) {
        joints[bone] = place->mesh_node;
        binds[bone] = glms_mat4_identity();
    }
    unsigned bone = 0;
    TP_FBX_EACH (skin, geometry, "Deformer", "Skin") {
        if (tp_begins_with(tp_fbx_value(tp_fbx_child(skin->record, "SkinningType"), 0).text,
                           "Dual"))
            TP_IGNORE(fbx->import, "dual quaternions in skins");
        TP_FBX_EACH (cluster, skin, "Deformer", "Cluster") {
            const struct tp_fbx_object *joint = tp_fbx_first(cluster, "Model", NULL);
            if (!joint || bone == mesh->mNumBones ||
                strcmp(mesh->mBones[bone]->mName.data, joint->name) != 0)
                continue;
            if (joint->index != TP_NONE) {
                joints[bone] = fbx->places.items[joint->index].node;
                binds[bone] = glms_mat4_mul(read_bind(cluster), geometric);
            }
            bone++;
        }
    }
    if (bone < mesh->mNumBones)
        TP_IGNORE(fbx->import, "joints that are not in its tree");
    TP_PUSH(model->skins, (struct tp_model_skin){joints, binds, mesh->mNumBones});
    return (int)model->skins.count - 1;
}

/* A channel has one shape, or several that it passes through on its way to the last. */
static void add_weights(struct tp_fbx *fbx, const struct tp_fbx_place *place, size_t count)
{
    struct tp_model_node *node = &fbx->model->nodes.items[place->mesh_node];
    float *weights = tp_import_add_weights(fbx->import, node, count);
    size_t shapes = 0;
    TP_FBX_EACH (deformer, tp_fbx_first(place->object, "Geometry", "Mesh"), "Deformer",
                 "BlendShape") {
        TP_FBX_EACH (channel, deformer, "Deformer", "BlendShapeChannel") {
            size_t before = shapes;
            TP_FBX_EACH (shape, channel, "Geometry", "Shape")
                shapes++;
            if (shapes > before + 1)
                TP_IGNORE(fbx->import, "in-between shapes");
            if (shapes == before || shapes > count)
                continue;
            double stated = tp_fbx_value(tp_fbx_child(channel->record, "DeformPercent"), 0).number;
            float percent = fabs(stated) <= (double)FLT_MAX ? (float)stated : 0;
            weights[shapes - 1] = tp_fbx_number(channel->record, "DeformPercent", percent) / 100;
            channel->index = place->mesh_node;
            channel->last_weight = node->first_weight + shapes - 1;
        }
    }
}

static bool hang_mesh(struct hanger *hanger, const struct tp_fbx_place *place, unsigned index,
                      struct tp_error *error)
{
    struct tp_fbx *fbx = hanger->fbx;
    struct tp_model *model = fbx->model;
    const struct tp_fbx_object *source = tp_fbx_first(place->object, "Geometry", "Mesh");
    struct converted *converted = &hanger->meshes[index];
    const struct aiMesh *mesh = &converted->mesh;
    if (!converted->done) {
        converted->mesh = *hanger->scene->mMeshes[index];
        converted->slot = find_slot(hanger, place->object, mesh);
        if (!tp_fbx_restore_shapes(fbx, source, &converted->mesh, error))
            return false;
    } else if (mesh->mNumBones) {
        TP_IGNORE(fbx->import, "the places of a skinned mesh's instances");
    }
    struct tp_assimp_faces faces = {mesh, 0, mesh->mNumFaces, 1};
    int material = tp_fbx_material(fbx, material_in(place->object, converted->slot), source,
                                   &faces.second_uv_set);
    if (!converted->done) {
        converted->first_geometry = model->geometries.count;
        if (!tp_assimp_add_geometries(fbx->import, faces, error))
            return false;
        converted->end_geometry = model->geometries.count;
        converted->done = true;
    }
    size_t bytes = mesh->mNumBones * sizeof(mat4s) + mesh->mNumAnimMeshes * sizeof(float);
    if (!tp_import_charge(fbx->import, (double)(bytes + sizeof(struct tp_model_material)), error))
        return false;
    int skin = mesh->mNumBones ? add_skin(fbx, place, mesh) : TP_NONE;
    if (mesh->mNumAnimMeshes && !model->nodes.items[place->mesh_node].weight_count)
        add_weights(fbx, place, mesh->mNumAnimMeshes);
    for (size_t i = converted->first_geometry; i < converted->end_geometry; i++) {
        const struct tp_model_geometry *geometry = &model->geometries.items[i];
        hanger->triangles += (double)tp_mesh_primitive_count(&geometry->mesh);
        hanger->vertices += (double)geometry->mesh.vertices.count;
        TP_PUSH(model->pieces, (struct tp_model_piece){place->mesh_node, (int)i, material,
                                                       geometry->influences ? skin : TP_NONE});
    }
    return tp_import_is_within_limits(hanger->triangles, hanger->vertices, error);
}

static bool hang_meshes(struct hanger *hanger, struct tp_error *error)
{
    pair_nodes(hanger->fbx, 0, 1, hanger->scene->mRootNode);
    TP_EACH (place, hanger->fbx->places) {
        unsigned count = place->meshes ? place->meshes->mNumMeshes : 0;
        if (!count && tp_fbx_first(place->object, "Geometry", NULL))
            TP_IGNORE(hanger->fbx->import, "the geometry of \"%.80s\", which has no polygons",
                      place->object->name);
        for (unsigned i = 0; i < count; i++) {
            if (!hang_mesh(hanger, place, place->meshes->mMeshes[i], error))
                return false;
        }
    }
    return true;
}

bool tp_fbx_read_meshes(struct tp_fbx *fbx, struct tp_error *error)
{
    const struct aiScene *scene = tp_assimp_read(fbx->import->file, "fbx", error);
    if (!scene)
        return false;
    struct hanger hanger = {fbx, scene, tp_alloc(scene->mNumMeshes, sizeof(struct converted))};
    bool hung = hang_meshes(&hanger, error);
    free(hanger.meshes);
    tp_assimp_release(scene);
    return hung;
}
