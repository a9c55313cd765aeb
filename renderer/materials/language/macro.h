/* `#define`, and the arithmetic of `#if`. */
#pragma once

#include "renderer/materials/language/token.h"

/* A list that is being built. Zero is empty. */
struct tp_tokens {
    struct tp_token *first;
    struct tp_token *last; /* its `next` is NULL */
};

void tp_tokens_add(struct tp_tokens *tokens, struct tp_token *token);

/* `name` and what follows it are the rest of a `#define` line. */
void tp_macro_define(struct tp_reader *reader, struct tp_token *name);
/* Uses up a list that ends with NULL, and adds it to `output` with its macros expanded. */
void tp_macros_expand(struct tp_reader *reader, struct tp_token *input, struct tp_tokens *output);
/* `directive` and what follows it are the rest of an `#if` or `#elif` line. */
bool tp_condition_holds(struct tp_reader *reader, struct tp_token *directive);
