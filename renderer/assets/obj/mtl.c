/* Material libraries. Assimp would drop the options of their maps. */
#include <string.h>

#include "renderer/assets/model/assimp.h"
#include "renderer/assets/obj/obj.h"

struct library {
    struct tp_import *import;
    const char *name;
    struct tp_obj_reader reader;
    struct tp_model_material *material; /* or NULL, before the first */
    bool has_dissolve;
};

static const struct {
    const char *keyword;
    const char *name;
} ignored_maps[] = {
    {"bump", "bump maps"},
    {"map_bump", "bump maps"},
    {"map_Ks", "specular maps"},
    {"map_d", "opacity maps"},
    {"disp", "displacement maps"},
    {"map_Pm", "metal and roughness maps"},
    {"map_Pr", "metal and roughness maps"},
};

struct tp_model_material tp_mtl_plain_material(const char *name)
{
    struct tp_model_material material = tp_import_plain_material(name);
    material.map_replaces_color = true;
    material.surface.mapped_emission = material.surface.color;
    material.surface.alpha_mode = TP_ALPHA_AUTO;
    /* OBJ cannot say which faces have backs, and its winding is often careless. */
    material.surface.double_sided = true;
    return material;
}

/* One number stands for all three. */
static void read_color(char *text, struct tp_color *color)
{
    float rgb[3];
    int count = tp_obj_numbers(&text, rgb, 3);
    if (count) {
        color->r = glm_clamp_zo(rgb[0]);
        color->g = glm_clamp_zo(rgb[count == 3 ? 1 : 0]);
        color->b = glm_clamp_zo(rgb[count == 3 ? 2 : 0]);
    }
}

static char *after_word(char *text)
{
    text += strcspn(text, " \t");
    return text + strspn(text, " \t");
}

static bool is_word(const char *text, const char *word)
{
    return strncasecmp(text, word, strlen(word)) == 0 && strchr(" \t", text[strlen(word)]);
}

static bool is_among(const char *text, const char *const *words)
{
    while (*words && !is_word(text, *words))
        words++;
    return *words;
}

/* Returns what follows the options. */
static char *read_options(char *text, struct tp_map *map)
{
    vec3s scale = glms_vec3_one();
    vec3s offset = glms_vec3_zero();
    vec3s unused;
    for (;;) {
        char *values = after_word(text);
        if (is_word(text, "-s")) {
            tp_obj_numbers(&values, scale.raw, 3);
        } else if (is_word(text, "-o")) {
            tp_obj_numbers(&values, offset.raw, 3);
        } else if (is_among(text, TP_NAMES("-t", "-mm", "-bm", "-boost", "-texres"))) {
            tp_obj_numbers(&values, unused.raw, 3);
        } else if (is_among(text, TP_NAMES("-clamp", "-blendu", "-blendv", "-cc", "-imfchan",
                                           "-type", "-colorspace"))) {
            if (is_word(text, "-clamp") && is_word(values, "on"))
                map->wrap[0] = map->wrap[1] = TP_WRAP_CLAMP;
            values = after_word(values);
        } else {
            break;
        }
        text = values;
    }
    map->uv_transform = tp_assimp_uv_transform(glms_vec2(scale), glms_vec2(offset));
    return text;
}

static void read_map(struct library *library, enum tp_map_kind kind)
{
    struct tp_model *model = library->import->model;
    char *name = read_options(library->reader.arguments, &library->material->maps[kind]);
    if (*name == '"')
        *strchrnul(++name, '"') = '\0';
    if (!*name)
        return;
    int image = library->material->images[kind] = tp_import_add_side_image(library->import, name);
    model->images.items[image].named_by = library->name;
}

static void read_opacity(struct library *library, bool inverted)
{
    char *text = library->reader.arguments;
    float value = 0;
    if (is_word(text, "-halo"))
        text = after_word(text);
    /* `d` is the standard's. Exporters that write a lone `Tr 1` mean opaque by it. */
    if (!tp_obj_numbers(&text, &value, 1) || (inverted && (library->has_dissolve || value >= 1)))
        return;
    library->material->surface.color.a = glm_clamp_zo(inverted ? 1 - value : value);
    library->has_dissolve = !inverted;
}

static void read_statement(struct library *library)
{
    const char *keyword = library->reader.keyword;
    char *text = library->reader.arguments;
    struct tp_surface *surface = &library->material->surface;
    float number = 0;
    if (is_word(keyword, "Kd"))
        read_color(text, &surface->color);
    else if (is_word(keyword, "Ke"))
        read_color(text, &surface->emission);
    else if (is_among(keyword, TP_NAMES("d", "Tr")))
        read_opacity(library, is_word(keyword, "Tr"));
    else if (is_among(keyword, TP_NAMES("Pm", "Pr")) && tp_obj_numbers(&text, &number, 1))
        *(is_word(keyword, "Pm") ? &surface->metallic : &surface->roughness) = glm_clamp_zo(number);
    else if (is_word(keyword, "map_Kd"))
        read_map(library, TP_MAP_COLOR);
    else if (is_word(keyword, "map_Ke"))
        read_map(library, TP_MAP_EMISSION);
    else if (is_among(keyword, TP_NAMES("norm", "map_Kn")))
        read_map(library, TP_MAP_NORMAL);
    for (size_t i = 0; i < TP_COUNT(ignored_maps); i++) {
        if (is_word(keyword, ignored_maps[i].keyword))
            TP_IGNORE(library->import, "%s", ignored_maps[i].name);
    }
}

static bool start_material(struct library *library, struct tp_error *error)
{
    const float default_grey = 0.6F;
    struct tp_model *model = library->import->model;
    if (!tp_import_charge(library->import, sizeof(struct tp_model_material), error))
        return false;
    TP_PUSH(model->materials,
            tp_mtl_plain_material(tp_import_name(library->import, library->reader.arguments,
                                                 "material", model->materials.count)));
    library->material = &model->materials.items[model->materials.count - 1];
    library->material->surface.color =
        (struct tp_color){default_grey, default_grey, default_grey, 1};
    library->has_dissolve = false;
    return true;
}

bool tp_mtl_read(struct tp_import *import, const char *name, struct tp_bytes text,
                 struct tp_error *error)
{
    struct library library = {
        import, tp_arena_copy(&import->model->arena, name), {tp_skip_bom(text)}};
    bool read = tp_check_not_utf16(text, error);
    while (read && tp_obj_next_line(&library.reader)) {
        if (is_word(library.reader.keyword, "newmtl"))
            read = start_material(&library, error);
        else if (library.material)
            read_statement(&library);
    }
    tp_buffer_finish(&library.reader.line);
    if (!read)
        tp_error_prefix(error, "%.200s", name);
    return read;
}
