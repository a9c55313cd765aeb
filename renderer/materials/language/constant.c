/* Values that are known before the shader runs: defaults, ranges and the lengths of arrays. */
#include <math.h>
#include <stdint.h>
#include <string.h>

#include "renderer/materials/language/parser.h"

static double *make_values(struct tp_translator *translator, int count)
{
    return tp_arena_alloc(&translator->reader.arena, (size_t)count, sizeof(double));
}

struct tp_expression tp_parse_number(struct tp_translator *translator)
{
    const struct tp_token *token = tp_take(translator);
    const char *text = token->word->text;
    bool hex = text[0] == '0' && (text[1] == 'x' || text[1] == 'X');
    char *end = NULL;
    double *value = make_values(translator, 1);
    *value = hex ? (double)strtoull(text, &end, 16) : strtod(text, &end);

    enum tp_base base = !hex && strpbrk(text, ".eEfF") ? TP_BASE_FLOAT : TP_BASE_INT;
    int digits = (int)(end - text);
    if (*end && strchr(base == TP_BASE_FLOAT ? "fF" : "uU", *end)) {
        base = base == TP_BASE_FLOAT ? base : TP_BASE_UINT;
        end++;
    }
    if (*end || (base != TP_BASE_FLOAT && *value > UINT32_MAX))
        tp_refuse(&translator->reader, token, "%s is not a number that a shader can hold", text);

    struct tp_reader *reader = &translator->reader;
    if (base == TP_BASE_FLOAT)
        text = TP_PHRASE(reader, "%.*s%s", digits, text, strpbrk(text, ".eE") ? "" : ".0");
    else if (!hex) /* where GLSL would take a leading zero for octal */
        text = TP_PHRASE(reader, "%.0f%s", *value, base == TP_BASE_UINT ? "u" : "");
    if (base == TP_BASE_UINT)
        tp_need_es300(translator, token, "unsigned integers");
    struct tp_expression number = {token, tp_vector_type(base, 1), .values = value,
                                   .is_constant = true};
    TP_WRITE(translator, &number.text, token, "@", text);
    return number;
}

static double convert(double value, enum tp_base base)
{
    if (base == TP_BASE_BOOL)
        return value != 0;
    return base == TP_BASE_FLOAT ? value : trunc(value);
}

static double apply(const char *mark, double a, double b)
{
    switch (mark[0]) {
    case '+':
        return a + b;
    case '-':
        return a - b;
    case '*':
        return a * b;
    case '/':
        return a / b;
    case '%':
        return fmod(a, b);
    default:
        return floor(a * exp2(mark[0] == '<' ? b : -b));
    }
}

const double *tp_fold_operator(struct tp_translator *translator, const struct tp_token *mark,
                               const struct tp_expression *left, const struct tp_expression *right)
{
    int left_size = tp_type_size(left->type);
    int right_size = tp_type_size(right->type);
    bool has_scalar = left_size == 1 || right_size == 1;
    if (!left->values || !right->values || left->type.length || right->type.length ||
        tp_token_among(mark, TP_NAMES("+", "-", "*", "/", "%", "<<", ">>")) < 0 ||
        (!has_scalar && (left_size != right_size || left->type.columns + right->type.columns > 2)))
        return NULL;
    int size = left_size > right_size ? left_size : right_size;
    enum tp_base base = right->type.base == TP_BASE_FLOAT ? TP_BASE_FLOAT : left->type.base;
    double *values = make_values(translator, size);
    for (int i = 0; i < size; i++)
        values[i] = convert(
            apply(mark->word->text, left->values[i % left_size], right->values[i % right_size]),
            base);
    return values;
}

const double *tp_fold_constructor(struct tp_translator *translator, struct tp_type type,
                                  const struct tp_expression *arguments)
{
    int given = 0;
    for (const struct tp_expression *argument = arguments; argument; argument = argument->next) {
        if (!argument->values || (argument->type.columns > 1 && !type.length))
            return NULL;
        given += tp_type_size(argument->type);
    }
    int size = tp_type_size(type);
    if (!arguments || !tp_type_is_plain(type) || (given < size && (given > 1 || type.length)))
        return NULL;
    double *values = make_values(translator, size);
    if (given < size) {
        int stride = type.columns > 1 ? type.rows + 1 : 1;
        for (int i = 0; i < size; i += stride)
            values[i] = convert(arguments->values[0], type.base);
        return values;
    }
    for (int filled = 0; arguments; arguments = arguments->next) {
        for (int i = 0; i < tp_type_size(arguments->type) && filled < size; i++)
            values[filled++] = convert(arguments->values[i], type.base);
    }
    return values;
}

double tp_parse_known_number(struct tp_translator *translator, const char *what)
{
    struct tp_expression number = tp_parse_expression(translator);
    if (!number.values || tp_type_size(number.type) != 1 || !isfinite(number.values[0]))
        tp_refuse(&translator->reader, number.at,
                  "%s must be a number, or arithmetic on numbers and constants", what);
    return number.values[0];
}
