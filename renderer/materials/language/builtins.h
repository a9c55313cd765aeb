/* The names that Godot 4.3 gives a spatial shader, and what tidepool does with each. */
#pragma once

#include "renderer/materials/language/type.h"

/* Where code stands, as bits. */
enum {
    TP_IN_VERTEX = 1,
    TP_IN_FRAGMENT = 2,
    TP_IN_LIGHT = 4,
    TP_IN_HELPER = 8, /* any other function, or none */
};

enum tp_support {
    TP_SUPPORTED,
    TP_NEEDS_ES300,
    TP_POLYFILLED, /* es100.glsl has it */
    TP_WARNED,     /* it changes nothing here, and little in Godot */
    TP_REFUSED,
};

/* spatial.glsl declares each as TP_NAME_PREFIX and the name. */
struct tp_builtin {
    const char *name;
    const char *type;
    unsigned readers;
    unsigned writers;
    enum tp_support support;
    double constant; /* its value, unless that is 0 */
};

enum tp_result {
    TP_RESULT_WIDEST,  /* floats, as its widest argument */
    TP_RESULT_NUMERIC, /* the same, but it also takes whole numbers */
    TP_RESULT_FLOAT,
    TP_RESULT_BOOL,
    TP_RESULT_BOOLS, /* one for each component */
    TP_RESULT_INTS,
    TP_RESULT_UINTS,
    TP_RESULT_FLOATS,
    TP_RESULT_UINT,
    TP_RESULT_VEC2,
    TP_RESULT_IVEC2,
    TP_RESULT_VEC4,
    TP_RESULT_MATRIX,
};

struct tp_builtin_function {
    const char *name;
    enum tp_result result;
    enum tp_support support;
    const char *glsl; /* if that is not its name */
};

/* At most one of a group applies, and the first is the default. */
enum tp_mode_group {
    TP_MODE_ALONE,
    TP_MODE_BLEND,
    TP_MODE_DEPTH,
    TP_MODE_CULL,
    TP_MODE_DIFFUSE,
    TP_MODE_SPECULAR,
};

struct tp_render_mode {
    const char *name;
    enum tp_mode_group group;
    enum tp_support support;
};

enum {
    TP_MAX_BUILTINS = 96,
    TP_MAX_RENDER_MODES = 48,
};

/* A row with no name ends each. */
extern const struct tp_builtin tp_builtins[TP_MAX_BUILTINS];
extern const struct tp_builtin_function tp_builtin_functions[];
extern const struct tp_render_mode tp_render_modes[TP_MAX_RENDER_MODES];

/* What Godot 4 has in place of a name from Godot 3, or NULL. */
const char *tp_successor_of(const char *name);
