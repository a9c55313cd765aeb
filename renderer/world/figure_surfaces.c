/* A model's own materials, with the pictures that this frame needs of them. */
#include "renderer/assets/model/side_files.h"
#include "renderer/world/figure.h"

struct dresser {
    const struct tp_figure *figure;
    struct tp_arena *arena;
    struct tp_loader *loader;
    struct tp_strings ignored;
    bool needs_pbr;                     /* for some of what is ignored */
    const struct tp_picture **pictures; /* for each of the model's images, once it is loaded */
    size_t bytes;
    struct tp_error *error;
    bool is_complete;
};

static void note_missing(const struct dresser *dresser, const char *name)
{
    const struct tp_object *object = dresser->figure->object;
    char *path = tp_path_normalize(name);
    bool is_known = false;
    TP_EACH (pattern, object->known_missing)
        is_known |=
            tp_name_matches(*pattern, name) || tp_name_matches(*pattern, tp_path_name(path));
    if (!is_known) {
        tp_strings_add(&dresser->loader->lost, "%s", tp_path_name(path));
        tp_strings_add(&dresser->loader->warnings, "%s: drawn without %s, which is missing",
                       object->model.text, name);
    }
    free(path);
}

/* Leaves `picture` NULL if it can be done without. */
static bool load_image(struct dresser *dresser, const struct tp_model_image *image,
                       const struct tp_picture **picture, struct tp_error *error)
{
    const char *format = tp_path_extension(image->name);
    if (format[0] && tp_name_index(tp_image_extensions, format) < 0 &&
        !tp_is_image(image->embedded)) {
        tp_strings_add(&dresser->ignored, "textures in the format %.8s", format);
        return true;
    }
    if (image->embedded.data) {
        *picture =
            tp_picture_decode(dresser->loader->cache, image->embedded, &image->digest, error);
        if (!*picture)
            tp_error_prefix(error, "the embedded texture %.200s", image->name);
        return *picture;
    }
    struct tp_side_file file = {dresser->figure->object->model.text, image->name, image->named_by,
                                true};
    bool found = tp_side_file_find(dresser->loader, &file, error);
    if (found && file.path)
        found = (*picture = tp_picture_load_unturned(dresser->loader, file.path, error)) != NULL;
    else if (found)
        note_missing(dresser, image->name);
    free(file.path);
    return found;
}

/* Goes on past a file that has yet to be sent, so that a client learns of them all at once. */
static bool load_map(struct dresser *dresser, int image, struct tp_map *map)
{
    const struct tp_picture **picture = &dresser->pictures[image];
    struct tp_error error;
    if (!*picture) {
        if (!load_image(dresser, &dresser->figure->model->images.items[image], picture, &error)) {
            *dresser->error = error;
            dresser->is_complete = false;
            return error.fault == TP_FAULT_MISSING_FILES;
        }
        dresser->bytes += *picture ? tp_image_bytes(&(*picture)->image) : 0;
    }
    map->picture = *picture;
    return dresser->bytes <= TP_MAX_WORLD_BYTES ||
           TP_FAIL(dresser->error, TP_FAULT_TOO_LARGE,
                   "decoded, the textures pass the limit of %d MiB", TP_MAX_WORLD_BYTES >> 20);
}

/* The kinds of map below this number show through the scene's material. */
static int count_shown_maps(struct dresser *dresser, const struct tp_model_material *own)
{
    const struct tp_object *object = dresser->figure->object;
    const struct tp_material *replacement = TP_MAP_FIND(object->materials, own->name);
    const struct tp_material *material = replacement ? replacement : &object->material;
    if (material->texture.text || material->pattern.enabled)
        return 0;
    if (tp_material_has_shader(material))
        return TP_MAP_COLOR + 1;
    if (replacement || material->shading == TP_SHADING_PBR)
        return replacement ? 0 : TP_MAP_KINDS;
    for (int kind = TP_MAP_EMISSION + 1; kind < TP_MAP_KINDS; kind++) {
        if (own->images[kind] != TP_NONE) {
            tp_strings_add(&dresser->ignored, "%s maps", tp_map_names[kind]);
            dresser->needs_pbr = true;
        }
    }
    return TP_MAP_EMISSION + 1;
}

static void set_color_map(struct tp_surface *surface, const struct tp_map *map)
{
    surface->picture = map->picture;
    surface->uv_transform = map->uv_transform;
    surface->wrap[0] = map->wrap[0];
    surface->wrap[1] = map->wrap[1];
    surface->filter = map->filter;
    surface->second_uv = map->second_uv;
}

/* In OBJ and FBX, a map takes the place of a colour. */
static void replace_colors(struct tp_surface *surface, const struct tp_model_material *own,
                           bool has_color_map)
{
    if (has_color_map)
        surface->color = (struct tp_color){1, 1, 1, surface->color.a};
    if (own->images[TP_MAP_EMISSION] != TP_NONE)
        surface->emission = (struct tp_color){0, 0, 0, 1};
}

static bool dress(struct dresser *dresser, const struct tp_model_material *own,
                  struct tp_surface *surface)
{
    *surface = own->surface;
    surface->name = own->name;
    struct tp_map *maps = NULL;
    int shown = count_shown_maps(dresser, own);
    for (int kind = 0; kind < shown; kind++) {
        struct tp_map map = own->maps[kind];
        if (own->images[kind] != TP_NONE && !load_map(dresser, own->images[kind], &map))
            return false;
        if (map.picture && kind == TP_MAP_COLOR) {
            set_color_map(surface, &map);
        } else if (map.picture) {
            maps = maps ? maps : tp_arena_alloc(dresser->arena, TP_MAP_KINDS, sizeof(*maps));
            maps[kind] = map;
        }
    }
    surface->maps = maps;
    if (own->map_replaces_color)
        replace_colors(surface, own,
                       surface->picture || (!shown && own->images[TP_MAP_COLOR] != TP_NONE));
    if (surface->alpha_mode == TP_ALPHA_AUTO) {
        bool shows_through =
            surface->color.a < 1 || (surface->picture && !surface->picture->opaque);
        surface->alpha_mode = shows_through ? TP_ALPHA_BLEND : TP_ALPHA_OPAQUE;
    }
    if (surface->alpha_mode == TP_ALPHA_BLEND && surface->color.a == 0 && own->map_replaces_color) {
        tp_strings_add(&dresser->loader->warnings,
                       "%s: its material \"%.80s\" is wholly transparent",
                       dresser->figure->object->model.text, own->name);
    }
    return true;
}

static void warn(struct dresser *dresser)
{
    const struct tp_figure *figure = dresser->figure;
    TP_EACH (name, figure->model->missing)
        note_missing(dresser, *name);
    if (figure->model->lights.count && !figure->object->has_model_lights &&
        !tp_object_uses_model_lights(figure->object)) {
        tp_strings_add(&dresser->ignored, "lights");
        dresser->needs_pbr = true;
    }
    struct tp_buffer list = {0};
    TP_EACH (item, figure->model->ignored)
        tp_buffer_list(&list, *item);
    TP_EACH (item, dresser->ignored)
        tp_buffer_list(&list, *item);
    if (list.size) {
        tp_strings_add(&dresser->loader->warnings, "%s: ignored %s%s", figure->object->model.text,
                       tp_buffer_text(&list),
                       dresser->needs_pbr ? " (`pbr` shading draws more)" : "");
    }
    tp_buffer_finish(&list);
}

bool tp_figure_dress(const struct tp_figure *figure, struct tp_body *body, struct tp_arena *arena,
                     struct tp_loader *loader, struct tp_error *error)
{
    const struct tp_model *model = figure->model;
    struct dresser dresser = {
        figure,         arena,
        loader,         .pictures = tp_alloc(model->images.count, sizeof(struct tp_picture *)),
        .error = error, .is_complete = true};
    bool dressed = true;
    for (size_t i = 0; dressed && i < body->part_count; i++) {
        const struct tp_pose_part *part = &figure->pose->parts.items[i];
        struct tp_surface *surface = &body->parts[i].surface;
        dressed = dress(&dresser, &model->materials.items[part->material], surface);
        surface->physical.thickness *= part->scale;
        if (part->mesh.primitive != TP_PRIMITIVE_TRIANGLES && !part->has_normals)
            surface->shading = TP_SHADING_UNLIT;
    }
    warn(&dresser);
    tp_strings_finish(&dresser.ignored);
    free(dresser.pictures);
    return dressed && dresser.is_complete;
}
