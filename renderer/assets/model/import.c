#include "renderer/assets/model/import.h"

#include <string.h>

#include "common/transform.h"
#include "renderer/assets/model/side_files.h"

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

bool tp_import_charge(struct tp_import *import, double bytes, struct tp_error *error)
{
    import->bytes += bytes;
    return import->bytes <= TP_MAX_WORLD_BYTES ||
           TP_FAIL(error, TP_FAULT_TOO_LARGE, "decoded, it is over the limit of %d MiB",
                   TP_MAX_WORLD_BYTES >> 20);
}

static bool is_within_file_limit(size_t files, struct tp_error *error)
{
    return files <= TP_MAX_MODEL_FILES ||
           TP_FAIL(error, TP_FAULT_TOO_LARGE, "it names over %d files, the limit",
                   TP_MAX_MODEL_FILES);
}

bool tp_import_side_file(struct tp_import *import, const char *name, bool optional,
                         struct tp_bytes *contents, struct tp_error *error)
{
    struct tp_side_file file = {import->path, name, .optional = optional};
    struct tp_buffer bytes = {0};
    bool read = is_within_file_limit(import->dependencies.count + 1, error) &&
                tp_side_file_find(import->loader, &file, error) &&
                (!file.path || tp_loader_read(import->loader, file.path, &bytes, error));
    if (read) {
        TP_PUSH(import->dependencies, (struct tp_dependency){tp_arena_copy(&import->scratch, name),
                                                             optional, file.digest});
        if (file.path)
            tp_buffer_extend(&bytes, 0);
        else
            tp_strings_add(&import->model->missing, "%s", name);
    }
    free(file.path);
    *contents = (struct tp_bytes){tp_arena_adopt(&import->scratch, bytes.data), bytes.size};
    return read && tp_import_charge(import, (double)bytes.size, error);
}

const char *tp_import_name(struct tp_import *import, const char *name, const char *noun,
                           size_t index)
{
    return tp_arena_adopt(&import->model->arena,
                          name[0] ? tp_format("%s", name) : tp_format("%s-%zu", noun, index));
}

struct tp_model_material tp_import_plain_material(const char *name)
{
    struct tp_model_material material = {name, tp_surface_plain()};
    for (int kind = 0; kind < TP_MAP_KINDS; kind++) {
        material.images[kind] = TP_NONE;
        material.maps[kind].uv_transform = glms_mat3_identity();
    }
    return material;
}

int tp_import_add_image(struct tp_import *import, const char *name, struct tp_bytes embedded)
{
    struct tp_model *model = import->model;
    struct tp_model_image image = {tp_arena_copy(&model->arena, name)};
    if (embedded.data) {
        void *copy = tp_arena_alloc(&model->arena, embedded.size, 1);
        image.embedded =
            (struct tp_bytes){memcpy(copy, embedded.data, embedded.size), embedded.size};
        image.digest = tp_digest_of(embedded);
    }
    TP_PUSH(model->images, image);
    return (int)model->images.count - 1;
}

int tp_import_add_side_image(struct tp_import *import, const char *name)
{
    int next = (int)import->model->images.count;
    int index = tp_name_table_add(&import->side_images, name, next);
    return index == next ? tp_import_add_image(import, name, (struct tp_bytes){0}) : index;
}

struct tp_model_node tp_import_node(const char *name, int parent, mat4s matrix)
{
    struct tp_trs rest = {glms_vec3(matrix.col[3]), glms_decompose_scalev(matrix), {{0, 0, 0, 1}}};
    if (glms_vec3_min(rest.scale) > 0) {
        mat4s turn = glms_mat4_identity();
        rest.scale.x *= tp_is_mirror(&matrix) ? -1 : 1;
        for (int axis = 0; axis < 3; axis++)
            turn.col[axis] = glms_vec4_divs(matrix.col[axis], rest.scale.raw[axis]);
        versors rotation = glms_mat4_quat(turn);
        rest.rotation = (vec4s){{rotation.x, rotation.y, rotation.z, rotation.w}};
    }
    return (struct tp_model_node){name, parent, .rest = rest, .matrix = matrix};
}

float *tp_import_add_weights(struct tp_import *import, struct tp_model_node *node, size_t count)
{
    struct tp_model *model = import->model;
    node->first_weight = model->weights.count;
    node->weight_count = count;
    for (size_t i = 0; i < count; i++)
        TP_PUSH(model->weights, 0);
    return count ? &model->weights.items[node->first_weight] : NULL;
}

bool tp_import_add_geometry(struct tp_import *import, struct tp_model_geometry *geometry,
                            struct tp_error *error)
{
    struct tp_mesh *mesh = &geometry->mesh;
    bool finite = true;
    mesh->bounds = tp_box_empty();
    TP_EACH (vertex, mesh->vertices) {
        finite &= glms_vec3_isvalid(vertex->position);
        tp_box_add(&mesh->bounds, vertex->position);
        vertex->normal = geometry->has_normals && glms_vec3_isvalid(vertex->normal)
                             ? glms_vec3_normalize(vertex->normal)
                             : tp_vec3(0, 1, 0);
    }
    TP_PUSH(import->model->geometries, *geometry);
    return finite || TP_REJECT(error, "it has a vertex that is infinite or not a number");
}

static bool check_side_pictures(const struct tp_import *import, struct tp_error *error)
{
    size_t files = import->dependencies.count;
    TP_EACH (image, import->model->images)
        files += !image->embedded.data;
    return is_within_file_limit(files, error);
}

bool tp_import_run(struct tp_import *import, struct tp_error *error)
{
    import->model = TP_NEW(struct tp_model);
    import->file = tp_skip_bom(import->file);
    if (!tp_check_not_utf16(import->file, error))
        return false;
    if (!import->file.size)
        return TP_REJECT(error, "the file is empty");
    static bool (*const readers[])(struct tp_import *, struct tp_error *) = {
        tp_import_gltf, tp_import_obj, tp_import_fbx};
    int other = tp_name_index(TP_NAMES("obj", "fbx"), tp_path_extension(import->path));
    return readers[other + 1](import, error) && check_side_pictures(import, error);
}

void tp_import_finish(struct tp_import *import)
{
    tp_model_destroy(import->model);
    free(import->dependencies.items);
    tp_name_table_finish(&import->side_images);
    tp_arena_finish(&import->scratch);
}

void tp_model_destroy(struct tp_model *model)
{
    if (!model)
        return;
    TP_EACH (geometry, model->geometries)
        tp_mesh_finish(&geometry->mesh);
    void *lists[] = {model->nodes.items,   model->geometries.items, model->pieces.items,
                     model->skins.items,   model->weights.items,    model->materials.items,
                     model->images.items,  model->variants.items,   model->clips.items,
                     model->cameras.items, model->lights.items,     model->scenes.items};
    for (size_t i = 0; i < TP_COUNT(lists); i++)
        free(lists[i]);
    tp_strings_finish(&model->ignored);
    tp_strings_finish(&model->missing);
    tp_arena_finish(&model->arena);
    free(model);
}
