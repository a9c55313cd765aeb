/* The expression of an `#if`. It is worked out in doubles, which neither overflow nor trap. */
#include <math.h>
#include <stdint.h>

#include "renderer/materials/language/macro.h"

struct condition {
    struct tp_reader *reader;
    const struct tp_token *directive;
    const struct tp_token *next;
};

_Noreturn static void refuse(const struct condition *condition)
{
    tp_refuse(condition->reader, condition->directive, "#%s cannot be worked out at %s",
              condition->directive->word->text,
              condition->next ? condition->next->word->text : "the end of the line");
}

static bool accept(struct condition *condition, const char *text)
{
    bool found = condition->next && tp_token_is(condition->next, text);
    if (found)
        condition->next = condition->next->next;
    return found;
}

static int32_t bits_of(double value)
{
    return fabs(value) <= INT32_MAX ? (int32_t)value : 0;
}

static double apply(const struct tp_token *mark, double a, double b)
{
    double quotient = a == trunc(a) && b == trunc(b) ? trunc(a / b) : a / b;
    const struct {
        const char *mark;
        double value;
    } results[] = {
        {"||", a != 0 || b != 0},
        {"^^", (a != 0) != (b != 0)},
        {"&&", a != 0 && b != 0},
        {"|", bits_of(a) | bits_of(b)},
        {"^", bits_of(a) ^ bits_of(b)},
        {"&", bits_of(a) & bits_of(b)},
        {"==", a == b},
        {"!=", a != b},
        {"<", a < b},
        {">", a > b},
        {"<=", a <= b},
        {">=", a >= b},
        {"<<", a * exp2(b)},
        {">>", floor(a / exp2(b))},
        {"+", a + b},
        {"-", a - b},
        {"*", a * b},
        {"/", quotient},
        {"%", fmod(a, b)},
    };
    size_t i = 0;
    while (i + 1 < TP_COUNT(results) && !tp_token_is(mark, results[i].mark))
        i++;
    return results[i].value;
}

static double binary(struct condition *condition, int weakest);

/* As in C, a name that is no macro counts as 0. */
static double operand(struct condition *condition)
{
    const struct tp_token *token = condition->next;
    if (!token || (token->kind != TP_TOKEN_NAME && token->kind != TP_TOKEN_NUMBER))
        refuse(condition);
    condition->next = token->next;
    return token->kind == TP_TOKEN_NAME ? tp_token_is(token, "true")
                                        : strtod(token->word->text, NULL);
}

static double unary(struct condition *condition)
{
    double value = 0;
    tp_nest(condition->reader, condition->directive);
    if (accept(condition, "(")) {
        value = binary(condition, 1);
        if (!accept(condition, ")"))
            refuse(condition);
    } else if (accept(condition, "!")) {
        value = unary(condition) == 0;
    } else if (accept(condition, "-")) {
        value = -unary(condition);
    } else if (accept(condition, "~")) {
        value = ~bits_of(unary(condition));
    } else {
        value = accept(condition, "+") ? unary(condition) : operand(condition);
    }
    condition->reader->nesting--;
    return value;
}

static double binary(struct condition *condition, int weakest)
{
    double value = unary(condition);
    while (condition->next && tp_token_precedence(condition->next) >= weakest) {
        const struct tp_token *mark = condition->next;
        condition->next = mark->next;
        value = apply(mark, value, binary(condition, tp_token_precedence(mark) + 1));
    }
    return value;
}

/* Before macros are expanded, since that would take the names away. */
static void answer_defined(struct condition *condition, struct tp_token *token)
{
    for (; token; token = token->next) {
        if (!tp_token_is(token, "defined"))
            continue;
        condition->next = token->next;
        bool bracketed = accept(condition, "(");
        const struct tp_token *name = condition->next;
        if (!name || name->kind != TP_TOKEN_NAME)
            refuse(condition);
        condition->next = name->next;
        if (bracketed && !accept(condition, ")"))
            refuse(condition);
        *token = *tp_tokenize(condition->reader, name->file, name->word->macro ? "1" : "0");
        token->next = bracketed ? name->next->next : name->next;
    }
}

bool tp_condition_holds(struct tp_reader *reader, struct tp_token *directive)
{
    struct condition condition = {reader, directive};
    struct tp_tokens expanded = {0};
    answer_defined(&condition, directive->next);
    tp_macros_expand(reader, directive->next, &expanded);
    condition.next = expanded.first;
    double value = binary(&condition, 1);
    if (condition.next || !isfinite(value))
        refuse(&condition);
    return value != 0;
}
