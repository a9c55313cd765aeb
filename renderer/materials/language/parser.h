/* What the parts of the parser share. It makes one pass, and writes GLSL as it goes. It follows
 * types only so far as to write what GLSL ES spells differently, and leaves the other faults of
 * type to the compiler, whose line numbers lead back to the user's. */
#pragma once

#include "renderer/materials/language/builtins.h"
#include "renderer/materials/language/rope.h"
#include "renderer/materials/language/translate.h"

enum {
    TP_MAX_ARRAY_LENGTH = 4096
};

enum tp_symbol_kind {
    TP_SYMBOL_VARIABLE,
    TP_SYMBOL_CONSTANT,
    TP_SYMBOL_UNIFORM,
    TP_SYMBOL_VARYING,
    TP_SYMBOL_FUNCTION,
    TP_SYMBOL_STRUCT,
};

struct tp_use {
    struct tp_use *next;
    struct tp_symbol *symbol;
};

/* Something that the shader declares. */
struct tp_symbol {
    enum tp_symbol_kind kind;
    const struct tp_token *name;
    const char *glsl;
    struct tp_type type;
    const char *form;     /* of a sampler: what goes with it wherever it is passed */
    const double *values; /* of a constant, where they are known */
    bool is_constant;     /* to GLSL too */
    bool is_output;       /* an `out` or `inout` parameter */
    bool is_flat;
    size_t parameter;          /* a uniform's index */
    struct tp_symbol *members; /* a struct's, or a function's parameters */
    struct tp_symbol *next;    /* among those, or at the top level */
    struct tp_symbol *hidden;  /* what its name meant outside its block */
    struct tp_symbol *older;   /* among all that are in scope */
    int depth;                 /* of its block */

    /* At the top level. */
    struct tp_rope text;
    struct tp_rope setup; /* statements that give it a value which GLSL can't declare */
    struct tp_use *uses;
    unsigned stages;                 /* from which it is reached */
    unsigned writers;                /* of a varying */
    const struct tp_token *es300_at; /* the first thing in it that GLSL ES 1.00 lacks */
    const char *es300_need;
};

struct tp_expression {
    const struct tp_token *at;
    struct tp_type type;
    struct tp_rope text;
    const double *values; /* where they are known */
    bool is_constant;
    /* What an assignment to it would change. */
    struct tp_symbol *variable;
    const struct tp_builtin *builtin;
    /* For GLSL ES 1.00, an array's elements in place of its text. */
    struct tp_expression *elements;
    struct tp_expression *next; /* in a list */
};

struct tp_translator {
    struct tp_reader reader;
    const struct tp_translation_spec *spec;
    struct tp_translation *result;
    struct tp_token *token; /* the next to be read */

    struct tp_symbol *scope; /* the newest symbol */
    int depth;
    struct tp_symbol *first; /* of the top level */
    struct tp_symbol *owner; /* the one of those that is being read */
    unsigned stage;
    const char *group; /* of uniforms */
    int parameter_numbers;
    int operators;                  /* in this statement */
    struct tp_choice *choice;       /* the `switch` that a `continue` would have to leave */
    unsigned used[TP_MAX_BUILTINS]; /* the stages that name each built-in */
    unsigned written[TP_MAX_BUILTINS];
    bool modes[TP_MAX_RENDER_MODES];
    bool has_polyfills;
    bool discards;
    bool has_samplers; /* that it reads */
};

/* parser.c */

struct tp_token *tp_take(struct tp_translator *translator);
bool tp_accept(struct tp_translator *translator, const char *text);
void tp_expect(struct tp_translator *translator, const char *text);
struct tp_token *tp_expect_name(struct tp_translator *translator);
/* Refuses a name that is none of `names`, with the nearest, or with its successor to Godot 3's. */
_Noreturn void tp_refuse_name(struct tp_translator *translator, const struct tp_token *name,
                              const char *noun, const char *const *names);
/* Warns of, refuses or notes the use of something, as its support says. */
void tp_heed(struct tp_translator *translator, const struct tp_token *at, enum tp_support support);
void tp_need_es300(struct tp_translator *translator, const struct tp_token *at, const char *what);

/* Puts it in scope. One at the top level becomes the `owner`. */
struct tp_symbol *tp_declare(struct tp_translator *translator, enum tp_symbol_kind kind,
                             const struct tp_token *name, struct tp_type type);
void tp_use(struct tp_translator *translator, struct tp_symbol *symbol);
void tp_scope_open(struct tp_translator *translator);
void tp_scope_close(struct tp_translator *translator);

bool tp_starts_type(const struct tp_token *token);
/* Sets `precision` to the qualifier and a space, or to "". */
struct tp_type tp_parse_type(struct tp_translator *translator, const char **precision);
/* Reads an array's brackets, if they come next. */
void tp_parse_length(struct tp_translator *translator, struct tp_type *type);
/* Of an array's element. */
const char *tp_spell_type(struct tp_translator *translator, const struct tp_token *at,
                          struct tp_type type);
/* "highp float name[3]" */
struct tp_rope tp_spell_variable(struct tp_translator *translator, const char *precision,
                                 const struct tp_symbol *symbol);

#define TP_WRITE(translator, rope, ...) tp_rope_add(&(translator)->reader, rope, __VA_ARGS__)

/* expression.c, call.c and constant.c */

struct tp_expression tp_parse_expression(struct tp_translator *translator);
/* A call, a constructor or a list in braces. */
struct tp_expression tp_parse_call(struct tp_translator *translator);
/* The text of an expression that is needed whole. */
struct tp_rope tp_text_of(struct tp_translator *translator, const struct tp_expression *expression);
void tp_note_write(struct tp_translator *translator, const struct tp_expression *target);

struct tp_expression tp_parse_number(struct tp_translator *translator);
/* These give NULL where the values are not known. */
const double *tp_fold_operator(struct tp_translator *translator, const struct tp_token *mark,
                               const struct tp_expression *left, const struct tp_expression *right);
const double *tp_fold_constructor(struct tp_translator *translator, struct tp_type type,
                                  const struct tp_expression *arguments);
/* Reads an expression that must be one known number. */
double tp_parse_known_number(struct tp_translator *translator, const char *what);

/* statement.c */

/* From its opening brace. It shares the scope that is open. */
struct tp_rope tp_parse_block(struct tp_translator *translator);
/* Reads "name[3] = value" after its type, and fills the symbol's `text` and `setup`. */
struct tp_symbol *tp_parse_variable(struct tp_translator *translator, enum tp_symbol_kind kind,
                                    const char *precision, struct tp_type type);

/* uniform.c */

/* Reads from a uniform's name up to its semicolon, and adds it to the parameters. */
struct tp_symbol *tp_parse_uniform(struct tp_translator *translator, struct tp_type type,
                                   enum tp_scope scope);
/* Reads what follows `group_uniforms`, up to its semicolon. */
void tp_parse_group(struct tp_translator *translator);

/* declaration.c, spatial.c and image.c */

void tp_parse_shader(struct tp_translator *translator);
void tp_translate_spatial(struct tp_translator *translator);
void tp_translate_image(struct tp_translator *translator);
