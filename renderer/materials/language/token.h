/* A shader's text as a list of tokens, each of which knows its place in the user's files. */
#pragma once

#include <setjmp.h>

#include "common/text.h"

enum {
    TP_MAX_SHADER_TOKENS = 500000, /* with includes read and macros expanded */
    TP_MAX_NESTING = 100,          /* of brackets, blocks, conditions and macros */
    TP_MAX_NAME_LENGTH = 200,
};

enum tp_token_kind {
    TP_TOKEN_END,
    TP_TOKEN_NAME,
    TP_TOKEN_NUMBER,
    TP_TOKEN_STRING, /* with its quotes */
    TP_TOKEN_MARK,
    TP_TOKEN_STRAY, /* a character that the language has no use for */
    TP_TOKEN_END_OF_MACRO,
};

/* Each spelling is held once, with what it means at this point of the shader. */
struct tp_word {
    const char *text;
    size_t length;
    struct tp_macro *macro;
    struct tp_symbol *symbol;
};

struct tp_token {
    struct tp_token *next;
    enum tp_token_kind kind;
    struct tp_word *word;
    const char *file;
    int line;
    int column;
    bool starts_line;
    bool spaced; /* something parts it from the token before */
};

/* What the stages of one translation share. A fault in the shader jumps to `escape`, so they own
 * memory only through `arena`. */
struct tp_reader {
    jmp_buf escape;
    struct tp_error *error;
    struct tp_arena arena;
    void *words; /* a search tree */
    size_t token_count;
    size_t token_limit;
    int nesting;
};

void tp_reader_finish(struct tp_reader *reader);

#define TP_MAKE(reader, type) ((type *)tp_arena_alloc(&(reader)->arena, 1, sizeof(type)))
#define TP_PHRASE(reader, ...) \
    ((const char *)tp_arena_adopt(&(reader)->arena, tp_format(__VA_ARGS__)))

/* These end the translation, with the token's file and line. The first keeps the reader's error. */
_Noreturn void tp_give_up(struct tp_reader *reader, const struct tp_token *at);
_Noreturn void tp_refuse(struct tp_reader *reader, const struct tp_token *at, const char *format,
                         ...) TP_PRINTF(3);
_Noreturn void tp_refuse_stray(struct tp_reader *reader, const struct tp_token *stray);

/* Goes one level deeper. Lower `nesting` on the way out. */
void tp_nest(struct tp_reader *reader, const struct tp_token *at);

/* The list ends with TP_TOKEN_END. `file` is not copied. */
struct tp_token *tp_tokenize(struct tp_reader *reader, const char *file, const char *text);
/* With no `next`. */
struct tp_token *tp_token_copy(struct tp_reader *reader, const struct tp_token *token);
bool tp_token_is(const struct tp_token *token, const char *text);
/* The index of the token's text in `texts`, or -1. */
int tp_token_among(const struct tp_token *token, const char *const *texts);
/* How tightly it binds as a binary operator, from 1; 0 if it is none. */
int tp_token_precedence(const struct tp_token *token);
