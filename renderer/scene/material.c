#include "renderer/scene/material.h"

#include "common/json.h"
#include "renderer/scene/scene.h"

#define TP_OWNER struct tp_pattern
static const struct tp_field pattern_fields[] = {
    TP_FIELD(kind, "\"checker\"", "`stripes` alternate along U, and `bands` along V.",
             TP_CHOICES("checker", "stripes", "bands", "tiles", "bricks")),
    TP_FIELD(color, "\"#808080\"", "The second colour, beside the material's own."),
    {0},
};
static const struct tp_table pattern_table = TP_TABLE("pattern", pattern_fields, NULL);
#undef TP_OWNER

static bool check_material(void *object, struct tp_error *error)
{
    const struct tp_material *material = object;
    if (material->texture.text && material->pattern.enabled)
        return TP_REJECT_AT(error, "/pattern", "give a texture or a pattern, not both");
    if (material->shader.text && material->source)
        return TP_REJECT_AT(error, "/source", "give a `shader` or its `source`, not both");
    if (material->uniforms.count && !tp_material_has_shader(material))
        return TP_REJECT_AT(error, "/uniforms", "uniforms need a `shader` or a `source`");
    return true;
}

#define TP_OWNER struct tp_material
static const struct tp_field material_fields[] = {
    TP_FIELD(color, "\"#ffffff\"", "The base colour. It tints a texture, a model or a terrain."),
    TP_FIELD(shading, "\"toon\"", "How it takes light. A model's unlit parts stay unlit.",
             TP_CHOICES("toon", "lambert", "unlit", "pbr")),
    TP_FIELD(emission, "\"#000000\"", "Light of its own, added to the rest."),
    TP_FIELD(emission_strength, "1",
             "Scales that light. Past 1 it needs the scene's `hdr` to show.", TP_RANGE(0, 1e4)),
    TP_FIELD(metallic, NULL, "With `pbr`: 1 is a metal. By default a model's own, or 0.",
             TP_FRACTION, TP_GIVEN(has_metallic)),
    TP_FIELD(roughness, NULL, "With `pbr`: 0 is a mirror. By default a model's own, or 0.5.",
             TP_FRACTION, TP_GIVEN(has_roughness)),
    TP_FIELD(texture, NULL,
             "A PNG, JPEG, WebP, TGA or BMP. On a model it replaces the model's own."),
    TP_TOGGLE(pattern, pattern_table, "false", "A generated texture of two colours."),
    TP_FIELD(repeat, "[1, 1]", "How many times the texture or pattern fits along U and V.",
             TP_RANGE(-1e4, 1e4), .uniform = true),
    TP_FIELD(offset, "[0, 0]", "Shifts the texture or pattern, in tiles.", TP_RANGE(-1e4, 1e4)),
    TP_FIELD(wrap, "\"repeat\"", "What lies past the texture's edge.",
             TP_CHOICES("repeat", "clamp", "mirror")),
    TP_FIELD(filter, "\"linear\"", "`nearest` keeps pixel art sharp.",
             TP_CHOICES("linear", "nearest")),
    TP_FIELD(alpha_mode, "\"auto\"",
             "`auto` blends where the colour or the texture has alpha, and follows a model's own "
             "mode. `mask` cuts holes.",
             TP_CHOICES("auto", "opaque", "mask", "blend")),
    TP_FIELD(alpha_cutoff, "0.5", "With `mask`, alpha below this is a hole.", TP_FRACTION),
    TP_FIELD(double_sided, "false", "Draw the backs of faces too."),
    TP_FIELD(shader, NULL,
             "A file in Godot 4's spatial shading language, or `tidepool:NAME` for one of the "
             "library's. It decides the shading, alpha and sides."),
    TP_FIELD(source, NULL, "In place of `shader`: its text."),
    TP_MAP(uniforms, tp_uniform_table, TP_MAX_UNIFORMS,
           "Values for the shader's uniforms. One left out has the shader's default."),
    TP_FIELD(margin, NULL,
             "The most metres that the shader moves a vertex, for fitting shadows and choosing "
             "lights. By default, half the object's size.",
             TP_RANGE(0, 1e5), TP_GIVEN(has_margin)),
    TP_LINK(next, tp_material_table, "Draws the object again, with another material."),
    {0},
};
static const struct tp_field by_name = TP_FIELD(stands_for, NULL, "the name of one of the scene's");
const struct tp_table tp_material_table =
    TP_TABLE("material", material_fields, check_material, &by_name);
#undef TP_OWNER

struct resolver {
    struct tp_parser *parser;
    const struct tp_materials *named;
    struct tp_buffer pointer;
    struct tp_error *error;
};

static bool reject(const struct resolver *resolver)
{
    tp_error_locate(resolver->error, "%s", tp_buffer_text(&resolver->pointer));
    return false;
}

static bool look_up(const struct resolver *resolver, struct tp_material *material)
{
    const struct tp_material *found = TP_MAP_FIND(*resolver->named, material->stands_for);
    if (!found) {
        const char **names = tp_alloc(resolver->named->count + 1, sizeof(*names));
        for (size_t i = 0; i < resolver->named->count; i++)
            names[i] = resolver->named->items[i].name;
        tp_reject_name(resolver->error, "material", material->stands_for, names);
        free(names);
        return reject(resolver);
    }
    const char *name = material->name;
    *material = *found;
    material->name = name;
    return true;
}

/* Resolves the material at `step` and `key` from the resolver's pointer, and those that follow it.
 */
static bool resolve(struct resolver *resolver, struct tp_material *material, const char *step,
                    const char *key)
{
    size_t length = resolver->pointer.size;
    tp_pointer_append(&resolver->pointer, step);
    if (key)
        tp_pointer_append(&resolver->pointer, key);
    bool resolved = true;
    if (material->stands_for) {
        resolved = look_up(resolver, material);
    } else {
        if (!material->pointer && (tp_material_has_shader(material) || material->texture.text))
            material->pointer = tp_arena_copy(&resolver->parser->arena, resolver->pointer.data);
        resolved = !material->next || resolve(resolver, material->next, "next", NULL);
    }
    tp_buffer_truncate(&resolver->pointer, length);
    return resolved;
}

static bool check_chain(const struct resolver *resolver, const struct tp_material *material)
{
    for (int i = 0; material && i < TP_MAX_MATERIAL_PASSES; i++)
        material = material->next;
    if (!material)
        return true;
    tp_error_set(resolver->error, TP_FAULT_INPUT,
                 "`next` leads round in a loop, or through more than %d materials",
                 TP_MAX_MATERIAL_PASSES);
    return reject(resolver);
}

static bool resolve_objects(struct resolver *resolver, const struct tp_objects *objects,
                            const char *list)
{
    size_t length = resolver->pointer.size;
    TP_EACH (object, *objects) {
        tp_buffer_printf(&resolver->pointer, "/%s/%td", list, object - objects->items);
        if (!resolve(resolver, &object->material, "material", NULL) ||
            !check_chain(resolver, &object->material))
            return false;
        TP_EACH (material, object->materials) {
            if (!resolve(resolver, material, "materials", material->name) ||
                !check_chain(resolver, material))
                return false;
        }
        if (!resolve_objects(resolver, &object->children, "children"))
            return false;
        tp_buffer_truncate(&resolver->pointer, length);
    }
    return true;
}

/* All have their pointers before any is copied, since `next` may name a later one. */
static bool resolve_named(struct resolver *resolver)
{
    TP_EACH (material, *resolver->named) {
        tp_buffer_printf(&resolver->pointer, "/materials");
        tp_pointer_append(&resolver->pointer, material->name);
        if (material->stands_for) {
            tp_error_set(resolver->error, TP_FAULT_INPUT, "expected an object, but found a name");
            return reject(resolver);
        }
        material->pointer = tp_arena_copy(&resolver->parser->arena, resolver->pointer.data);
        tp_buffer_truncate(&resolver->pointer, 0);
    }
    TP_EACH (material, *resolver->named) {
        if (!resolve(resolver, material, "materials", material->name))
            return false;
    }
    return true;
}

bool tp_materials_resolve(struct tp_parser *parser, struct tp_scene *scene, struct tp_error *error)
{
    struct resolver resolver = {parser, &scene->materials, .error = error};
    bool resolved =
        resolve_named(&resolver) && resolve_objects(&resolver, &scene->objects, "objects");
    tp_buffer_finish(&resolver.pointer);
    return resolved;
}

bool tp_view_materials_resolve(struct tp_parser *parser, const struct tp_scene *scene,
                               const struct tp_scene_targets *targets, struct tp_error *error)
{
    struct resolver resolver = {parser, &scene->materials, .error = error};
    bool resolved = true;
    TP_EACH (target, *targets) {
        tp_buffer_truncate(&resolver.pointer, 0);
        tp_pointer_append(&resolver.pointer, "targets");
        tp_pointer_append(&resolver.pointer, target->name);
        struct tp_material *material = target->view.material;
        resolved = resolved && (!material || (resolve(&resolver, material, "view", "material") &&
                                              check_chain(&resolver, material)));
    }
    tp_buffer_finish(&resolver.pointer);
    return resolved;
}
