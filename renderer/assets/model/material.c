/* Assimp's materials, as surfaces. */
#include <string.h>

#include <assimp/GltfMaterial.h>
#include <assimp/material.h>

#include "renderer/assets/model/import.h"
#include "renderer/assets/surface.h"

enum {
    GLTF_NEAREST = 9728
};

/* Assimp gives a glTF's as both kinds, and that of a physical material in FBX only as the second.
 */
#define BASE_PICTURE(source)                                                               \
    (aiGetMaterialTextureCount(source, aiTextureType_DIFFUSE) ? aiTextureType_DIFFUSE      \
                                                              : aiTextureType_BASE_COLOR), \
        0

static const struct {
    enum aiTextureType type;
    const char *name;
} ignored_maps[] = {
    {aiTextureType_NORMALS, "normal maps"},
    {aiTextureType_NORMAL_CAMERA, "normal maps"},
    {aiTextureType_HEIGHT, "bump maps"},
    {aiTextureType_EMISSIVE, "emission maps"},
    {aiTextureType_EMISSION_COLOR, "emission maps"},
    {aiTextureType_LIGHTMAP, "occlusion maps"},
    {aiTextureType_AMBIENT_OCCLUSION, "occlusion maps"},
    {aiTextureType_SPECULAR, "specular maps"},
    {aiTextureType_METALNESS, "metal and roughness maps"},
    {aiTextureType_OPACITY, "opacity maps"},
};

float tp_import_channel(const struct tp_import *import, float value)
{
    value = fminf(fmaxf(value, 0), 1);
    if (!import->is_gltf || value == 1)
        return value;
    return value <= 0.0031308F ? 12.92F * value : 1.055F * powf(value, 1 / 2.4F) - 0.055F;
}

static float read_number(const struct aiMaterial *source, const char *key, unsigned type,
                         unsigned index, float fallback)
{
    aiGetMaterialFloatArray(source, key, type, index, &fallback, NULL);
    return fallback;
}

static int read_integer(const struct aiMaterial *source, const char *key, unsigned type,
                        unsigned index)
{
    int value = 0;
    aiGetMaterialIntegerArray(source, key, type, index, &value, NULL);
    return value;
}

static struct aiString read_text(const struct aiMaterial *source, const char *key, unsigned type,
                                 unsigned index)
{
    struct aiString text = {0};
    aiGetMaterialString(source, key, type, index, &text);
    return text;
}

static void read_color(const struct tp_import *import, const struct aiMaterial *source,
                       const char *key, unsigned type, unsigned index, struct tp_color *color)
{
    struct aiColor4D value;
    if (aiGetMaterialColor(source, key, type, index, &value) == aiReturn_SUCCESS) {
        color->r = tp_import_channel(import, value.r);
        color->g = tp_import_channel(import, value.g);
        color->b = tp_import_channel(import, value.b);
    }
}

static const char *file_name(const char *path)
{
    const char *backslash = strrchr(tp_path_name(path), '\\');
    return backslash ? backslash + 1 : tp_path_name(path);
}

/* glTF's are named "*" and their index, and FBX's by the file that they came from. */
static const struct aiTexture *find_embedded(const struct aiScene *scene, const char *name)
{
    if (name[0] == '*') {
        unsigned long index = strtoul(name + 1, NULL, 10);
        return index < scene->mNumTextures ? scene->mTextures[index] : NULL;
    }
    for (unsigned i = 0; i < scene->mNumTextures; i++) {
        if (strcmp(file_name(scene->mTextures[i]->mFilename.data), file_name(name)) == 0)
            return scene->mTextures[i];
    }
    return NULL;
}

static bool keep_picture(struct tp_import *import, struct tp_bytes file, struct tp_surface *surface,
                         struct tp_error *error)
{
    struct tp_digest digest = tp_digest_of(file);
    struct tp_digest key = tp_picture_key(&digest);
    TP_EACH (known, import->model->pictures) {
        if (tp_digest_equal(&(*known)->key, &key)) {
            surface->picture = *known;
            return true;
        }
    }
    struct tp_image image = {0};
    if (!tp_image_decode(file, &image, error))
        return false;
    struct tp_picture *picture = TP_NEW(struct tp_picture);
    *picture = (struct tp_picture){key, image, tp_image_is_opaque(&image)};
    TP_PUSH(import->model->pictures, picture);
    surface->picture = picture;
    import->picture_bytes += tp_image_bytes(&image);
    return import->picture_bytes <= TP_MAX_WORLD_BYTES ||
           TP_FAIL(error, TP_FAULT_TOO_LARGE, "decoded, the textures pass the limit of %d MiB",
                   TP_MAX_WORLD_BYTES >> 20);
}

static bool load_picture(struct tp_import *import, const char *name, struct tp_surface *surface,
                         struct tp_error *error)
{
    const struct aiTexture *embedded = find_embedded(import->scene, name);
    const char *format = embedded ? embedded->achFormatHint : tp_path_extension(name);
    if ((format[0] && tp_name_index(TP_NAMES("png", "jpg", "jpeg", "jpe"), format) < 0) ||
        (embedded && embedded->mHeight)) {
        tp_strings_add(&import->model->ignored, "textures in the format %.8s", format);
        return true;
    }
    struct tp_bytes file = {0};
    if (embedded)
        file = (struct tp_bytes){embedded->pcData, embedded->mWidth};
    else if (!tp_import_side_file(import, name, &file, error))
        return false;
    if (keep_picture(import, file, surface, error))
        return true;
    tp_error_prefix(error, "%s", embedded ? "an embedded texture" : name);
    return false;
}

static enum tp_wrap wrap_for(int mode)
{
    if (mode == aiTextureMapMode_Mirror)
        return TP_WRAP_MIRROR;
    return mode == aiTextureMapMode_Wrap ? TP_WRAP_REPEAT : TP_WRAP_CLAMP;
}

/* Assimp restates KHR_texture_transform for a V that points up and a turn about the middle. This
 * takes that back, and gives the extension's own matrix. */
static mat3s read_uv_transform(const struct aiMaterial *source)
{
    float stored[5] = {0, 0, 1, 1, 0}; /* as in aiUVTransform: shift, scale, turn */
    unsigned count = TP_COUNT(stored);
    aiGetMaterialFloatArray(source, _AI_MATKEY_UVTRANSFORM_BASE, BASE_PICTURE(source), stored,
                            &count);
    vec2s scale = tp_vec2(stored[2], stored[3]);
    float cosine = cosf(-stored[4]);
    float sine = sinf(-stored[4]);
    return (mat3s){{{cosine * scale.x, -sine * scale.x, 0},
                    {sine * scale.y, cosine * scale.y, 0},
                    {stored[0] - scale.x * (sine - cosine + 1) / 2,
                     scale.y * (sine + cosine - 1) / 2 + 1 - scale.y - stored[1], 1}}};
}

static void read_sampler(const struct aiMaterial *source, struct tp_import_material *material)
{
    struct tp_surface *surface = &material->surface;
    material->uv_set = (unsigned)read_integer(source, _AI_MATKEY_UVWSRC_BASE, BASE_PICTURE(source));
    surface->uv_transform = read_uv_transform(source);
    surface->wrap[0] =
        wrap_for(read_integer(source, _AI_MATKEY_MAPPINGMODE_U_BASE, BASE_PICTURE(source)));
    surface->wrap[1] =
        wrap_for(read_integer(source, _AI_MATKEY_MAPPINGMODE_V_BASE, BASE_PICTURE(source)));
    if (read_integer(source, _AI_MATKEY_GLTF_MAPPINGFILTER_MAG_BASE, BASE_PICTURE(source)) ==
        GLTF_NEAREST)
        surface->filter = TP_FILTER_NEAREST;
}

static void read_alpha(const struct tp_import *import, const struct aiMaterial *source,
                       struct tp_surface *surface)
{
    float opacity = fminf(fmaxf(read_number(source, AI_MATKEY_OPACITY, 1), 0), 1);
    struct aiString mode = read_text(source, AI_MATKEY_GLTF_ALPHAMODE);
    bool shows_through = opacity < 1 || (surface->picture && !surface->picture->opaque);
    if (strcmp(mode.data, "MASK") == 0)
        surface->alpha_mode = TP_ALPHA_MASK;
    else if (import->is_gltf ? strcmp(mode.data, "BLEND") == 0 : shows_through)
        surface->alpha_mode = TP_ALPHA_BLEND;
    if (surface->alpha_mode != TP_ALPHA_OPAQUE)
        surface->color.a = opacity;
    surface->alpha_cutoff = read_number(source, AI_MATKEY_GLTF_ALPHACUTOFF, 0.5F);
}

bool tp_import_material(struct tp_import *import, const struct aiMaterial *source,
                        struct tp_import_material *material, struct tp_error *error)
{
    *material = (struct tp_import_material){tp_surface_plain()};
    struct tp_surface *surface = &material->surface;
    surface->name = tp_arena_copy(&import->model->names, read_text(source, AI_MATKEY_NAME).data);
    struct aiString picture = read_text(source, _AI_MATKEY_TEXTURE_BASE, BASE_PICTURE(source));
    tp_import_trim(picture.data);
    if (picture.length && import->textured) {
        if (!load_picture(import, picture.data, surface, error))
            return false;
        read_sampler(source, material);
    }
    /* In OBJ and FBX a picture replaces the colour, and Assimp makes up grey for no material. */
    bool is_made_up = strcmp(surface->name, AI_DEFAULT_MATERIAL_NAME) == 0;
    if (import->is_gltf || !(picture.length || is_made_up))
        read_color(import, source, AI_MATKEY_COLOR_DIFFUSE, &surface->color);
    /* Without its map, the factor would light the whole surface. */
    if (!aiGetMaterialTextureCount(source, aiTextureType_EMISSIVE) &&
        !aiGetMaterialTextureCount(source, aiTextureType_EMISSION_COLOR))
        read_color(import, source, AI_MATKEY_COLOR_EMISSIVE, &surface->emission);
    read_alpha(import, source, surface);
    /* OBJ cannot say which faces have backs, and its winding is often careless. */
    surface->double_sided =
        read_integer(source, AI_MATKEY_TWOSIDED) || strcmp(import->format, "obj") == 0;
    if (import->is_gltf && read_integer(source, AI_MATKEY_SHADING_MODEL) == aiShadingMode_Unlit)
        surface->shading = TP_SHADING_UNLIT;
    for (size_t i = 0; i < TP_COUNT(ignored_maps); i++) {
        if (aiGetMaterialTextureCount(source, ignored_maps[i].type))
            tp_strings_add(&import->model->ignored, "%s", ignored_maps[i].name);
    }
    return true;
}
