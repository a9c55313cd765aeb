/* A glTF's meshes, with a geometry for each primitive. */
#include <string.h>
#include <sys/param.h>

#include "common/color.h"
#include "renderer/assets/gltf/draco.h"
#include "renderer/assets/gltf/primitive.h"

/* One primitive on its way to a geometry. */
struct source {
    struct tp_gltf *gltf;
    const cJSON *json;
    const cJSON *attributes;
    const cJSON *compression;
    struct tp_draco *draco;
    size_t vertex_count; /* in the file */
    uint32_t *kept;      /* the vertices that the indices use, or NULL for all of them */
    struct tp_model_geometry geometry;
    struct tp_arena arena;
};

static bool read_compressed(struct source *source, const cJSON *id, struct tp_gltf_array *array)
{
    void *elements = tp_arena_alloc(&source->arena, source->vertex_count, array->stride);
    struct tp_draco_attribute wanted = {(uint32_t)id->valueint, array->type, array->components};
    array->data = elements;
    array->count = source->vertex_count;
    return tp_draco_read(source->draco, wanted, elements) ||
           tp_gltf_reject(source->gltf, id, "the compressed data has no such attribute");
}

static bool check_count(struct source *source, const cJSON *index,
                        const struct tp_gltf_array *array)
{
    return array->count >= source->vertex_count ||
           tp_gltf_reject(source->gltf, index, "accessor %d has %zu elements for %zu vertices",
                          index->valueint, array->count, source->vertex_count);
}

/* False if `index`, a member of the primitive's attributes, is NULL or wrong. */
static bool read_attribute(struct source *source, const cJSON *index, size_t least, size_t most,
                           struct tp_gltf_array *array)
{
    if (!index)
        return false;
    const cJSON *id =
        tp_json_member(tp_json_member(source->compression, "attributes"), index->string);
    if (id) {
        return tp_gltf_describe(source->gltf, index, least, most, array) &&
               read_compressed(source, id, array);
    }
    return tp_gltf_array(source->gltf, index, least, most, array) &&
           check_count(source, index, array);
}

static void read_vertex(const struct source *source, const struct tp_gltf_array *array,
                        size_t vertex, float *components)
{
    tp_gltf_element(array, source->kept ? source->kept[vertex] : vertex, components);
}

static bool decompress(struct source *source, struct tp_gltf_array *corners)
{
    struct tp_gltf *gltf = source->gltf;
    struct tp_bytes bytes;
    if (!tp_gltf_view(
            gltf, TP_GLTF_REQUIRED(gltf, source->compression, "bufferView", TP_GLTF_VIEWS), &bytes))
        return false;
    source->draco = tp_draco_create(bytes.data, bytes.size);
    if (!source->draco)
        return tp_gltf_reject(gltf, source->compression, "its data is damaged");
    /* Encoders split and merge vertices, and not all of them mend the accessors' counts. */
    size_t vertices = tp_draco_vertex_count(source->draco);
    size_t indices = tp_draco_index_count(source->draco);
    if (vertices > MAX(source->vertex_count, corners->count) ||
        indices > 3 * MAX(source->vertex_count, corners->count))
        return tp_gltf_reject(gltf, source->compression, "it holds more than its accessors count");
    double unforeseen = fmax((double)vertices - (double)source->vertex_count, 0);
    if (!tp_gltf_charge(gltf, unforeseen * (double)tp_gltf_vertex_bytes(source->json)))
        return false;
    source->vertex_count = vertices;
    *corners = (struct tp_gltf_array){source->compression, .count = vertices};
    if (indices) {
        uint32_t *items = tp_arena_alloc(&source->arena, indices, sizeof(*items));
        tp_draco_read_indices(source->draco, items);
        *corners = (struct tp_gltf_array){
            source->compression, (uint8_t *)items, indices, sizeof(*items), 1,
            TP_GLTF_UNSIGNED_INT};
    }
    return true;
}

/* Most large meshes have their indices just as they are needed. False if not, or if one is wrong.
 */
static bool copy_indices(const struct tp_gltf_array *corners, size_t vertex_count,
                         struct tp_mesh *mesh)
{
    if (!corners->data || corners->type != TP_GLTF_UNSIGNED_INT ||
        corners->stride != sizeof(uint32_t))
        return false;
    uint32_t *indices =
        memcpy(mesh->indices.items, corners->data, mesh->indices.count * sizeof(*indices));
    uint32_t largest = 0;
    for (size_t i = 0; i < mesh->indices.count; i++)
        largest = MAX(largest, indices[i]);
    return largest < vertex_count;
}

static bool read_indices(struct source *source, enum tp_gltf_mode mode,
                         const struct tp_gltf_array *corners)
{
    struct tp_mesh *mesh = &source->geometry.mesh;
    mesh->primitive = mode >= TP_GLTF_TRIANGLES ? TP_PRIMITIVE_TRIANGLES
                      : mode == TP_GLTF_POINTS  ? TP_PRIMITIVE_POINTS
                                                : TP_PRIMITIVE_LINES;
    size_t sides = 3 - (size_t)mesh->primitive;
    size_t faces = tp_gltf_count_faces(mode, corners->count);
    mesh->indices.count = mesh->indices.room = sides * faces;
    uint32_t *next = mesh->indices.items = tp_alloc(sides * faces, sizeof(*next));
    tp_prefer_large_pages(next, sides * faces * sizeof(*next));
    if (mode == TP_GLTF_TRIANGLES && copy_indices(corners, source->vertex_count, mesh))
        return true;
    for (size_t face = 0; face < faces; face++) {
        for (size_t side = 0; side < sides; side++, next++) {
            size_t corner = tp_gltf_corner_of(mode, face, side, corners->count);
            *next = corners->data ? tp_gltf_unsigned(corners, corner) : (uint32_t)corner;
            if (*next >= source->vertex_count) {
                return tp_gltf_reject(source->gltf, corners->json,
                                      "index %zu is %u, and there are %zu vertices", corner, *next,
                                      source->vertex_count);
            }
        }
    }
    return true;
}

/* Primitives often share one set of vertices, of which each uses a part. Returns how many. */
static size_t drop_unused_vertices(struct source *source)
{
    struct tp_mesh *mesh = &source->geometry.mesh;
    uint32_t *places = tp_alloc(source->vertex_count, sizeof(*places));
    TP_EACH (index, mesh->indices)
        places[*index] = 1;
    size_t used = 0;
    for (size_t i = 0; i < source->vertex_count; i++)
        used += places[i];
    if (used < source->vertex_count) {
        source->kept = tp_arena_alloc(&source->arena, used, sizeof(*source->kept));
        for (uint32_t vertex = 0, place = 0; vertex < source->vertex_count; vertex++) {
            if (places[vertex]) {
                source->kept[place] = vertex;
                places[vertex] = place++;
            }
        }
        TP_EACH (index, mesh->indices)
            *index = places[*index];
    }
    free(places);
    return used;
}

/* Reads an attribute into the floats at `offset` in each vertex. */
static bool read_member(struct source *source, const cJSON *index, size_t components, size_t offset)
{
    struct tp_mesh *mesh = &source->geometry.mesh;
    struct tp_gltf_array array;
    if (!read_attribute(source, index, components, components, &array))
        return false;
    for (size_t i = 0; i < mesh->vertices.count; i++)
        read_vertex(source, &array, i, (float *)((char *)&mesh->vertices.items[i] + offset));
    return true;
}

static void read_colors(struct source *source)
{
    struct tp_mesh *mesh = &source->geometry.mesh;
    struct tp_gltf_array array;
    bool given =
        read_attribute(source, tp_gltf_numbered(source->attributes, "COLOR", 0), 3, 4, &array);
    for (size_t i = 0; i < mesh->vertices.count; i++) {
        uint8_t *color = mesh->vertices.items[i].color;
        memset(color, UINT8_MAX, 4);
        if (!given)
            continue;
        float linear[4] = {1, 1, 1, 1};
        read_vertex(source, &array, i, linear);
        for (int channel = 0; channel < 3; channel++)
            color[channel] = tp_to_byte(tp_linear_to_srgb(linear[channel]));
        color[3] = tp_to_byte(linear[3]);
    }
}

static void read_tangents(struct source *source)
{
    struct tp_mesh *mesh = &source->geometry.mesh;
    struct tp_gltf_array array;
    source->geometry.has_tangents =
        source->geometry.has_normals &&
        read_attribute(source, tp_json_member(source->attributes, "TANGENT"), 4, 4, &array);
    for (size_t i = 0; source->geometry.has_tangents && i < mesh->vertices.count; i++) {
        vec4s tangent;
        read_vertex(source, &array, i, tangent.raw);
        tp_vertex_set_tangent(&mesh->vertices.items[i], glms_vec3(tangent), tangent.w);
    }
}

static void read_influence_set(struct source *source, size_t set, struct tp_influence *influence)
{
    struct tp_model_geometry *geometry = &source->geometry;
    struct tp_gltf_array joints;
    struct tp_gltf_array weights;
    if (!read_attribute(source, tp_gltf_numbered(source->attributes, "JOINTS", set), 4, 4,
                        &joints) ||
        !read_attribute(source, tp_gltf_numbered(source->attributes, "WEIGHTS", set), 4, 4,
                        &weights))
        return;
    joints.normalized = false;
    for (size_t i = 0; i < geometry->mesh.vertices.count; i++) {
        float numbers[TP_JOINTS_IN_SET];
        read_vertex(source, &joints, i, numbers);
        read_vertex(source, &weights, i, influence->weights);
        for (int j = 0; j < TP_JOINTS_IN_SET; j++) {
            /* A joint with no weight is often left as rubbish. */
            if (!(influence->weights[j] > 0 && isfinite(influence->weights[j]))) {
                influence->weights[j] = 0;
            } else if (numbers[j] >= 0 && numbers[j] <= UINT16_MAX) {
                influence->joints[j] = (uint16_t)numbers[j];
                geometry->joints_needed = MAX(geometry->joints_needed, influence->joints[j] + 1U);
            } else {
                tp_gltf_reject(source->gltf, joints.json, "element %zu is not a joint's index", i);
            }
        }
        influence += geometry->influence_sets;
    }
}

static void read_influences(struct source *source)
{
    struct tp_model_geometry *geometry = &source->geometry;
    geometry->influence_sets = tp_gltf_count_influence_sets(source->attributes);
    if (!geometry->influence_sets)
        return;
    struct tp_influence *influences = tp_arena_alloc(
        &source->gltf->model->arena, geometry->influence_sets * geometry->mesh.vertices.count,
        sizeof(*influences));
    for (size_t set = 0; set < geometry->influence_sets; set++)
        read_influence_set(source, set, influences + set);
    geometry->influences = influences;
}

static const vec3s *read_offsets(struct source *source, const cJSON *target, const char *semantic)
{
    const cJSON *index = tp_json_member(target, semantic);
    struct tp_gltf_array array;
    if (!index || !tp_gltf_array(source->gltf, index, 3, 3, &array) ||
        !check_count(source, index, &array))
        return NULL;
    size_t count = source->geometry.mesh.vertices.count;
    vec3s *offsets = tp_arena_alloc(&source->gltf->model->arena, count, sizeof(*offsets));
    for (size_t i = 0; i < count; i++) {
        read_vertex(source, &array, i, offsets[i].raw);
        if (!glms_vec3_isvalid(offsets[i]))
            tp_gltf_reject(source->gltf, array.json, "element %zu is infinite or not a number", i);
    }
    return offsets;
}

static void read_targets(struct source *source)
{
    const cJSON *list = tp_gltf_members(source->gltf, source->json, "targets");
    size_t count = (size_t)cJSON_GetArraySize(list);
    if (!count)
        return;
    struct tp_morph_target *next =
        tp_arena_alloc(&source->gltf->model->arena, count, sizeof(*next));
    source->geometry.targets = next;
    source->geometry.target_count = count;
    const cJSON *target = NULL;
    cJSON_ArrayForEach (target, list) {
        next->positions = read_offsets(source, target, "POSITION");
        next->normals = read_offsets(source, target, "NORMAL");
        next++->tangents = read_offsets(source, target, "TANGENT");
        if (tp_gltf_numbered(target, "COLOR", 0) || tp_gltf_numbered(target, "TEXCOORD", 0))
            TP_IGNORE(source->gltf->import, "morphs of colours and texture coordinates");
    }
}

static void read_vertices(struct source *source, size_t second_set)
{
    struct tp_mesh *mesh = &source->geometry.mesh;
    const cJSON *attributes = source->attributes;
    mesh->vertices.count = mesh->vertices.room = drop_unused_vertices(source);
    mesh->vertices.items = tp_alloc(mesh->vertices.count, sizeof(struct tp_vertex));
    tp_prefer_large_pages(mesh->vertices.items, mesh->vertices.count * sizeof(struct tp_vertex));
    read_member(source, tp_json_member(attributes, "POSITION"), 3,
                offsetof(struct tp_vertex, position));
    source->geometry.has_normals = read_member(source, tp_json_member(attributes, "NORMAL"), 3,
                                               offsetof(struct tp_vertex, normal));
    read_member(source, tp_gltf_numbered(attributes, "TEXCOORD", 0), 2,
                offsetof(struct tp_vertex, uv));
    read_member(source, tp_gltf_numbered(attributes, "TEXCOORD", second_set), 2,
                offsetof(struct tp_vertex, uv2));
    read_colors(source);
    read_tangents(source);
    read_influences(source);
    read_targets(source);
}

/* False if the primitive is wrong, or has nothing to draw. */
static bool read_geometry(struct source *source, size_t second_set)
{
    struct tp_gltf *gltf = source->gltf;
    const cJSON *position = tp_json_member(source->attributes, "POSITION");
    const cJSON *indices = tp_json_member(source->json, "indices");
    bool (*read)(struct tp_gltf *, const cJSON *, size_t, size_t, struct tp_gltf_array *) =
        source->compression ? tp_gltf_describe : tp_gltf_array;
    struct tp_gltf_array positions;
    if (!position || !read(gltf, position, 3, 3, &positions))
        return false;
    source->vertex_count = positions.count;
    struct tp_gltf_array corners = {positions.json, .count = positions.count};
    if (indices && !(read(gltf, indices, 1, 1, &corners) && tp_gltf_check_unsigned(gltf, &corners)))
        return false;
    if (source->compression && !decompress(source, &corners))
        return false;
    /* Draco gives a list, even of what was a strip. */
    enum tp_gltf_mode mode =
        source->draco && corners.data ? TP_GLTF_TRIANGLES : tp_gltf_read_mode(gltf, source->json);
    if (!read_indices(source, mode, &corners) || !source->geometry.mesh.indices.count)
        return false;
    read_vertices(source, second_set);
    return !gltf->failed;
}

static void read_variants(struct tp_gltf *gltf, const cJSON *primitive,
                          struct tp_model_piece *piece)
{
    const cJSON *mappings =
        tp_gltf_members(gltf, tp_gltf_extension(primitive, "KHR_materials_variants"), "mappings");
    TP_ARRAY(struct tp_variant_material) found = {0};
    const cJSON *mapping = NULL;
    cJSON_ArrayForEach (mapping, mappings) {
        int material = tp_gltf_material(gltf, mapping);
        const cJSON *indices = tp_gltf_members(gltf, mapping, "variants");
        const cJSON *index = NULL;
        cJSON_ArrayForEach (index, indices) {
            if (tp_gltf_item(gltf, index, TP_GLTF_VARIANTS))
                TP_PUSH(found, (struct tp_variant_material){index->valueint, material});
        }
    }
    piece->variants = tp_arena_adopt(&gltf->model->arena, found.items);
    piece->variant_count = found.count;
}

static void read_primitive(struct tp_gltf *gltf, const cJSON *json, struct tp_gltf_item *mesh)
{
    struct source source = {gltf, json, tp_json_member(json, "attributes"),
                            tp_gltf_extension(json, "KHR_draco_mesh_compression")};
    const struct tp_gltf_item *material =
        TP_GLTF_OPTIONAL(gltf, json, "material", TP_GLTF_MATERIALS);
    struct tp_error error;
    if (!read_geometry(&source,
                       material && material->second_set ? (size_t)material->second_set : 1)) {
        tp_mesh_finish(&source.geometry.mesh);
    } else if (!tp_import_add_geometry(gltf->import, &source.geometry, &error)) {
        tp_gltf_reject(gltf, json, "%s", error.detail);
    } else {
        struct tp_model_piece *piece = &mesh->mesh.pieces[mesh->mesh.piece_count++];
        piece->geometry = (int)gltf->model->geometries.count - 1;
        piece->material = tp_gltf_material(gltf, json);
        read_variants(gltf, json, piece);
    }
    tp_draco_destroy(source.draco);
    tp_arena_finish(&source.arena);
}

bool tp_gltf_read_mesh(struct tp_gltf *gltf, struct tp_gltf_item *mesh)
{
    if (mesh->done)
        return true;
    const cJSON *primitives = tp_gltf_members(gltf, mesh->json, "primitives");
    mesh->mesh.pieces =
        tp_arena_alloc(&gltf->import->scratch, (size_t)cJSON_GetArraySize(primitives),
                       sizeof(struct tp_model_piece));
    const cJSON *primitive = NULL;
    cJSON_ArrayForEach (primitive, primitives) {
        if (!gltf->failed)
            read_primitive(gltf, primitive, mesh);
    }
    return mesh->done = !gltf->failed;
}
