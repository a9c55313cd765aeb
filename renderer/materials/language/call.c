/* Calls and constructors. Godot lets a constant whole number stand for a float argument, and GLSL
 * ES does not, so those are converted here. */
#include "renderer/materials/language/parser.h"

/* Reads up to the closing mark. */
static struct tp_expression *parse_list(struct tp_translator *translator, const char *close)
{
    struct tp_expression *first = NULL;
    int operators = translator->operators;
    for (struct tp_expression **last = &first; !tp_accept(translator, close);
         last = &(*last)->next) {
        if (first)
            tp_expect(translator, tp_token_is(translator->token, ",") ? "," : close);
        translator->operators = operators;
        *last = TP_MAKE(&translator->reader, struct tp_expression);
        **last = tp_parse_expression(translator);
    }
    return first;
}

static void cast(struct tp_translator *translator, struct tp_expression *value, enum tp_base base)
{
    struct tp_rope text = {0};
    value->type.base = base;
    TP_WRITE(translator, &text, value->at, "@($)",
             tp_spell_type(translator, value->at, value->type), value->text);
    value->text = text;
}

static void coerce(struct tp_translator *translator, struct tp_expression *argument,
                   enum tp_base base)
{
    struct tp_type type = argument->type;
    if (argument->values && !type.length && tp_type_size(type) == 1 && type.base < base &&
        type.base != TP_BASE_BOOL && base <= TP_BASE_FLOAT)
        cast(translator, argument, base);
}

static struct tp_expression spell_call(struct tp_translator *translator, const struct tp_token *at,
                                       const char *name, const struct tp_expression *arguments)
{
    struct tp_expression call = {at, .is_constant = true};
    TP_WRITE(translator, &call.text, at, " @(", name);
    for (const struct tp_expression *argument = arguments; argument; argument = argument->next) {
        TP_WRITE(translator, &call.text, argument->at, argument->next ? "$, " : "$",
                 tp_text_of(translator, argument));
        call.is_constant &= argument->is_constant;
    }
    TP_WRITE(translator, &call.text, at, ")");
    return call;
}

static struct tp_expression make_array(struct tp_translator *translator, const struct tp_token *at,
                                       struct tp_type type, struct tp_expression *elements)
{
    int count = 0;
    for (struct tp_expression *element = elements; element; element = element->next, count++) {
        coerce(translator, element, type.base);
        if (element->type.length)
            tp_refuse(&translator->reader, at, "an array cannot hold arrays");
    }
    if (!count || count > TP_MAX_ARRAY_LENGTH)
        tp_refuse(&translator->reader, at, "an array has from 1 to %d elements",
                  TP_MAX_ARRAY_LENGTH);
    if (type.length > 0 && count != type.length)
        tp_refuse(&translator->reader, at, "expected %d elements, but found %d", type.length,
                  count);
    type.length = count;
    struct tp_expression array = {at, .elements = elements};
    if (!translator->spec->es100)
        array = spell_call(
            translator, at,
            TP_PHRASE(&translator->reader, "%s[%d]", tp_spell_type(translator, at, type), count),
            elements);
    array.type = type;
    array.values = tp_fold_constructor(translator, type, elements);
    return array;
}

/* Fits the arguments to a function's parameters, or a struct's members. */
static void match(struct tp_translator *translator, const struct tp_token *at,
                  const struct tp_symbol *callee, struct tp_expression *argument)
{
    const struct tp_symbol *member = callee->members;
    for (; member && argument; member = member->next, argument = argument->next) {
        coerce(translator, argument, member->type.base);
        if (member->is_output)
            tp_note_write(translator, argument);
    }
    if (member || argument)
        tp_refuse(&translator->reader, at, "too %s arguments for %s", member ? "few" : "many",
                  callee->name->word->text);
}

static struct tp_expression parse_constructor(struct tp_translator *translator)
{
    const struct tp_token *at = translator->token;
    const char *precision = NULL;
    struct tp_type type = tp_parse_type(translator, &precision);
    tp_expect(translator, "(");
    struct tp_expression *arguments = parse_list(translator, ")");
    if (type.length)
        return make_array(translator, at, type, arguments);
    if (type.base == TP_BASE_STRUCT)
        match(translator, at, type.structure, arguments);
    struct tp_expression value =
        spell_call(translator, at, tp_spell_type(translator, at, type), arguments);
    value.type = type;
    value.values = tp_fold_constructor(translator, type, arguments);
    return value;
}

/* The largest of the arguments' types, in the highest of their bases. */
static struct tp_type widest_of(const struct tp_expression *arguments)
{
    struct tp_type widest = tp_vector_type(TP_BASE_BOOL, 1);
    for (; arguments; arguments = arguments->next) {
        struct tp_type type = tp_element_type(arguments->type);
        if (!tp_type_is_plain(type))
            continue;
        enum tp_base base = type.base > widest.base ? type.base : widest.base;
        widest = tp_type_size(type) > tp_type_size(widest) ? type : widest;
        widest.base = base;
    }
    return widest;
}

static struct tp_type result_type(enum tp_result result, struct tp_type widest)
{
    const struct tp_type types[] = {
        [TP_RESULT_WIDEST] = {TP_BASE_FLOAT, widest.rows, widest.columns},
        [TP_RESULT_NUMERIC] = widest,
        [TP_RESULT_FLOAT] = {TP_BASE_FLOAT, 1, 1},
        [TP_RESULT_BOOL] = {TP_BASE_BOOL, 1, 1},
        [TP_RESULT_BOOLS] = {TP_BASE_BOOL, widest.rows, 1},
        [TP_RESULT_INTS] = {TP_BASE_INT, widest.rows, 1},
        [TP_RESULT_UINTS] = {TP_BASE_UINT, widest.rows, 1},
        [TP_RESULT_FLOATS] = {TP_BASE_FLOAT, widest.rows, 1},
        [TP_RESULT_UINT] = {TP_BASE_UINT, 1, 1},
        [TP_RESULT_VEC2] = {TP_BASE_FLOAT, 2, 1},
        [TP_RESULT_IVEC2] = {TP_BASE_INT, 2, 1},
        [TP_RESULT_VEC4] = {TP_BASE_FLOAT, 4, 1},
        [TP_RESULT_MATRIX] = {TP_BASE_FLOAT, widest.rows, widest.rows},
    };
    return types[result];
}

/* What a whole number among the arguments stands for. */
static enum tp_base argument_base(const struct tp_builtin_function *function,
                                  const struct tp_token *name, struct tp_type widest)
{
    if (tp_token_among(
            name, TP_NAMES("texelFetch", "textureSize", "textureGather", "intBitsToFloat")) >= 0)
        return TP_BASE_INT;
    if (function->result == TP_RESULT_FLOATS || function->result == TP_RESULT_VEC2)
        return TP_BASE_UINT;
    return function->result == TP_RESULT_NUMERIC ? widest.base : TP_BASE_FLOAT;
}

static struct tp_expression call_builtin(struct tp_translator *translator,
                                         const struct tp_token *name,
                                         struct tp_expression *arguments)
{
    const struct tp_builtin_function *function = tp_builtin_functions;
    while (function->name && !tp_token_is(name, function->name))
        function++;
    if (!function->name)
        tp_refuse_name(translator, name, "function", NULL);
    tp_heed(translator, name, function->support);
    translator->has_samplers |= arguments && arguments->type.base == TP_BASE_SAMPLER;
    if (tp_token_is(name, "modf") && arguments && arguments->next)
        tp_note_write(translator, arguments->next);

    bool es100 = translator->spec->es100;
    struct tp_type widest = widest_of(arguments);
    /* GLSL ES 1.00 has these for floats alone. */
    bool by_floats = es100 && (function->result == TP_RESULT_NUMERIC || tp_token_is(name, "mix"));
    for (struct tp_expression *argument = arguments; argument; argument = argument->next) {
        coerce(translator, argument, argument_base(function, name, widest));
        if (by_floats && argument->type.base < TP_BASE_FLOAT &&
            (widest.base < TP_BASE_FLOAT || argument->type.base == TP_BASE_BOOL))
            cast(translator, argument, TP_BASE_FLOAT);
    }
    struct tp_expression call =
        spell_call(translator, name, function->glsl ? function->glsl : function->name, arguments);
    call.type = result_type(function->result, widest);
    if (function->result == TP_RESULT_IVEC2 && arguments &&
        (arguments->type.rows == TP_SAMPLER_LAYERS || arguments->type.rows == TP_SAMPLER_VOLUME))
        call.type.rows = 3;
    call.is_constant &= !function->glsl && !(es100 && function->support == TP_POLYFILLED);
    if (by_floats && call.type.base != TP_BASE_FLOAT)
        cast(translator, &call, call.type.base);
    return call;
}

struct tp_expression tp_parse_call(struct tp_translator *translator)
{
    if (tp_starts_type(translator->token))
        return parse_constructor(translator);
    const struct tp_token *name = tp_take(translator);
    if (tp_token_is(name, "{")) {
        struct tp_expression *elements = parse_list(translator, "}");
        struct tp_type type = elements ? tp_element_type(elements->type) : (struct tp_type){0};
        if (tp_type_is_plain(type))
            type.base = widest_of(elements).base;
        return make_array(translator, name, type, elements);
    }
    tp_expect(translator, "(");
    struct tp_expression *arguments = parse_list(translator, ")");
    struct tp_symbol *function = name->word->symbol;
    if (!function || function->kind != TP_SYMBOL_FUNCTION)
        return call_builtin(translator, name, arguments);
    if (function == translator->owner)
        tp_refuse(&translator->reader, name, "a function cannot call itself");
    match(translator, name, function, arguments);
    tp_use(translator, function);
    struct tp_expression call = spell_call(translator, name, function->glsl, arguments);
    call.type = function->type;
    call.is_constant = false;
    return call;
}
