/* A uniform's declaration: its hints and its default. */
#include <float.h>
#include <math.h>
#include <string.h>

#include "renderer/materials/language/parser.h"

static const double white[] = {1, 1, 1, 1};
static const double black[] = {0, 0, 0, 1};
static const double transparent[] = {0, 0, 0, 0};
static const double flat_normal[] = {0.5, 0.5, 1, 1};
static const double flow_along_u[] = {1, 0.5, 1, 1};

struct hint {
    const char *name;
    unsigned meaning;
    enum tp_support support;
    const double *color; /* of a sampler that is given no picture */
};

/* The roughness hints tell Godot's editor how to import a picture, and nothing to its renderer. */
static const struct hint sampler_hints[] = {
    {"source_color", TP_HINT_COLOR},
    {"hint_default_white", .color = white},
    {"hint_default_black", .color = black},
    {"hint_default_transparent", .color = transparent},
    {"hint_normal", .color = flat_normal},
    {"hint_anisotropy", .color = flow_along_u},
    {"hint_roughness_r"},
    {"hint_roughness_g"},
    {"hint_roughness_b"},
    {"hint_roughness_a"},
    {"hint_roughness_gray"},
    {"hint_roughness_normal", .color = flat_normal},
    {"hint_screen_texture", TP_HINT_SCREEN, .color = black},
    {"hint_depth_texture", TP_HINT_DEPTH, .color = white},
    {"hint_normal_roughness_texture", TP_HINT_NORMALS, .color = flat_normal},
    {"filter_nearest", TP_HINT_FILTER | TP_HINT_NEAREST | TP_HINT_NO_MIPMAPS},
    {"filter_linear", TP_HINT_FILTER | TP_HINT_NO_MIPMAPS},
    {"filter_nearest_mipmap", TP_HINT_FILTER | TP_HINT_NEAREST},
    {"filter_linear_mipmap", TP_HINT_FILTER},
    {"filter_nearest_mipmap_anisotropic", TP_HINT_FILTER | TP_HINT_NEAREST, TP_WARNED},
    {"filter_linear_mipmap_anisotropic", TP_HINT_FILTER, TP_WARNED},
    {"repeat_enable", TP_HINT_REPEAT},
    {"repeat_disable", TP_HINT_REPEAT | TP_HINT_CLAMP},
};

static void parse_sampler_hint(struct tp_translator *translator, const struct tp_token *name,
                               struct tp_parameter *parameter)
{
    const char *names[TP_COUNT(sampler_hints) + 1] = {0};
    for (size_t i = 0; i < TP_COUNT(sampler_hints); i++)
        names[i] = sampler_hints[i].name;
    int index = tp_token_among(name, names);
    if (index < 0)
        tp_refuse_name(translator, name, "hint for a sampler", names);
    const struct hint *hint = &sampler_hints[index];
    tp_heed(translator, name, hint->support);
    if (hint->meaning & TP_SCREEN_HINTS && translator->spec->language != TP_LANGUAGE_SPATIAL)
        tp_refuse(&translator->reader, name, "%s is for materials; a pass reads its channels",
                  hint->name);
    if (hint->meaning & TP_SCREEN_HINTS && parameter->type.rows != TP_SAMPLER_FLAT)
        tp_refuse(&translator->reader, name, "%s is for a sampler2D", hint->name);
    if (hint->meaning & parameter->hints & (TP_HINT_FILTER | TP_HINT_REPEAT) ||
        (hint->meaning & TP_SCREEN_HINTS && parameter->hints & TP_SCREEN_HINTS))
        tp_refuse(&translator->reader, name, "%s contradicts an earlier hint", hint->name);
    parameter->hints |= hint->meaning;
    parameter->fallback = hint->color ? hint->color : parameter->fallback;
}

static void parse_range(struct tp_translator *translator, struct tp_parameter *parameter)
{
    tp_expect(translator, "(");
    parameter->range[0] = tp_parse_known_number(translator, "a range's start");
    tp_expect(translator, ",");
    parameter->range[1] = tp_parse_known_number(translator, "a range's end");
    parameter->range_count = 2;
    if (tp_accept(translator, ","))
        parameter->range[parameter->range_count++] =
            tp_parse_known_number(translator, "a range's step");
    tp_expect(translator, ")");
}

static void parse_number_hint(struct tp_translator *translator, const struct tp_token *name,
                              struct tp_parameter *parameter)
{
    struct tp_type type = parameter->type;
    bool fits = true;
    if (tp_token_is(name, "source_color")) {
        parameter->hints |= TP_HINT_COLOR;
        fits = type.base == TP_BASE_FLOAT && type.rows >= 3 && type.columns == 1;
    } else if (tp_token_is(name, "hint_range")) {
        parse_range(translator, parameter);
        fits = type.base != TP_BASE_BOOL && type.rows == 1;
    } else if (tp_token_is(name, "instance_index")) { /* only a place in Godot's own buffer */
        tp_expect(translator, "(");
        tp_parse_known_number(translator, "an index");
        tp_expect(translator, ")");
    } else {
        tp_refuse_name(translator, name, "hint",
                       TP_NAMES("source_color", "hint_range", "instance_index"));
    }
    if (!fits)
        tp_refuse(&translator->reader, name, "%s is not for a %s", name->word->text,
                  tp_type_name(type));
}

static void parse_hints(struct tp_translator *translator, struct tp_parameter *parameter)
{
    size_t count = 0;
    do {
        const struct tp_token *name = tp_expect_name(translator);
        if (count + 1 == TP_COUNT(parameter->hint_names))
            tp_refuse(&translator->reader, name, "a uniform may have up to %zu hints", count);
        parameter->hint_names[count++] =
            tp_arena_copy(&translator->result->arena, name->word->text);
        if (parameter->type.base == TP_BASE_SAMPLER)
            parse_sampler_hint(translator, name, parameter);
        else
            parse_number_hint(translator, name, parameter);
    } while (tp_accept(translator, ","));
}

/* With none given it is zero; but as in Godot, a colour is opaque and a matrix the identity. */
static void parse_default(struct tp_translator *translator, struct tp_parameter *parameter)
{
    struct tp_expression value = {0};
    struct tp_type *type = &parameter->type;
    if (tp_accept(translator, "="))
        value = tp_parse_expression(translator);
    if (type->length == TP_UNSIZED && value.type.length)
        type->length = value.type.length;
    int size = tp_type_size(*type);
    if (value.at && (!value.values || tp_type_size(value.type) != size))
        tp_refuse(&translator->reader, value.at,
                  "the default of %s must be a %s%s, made of numbers and constants",
                  parameter->name, tp_type_name(*type), type->length ? " array" : "");

    bool has_identity = type->columns > 1 && translator->spec->language == TP_LANGUAGE_SPATIAL;
    double *numbers = tp_arena_alloc(&translator->result->arena, (size_t)size, sizeof(*numbers));
    for (int i = 0; i < size; i++) {
        int row = i % type->rows;
        if (value.values)
            numbers[i] = value.values[i];
        else if (has_identity)
            numbers[i] = row == i / type->rows % type->columns;
        else
            numbers[i] = parameter->hints & TP_HINT_COLOR && row == 3;
        if (!(fabs(numbers[i]) <= (double)FLT_MAX))
            tp_refuse(&translator->reader, translator->token, "the default of %s is too large",
                      parameter->name);
    }
    parameter->fallback = numbers;
}

struct tp_symbol *tp_parse_uniform(struct tp_translator *translator, struct tp_type type,
                                   enum tp_scope scope)
{
    struct tp_translation *result = translator->result;
    const struct tp_token *name = tp_expect_name(translator);
    if (!tp_type_is_plain(type) && type.base != TP_BASE_SAMPLER)
        tp_refuse(&translator->reader, name, "a uniform cannot be a struct or void");
    tp_parse_length(translator, &type);
    struct tp_symbol *symbol = tp_declare(translator, TP_SYMBOL_UNIFORM, name, type);
    struct tp_parameter parameter = {
        .name = tp_arena_copy(&result->arena, name->word->text),
        .uniform = tp_arena_copy(&result->arena, symbol->glsl),
        .type = type,
        .scope = scope,
        .group = translator->group,
        .fallback = translator->spec->language == TP_LANGUAGE_SPATIAL ? white : black,
    };
    if (tp_accept(translator, ":"))
        parse_hints(translator, &parameter);
    if (type.base != TP_BASE_SAMPLER)
        parse_default(translator, &parameter);
    if (parameter.type.length == TP_UNSIZED)
        tp_refuse(&translator->reader, name, "the array %s needs a length", parameter.name);

    translator->parameter_numbers += tp_type_size(parameter.type);
    if (result->parameters.count == TP_MAX_PARAMETERS ||
        translator->parameter_numbers > TP_MAX_PARAMETER_NUMBERS)
        tp_refuse(&translator->reader, name,
                  "a shader may have up to %d uniforms, with %d numbers in all", TP_MAX_PARAMETERS,
                  TP_MAX_PARAMETER_NUMBERS);
    symbol->type = parameter.type;
    symbol->parameter = result->parameters.count;
    TP_PUSH(result->parameters, parameter);
    return symbol;
}

void tp_parse_group(struct tp_translator *translator)
{
    translator->group = NULL;
    if (translator->token->kind != TP_TOKEN_NAME)
        return;
    const char *name = tp_expect_name(translator)->word->text;
    if (tp_accept(translator, "."))
        name =
            TP_PHRASE(&translator->reader, "%s.%s", name, tp_expect_name(translator)->word->text);
    translator->group = tp_arena_copy(&translator->result->arena, name);
}
