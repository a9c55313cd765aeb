/* The top level of a spatial shader. */
#include "renderer/materials/language/parser.h"

static void parse_shader_type(struct tp_translator *translator)
{
    const struct tp_token *at = translator->token;
    if (!tp_accept(translator, "shader_type"))
        tp_refuse(&translator->reader, at,
                  "a material is in Godot's shading language, and starts with \"shader_type "
                  "spatial;\"");
    const struct tp_token *type = tp_expect_name(translator);
    if (!tp_token_is(type, "spatial"))
        tp_refuse(&translator->reader, type,
                  "this is a %s shader, and a material needs \"shader_type spatial;\"",
                  type->word->text);
    tp_expect(translator, ";");
}

static void parse_render_mode(struct tp_translator *translator)
{
    const struct tp_token *name = tp_expect_name(translator);
    const char *names[TP_MAX_RENDER_MODES];
    for (size_t i = 0; i < TP_MAX_RENDER_MODES; i++)
        names[i] = tp_render_modes[i].name;
    int index = tp_token_among(name, names);
    if (index < 0)
        tp_refuse_name(translator, name, "render mode", names);
    const struct tp_render_mode *mode = &tp_render_modes[index];
    tp_heed(translator, name, mode->support);
    for (int i = 0; mode->group && names[i]; i++) {
        if (i != index && translator->modes[i] && tp_render_modes[i].group == mode->group)
            tp_refuse(&translator->reader, name, "%s contradicts %s", mode->name, names[i]);
    }
    translator->modes[index] = true;
}

/* functions.glsl and slices.glsl explain a sampler's form. */
static const char *form_type(struct tp_type sampler)
{
    return TP_NAMES("vec4", "Layers", "Volume", "Cube")[sampler.rows - TP_SAMPLER_FLAT];
}

static void add_form(struct tp_translator *translator, struct tp_symbol *sampler)
{
    struct tp_translation *result = translator->result;
    struct tp_parameter *parameter = &result->parameters.items[sampler->parameter];
    const char *holds = "HOLDS_DATA";
    if (parameter->hints & TP_HINT_DEPTH)
        holds = "HOLDS_DEPTH";
    else if (parameter->hints & (TP_HINT_COLOR | TP_HINT_SCREEN))
        holds = "HOLDS_SRGB";
    parameter->form = tp_arena_adopt(&result->arena, tp_format("form_%s", sampler->glsl));
    sampler->form = TP_PHRASE(&translator->reader, "vec4(%s, %s)", parameter->form, holds);
    TP_WRITE(translator, &sampler->text, sampler->name, "uniform vec3 @; ", parameter->form);
    if (sampler->type.rows == TP_SAMPLER_FLAT)
        return;
    parameter->grid = tp_arena_adopt(&result->arena, tp_format("grid_%s", sampler->glsl));
    sampler->form = TP_PHRASE(&translator->reader, "%s(%s, %s)", form_type(sampler->type),
                              sampler->form, parameter->grid);
    TP_WRITE(translator, &sampler->text, sampler->name, "uniform vec3 @; ", parameter->grid);
}

static void parse_uniform(struct tp_translator *translator, enum tp_scope scope)
{
    const char *precision = NULL;
    struct tp_symbol *symbol =
        tp_parse_uniform(translator, tp_parse_type(translator, &precision), scope);
    TP_WRITE(translator, &symbol->text, symbol->name, "uniform $; ",
             tp_spell_variable(translator, precision, symbol));
    if (symbol->type.base == TP_BASE_SAMPLER)
        add_form(translator, symbol);
}

/* Its qualifiers wait until it is known which function sets it. */
static void parse_varying(struct tp_translator *translator)
{
    bool is_flat = !tp_accept(translator, "smooth") && tp_accept(translator, "flat");
    const char *precision = NULL;
    struct tp_type type = tp_parse_type(translator, &precision);
    const struct tp_token *name = tp_expect_name(translator);
    tp_parse_length(translator, &type);
    if (!tp_type_is_plain(type))
        tp_refuse(&translator->reader, name, "a varying holds numbers, vectors or matrices");
    struct tp_symbol *symbol = tp_declare(translator, TP_SYMBOL_VARYING, name, type);
    symbol->is_flat = is_flat || type.base != TP_BASE_FLOAT;
    symbol->text = tp_spell_variable(translator, precision, symbol);
}

/* Adds a struct's member or a function's parameter to the list that ends at `last`. */
static struct tp_symbol *parse_member(struct tp_translator *translator, struct tp_symbol ***last,
                                      enum tp_symbol_kind kind, struct tp_type type)
{
    const struct tp_token *name = tp_expect_name(translator);
    tp_parse_length(translator, &type);
    struct tp_symbol *member = tp_declare(translator, kind, name, type);
    **last = member;
    *last = &member->next;
    return member;
}

static void parse_struct(struct tp_translator *translator)
{
    const struct tp_token *name = tp_expect_name(translator);
    struct tp_symbol *symbol =
        tp_declare(translator, TP_SYMBOL_STRUCT, name, tp_vector_type(TP_BASE_STRUCT, 1));
    symbol->type.structure = symbol;
    struct tp_symbol **last = &symbol->members;
    TP_WRITE(translator, &symbol->text, name, "struct @ { ", symbol->glsl);
    tp_expect(translator, "{");
    tp_scope_open(translator);
    while (!tp_accept(translator, "}")) {
        const char *precision = NULL;
        struct tp_type type = tp_parse_type(translator, &precision);
        if (type.base == TP_BASE_SAMPLER)
            tp_refuse(&translator->reader, translator->token, "a struct cannot hold a sampler");
        do {
            const struct tp_symbol *member =
                parse_member(translator, &last, TP_SYMBOL_VARIABLE, type);
            TP_WRITE(translator, &symbol->text, member->name, "$; ",
                     tp_spell_variable(translator, precision, member));
        } while (tp_accept(translator, ","));
        tp_expect(translator, ";");
    }
    tp_scope_close(translator);
    TP_WRITE(translator, &symbol->text, name, "}; ");
}

static void parse_constants(struct tp_translator *translator)
{
    const char *precision = NULL;
    struct tp_type type = tp_parse_type(translator, &precision);
    do
        tp_parse_variable(translator, TP_SYMBOL_CONSTANT, precision, type);
    while (tp_accept(translator, ","));
}

static void parse_parameter(struct tp_translator *translator, struct tp_symbol *function,
                            struct tp_symbol ***last)
{
    enum tp_symbol_kind kind =
        tp_accept(translator, "const") ? TP_SYMBOL_CONSTANT : TP_SYMBOL_VARIABLE;
    int way = tp_token_among(translator->token, TP_NAMES("in", "out", "inout"));
    const char *qualifier = way < 0 ? "in" : tp_take(translator)->word->text;
    const char *precision = NULL;
    struct tp_symbol *parameter =
        parse_member(translator, last, kind, tp_parse_type(translator, &precision));
    parameter->is_output = way > 0;
    TP_WRITE(translator, &function->text, parameter->name, "@@ $",
             parameter == function->members ? "" : ", ", qualifier,
             tp_spell_variable(translator, precision, parameter));
    if (parameter->type.base == TP_BASE_SAMPLER) {
        parameter->form = TP_PHRASE(&translator->reader, "form_%s", parameter->glsl);
        TP_WRITE(translator, &function->text, parameter->name, ", @ @", form_type(parameter->type),
                 parameter->form);
    }
}

static void parse_function(struct tp_translator *translator)
{
    const char *precision = NULL;
    struct tp_type type = tp_parse_type(translator, &precision);
    const struct tp_token *name = tp_expect_name(translator);
    if (!tp_accept(translator, "("))
        tp_refuse(&translator->reader, name,
                  "outside a function, %s must be a const, a uniform or a varying",
                  name->word->text);
    struct tp_symbol *function = tp_declare(translator, TP_SYMBOL_FUNCTION, name, type);
    TP_WRITE(translator, &function->text, name, "@@@ @(", precision,
             tp_spell_type(translator, name, type),
             type.length ? TP_PHRASE(&translator->reader, "[%d]", type.length) : "",
             function->glsl);
    if (type.length)
        tp_need_es300(translator, name, "arrays as values");

    tp_scope_open(translator);
    struct tp_symbol **last = &function->members;
    if (tp_token_is(translator->token, "void"))
        tp_take(translator);
    for (bool more = !tp_token_is(translator->token, ")"); more; more = tp_accept(translator, ","))
        parse_parameter(translator, function, &last);
    tp_expect(translator, ")");
    int processor = tp_token_among(name, TP_NAMES("vertex", "fragment", "light"));
    if (processor >= 0 && (function->members || type.base != TP_BASE_VOID))
        tp_refuse(&translator->reader, name, "write it as \"void %s()\"", name->word->text);
    if (processor >= 0)
        translator->stage = function->stages = 1U << processor;
    TP_WRITE(translator, &function->text, name, ") { $} ", tp_parse_block(translator));
    tp_scope_close(translator);
}

static void parse_declaration(struct tp_translator *translator)
{
    int scope = tp_token_among(translator->token, TP_NAMES("uniform", "instance", "global"));
    if (scope >= 0) {
        tp_take(translator);
        if (scope != TP_SCOPE_MATERIAL)
            tp_expect(translator, "uniform");
        parse_uniform(translator, (enum tp_scope)scope);
    } else if (tp_accept(translator, "render_mode")) {
        do
            parse_render_mode(translator);
        while (tp_accept(translator, ","));
    } else if (tp_accept(translator, "group_uniforms")) {
        tp_parse_group(translator);
    } else if (tp_accept(translator, "varying")) {
        parse_varying(translator);
    } else if (tp_accept(translator, "struct")) {
        parse_struct(translator);
    } else if (tp_accept(translator, "const")) {
        parse_constants(translator);
    } else if (!tp_token_is(translator->token, ";")) {
        parse_function(translator);
        return;
    }
    tp_expect(translator, ";");
}

void tp_parse_shader(struct tp_translator *translator)
{
    parse_shader_type(translator);
    while (translator->token->kind != TP_TOKEN_END) {
        translator->owner = NULL;
        translator->stage = TP_IN_HELPER;
        translator->operators = 0;
        parse_declaration(translator);
    }
}
