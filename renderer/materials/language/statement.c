/* Statements, and the declarations of variables. */
#include "renderer/materials/language/parser.h"

/* A `switch` in GLSL ES 1.00, which has none. It becomes a loop that runs once, for `break` to
 * leave, round an `if` for each label. */
struct tp_choice {
    const char *name; /* of its variables, less their last letter */
    bool continues;
};

static struct tp_rope parse_statement(struct tp_translator *translator);

/* An array that GLSL ES 1.00 can only fill one element at a time. */
static void fill_array(struct tp_translator *translator, struct tp_symbol *array,
                       const struct tp_expression *element)
{
    for (int i = 0; element; element = element->next, i++)
        TP_WRITE(translator, &array->setup, element->at, "@[@] = $; ", array->glsl,
                 TP_PHRASE(&translator->reader, "%d", i), element->text);
}

struct tp_symbol *tp_parse_variable(struct tp_translator *translator, enum tp_symbol_kind kind,
                                    const char *precision, struct tp_type type)
{
    const struct tp_token *name = tp_expect_name(translator);
    tp_parse_length(translator, &type);
    if (type.base == TP_BASE_SAMPLER || type.base == TP_BASE_VOID)
        tp_refuse(&translator->reader, name, "a variable cannot be a %s", tp_type_name(type));
    /* A local name is not yet in scope in its own value. */
    struct tp_symbol *symbol = translator->depth ? NULL : tp_declare(translator, kind, name, type);
    struct tp_expression value = {0};
    if (kind == TP_SYMBOL_CONSTANT || tp_token_is(translator->token, "=")) {
        tp_expect(translator, "=");
        value = tp_parse_expression(translator);
    }
    if (type.length == TP_UNSIZED && value.type.length)
        type.length = value.type.length;
    if (value.at && type.length != value.type.length)
        tp_refuse(&translator->reader, name, "the value of %s has another length than its type",
                  name->word->text);
    symbol = symbol ? symbol : tp_declare(translator, kind, name, type);
    symbol->type = type;
    symbol->is_constant = kind == TP_SYMBOL_CONSTANT && value.is_constant;
    if (kind == TP_SYMBOL_CONSTANT && tp_type_is_plain(type) &&
        tp_type_size(type) == tp_type_size(value.type))
        symbol->values = value.values;

    TP_WRITE(translator, &symbol->text, name, symbol->is_constant ? "const $" : "$",
             tp_spell_variable(translator, precision, symbol));
    if (value.at && type.length && !value.elements)
        tp_need_es300(translator, name, "arrays as values");
    if (value.elements)
        fill_array(translator, symbol, value.elements);
    else if (value.at && !symbol->depth && !symbol->is_constant)
        TP_WRITE(translator, &symbol->setup, name, "@ = $; ", symbol->glsl, value.text);
    else if (value.at)
        TP_WRITE(translator, &symbol->text, name, " = $", value.text);
    else if (tp_type_is_plain(type) && !type.length) /* or a frame could differ from run to run */
        TP_WRITE(translator, &symbol->text, name, " = @(0)", tp_type_name(type));
    TP_WRITE(translator, &symbol->text, name, "; ");
    return symbol;
}

/* Expressions with commas between, up to `end`, which is taken. */
static struct tp_rope parse_expressions(struct tp_translator *translator, const char *end)
{
    struct tp_rope text = {0};
    for (bool more = !tp_token_is(translator->token, end); more;) {
        struct tp_expression value = tp_parse_expression(translator);
        more = tp_accept(translator, ",");
        TP_WRITE(translator, &text, value.at, more ? "$, " : "$", tp_text_of(translator, &value));
    }
    tp_expect(translator, end);
    return text;
}

/* A declaration or expressions, with the semicolon. `count` gets the number of GLSL statements. */
static struct tp_rope parse_simple(struct tp_translator *translator, int *count)
{
    const struct tp_token *at = translator->token;
    struct tp_rope text = {0};
    bool is_constant = tp_accept(translator, "const");
    *count = 0;
    if (!is_constant && at->kind == TP_TOKEN_NAME && at->next->kind == TP_TOKEN_NAME &&
        !at->word->symbol && !tp_starts_type(at))
        tp_refuse_name(translator, at, "type", NULL);
    if (!is_constant && (!tp_starts_type(at) || tp_token_is(at->next, "("))) {
        TP_WRITE(translator, &text, at, "$; ", parse_expressions(translator, ";"));
        return text;
    }
    const char *precision = NULL;
    struct tp_type type = tp_parse_type(translator, &precision);
    do {
        const struct tp_symbol *symbol = tp_parse_variable(
            translator, is_constant ? TP_SYMBOL_CONSTANT : TP_SYMBOL_VARIABLE, precision, type);
        TP_WRITE(translator, &text, at, "$$", symbol->text, symbol->setup);
        *count += symbol->setup.first ? 2 : 1;
    } while (tp_accept(translator, ","));
    tp_expect(translator, ";");
    return text;
}

struct tp_rope tp_parse_block(struct tp_translator *translator)
{
    struct tp_rope text = {0};
    tp_expect(translator, "{");
    while (!tp_token_is(translator->token, "}") && translator->token->kind != TP_TOKEN_END)
        TP_WRITE(translator, &text, NULL, "$", parse_statement(translator));
    tp_expect(translator, "}");
    return text;
}

/* A statement in a scope and braces of its own. */
static struct tp_rope parse_body(struct tp_translator *translator)
{
    const struct tp_token *at = translator->token;
    struct tp_rope text = {0};
    tp_scope_open(translator);
    TP_WRITE(translator, &text, at, "{ $} ",
             tp_token_is(at, "{") ? tp_parse_block(translator) : parse_statement(translator));
    tp_scope_close(translator);
    return text;
}

static struct tp_rope parse_loop_body(struct tp_translator *translator)
{
    struct tp_choice *outer = translator->choice;
    translator->choice = NULL;
    struct tp_rope body = parse_body(translator);
    translator->choice = outer;
    return body;
}

static struct tp_rope parse_condition(struct tp_translator *translator)
{
    tp_expect(translator, "(");
    return parse_expressions(translator, ")");
}

static void parse_if(struct tp_translator *translator, const struct tp_token *at,
                     struct tp_rope *text)
{
    TP_WRITE(translator, text, at, "if ($) ", parse_condition(translator));
    TP_WRITE(translator, text, at, "$", parse_body(translator));
    at = translator->token;
    if (tp_accept(translator, "else"))
        TP_WRITE(translator, text, at, "else $", parse_body(translator));
}

static void parse_while(struct tp_translator *translator, const struct tp_token *at,
                        struct tp_rope *text)
{
    TP_WRITE(translator, text, at, "while ($) ", parse_condition(translator));
    TP_WRITE(translator, text, at, "$", parse_loop_body(translator));
}

static void parse_do(struct tp_translator *translator, const struct tp_token *at,
                     struct tp_rope *text)
{
    TP_WRITE(translator, text, at, "do $", parse_loop_body(translator));
    tp_expect(translator, "while");
    TP_WRITE(translator, text, at, "while ($); ", parse_condition(translator));
    tp_expect(translator, ";");
}

static void parse_for(struct tp_translator *translator, const struct tp_token *at,
                      struct tp_rope *text)
{
    int count = 0;
    tp_scope_open(translator);
    tp_expect(translator, "(");
    struct tp_rope start = parse_simple(translator, &count);
    TP_WRITE(translator, text, at, count > 1 ? "{ $for (; " : "{ for ($", start);
    TP_WRITE(translator, text, at, "$; ", parse_expressions(translator, ";"));
    TP_WRITE(translator, text, at, "$) ", parse_expressions(translator, ")"));
    TP_WRITE(translator, text, at, "$} ", parse_loop_body(translator));
    tp_scope_close(translator);
}

static void spell_continue(struct tp_translator *translator, const struct tp_token *at,
                           struct tp_rope *text)
{
    struct tp_choice *choice = translator->choice;
    if (!choice) {
        TP_WRITE(translator, text, at, "continue; ");
        return;
    }
    choice->continues = true;
    TP_WRITE(translator, text, at, "{ @c = true; break; } ", choice->name);
}

/* Reads a label and its statements. Adds a test for the label to `matches`. */
static void parse_case(struct tp_translator *translator, const char *name, struct tp_rope *text,
                       struct tp_rope *matches)
{
    const struct tp_token *at = translator->token;
    const char *label = NULL;
    if (!tp_accept(translator, "default")) {
        tp_expect(translator, "case");
        label = TP_PHRASE(&translator->reader, "%.0f", tp_parse_known_number(translator, "a case"));
    }
    tp_expect(translator, ":");
    if (!name) {
        TP_WRITE(translator, text, at, label ? "case @: { " : "default: { ", label);
    } else if (label) {
        TP_WRITE(translator, matches, at, " || @v == @", name, label);
        TP_WRITE(translator, text, at, "if (@v == @) @r = true; if (@r) { ", name, label, name,
                 name);
    } else {
        TP_WRITE(translator, text, at, "if (!@m) @r = true; if (@r) { ", name, name, name);
    }
    tp_scope_open(translator);
    while (tp_token_among(translator->token, TP_NAMES("case", "default", "}")) < 0)
        TP_WRITE(translator, text, at, "$", parse_statement(translator));
    tp_scope_close(translator);
    TP_WRITE(translator, text, at, "} ");
}

static void parse_switch(struct tp_translator *translator, const struct tp_token *at,
                         struct tp_rope *text)
{
    struct tp_rope value = parse_condition(translator);
    struct tp_choice *outer = translator->choice;
    struct tp_choice choice = {0};
    if (translator->spec->es100) {
        choice.name = TP_PHRASE(&translator->reader, "switch%d", translator->depth);
        translator->choice = &choice;
    }
    const char *name = choice.name;
    struct tp_rope cases = {0};
    struct tp_rope matches = {0};
    tp_expect(translator, "{");
    while (!tp_accept(translator, "}"))
        parse_case(translator, name, &cases, &matches);
    translator->choice = outer;
    if (!name) {
        TP_WRITE(translator, text, at, "switch (int($)) { $} ", value, cases);
        return;
    }
    /* Its value; whether that matches a label; whether statements run; whether to continue. */
    TP_WRITE(translator, text, at, "{ int @v = $; bool @m = false$, @r = false, @c = false; ", name,
             value, name, matches, name, name);
    TP_WRITE(translator, text, at, "for (int once = 0; once < 1; once++) { $} ", cases);
    if (choice.continues) {
        TP_WRITE(translator, text, at, "if (@c) ", name);
        spell_continue(translator, at, text);
    }
    TP_WRITE(translator, text, at, "} ");
}

static void parse_jump(struct tp_translator *translator, const struct tp_token *at,
                       struct tp_rope *text)
{
    if (tp_token_is(at, "return")) {
        TP_WRITE(translator, text, at, "return $; ", parse_expressions(translator, ";"));
        return;
    }
    tp_expect(translator, ";");
    translator->discards |= tp_token_is(at, "discard");
    if (tp_token_is(at, "continue"))
        spell_continue(translator, at, text);
    else
        TP_WRITE(translator, text, at, "@; ", at->word->text);
}

static struct tp_rope parse_statement(struct tp_translator *translator)
{
    static const struct {
        const char *keyword;
        void (*parse)(struct tp_translator *, const struct tp_token *, struct tp_rope *);
    } kinds[] = {
        {"if", parse_if},      {"while", parse_while},   {"do", parse_do},
        {"for", parse_for},    {"switch", parse_switch}, {"return", parse_jump},
        {"break", parse_jump}, {"continue", parse_jump}, {"discard", parse_jump},
    };
    const struct tp_token *at = translator->token;
    size_t kind = 0;
    while (kind < TP_COUNT(kinds) && !tp_token_is(at, kinds[kind].keyword))
        kind++;
    tp_nest(&translator->reader, at);
    translator->operators = 0;
    struct tp_rope text = {0};
    int count = 0;
    if (kind < TP_COUNT(kinds))
        kinds[kind].parse(translator, tp_take(translator), &text);
    else
        text = tp_token_is(at, "{") ? parse_body(translator) : parse_simple(translator, &count);
    translator->reader.nesting--;
    return text;
}
