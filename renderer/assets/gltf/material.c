/* A glTF's materials, with their textures. */
#include <limits.h>
#include <string.h>

#include "common/color.h"
#include "renderer/assets/gltf/gltf.h"

enum {
    FILTER_NEAREST = 9728,
    WRAP_CLAMP = 33071,
    WRAP_MIRROR = 33648,
};

/* One material on its way into the model. */
struct source {
    struct tp_gltf *gltf;
    struct tp_gltf_item *item;
    struct tp_model_material material;
};

static int read_image(struct tp_gltf *gltf, struct tp_gltf_item *image)
{
    if (image->done)
        return image->image;
    struct tp_bytes bytes = {0};
    const char *name = NULL;
    if (tp_json_member(image->json, "uri"))
        name = tp_gltf_uri(gltf, image->json, &bytes);
    else
        tp_gltf_view(gltf, TP_GLTF_REQUIRED(gltf, image->json, "bufferView", TP_GLTF_VIEWS),
                     &bytes);
    if (!tp_gltf_charge(gltf, (double)bytes.size))
        return TP_NONE;
    char *label = tp_format("/images/%d", tp_gltf_index(gltf, image, TP_GLTF_IMAGES));
    image->image = name ? tp_import_add_side_image(gltf->import, name)
                        : tp_import_add_image(gltf->import, label, bytes);
    image->done = true;
    free(label);
    return image->image;
}

static int read_source(struct tp_gltf *gltf, const cJSON *texture)
{
    const cJSON *webp = tp_gltf_extension(texture, "EXT_texture_webp");
    struct tp_gltf_item *image =
        TP_GLTF_OPTIONAL(gltf, webp ? webp : texture, "source", TP_GLTF_IMAGES);
    const cJSON *basis = tp_gltf_extension(texture, "KHR_texture_basisu");
    if (image && image != TP_GLTF_OPTIONAL(gltf, basis, "source", TP_GLTF_IMAGES))
        return read_image(gltf, image);
    if (basis) {
        tp_gltf_reject(gltf, texture,
                       "it is only in Basis Universal (KHR_texture_basisu), which tidepool cannot "
                       "decode; export it with a PNG, JPEG or WebP beside that");
    }
    TP_IGNORE(gltf->import, "textures that have no image");
    return TP_NONE;
}

static enum tp_wrap read_wrap(struct tp_gltf *gltf, const cJSON *sampler, const char *key)
{
    size_t mode = tp_gltf_whole(gltf, sampler, key, 0);
    if (mode == WRAP_MIRROR)
        return TP_WRAP_MIRROR;
    return mode == WRAP_CLAMP ? TP_WRAP_CLAMP : TP_WRAP_REPEAT;
}

static mat3s read_uv_transform(struct tp_gltf *gltf, const cJSON *transform)
{
    vec2s offset = tp_vec2(0, 0);
    vec2s scale = tp_vec2(1, 1);
    float rotation = tp_gltf_number(gltf, transform, "rotation", 0);
    tp_gltf_numbers(gltf, transform, "offset", offset.raw, 2);
    tp_gltf_numbers(gltf, transform, "scale", scale.raw, 2);
    return (mat3s){{{cosf(rotation) * scale.x, -sinf(rotation) * scale.x, 0},
                    {sinf(rotation) * scale.y, cosf(rotation) * scale.y, 0},
                    {offset.x, offset.y, 1}}};
}

/* Returns the reference, which may have numbers of its own. */
static const cJSON *read_map(struct source *source, const cJSON *owner, const char *key,
                             enum tp_map_kind kind)
{
    struct tp_gltf *gltf = source->gltf;
    const cJSON *reference = tp_json_member(owner, key);
    const struct tp_gltf_item *texture =
        cJSON_IsObject(reference) ? TP_GLTF_REQUIRED(gltf, reference, "index", TP_GLTF_TEXTURES)
                                  : NULL;
    if (!texture)
        return NULL;
    const cJSON *transform = tp_gltf_extension(reference, "KHR_texture_transform");
    int set = (int)(tp_gltf_whole(gltf, transform, "texCoord",
                                  tp_gltf_whole(gltf, reference, "texCoord", 0)) &
                    INT_MAX);
    if (set && source->item->second_set && set != source->item->second_set) {
        TP_IGNORE(gltf->import, "maps on a material's third set of texture coordinates");
        return NULL;
    }
    if (set)
        source->item->second_set = set;
    const struct tp_gltf_item *item =
        TP_GLTF_OPTIONAL(gltf, texture->json, "sampler", TP_GLTF_SAMPLERS);
    const cJSON *sampler = item ? item->json : NULL;
    source->material.images[kind] = read_source(gltf, texture->json);
    source->material.maps[kind] = (struct tp_map){
        .uv_transform = read_uv_transform(gltf, transform),
        .wrap = {read_wrap(gltf, sampler, "wrapS"), read_wrap(gltf, sampler, "wrapT")},
        .filter = tp_gltf_whole(gltf, sampler, "magFilter", 0) == FILTER_NEAREST ? TP_FILTER_NEAREST
                                                                                 : TP_FILTER_LINEAR,
        .second_uv = set > 0,
    };
    return reference;
}

static float read_fraction(struct source *source, const cJSON *owner, const char *key,
                           float fallback)
{
    return glm_clamp_zo(tp_gltf_number(source->gltf, owner, key, fallback));
}

/* In linear light. */
static vec3s read_light(struct source *source, const cJSON *owner, const char *key, float fallback)
{
    vec3s color = glms_vec3_broadcast(fallback);
    tp_gltf_numbers(source->gltf, owner, key, color.raw, 3);
    return glms_vec3_maxv(color, glms_vec3_zero());
}

static void read_color(struct source *source, const cJSON *owner, const char *factor,
                       const char *map)
{
    vec4s linear = glms_vec4_one();
    tp_gltf_numbers(source->gltf, owner, factor, linear.raw, 4);
    linear = glms_vec4_clamp(linear, 0, 1);
    source->material.surface.color =
        (struct tp_color){tp_linear_to_srgb(linear.x), tp_linear_to_srgb(linear.y),
                          tp_linear_to_srgb(linear.z), linear.w};
    read_map(source, owner, map, TP_MAP_COLOR);
}

static void read_workflow(struct source *source)
{
    struct tp_surface *surface = &source->material.surface;
    const cJSON *gloss =
        tp_gltf_extension(source->item->json, "KHR_materials_pbrSpecularGlossiness");
    if (gloss) {
        read_color(source, gloss, "diffuseFactor", "diffuseTexture");
        read_map(source, gloss, "specularGlossinessTexture", TP_MAP_SPECULAR_GLOSS);
        surface->physical.specular_gloss = true;
        surface->physical.specular_color = read_light(source, gloss, "specularFactor", 1);
        surface->roughness = 1 - read_fraction(source, gloss, "glossinessFactor", 1);
        return;
    }
    const cJSON *metal = tp_json_member(source->item->json, "pbrMetallicRoughness");
    read_color(source, metal, "baseColorFactor", "baseColorTexture");
    read_map(source, metal, "metallicRoughnessTexture", TP_MAP_METAL_ROUGH);
    surface->metallic = read_fraction(source, metal, "metallicFactor", 1);
    surface->roughness = read_fraction(source, metal, "roughnessFactor", 1);

    const cJSON *specular = tp_gltf_extension(source->item->json, "KHR_materials_specular");
    surface->physical.specular = read_fraction(source, specular, "specularFactor", 1);
    surface->physical.specular_color = read_light(source, specular, "specularColorFactor", 1);
    read_map(source, specular, "specularTexture", TP_MAP_SPECULAR);
    read_map(source, specular, "specularColorTexture", TP_MAP_SPECULAR_COLOR);
}

static void read_emission(struct source *source)
{
    const cJSON *json = source->item->json;
    const cJSON *extension = tp_gltf_extension(json, "KHR_materials_emissive_strength");
    float strength = tp_gltf_number(source->gltf, extension, "emissiveStrength", 1);
    vec3s light =
        glms_vec3_scale(read_light(source, json, "emissiveFactor", 0), fmaxf(strength, 0));
    struct tp_color color = {tp_linear_to_srgb(light.x), tp_linear_to_srgb(light.y),
                             tp_linear_to_srgb(light.z), 1};
    struct tp_surface *surface = &source->material.surface;
    if (read_map(source, json, "emissiveTexture", TP_MAP_EMISSION))
        surface->mapped_emission = color;
    else
        surface->emission = color;
}

static void read_layers(struct source *source)
{
    struct tp_gltf *gltf = source->gltf;
    const cJSON *json = source->item->json;
    struct tp_physical *physical = &source->material.surface.physical;
    physical->normal_scale =
        tp_gltf_number(gltf, read_map(source, json, "normalTexture", TP_MAP_NORMAL), "scale", 1);
    physical->occlusion = read_fraction(
        source, read_map(source, json, "occlusionTexture", TP_MAP_OCCLUSION), "strength", 1);
    physical->ior =
        tp_gltf_number(gltf, tp_gltf_extension(json, "KHR_materials_ior"), "ior", physical->ior);

    const cJSON *coat = tp_gltf_extension(json, "KHR_materials_clearcoat");
    physical->clearcoat = read_fraction(source, coat, "clearcoatFactor", 0);
    physical->clearcoat_roughness = read_fraction(source, coat, "clearcoatRoughnessFactor", 0);
    read_map(source, coat, "clearcoatTexture", TP_MAP_CLEARCOAT);
    read_map(source, coat, "clearcoatRoughnessTexture", TP_MAP_CLEARCOAT_ROUGHNESS);
    physical->clearcoat_normal_scale = tp_gltf_number(
        gltf, read_map(source, coat, "clearcoatNormalTexture", TP_MAP_CLEARCOAT_NORMAL), "scale",
        1);

    const cJSON *sheen = tp_gltf_extension(json, "KHR_materials_sheen");
    physical->sheen_color = read_light(source, sheen, "sheenColorFactor", 0);
    physical->sheen_roughness = read_fraction(source, sheen, "sheenRoughnessFactor", 0);
    read_map(source, sheen, "sheenColorTexture", TP_MAP_SHEEN_COLOR);
    read_map(source, sheen, "sheenRoughnessTexture", TP_MAP_SHEEN_ROUGHNESS);

    const cJSON *transmission = tp_gltf_extension(json, "KHR_materials_transmission");
    physical->transmission = read_fraction(source, transmission, "transmissionFactor", 0);
    read_map(source, transmission, "transmissionTexture", TP_MAP_TRANSMISSION);

    const cJSON *volume = tp_gltf_extension(json, "KHR_materials_volume");
    physical->thickness = fmaxf(tp_gltf_number(gltf, volume, "thicknessFactor", 0), 0);
    physical->attenuation_color = read_light(source, volume, "attenuationColor", 1);
    physical->attenuation_distance = tp_gltf_number(gltf, volume, "attenuationDistance", 0);
    read_map(source, volume, "thicknessTexture", TP_MAP_THICKNESS);
}

static void read_material(struct tp_gltf *gltf, struct tp_gltf_item *item, const char *name)
{
    static const enum tp_alpha_mode modes[] = {TP_ALPHA_OPAQUE, TP_ALPHA_MASK, TP_ALPHA_BLEND};
    struct source source = {gltf, item, tp_import_plain_material(name)};
    struct tp_surface *surface = &source.material.surface;
    read_workflow(&source);
    if (tp_gltf_extension(item->json, "KHR_materials_unlit")) {
        surface->shading = TP_SHADING_UNLIT;
    } else {
        read_emission(&source);
        read_layers(&source);
    }
    surface->alpha_mode =
        modes[tp_gltf_choice(gltf, item->json, "alphaMode", TP_NAMES("OPAQUE", "MASK", "BLEND"))];
    surface->alpha_cutoff = tp_gltf_number(gltf, item->json, "alphaCutoff", 0.5F);
    if (surface->alpha_mode == TP_ALPHA_OPAQUE)
        surface->color.a = 1;
    surface->double_sided = tp_json_flag(item->json, "doubleSided");
    TP_PUSH(gltf->model->materials, source.material);
}

bool tp_gltf_read_materials(struct tp_gltf *gltf)
{
    size_t count = gltf->lists[TP_GLTF_MATERIALS].count;
    if (!tp_gltf_charge(gltf, (double)(count * sizeof(struct tp_model_material))))
        return false;
    TP_EACH (item, gltf->lists[TP_GLTF_MATERIALS])
        read_material(gltf, item, tp_gltf_name(gltf, item, TP_GLTF_MATERIALS, "material"));
    TP_EACH (item, gltf->lists[TP_GLTF_VARIANTS]) {
        TP_PUSH(gltf->model->variants,
                (struct tp_model_variant){tp_gltf_name(gltf, item, TP_GLTF_VARIANTS, "variant")});
    }
    return !gltf->failed;
}

int tp_gltf_material(struct tp_gltf *gltf, const cJSON *owner)
{
    const struct tp_gltf_item *item = TP_GLTF_OPTIONAL(gltf, owner, "material", TP_GLTF_MATERIALS);
    if (item)
        return tp_gltf_index(gltf, item, TP_GLTF_MATERIALS);
    if (gltf->default_material == TP_NONE) {
        gltf->default_material = (int)gltf->model->materials.count;
        read_material(gltf, &(struct tp_gltf_item){0}, "default");
    }
    return gltf->default_material;
}
