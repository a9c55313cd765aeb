/* A `mainImage` shader. It stays the GLSL that it is, line for line, less the hints and defaults of
 * its uniforms. */
#include <string.h>

#include "renderer/materials/language/parser.h"

static void skip_declarator(struct tp_translator *translator)
{
    for (int depth = 0; tp_token_among(translator->token, TP_NAMES(";", "")) < 0 &&
                        (depth > 0 || !tp_token_is(translator->token, ","));) {
        const struct tp_token *token = tp_take(translator);
        depth += (tp_token_among(token, TP_NAMES("(", "{")) >= 0) -
                 (tp_token_among(token, TP_NAMES(")", "}")) >= 0);
    }
}

/* Returns whether another name follows. */
static bool add_parameter(struct tp_translator *translator, struct tp_type type)
{
    struct tp_token *last = translator->token;
    while (tp_token_among(last->next, TP_NAMES(":", "=", ",", ";", "")) < 0)
        last = last->next;
    /* Both sides of an `#if` are read, and the first one counts. */
    if (translator->token->word->symbol) {
        skip_declarator(translator);
    } else {
        size_t index = tp_parse_uniform(translator, type, TP_SCOPE_MATERIAL)->parameter;
        translator->result->parameters.items[index].is_read = true;
    }
    last->next = translator->token;
    bool more = tp_token_is(translator->token, ",");
    tp_expect(translator, more ? "," : ";");
    return more;
}

static bool starts_parameter(const struct tp_token *name)
{
    if (name->kind != TP_TOKEN_NAME)
        return false;
    const struct tp_token *after = name->next;
    if (tp_token_is(after, "[") && after->next->kind == TP_TOKEN_NUMBER &&
        tp_token_is(after->next->next, "]"))
        after = after->next->next->next;
    return tp_token_among(after, TP_NAMES(":", "=", ",", ";")) >= 0;
}

/* Any other uniform, such as a block, is left to the compiler. */
static void read_uniform(struct tp_translator *translator)
{
    if (!tp_starts_type(translator->token))
        return;
    const struct tp_token *name = translator->token->next;
    if (tp_token_among(translator->token, TP_NAMES("lowp", "mediump", "highp")) >= 0) {
        if (!tp_starts_type(name))
            return;
        name = name->next;
    }
    if (!starts_parameter(name))
        return;
    const char *precision = NULL;
    struct tp_type type = tp_parse_type(translator, &precision);
    for (bool more = type.base != TP_BASE_SAMPLER || type.rows == TP_SAMPLER_FLAT; more;)
        more = add_parameter(translator, type) && starts_parameter(translator->token);
}

static void read_parameters(struct tp_translator *translator)
{
    bool in_directive = false;
    while (translator->token->kind != TP_TOKEN_END) {
        struct tp_token *token = tp_take(translator);
        if (token->starts_line)
            in_directive = tp_token_is(token, "#");
        translator->operators = 0;
        if (!in_directive && tp_token_is(token, "uniform")) {
            read_uniform(translator);
        } else if (!in_directive && tp_token_is(token, "group_uniforms")) {
            tp_parse_group(translator);
            tp_expect(translator, ";");
            token->next = translator->token;
        }
    }
}

/* Tokens keep their columns where they can, for the compiler's messages. */
static void print(const struct tp_token *token, struct tp_source *source)
{
    while (token->kind != TP_TOKEN_END) {
        const struct tp_token *first = token;
        size_t start = source->text.size;
        do {
            size_t column = source->text.size - start + 1;
            size_t gap = token->spaced && column > 1;
            if (token->line == first->line && (size_t)token->column > column)
                gap = (size_t)token->column - column;
            memset(tp_buffer_extend(&source->text, gap), ' ', gap);
            if (!tp_token_is(token, "group_uniforms"))
                tp_buffer_append(&source->text, token->word->text, token->word->length);
            token = token->next;
        } while (!token->starts_line && (token->line == first->line || tp_token_is(first, "#")));
        tp_source_add(source, (struct tp_bytes){"", 0},
                      (struct tp_source_line){first->file, first->line, true});
    }
}

void tp_translate_image(struct tp_translator *translator)
{
    struct tp_token *first = tp_preprocess_includes(&translator->reader, translator->spec->file,
                                                    translator->spec->includer);
    translator->token = first;
    translator->stage = TP_IN_HELPER;
    read_parameters(translator);
    print(first, &translator->result->source);
}
