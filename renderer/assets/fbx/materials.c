/* An FBX file's materials and textures. */
#include <string.h>

#include <nettle/base64.h>

#include "renderer/assets/fbx/fbx.h"

/* Materials that keep their colour apart from the classic properties. */
static const struct physical {
    const char *color;
    const char *weight;
    const char *metallic;
    const char *roughness;
} physicals[] = {
    /* Arnold, Maya's standard surface and OpenPBR */
    {"Maya|baseColor", "Maya|base", "Maya|metalness", "Maya|specularRoughness"},
    /* Stingray */
    {"Maya|base_color", "", "Maya|metallic", "Maya|roughness"},
    /* 3ds Max's physical, PBR and glTF materials, and Arnold there */
    {"3dsMax|Parameters|base_color", "3dsMax|Parameters|base_weight", "3dsMax|Parameters|metalness",
     "3dsMax|Parameters|roughness"},
    {"3dsMax|main|basecolor", "", "3dsMax|main|metalness", "3dsMax|main|roughness"},
    {"3dsMax|main|baseColor", "", "3dsMax|main|metalness", "3dsMax|main|roughness"},
};

/* The properties that take each map, from the best. */
static const char *const *const map_properties[TP_MAP_KINDS] = {
    [TP_MAP_COLOR] = TP_NAMES("Maya|baseColor", "Maya|TEX_color_map",
                              "3dsMax|Parameters|base_color_map", "3dsMax|main|base_color_map",
                              "3dsMax|main|baseColorMap", "DiffuseColor", "Maya|DiffuseTexture"),
    [TP_MAP_EMISSION] =
        TP_NAMES("Maya|emissionColor", "Maya|TEX_emissive_map", "3dsMax|Parameters|emit_color_map",
                 "3dsMax|main|emit_color_map", "EmissiveColor"),
    [TP_MAP_NORMAL] =
        TP_NAMES("Maya|normalCamera", "Maya|TEX_normal_map", "3dsMax|main|norm_map", "NormalMap"),
};

struct source {
    struct tp_fbx *fbx;
    const struct tp_fbx_object *object;
    struct tp_model_material material;
};

static bool read_property(const struct source *source, const char *name, float *numbers, int count)
{
    return tp_fbx_property(source->object->record, name, numbers, count) ||
           tp_fbx_property(source->fbx->material_defaults, name, numbers, count);
}

static bool read_color(const struct source *source, const char *name, const char *factor,
                       struct tp_color *color)
{
    vec3s rgb = glms_vec3_zero();
    float scale = 1;
    if (!read_property(source, name, rgb.raw, 3))
        return false;
    read_property(source, factor, &scale, 1);
    rgb = glms_vec3_clamp(glms_vec3_scale(rgb, scale), 0, 1);
    *color = (struct tp_color){rgb.x, rgb.y, rgb.z, 1};
    return true;
}

static void read_colors(struct source *source)
{
    struct tp_surface *surface = &source->material.surface;
    struct tp_fbx_record own = source->object->record;
    read_color(source, "DiffuseColor", "DiffuseFactor", &surface->color);
    read_color(source, "EmissiveColor", "EmissiveFactor", &surface->emission);
    float glow = 1;
    read_property(source, "EmissiveFactor", &glow, 1);
    glow = glm_clamp_zo(glow);
    surface->mapped_emission = (struct tp_color){glow, glow, glow, 1};
    for (const struct physical *kind = physicals; kind < physicals + TP_COUNT(physicals); kind++) {
        if (read_color(source, kind->color, kind->weight, &surface->color)) {
            surface->metallic = glm_clamp_zo(tp_fbx_number(own, kind->metallic, surface->metallic));
            surface->roughness =
                glm_clamp_zo(tp_fbx_number(own, kind->roughness, surface->roughness));
        }
    }
    /* Exporters disagree about the factor, and the FBX SDK sums it all up as `Opacity`. */
    vec3s clear = glms_vec3_scale(tp_fbx_vector(own, "TransparentColor", 0),
                                  tp_fbx_number(own, "TransparencyFactor", 0));
    surface->color.a = glm_clamp_zo(tp_fbx_number(own, "Opacity", 1 - glms_vec3_hadd(clear) / 3));
}

static char *read_file_name(struct tp_fbx *fbx, struct tp_fbx_record record)
{
    struct tp_bytes name = {0};
    for (const char *const *key = TP_NAMES("RelativeFilename", "FileName", "Filename");
         *key && !name.size; key++)
        name = tp_fbx_value(tp_fbx_child(record, *key), 0).text;
    return tp_arena_adopt(
        &fbx->import->scratch,
        tp_format("%.*s", (int)name.size, name.size ? (const char *)name.data : ""));
}

/* Text holds it as strings of base64. */
static void read_content(struct tp_fbx_record video, struct tp_buffer *content)
{
    struct tp_fbx_record record = tp_fbx_child(video, "Content");
    struct tp_fbx_value value;
    while (tp_fbx_take_value(&record, &value)) {
        if (record.word_size) {
            tp_buffer_append(content, value.text.data, value.text.size);
            continue;
        }
        struct base64_decode_ctx decoder;
        base64_decode_init(&decoder);
        size_t start = content->size;
        size_t size = BASE64_DECODE_LENGTH(value.text.size);
        bool decoded =
            base64_decode_update(&decoder, &size, (uint8_t *)tp_buffer_extend(content, size),
                                 value.text.size, value.text.data);
        tp_buffer_truncate(content, decoded ? start + size : start);
    }
}

/* Of several Videos of one file, only one holds its bytes. */
static int find_embedded(struct tp_fbx *fbx, const char *name)
{
    if (!fbx->embedded.root) {
        TP_EACH (video, fbx->objects) {
            struct tp_buffer content = {0};
            if (tp_fbx_is(video->record.name, "Video"))
                read_content(video->record, &content);
            if (content.size) {
                const char *own = read_file_name(fbx, video->record);
                video->index = tp_import_add_image(fbx->import, own, tp_buffer_bytes(&content));
                tp_name_table_add(&fbx->embedded, own, video->index);
                fbx->import->bytes += (double)content.size;
            }
            tp_buffer_finish(&content);
        }
    }
    return tp_name_table_add(&fbx->embedded, name, TP_NONE);
}

static int read_image(struct tp_fbx *fbx, const struct tp_fbx_object *texture)
{
    const struct tp_fbx_object *video = tp_fbx_first(texture, "Video", NULL);
    const char *name = read_file_name(fbx, texture->record);
    if (!name[0] && video)
        name = read_file_name(fbx, video->record);
    int image = find_embedded(fbx, name);
    if (video && video->index != TP_NONE)
        return video->index;
    return image != TP_NONE || !name[0] ? image : tp_import_add_side_image(fbx->import, name);
}

static const struct tp_fbx_object *find_texture(const struct source *source, enum tp_map_kind kind)
{
    for (const char *const *property = map_properties[kind]; property && *property; property++) {
        TP_EACH (link, source->object->links) {
            if (!tp_fbx_is(link->property, *property))
                continue;
            if (tp_fbx_is(link->child->record.name, "Texture"))
                return link->child;
            if (tp_fbx_is(link->child->record.name, "LayeredTexture")) {
                TP_IGNORE(source->fbx->import, "all but the first layer of a texture");
                return tp_fbx_first(link->child, "Texture", NULL);
            }
        }
    }
    return NULL;
}

static unsigned find_uv_set(const struct tp_fbx_object *texture,
                            const struct tp_fbx_object *geometry)
{
    struct tp_bytes wanted =
        texture ? tp_fbx_raw_property(texture->record, "UVSet").text : (struct tp_bytes){0};
    if (!wanted.size || !geometry || tp_fbx_is(wanted, "default"))
        return 0;
    struct tp_fbx_record layer;
    unsigned set = 0;
    for (struct tp_fbx_record layers = geometry->record; tp_fbx_take_child(&layers, &layer);) {
        if (!tp_fbx_is(layer.name, "LayerElementUV"))
            continue;
        struct tp_bytes name = tp_fbx_value(tp_fbx_child(layer, "Name"), 0).text;
        if (name.size == wanted.size && memcmp(name.data, wanted.data, name.size) == 0)
            return set;
        set++;
    }
    return 0;
}

static void read_map(struct source *source, enum tp_map_kind kind,
                     const struct tp_fbx_object *geometry)
{
    const struct tp_fbx_object *texture = find_texture(source, kind);
    if (!texture)
        return;
    struct tp_fbx_record record = texture->record;
    source->material.images[kind] = read_image(source->fbx, texture);
    source->material.maps[kind] = (struct tp_map){
        .uv_transform = tp_assimp_uv_transform(glms_vec2(tp_fbx_vector(record, "Scaling", 1)),
                                               glms_vec2(tp_fbx_vector(record, "Translation", 0))),
        .wrap = {tp_fbx_number(record, "WrapModeU", 0) > 0 ? TP_WRAP_CLAMP : TP_WRAP_REPEAT,
                 tp_fbx_number(record, "WrapModeV", 0) > 0 ? TP_WRAP_CLAMP : TP_WRAP_REPEAT},
        .second_uv = kind == TP_MAP_COLOR && find_uv_set(texture, geometry),
    };
    if (!glms_vec3_eq(tp_fbx_vector(record, "Rotation", 0), 0))
        TP_IGNORE(source->fbx->import, "the rotation of a texture");
}

static bool is_read(struct tp_bytes property)
{
    for (int kind = 0; kind < TP_MAP_KINDS; kind++) {
        for (const char *const *name = map_properties[kind]; name && *name; name++) {
            if (tp_fbx_is(property, *name))
                return true;
        }
    }
    return false;
}

static int add_material(struct source *source, const struct tp_fbx_object *geometry)
{
    struct tp_model *model = source->fbx->model;
    source->material = tp_import_plain_material(tp_import_name(
        source->fbx->import, source->object->name, "material", model->materials.count));
    source->material.map_replaces_color = true;
    source->material.surface.alpha_mode = TP_ALPHA_AUTO;
    read_colors(source);
    for (enum tp_map_kind kind = 0; kind < TP_MAP_KINDS; kind++)
        read_map(source, kind, geometry);
    TP_EACH (link, source->object->links) {
        if (link->property.size && tp_fbx_is(link->child->record.name, "Texture") &&
            !is_read(link->property))
            TP_IGNORE(source->fbx->import, "maps other than colour, emission and normal maps");
    }
    TP_PUSH(model->materials, source->material);
    return (int)model->materials.count - 1;
}

int tp_fbx_material(struct tp_fbx *fbx, struct tp_fbx_object *material,
                    const struct tp_fbx_object *geometry, unsigned *uv_set)
{
    if (!material) {
        if (fbx->default_material == TP_NONE) {
            fbx->default_material = (int)fbx->model->materials.count;
            TP_PUSH(fbx->model->materials, tp_import_plain_material("default"));
        }
        return fbx->default_material;
    }
    struct source source = {fbx, material};
    if (material->index == TP_NONE)
        material->index = add_material(&source, geometry);
    if (fbx->model->materials.items[material->index].maps[TP_MAP_COLOR].second_uv)
        *uv_set = find_uv_set(find_texture(&source, TP_MAP_COLOR), geometry);
    return material->index;
}
