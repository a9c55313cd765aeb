/* Operators and names. They are written in the order that they are read, since the two languages
 * agree on precedence. */
#include <string.h>

#include "renderer/materials/language/parser.h"

enum {
    MAX_OPERATORS = 2000 /* in a statement, since compilers recurse over them */
};

static const char *stage_name(unsigned stage)
{
    if (stage & TP_IN_HELPER)
        return "a function of your own";
    if (stage & TP_IN_VERTEX)
        return "vertex()";
    return stage & TP_IN_FRAGMENT ? "fragment()" : "light()";
}

struct tp_rope tp_text_of(struct tp_translator *translator, const struct tp_expression *expression)
{
    if (expression->elements)
        tp_need_es300(translator, expression->at, "arrays as values");
    return expression->text;
}

void tp_note_write(struct tp_translator *translator, const struct tp_expression *target)
{
    struct tp_reader *reader = &translator->reader;
    const struct tp_builtin *builtin = target->builtin;
    struct tp_symbol *variable = target->variable;
    unsigned stage = translator->stage;
    if (builtin && !(builtin->writers & stage))
        tp_refuse(reader, target->at, "%s cannot be changed in %s", builtin->name,
                  stage_name(stage));
    if (builtin)
        translator->written[builtin - tp_builtins] |= stage;
    if (!variable || variable->kind == TP_SYMBOL_VARIABLE)
        return;
    const char *name = variable->name->word->text;
    if (variable->kind != TP_SYMBOL_VARYING)
        tp_refuse(reader, target->at, "%s is a %s, and cannot be changed", name,
                  variable->kind == TP_SYMBOL_UNIFORM ? "uniform" : "constant");
    variable->writers |= stage;
    if (variable->writers != TP_IN_VERTEX && variable->writers != TP_IN_FRAGMENT)
        tp_refuse(reader, target->at,
                  "the varying %s may be set in vertex() or in fragment(), and nowhere else", name);
}

static struct tp_expression parse_builtin(struct tp_translator *translator,
                                          const struct tp_token *name)
{
    const struct tp_builtin *builtin = tp_builtins;
    while (builtin->name && !tp_token_is(name, builtin->name))
        builtin++;
    if (!builtin->name || translator->spec->language != TP_LANGUAGE_SPATIAL)
        tp_refuse_name(translator, name, "name", NULL);
    if (!(builtin->readers & translator->stage))
        tp_refuse(&translator->reader, name, "%s belongs to %s, and is unknown in %s",
                  builtin->name, stage_name(builtin->readers), stage_name(translator->stage));
    tp_heed(translator, name, builtin->support);
    translator->used[builtin - tp_builtins] |= translator->stage;

    struct tp_expression value = {name, .is_constant = builtin->constant != 0, .builtin = builtin};
    tp_type_find(builtin->type, &value.type);
    value.values = value.is_constant ? &builtin->constant : NULL;
    TP_WRITE(translator, &value.text, name, TP_NAME_PREFIX "@", builtin->name);
    return value;
}

static struct tp_expression parse_name(struct tp_translator *translator)
{
    static const double truths[] = {0, 1};
    const struct tp_token *name = tp_take(translator);
    int truth = tp_token_among(name, TP_NAMES("false", "true"));
    struct tp_symbol *symbol = name->word->symbol;
    struct tp_expression value = {name, tp_vector_type(TP_BASE_BOOL, 1), .is_constant = true};
    if (truth >= 0) {
        value.values = &truths[truth];
        TP_WRITE(translator, &value.text, name, "@", name->word->text);
        return value;
    }
    if (!symbol)
        return parse_builtin(translator, name);
    if (symbol->kind == TP_SYMBOL_FUNCTION)
        tp_refuse(&translator->reader, name, "%s is a function, so it needs brackets",
                  name->word->text);
    tp_use(translator, symbol);
    value = (struct tp_expression){name,           symbol->type,        {0},
                                   symbol->values, symbol->is_constant, symbol};
    TP_WRITE(translator, &value.text, name, "@", symbol->glsl);
    if (symbol->form)
        TP_WRITE(translator, &value.text, name, ", @", symbol->form);
    return value;
}

static struct tp_expression parse_primary(struct tp_translator *translator)
{
    const struct tp_token *token = translator->token;
    if (token->kind == TP_TOKEN_NUMBER)
        return tp_parse_number(translator);
    if (tp_token_is(token, "{") || tp_starts_type(token) ||
        (token->kind == TP_TOKEN_NAME && tp_token_is(token->next, "(")))
        return tp_parse_call(translator);
    if (token->kind == TP_TOKEN_NAME)
        return parse_name(translator);
    if (!tp_token_is(tp_take(translator), "("))
        tp_refuse(&translator->reader, token, "expected a value, but found \"%s\"",
                  token->word->text);
    struct tp_expression inner = tp_parse_expression(translator);
    tp_expect(translator, ")");
    struct tp_rope text = {0};
    TP_WRITE(translator, &text, token, inner.type.base == TP_BASE_SAMPLER ? "$" : "($)",
             inner.text);
    inner.text = text;
    return inner;
}

static void parse_index(struct tp_translator *translator, struct tp_expression *value)
{
    struct tp_expression index = tp_parse_expression(translator);
    tp_expect(translator, "]");
    value->text = tp_text_of(translator, value);
    TP_WRITE(translator, &value->text, index.at, "[$]", index.text);
    int size = tp_type_size(value->type);
    if (value->type.length)
        value->type.length = 0;
    else if (value->type.columns > 1)
        value->type.columns = 1;
    else
        value->type.rows = 1;
    int step = tp_type_size(value->type);
    bool known = value->values && index.values && index.values[0] >= 0 &&
                 index.values[0] * step + step <= size;
    value->values = known ? value->values + (int)index.values[0] * step : NULL;
    value->is_constant &= index.is_constant;
    value->elements = NULL;
}

static void parse_member(struct tp_translator *translator, struct tp_expression *value)
{
    const struct tp_token *name = tp_expect_name(translator);
    const char *text = name->word->text;
    if (value->type.length && tp_token_is(name, "length")) {
        tp_expect(translator, "(");
        tp_expect(translator, ")");
        double *length = TP_MAKE(&translator->reader, double);
        *length = value->type.length;
        *value = (struct tp_expression){name, tp_vector_type(TP_BASE_INT, 1), {0}, length, true};
        TP_WRITE(translator, &value->text, name, "@",
                 TP_PHRASE(&translator->reader, "%.0f", *length));
        return;
    }
    value->values = NULL;
    if (value->type.base == TP_BASE_STRUCT) {
        const struct tp_symbol *member = value->type.structure->members;
        while (member && member->name->word != name->word)
            member = member->next;
        if (!member)
            tp_refuse_name(translator, name, "member", NULL);
        value->type = member->type;
        text = member->glsl;
    } else if (tp_type_is_plain(value->type) && name->word->length <= 4 &&
               !text[strspn(text, "xyzwrgbastpq")]) {
        value->type = tp_vector_type(value->type.base, (int)name->word->length);
    } else {
        tp_refuse_name(translator, name, "component", NULL);
    }
    TP_WRITE(translator, &value->text, name, ".@", text);
}

static void count_operator(struct tp_translator *translator)
{
    if (++translator->operators > MAX_OPERATORS)
        tp_refuse(&translator->reader, translator->token, "a statement may have up to %d operators",
                  MAX_OPERATORS);
}

static struct tp_expression parse_postfix(struct tp_translator *translator)
{
    struct tp_expression value = parse_primary(translator);
    for (;; count_operator(translator)) {
        const struct tp_token *mark = translator->token;
        if (tp_accept(translator, "[")) {
            parse_index(translator, &value);
        } else if (tp_accept(translator, ".")) {
            parse_member(translator, &value);
        } else if (tp_accept(translator, "++") || tp_accept(translator, "--")) {
            tp_note_write(translator, &value);
            TP_WRITE(translator, &value.text, mark, "@", mark->word->text);
        } else {
            return value;
        }
    }
}

static struct tp_expression parse_unary(struct tp_translator *translator)
{
    static const double zero = 0;
    const struct tp_token *mark = translator->token;
    if (tp_token_among(mark, TP_NAMES("-", "+", "!", "~", "++", "--")) < 0)
        return parse_postfix(translator);
    tp_nest(&translator->reader, tp_take(translator));
    struct tp_expression operand = parse_unary(translator);
    translator->reader.nesting--;
    if (mark->word->length > 1)
        tp_note_write(translator, &operand);
    if (tp_token_is(mark, "~"))
        tp_need_es300(translator, mark, "bitwise operators");
    struct tp_expression nothing = {mark, tp_vector_type(operand.type.base, 1), .values = &zero};
    struct tp_expression result = {mark, operand.type, .is_constant = operand.is_constant,
                                   .values =
                                       tp_fold_operator(translator, mark, &nothing, &operand)};
    TP_WRITE(translator, &result.text, mark, " @$", mark->word->text, operand.text);
    return result;
}

static struct tp_type type_of_result(const struct tp_token *mark, struct tp_type left,
                                     struct tp_type right)
{
    if (tp_token_among(mark, TP_NAMES("||", "^^", "&&", "==", "!=", "<", ">", "<=", ">=")) >= 0)
        return tp_vector_type(TP_BASE_BOOL, 1);
    if (left.rows == 1 || (left.columns > 1 && right.rows > 1))
        return right;
    return left;
}

/* `mark` is an operator, or the assignment that applies it. */
static struct tp_rope spell_operator(struct tp_translator *translator, const struct tp_token *mark,
                                     const struct tp_expression *left,
                                     const struct tp_expression *right)
{
    if (tp_token_among(mark, TP_NAMES("&", "|", "^", "<<", ">>", "&=", "|=", "^=", "<<=", ">>=")) >=
        0)
        tp_need_es300(translator, mark, "bitwise operators");
    if (left->type.length || right->type.length)
        tp_need_es300(translator, mark, "arrays as values");
    struct tp_rope text = {0};
    if (translator->spec->es100 && mark->word->text[0] == '%') {
        tp_heed(translator, mark, TP_POLYFILLED);
        TP_WRITE(translator, &text, mark, "@($, $)",
                 tp_token_is(mark, "%") ? "spatial_remainder" : "spatial_keep_remainder",
                 left->text, right->text);
    } else {
        TP_WRITE(translator, &text, mark, "$ @ $", left->text, mark->word->text, right->text);
    }
    return text;
}

static struct tp_expression parse_binary(struct tp_translator *translator, int weakest)
{
    struct tp_expression left = parse_unary(translator);
    for (int level = 0; (level = tp_token_precedence(translator->token)) >= weakest;) {
        const struct tp_token *mark = tp_take(translator);
        count_operator(translator);
        struct tp_expression right = parse_binary(translator, level + 1);
        left = (struct tp_expression){
            left.at,
            type_of_result(mark, left.type, right.type),
            spell_operator(translator, mark, &left, &right),
            tp_fold_operator(translator, mark, &left, &right),
            left.is_constant && right.is_constant &&
                !(translator->spec->es100 && tp_token_is(mark, "%")),
        };
    }
    return left;
}

struct tp_expression tp_parse_expression(struct tp_translator *translator)
{
    tp_nest(&translator->reader, translator->token);
    struct tp_expression left = parse_binary(translator, 1);
    const struct tp_token *mark = translator->token;
    if (tp_accept(translator, "?")) {
        struct tp_expression yes = tp_parse_expression(translator);
        tp_expect(translator, ":");
        struct tp_expression no = tp_parse_expression(translator);
        TP_WRITE(translator, &left.text, mark, " ? $ : $", tp_text_of(translator, &yes),
                 tp_text_of(translator, &no));
        left = (struct tp_expression){left.at, yes.type, left.text, NULL,
                                      left.is_constant && yes.is_constant && no.is_constant};
    } else if (tp_token_among(mark, TP_NAMES("=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=",
                                             "<<=", ">>=")) >= 0) {
        tp_take(translator);
        tp_note_write(translator, &left);
        struct tp_expression right = tp_parse_expression(translator);
        left = (struct tp_expression){left.at, left.type,
                                      spell_operator(translator, mark, &left, &right)};
    }
    translator->reader.nesting--;
    return left;
}
