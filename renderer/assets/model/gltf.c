/* A look at a glTF's JSON before Assimp reads it. Assimp passes over required extensions in
 * silence, and believes any count that a file claims. */
#include <endian.h>
#include <string.h>

#include "common/json.h"
#include "renderer/assets/model/import.h"

enum {
    GLB_VERSION_AT = 4,
    GLB_LENGTH_AT = 8,
    GLB_JSON_LENGTH_AT = 12,
    GLB_JSON_AT = 20,
    COMPONENT_FLOAT = 5126,
    MODE_LINES = 1,
    MODE_TRIANGLES = 4,
    MOST_IGNORED_NAMED = 32,
};

static const char *const supported_extensions[] = {
    "KHR_draco_mesh_compression",
    "KHR_materials_unlit",
    "KHR_texture_transform",
    "KHR_materials_pbrSpecularGlossiness",
    NULL,
};

static uint32_t word_at(struct tp_bytes file, size_t offset)
{
    uint32_t word = 0;
    memcpy(&word, (const char *)file.data + offset, sizeof(word));
    return le32toh(word);
}

static bool find_json_chunk(struct tp_bytes *file, struct tp_error *error)
{
    if (file->size < GLB_JSON_AT)
        return TP_REJECT(error, "the file is cut short, at %zu bytes", file->size);
    if (word_at(*file, GLB_VERSION_AT) != 2) {
        return TP_REJECT(error, "this is GLB version %u, and tidepool reads version 2",
                         word_at(*file, GLB_VERSION_AT));
    }
    size_t length = word_at(*file, GLB_JSON_LENGTH_AT);
    if (word_at(*file, GLB_LENGTH_AT) > file->size || length > file->size - GLB_JSON_AT)
        return TP_REJECT(error, "the file is cut short, at %zu bytes", file->size);
    const char *text = (const char *)file->data + GLB_JSON_AT;
    *file = (struct tp_bytes){text, strnlen(text, length)}; /* some exporters pad with NUL */
    return true;
}

static bool check_version(const cJSON *json, struct tp_error *error)
{
    const char *version = tp_json_text(tp_json_member(json, "asset"), "version");
    if (!version[0])
        return TP_REJECT(error, "this is not glTF: it has no `asset.version`");
    return tp_starts_with(version, "2.") ||
           TP_REJECT(error, "this is glTF version %.20s, and tidepool reads version 2", version);
}

static bool is_unsupported(const cJSON *name)
{
    return cJSON_IsString(name) && tp_name_index(supported_extensions, name->valuestring) < 0;
}

static bool check_extensions(struct tp_import *import, const cJSON *json, struct tp_error *error)
{
    const cJSON *name = NULL;
    cJSON_ArrayForEach (name, tp_json_member(json, "extensionsRequired")) {
        if (is_unsupported(name)) {
            return TP_REJECT(error,
                             "it requires %.80s, which tidepool does not support; export it "
                             "without that extension",
                             name->valuestring);
        }
    }
    cJSON_ArrayForEach (name, tp_json_member(json, "extensionsUsed")) {
        if (is_unsupported(name) && import->model->ignored.count < MOST_IGNORED_NAMED)
            tp_strings_add(&import->model->ignored, "%.80s", name->valuestring);
    }
    return true;
}

/* The items of a list, by index. cJSON's own indexing walks the list each time. */
struct items {
    const cJSON **items;
    size_t count, room;
};

static struct items index_items(const cJSON *json, const char *key)
{
    struct items list = {0};
    const cJSON *item = NULL;
    cJSON_ArrayForEach (item, tp_json_member(json, key))
        TP_PUSH(list, item);
    return list;
}

static bool is_index(const cJSON *json, const struct items *list)
{
    return cJSON_IsNumber(json) && json->valueint >= 0 && (size_t)json->valueint < list->count;
}

static double length_of(const cJSON *index, const struct items *accessors)
{
    return is_index(index, accessors)
               ? fmax(tp_json_number(accessors->items[index->valueint], "count"), 0)
               : 0;
}

/* Its triangles, lines or points. */
static double count_faces(const cJSON *primitive, double vertices, const struct items *accessors)
{
    const cJSON *indices = tp_json_member(primitive, "indices");
    double corners = indices ? length_of(indices, accessors) : vertices;
    int mode =
        tp_json_member(primitive, "mode") ? tp_json_integer(primitive, "mode") : MODE_TRIANGLES;
    if (mode == MODE_TRIANGLES)
        return corners / 3;
    return mode == MODE_LINES ? corners / 2 : corners;
}

static bool check_attributes(const cJSON *primitive, const struct items *accessors,
                             struct tp_error *error)
{
    const cJSON *attribute = NULL;
    cJSON_ArrayForEach (attribute, tp_json_member(primitive, "attributes")) {
        if (!attribute->string || !is_index(attribute, accessors))
            return TP_REJECT(error, "a mesh names an accessor that is not there");
        const cJSON *accessor = accessors->items[attribute->valueint];
        if ((strcmp(attribute->string, "POSITION") == 0 ||
             strcmp(attribute->string, "NORMAL") == 0 ||
             tp_starts_with(attribute->string, "TEXCOORD")) &&
            tp_json_integer(accessor, "componentType") != COMPONENT_FLOAT) {
            return TP_REJECT(error, "its %.20s is stored as integers; export it without quantising",
                             attribute->string);
        }
    }
    return true;
}

static bool check_meshes(const cJSON *json, struct tp_error *error)
{
    struct items accessors = index_items(json, "accessors");
    bool valid = true;
    double faces = 0;
    double vertices = 0;
    const cJSON *mesh = NULL;
    const cJSON *primitive = NULL;
    cJSON_ArrayForEach (mesh, tp_json_member(json, "meshes")) {
        cJSON_ArrayForEach (primitive, tp_json_member(mesh, "primitives")) {
            const cJSON *attributes = tp_json_member(primitive, "attributes");
            double positions = length_of(tp_json_member(attributes, "POSITION"), &accessors);
            vertices += positions;
            faces += count_faces(primitive, positions, &accessors);
            valid = valid && check_attributes(primitive, &accessors, error);
        }
    }
    TP_EACH (accessor, accessors)
        vertices = fmax(vertices, tp_json_number(*accessor, "count"));
    free(accessors.items);
    return valid && tp_import_is_within_limits(faces, vertices, error);
}

/* `parents` gets 1 + the index of each node's parent. */
static bool find_parents(const struct items *nodes, size_t *parents, struct tp_error *error)
{
    for (size_t i = 0; i < nodes->count; i++) {
        const cJSON *child = NULL;
        cJSON_ArrayForEach (child, tp_json_member(nodes->items[i], "children")) {
            if (!is_index(child, nodes) || parents[child->valueint])
                return TP_REJECT(error, "node %zu has a child that is shared or not there", i);
            parents[child->valueint] = i + 1;
        }
    }
    return true;
}

static bool check_nodes(const cJSON *json, struct tp_error *error)
{
    struct items nodes = index_items(json, "nodes");
    size_t *parents = tp_alloc(nodes.count, sizeof(*parents));
    bool valid = find_parents(&nodes, parents, error);
    for (size_t i = 0; valid && i < nodes.count; i++) {
        int depth = 1;
        for (size_t above = parents[i]; above && depth <= TP_MAX_MODEL_DEPTH; depth++)
            above = parents[above - 1];
        valid = depth <= TP_MAX_MODEL_DEPTH ||
                TP_FAIL(error, TP_FAULT_TOO_LARGE,
                        "its nodes loop, or nest over %d deep, the limit", TP_MAX_MODEL_DEPTH);
    }
    free(parents);
    free(nodes.items);
    return valid;
}

/* Assimp stops at the first buffer that is missing, and a client should learn of all at once. */
static bool fetch_buffers(struct tp_import *import, const cJSON *json, struct tp_error *error)
{
    bool complete = true;
    const cJSON *buffer = NULL;
    cJSON_ArrayForEach (buffer, tp_json_member(json, "buffers")) {
        const char *uri = tp_json_text(buffer, "uri");
        struct tp_bytes contents;
        if (!uri[0] || tp_starts_with(uri, "data:"))
            continue;
        if (!tp_import_side_file(import, uri, &contents, error)) {
            if (error->fault != TP_FAULT_MISSING_FILES)
                return false;
            complete = false;
        } else if ((double)contents.size < tp_json_number(buffer, "byteLength")) {
            return TP_REJECT(error, "%.200s is cut short: it has %zu bytes of %.0f", uri,
                             contents.size, tp_json_number(buffer, "byteLength"));
        }
    }
    return complete;
}

bool tp_gltf_check(struct tp_import *import, struct tp_error *error)
{
    struct tp_bytes text = import->file;
    if (strcmp(import->format, "glb") == 0 && !find_json_chunk(&text, error))
        return false;
    cJSON *json = tp_json_parse(text, error);
    if (!json) {
        /* A problem's own line and column are those of the scene. */
        tp_error_prefix(error, "not glTF, at line %d, column %d", error->line, error->column);
        error->line = error->column = 0;
        return false;
    }
    bool valid = check_version(json, error) && check_extensions(import, json, error) &&
                 check_meshes(json, error) && check_nodes(json, error) &&
                 fetch_buffers(import, json, error);
    cJSON_Delete(json);
    return valid;
}
