#include "renderer/materials/language/macro.h"

enum {
    MAX_MACRO_PARAMETERS = 32
};

struct tp_macro {
    const struct tp_word *parameters[MAX_MACRO_PARAMETERS];
    int parameter_count;
    bool takes_arguments;
    const struct tp_token *body;
    bool expanding; /* so that it is not expanded within itself */
};

struct call {
    const struct tp_token *name;
    struct tp_tokens arguments[MAX_MACRO_PARAMETERS];
};

void tp_tokens_add(struct tp_tokens *tokens, struct tp_token *token)
{
    token->next = NULL;
    *(tokens->last ? &tokens->last->next : &tokens->first) = token;
    tokens->last = token;
}

/* Returns what follows the closing bracket. */
static const struct tp_token *read_parameters(struct tp_reader *reader, struct tp_macro *macro,
                                              const struct tp_token *open)
{
    if (open->next && tp_token_is(open->next, ")"))
        return open->next->next;
    for (const struct tp_token *name = open->next;; name = name->next->next) {
        if (!name || name->kind != TP_TOKEN_NAME || !name->next ||
            tp_token_among(name->next, TP_NAMES(",", ")")) < 0)
            tp_refuse(reader, open, "a macro's parameters are names, with commas between");
        if (macro->parameter_count == MAX_MACRO_PARAMETERS)
            tp_refuse(reader, open, "a macro may have up to %d parameters", MAX_MACRO_PARAMETERS);
        macro->parameters[macro->parameter_count++] = name->word;
        if (tp_token_is(name->next, ")"))
            return name->next->next;
    }
}

void tp_macro_define(struct tp_reader *reader, struct tp_token *name)
{
    struct tp_macro *macro = TP_MAKE(reader, struct tp_macro);
    macro->body = name->next;
    macro->takes_arguments = macro->body && !macro->body->spaced && tp_token_is(macro->body, "(");
    if (macro->takes_arguments)
        macro->body = read_parameters(reader, macro, macro->body);
    name->word->macro = macro;
}

static struct tp_token *pass_ends(struct tp_token *token)
{
    for (; token && token->kind == TP_TOKEN_END_OF_MACRO; token = token->next)
        token->word->macro->expanding = false;
    return token;
}

/* Returns what follows the closing bracket. */
static struct tp_token *read_arguments(struct tp_reader *reader, struct call *call,
                                       struct tp_token *open)
{
    int wanted = call->name->word->macro->parameter_count;
    int commas = 0;
    int depth = 1;
    for (struct tp_token *token = pass_ends(open->next), *next = NULL; token;
         token = pass_ends(next)) {
        next = token->next;
        depth += tp_token_is(token, "(") - tp_token_is(token, ")");
        if (!depth && commas + (wanted || call->arguments[0].first) != wanted)
            break;
        if (!depth)
            return next;
        if (depth > 1 || !tp_token_is(token, ","))
            tp_tokens_add(&call->arguments[commas], token);
        else if (++commas >= wanted)
            break;
    }
    tp_refuse(reader, call->name, "the macro %s takes %d argument%s in brackets",
              call->name->word->text, wanted, wanted == 1 ? "" : "s");
}

/* What a token of the body stands for. It takes the place of the call, for errors. */
static struct tp_tokens substitute(struct tp_reader *reader, const struct call *call,
                                   const struct tp_token *token, bool pasted)
{
    const struct tp_macro *macro = call->name->word->macro;
    struct tp_tokens copy = {0};
    for (int i = 0; i < macro->parameter_count; i++) {
        if (macro->parameters[i] != token->word)
            continue;
        for (const struct tp_token *each = call->arguments[i].first; each; each = each->next)
            tp_tokens_add(&copy, tp_token_copy(reader, each));
        if (pasted)
            return copy;
        struct tp_tokens expanded = {0};
        tp_macros_expand(reader, copy.first, &expanded);
        return expanded;
    }
    tp_tokens_add(&copy, tp_token_copy(reader, call->name));
    copy.first->kind = token->kind;
    copy.first->word = token->word;
    return copy;
}

static void paste(struct tp_reader *reader, struct tp_token *left, const struct tp_token *right)
{
    const char *text = TP_PHRASE(reader, "%s%s", left->word->text, right->word->text);
    bool may_join =
        left->word->length + right->word->length <= TP_MAX_NAME_LENGTH && !tp_token_is(left, "/");
    const struct tp_token *joined = tp_tokenize(reader, left->file, may_join ? text : "");
    if (!joined->next || joined->next->kind != TP_TOKEN_END)
        tp_refuse(reader, left, "## makes \"%s\", which is not one token", text);
    left->kind = joined->kind;
    left->word = joined->word;
}

/* Puts the macro's body before `rest`. */
static struct tp_token *replace(struct tp_reader *reader, const struct call *call,
                                struct tp_token *rest)
{
    struct tp_macro *macro = call->name->word->macro;
    struct tp_tokens body = {0};
    bool joins = false;
    bool has_left = false;
    for (const struct tp_token *token = macro->body; token; token = token->next) {
        if (tp_token_is(token, "##")) {
            joins = true;
            continue;
        }
        bool pasted = joins || (token->next && tp_token_is(token->next, "##"));
        struct tp_token *part = substitute(reader, call, token, pasted).first;
        bool had_left = joins && has_left;
        has_left = had_left || part;
        if (had_left && part && body.last) {
            paste(reader, body.last, part);
            part = part->next;
        }
        for (struct tp_token *next = NULL; part; part = next) {
            next = part->next;
            tp_tokens_add(&body, part);
        }
        joins = false;
    }
    struct tp_token *end = tp_token_copy(reader, call->name);
    end->kind = TP_TOKEN_END_OF_MACRO;
    tp_tokens_add(&body, end);
    end->next = rest;
    macro->expanding = true;
    return body.first;
}

void tp_macros_expand(struct tp_reader *reader, struct tp_token *input, struct tp_tokens *output)
{
    if (!input)
        return;
    tp_nest(reader, input);
    for (struct tp_token *token = input; token; token = pass_ends(input)) {
        const struct tp_macro *macro = token->word->macro;
        bool expands = macro && !macro->expanding;
        input = token->next;
        if (expands && macro->takes_arguments) {
            input = pass_ends(input);
            expands = input && tp_token_is(input, "(");
        }
        if (!expands) {
            tp_tokens_add(output, token);
            continue;
        }
        struct call call = {token};
        if (macro->takes_arguments)
            input = read_arguments(reader, &call, input);
        input = replace(reader, &call, input);
    }
    reader->nesting--;
}
