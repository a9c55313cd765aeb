/* Directives: includes, conditions and macros. */
#pragma once

#include "renderer/materials/language/token.h"

enum {
    TP_MAX_INCLUDE_DEPTH = 25,
    TP_MAX_INCLUDES = 256, /* `#include` lines that one shader follows */
};

struct tp_shader_text {
    const char *name;
    const char *text;
};

/* Finds what the file named `from` includes as `path`. The text lasts as long as the translation
 * takes, and the name as long as its result. */
struct tp_includer {
    bool (*open)(void *context, const char *from, const char *path, struct tp_shader_text *file,
                 struct tp_error *error);
    void *context;
};

/* The tokens that are left once every directive has been obeyed. */
struct tp_token *tp_preprocess(struct tp_reader *reader, struct tp_shader_text file,
                               struct tp_includer includer);
/* Obeys only `#include`, and keeps the other directives for a GLSL compiler. */
struct tp_token *tp_preprocess_includes(struct tp_reader *reader, struct tp_shader_text file,
                                        struct tp_includer includer);
