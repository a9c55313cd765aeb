/* Puts a parsed spatial shader together for spatial.glsl, and works out what it needs. */
#include <string.h>

#include "renderer/materials/language/parser.h"

enum {
    IN_PIXELS = TP_IN_FRAGMENT | TP_IN_LIGHT
};

static size_t builtin_index(const char *name)
{
    size_t index = 0;
    while (strcmp(tp_builtins[index].name, name) != 0)
        index++;
    return index;
}

/* Whether `stages`, which has an item for each built-in, is set for any of these. */
static bool any(const unsigned *stages, const char *const *names)
{
    return *names && (stages[builtin_index(*names)] || any(stages, names + 1));
}

static bool has_mode(const struct tp_translator *translator, const char *name)
{
    size_t index = 0;
    while (strcmp(tp_render_modes[index].name, name) != 0)
        index++;
    return translator->modes[index];
}

/* A symbol can use only older ones, so one sweep from the newest carries each stage to all that it
 * reaches. */
static void reach(struct tp_translator *translator)
{
    for (const struct tp_symbol *symbol = translator->scope; symbol; symbol = symbol->older) {
        for (const struct tp_use *use = symbol->uses; use; use = use->next)
            use->symbol->stages |= symbol->stages;
    }
}

/* As in Godot, what reads the screen or leaves depth alone is drawn with the blended things. */
static void find_blending(const struct tp_translator *translator, struct tp_traits *traits)
{
    const char *const *mixings =
        TP_NAMES("blend_mix", "blend_add", "blend_sub", "blend_mul", "blend_premul_alpha");
    for (unsigned i = 0; mixings[i]; i++)
        traits->mixing = has_mode(translator, mixings[i]) ? (enum tp_mixing)i : traits->mixing;
    bool untested = has_mode(translator, "depth_test_disabled");
    bool unwritten = has_mode(translator, "depth_draw_never");
    bool cuts = any(translator->used, TP_NAMES("ALPHA_SCISSOR_THRESHOLD", "ALPHA_HASH_SCALE"));
    bool fades = (any(translator->used, TP_NAMES("ALPHA")) && !cuts) ||
                 (has_mode(translator, "shadow_to_opacity") && !has_mode(translator, "unshaded"));
    traits->discards = cuts || translator->discards;
    traits->blended = fades || traits->mixing || traits->screen_hints || untested || unwritten;
    traits->has_prepass = traits->blended && has_mode(translator, "depth_prepass_alpha") &&
                          !traits->mixing && !traits->screen_hints && !untested && !unwritten;
    traits->depth = !traits->blended || has_mode(translator, "depth_draw_always") ? TP_DEPTH_WRITE
                                                                                  : TP_DEPTH_TEST;
    if (untested)
        traits->depth = TP_DEPTH_OFF;
}

static void find_traits(const struct tp_translator *translator, struct tp_traits *traits)
{
    find_blending(translator, traits);
    traits->cull = has_mode(translator, "cull_front") ? TP_CULL_FRONT : TP_CULL_BACK;
    if (has_mode(translator, "cull_disabled"))
        traits->cull = TP_CULL_NONE;
    traits->displaces = has_mode(translator, "skip_vertex_transform") ||
                        any(translator->written, TP_NAMES("VERTEX", "POSITION", "MODELVIEW_MATRIX",
                                                          "PROJECTION_MATRIX"));
    traits->needs_tangents = any(translator->used, TP_NAMES("TANGENT", "BINORMAL", "NORMAL_MAP"));
    traits->needs_main_camera = any(translator->used, TP_NAMES("MAIN_CAM_INV_VIEW_MATRIX"));
    traits->has_own_fog =
        has_mode(translator, "fog_disabled") || any(translator->written, TP_NAMES("FOG"));
    traits->unshadowed = has_mode(translator, "shadows_disabled");
    traits->wireframe = has_mode(translator, "wireframe");
    traits->points = any(translator->written, TP_NAMES("POINT_SIZE"));
}

static void add_line(struct tp_source *source, const char *start, const char *rest)
{
    tp_buffer_append(&source->text, start, strlen(start));
    tp_source_add(source, (struct tp_bytes){rest, strlen(rest)}, (struct tp_source_line){0});
}

static void define_features(const struct tp_translator *translator, struct tp_source *features)
{
    for (size_t i = 0; tp_builtins[i].name; i++) {
        const char *name = tp_builtins[i].name;
        if (translator->used[i] & IN_PIXELS)
            add_line(features, "#define USES_", name);
        if (translator->written[i] & IN_PIXELS)
            add_line(features, "#define SETS_", name);
        if (translator->written[i] & TP_IN_VERTEX)
            add_line(features, "#define VERTEX_SETS_", name);
    }
    for (size_t i = 0; tp_render_modes[i].name; i++) {
        if (translator->modes[i])
            add_line(features, "#define MODE_", tp_render_modes[i].name);
    }
    if (translator->result->traits.needs_tangents)
        add_line(features, "#define ", "HAS_TANGENTS");
    if (translator->has_polyfills && translator->spec->es100)
        add_line(features, "#define ", "HAS_POLYFILLS");
    if (translator->has_samplers)
        add_line(features, "#define ", "HAS_SAMPLERS");
}

/* A varying that vertex() doesn't set is a plain variable. Either starts as zero. */
static void finish_varying(struct tp_translator *translator, struct tp_symbol *varying)
{
    const struct tp_token *name = varying->name;
    bool travels = varying->writers == TP_IN_VERTEX && varying->stages & IN_PIXELS;
    if (travels && varying->is_flat)
        tp_need_es300(translator, name, "flat or whole varyings");
    struct tp_rope text = {0};
    TP_WRITE(translator, &text, name, "@@$; ", travels && varying->is_flat ? "flat " : "",
             travels ? "varying " : "", varying->text);
    varying->text = text;
    if (varying->type.length)
        TP_WRITE(translator, &varying->setup, name, "for (int i = 0; i < @; i++) ",
                 TP_PHRASE(&translator->reader, "%d", varying->type.length));
    TP_WRITE(translator, &varying->setup, name, "@@ = @(0); ", varying->glsl,
             varying->type.length ? "[i]" : "", tp_type_name(varying->type));
}

/* Only for the stages that reach it, since each has things that the other lacks. */
static void print(struct tp_source *source, struct tp_rope text, unsigned stages)
{
    if (!text.first)
        return;
    bool shared = stages & TP_IN_VERTEX && stages & IN_PIXELS;
    if (!shared)
        add_line(source, "#ifdef ", stages & TP_IN_VERTEX ? "VERTEX_STAGE" : "FRAGMENT_STAGE");
    tp_rope_print(text, source);
    if (!shared)
        add_line(source, "#endif", "");
}

static void print_symbol(struct tp_translator *translator, struct tp_symbol *symbol)
{
    struct tp_translation *result = translator->result;
    translator->owner = symbol;
    if (symbol->kind == TP_SYMBOL_VARYING)
        finish_varying(translator, symbol);
    if (symbol->es300_at && translator->spec->es100)
        tp_refuse(&translator->reader, symbol->es300_at,
                  "this tier runs GLSL ES 1.00, which does not have %s", symbol->es300_need);
    if (symbol->kind == TP_SYMBOL_FUNCTION &&
        tp_token_among(symbol->name, TP_NAMES("vertex", "fragment", "light")) >= 0)
        add_line(&result->features, "#define HAS_", symbol->name->word->text);
    print(&result->source, symbol->text, symbol->stages);
}

/* A scene sets these as it does instance uniforms. */
static void add_instance_inputs(struct tp_translator *translator)
{
    static const double zeros[4];
    static const struct tp_parameter inputs[] = {
        {"INSTANCE_ID", TP_NAME_PREFIX "INSTANCE_ID", .type = {TP_BASE_INT, 1, 1}},
        {"INSTANCE_CUSTOM", TP_NAME_PREFIX "INSTANCE_CUSTOM", .type = {TP_BASE_FLOAT, 4, 1}},
    };
    for (size_t i = 0; i < TP_COUNT(inputs); i++) {
        struct tp_parameter parameter = inputs[i];
        parameter.scope = TP_SCOPE_INSTANCE;
        parameter.fallback = zeros;
        parameter.is_read = true;
        if (translator->used[builtin_index(parameter.name)])
            TP_PUSH(translator->result->parameters, parameter);
    }
}

/* What nothing calls is still compiled, so that its faults are reported; but not as GLSL ES 1.00,
 * where it could only be in the way. */
static void keep_unused_functions(struct tp_translator *translator)
{
    for (struct tp_symbol *symbol = translator->first; symbol; symbol = symbol->next) {
        if (symbol->kind == TP_SYMBOL_FUNCTION && !symbol->stages && !translator->spec->es100)
            symbol->stages = TP_IN_FRAGMENT;
    }
    reach(translator);
}

void tp_translate_spatial(struct tp_translator *translator)
{
    struct tp_translation *result = translator->result;
    translator->token =
        tp_preprocess(&translator->reader, translator->spec->file, translator->spec->includer);
    tp_parse_shader(translator);
    reach(translator);
    for (const struct tp_symbol *symbol = translator->first; symbol; symbol = symbol->next) {
        if (symbol->kind != TP_SYMBOL_UNIFORM || !symbol->stages)
            continue;
        struct tp_parameter *parameter = &result->parameters.items[symbol->parameter];
        parameter->is_read = true;
        result->traits.screen_hints |= parameter->hints & TP_SCREEN_HINTS;
    }
    keep_unused_functions(translator);
    for (struct tp_symbol *symbol = translator->first; symbol; symbol = symbol->next) {
        if (symbol->stages)
            print_symbol(translator, symbol);
    }

    add_line(&result->source, "void spatial_setup() {", "");
    for (const struct tp_symbol *symbol = translator->first; symbol; symbol = symbol->next) {
        if (symbol->stages)
            print(&result->source, symbol->setup,
                  symbol->writers == TP_IN_VERTEX ? TP_IN_VERTEX : symbol->stages);
    }
    add_line(&result->source, "}", "");
    add_instance_inputs(translator);
    find_traits(translator, &result->traits);
    define_features(translator, &result->features);
}
