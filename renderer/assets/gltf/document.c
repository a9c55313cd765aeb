/* A glTF file's container, version and extensions. */
#include <endian.h>
#include <string.h>

#include "renderer/assets/gltf/gltf.h"

enum {
    GLB_VERSION_AT = 4,
    GLB_LENGTH_AT = 8,
    GLB_CHUNKS_AT = 12,
    CHUNK_TYPE_AT = 4,
    CHUNK_DATA_AT = 8,
};

static const char *const supported_extensions[] = {
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_clearcoat",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_variants",
    "KHR_materials_volume",
    "KHR_mesh_quantization",
    "KHR_texture_basisu", /* through a texture's fallback */
    "KHR_texture_transform",
    "KHR_xmp", /* these two say nothing of the look */
    "KHR_xmp_json_ld",
    NULL,
};

/* Each only refines a material, so a model that requires one is still worth drawing. */
static const char *const refinements[] = {
    "KHR_materials_anisotropy",
    "KHR_materials_diffuse_transmission",
    "KHR_materials_dispersion",
    "KHR_materials_iridescence",
    NULL,
};

static uint32_t word_at(const char *bytes)
{
    uint32_t word = 0;
    memcpy(&word, bytes, sizeof(word));
    return le32toh(word);
}

static bool split_chunks(struct tp_bytes file, struct tp_bytes *text, struct tp_bytes *binary,
                         struct tp_error *error)
{
    const char *start = file.data;
    if (file.size < GLB_CHUNKS_AT + CHUNK_DATA_AT)
        return TP_REJECT(error, "the file is cut short, at %zu bytes", file.size);
    if (word_at(start + GLB_VERSION_AT) != 2) {
        return TP_REJECT(error, "this is GLB version %u, and tidepool reads version 2",
                         word_at(start + GLB_VERSION_AT));
    }
    size_t length = word_at(start + GLB_LENGTH_AT);
    if (length > file.size)
        return TP_REJECT(error, "the file is cut short, at %zu bytes of %zu", file.size, length);
    *text = (struct tp_bytes){0};
    for (size_t at = GLB_CHUNKS_AT; at + CHUNK_DATA_AT <= length;) {
        struct tp_bytes chunk = {start + at + CHUNK_DATA_AT, word_at(start + at)};
        if (chunk.size > file.size - at - CHUNK_DATA_AT)
            return TP_REJECT(error, "the chunk at byte %zu is cut short", at);
        /* Some exporters pad the text with NUL. */
        if (!text->data && memcmp(start + at + CHUNK_TYPE_AT, "JSON", 4) == 0)
            *text = (struct tp_bytes){chunk.data, strnlen(chunk.data, chunk.size)};
        else if (!binary->data && memcmp(start + at + CHUNK_TYPE_AT, "BIN", 4) == 0)
            *binary = chunk;
        at += CHUNK_DATA_AT + chunk.size;
    }
    return text->data || TP_REJECT(error, "it has no JSON chunk, at byte %d", GLB_CHUNKS_AT);
}

static cJSON *parse(struct tp_bytes text, struct tp_error *error)
{
    if (tp_json_count_values(text) > TP_MAX_MODEL_VALUES) {
        tp_error_set(error, TP_FAULT_TOO_LARGE, "it is over the limit of %d JSON values in a model",
                     TP_MAX_MODEL_VALUES);
        return NULL;
    }
    cJSON *json = tp_json_parse(text, error);
    if (!json) {
        /* A problem's own line and column are those of the scene. */
        tp_error_prefix(error, "not glTF");
        error->line = error->column = 0;
    }
    return json;
}

static bool check_version(const cJSON *json, struct tp_error *error)
{
    const cJSON *asset = tp_json_member(json, "asset");
    const char *version = tp_json_text(asset, "version");
    const char *least = tp_json_text(asset, "minVersion");
    if (!version[0])
        return TP_REJECT(error, "this is not glTF: it has no `asset.version`");
    if (!tp_starts_with(version, "2."))
        return TP_REJECT(error, "this is glTF version %.20s, and tidepool reads version 2",
                         version);
    return !least[0] || strcmp(least, "2.0") == 0 ||
           TP_REJECT(error, "it needs a reader of glTF %.20s, and tidepool reads 2.0", least);
}

static bool is_among(const cJSON *name, const char *const *names)
{
    return !cJSON_IsString(name) || tp_name_index(names, name->valuestring) >= 0;
}

static bool check_extensions(struct tp_gltf *gltf)
{
    const cJSON *name = NULL;
    cJSON_ArrayForEach (name, tp_json_member(gltf->root, "extensionsRequired")) {
        if (is_among(name, supported_extensions))
            continue;
        if (!is_among(name, refinements)) {
            return TP_REJECT(gltf->error,
                             "it requires %.80s, which tidepool does not support; export it "
                             "without that extension",
                             name->valuestring);
        }
        TP_IGNORE(gltf->import, "%s", name->valuestring);
    }
    cJSON_ArrayForEach (name, tp_json_member(gltf->root, "extensionsUsed")) {
        if (!is_among(name, supported_extensions))
            TP_IGNORE(gltf->import, "%.80s", name->valuestring);
    }
    return true;
}

static bool read_document(struct tp_gltf *gltf)
{
    tp_gltf_index_lists(gltf);
    return !gltf->failed && tp_gltf_measure_meshes(gltf) && tp_gltf_order_nodes(gltf) &&
           tp_gltf_read_buffers(gltf) && tp_gltf_read_materials(gltf) && tp_gltf_read_nodes(gltf) &&
           tp_gltf_read_animations(gltf);
}

bool tp_import_gltf(struct tp_import *import, struct tp_error *error)
{
    struct tp_gltf gltf = {import, import->model, .default_material = TP_NONE, .error = error};
    struct tp_bytes text = import->file;
    if (tp_begins_with(text, "glTF") && !split_chunks(import->file, &text, &gltf.binary, error))
        return false;
    cJSON *json = parse(text, error);
    gltf.root = json;
    bool read =
        json && check_version(json, error) && check_extensions(&gltf) && read_document(&gltf);
    cJSON_Delete(json);
    return read;
}
