/* A uniform that a shader declares, for a scene to set. */
#pragma once

#include <cjson/cJSON.h>

#include "common/memory.h"
#include "renderer/materials/language/type.h"

enum {
    TP_MAX_PARAMETERS = 256,
    TP_MAX_PARAMETER_NUMBERS = 4096, /* in all of a shader's */
};

enum tp_scope {
    TP_SCOPE_MATERIAL,
    TP_SCOPE_INSTANCE,
    TP_SCOPE_GLOBAL,
};

/* What hints mean to the renderer. */
enum {
    TP_HINT_COLOR = 1 << 0,
    TP_HINT_NEAREST = 1 << 1,
    TP_HINT_NO_MIPMAPS = 1 << 2,
    TP_HINT_CLAMP = 1 << 3,
    TP_HINT_SCREEN = 1 << 4,
    TP_HINT_DEPTH = 1 << 5,
    TP_HINT_NORMALS = 1 << 6,
    TP_HINT_FILTER = 1 << 7, /* one was named */
    TP_HINT_REPEAT = 1 << 8, /* likewise */
    TP_SCREEN_HINTS = TP_HINT_SCREEN | TP_HINT_DEPTH | TP_HINT_NORMALS,
};

struct tp_parameter {
    const char *name;
    const char *uniform; /* its name in GLSL */
    const char *form;    /* the uniform for a sampler's size and way up, or NULL */
    const char *grid;    /* the one for how its picture is sliced, or NULL */
    struct tp_type type;
    const char *group; /* or NULL */
    enum tp_scope scope;
    unsigned hints;
    const char *hint_names[8]; /* as written, up to a NULL */
    double range[3];           /* the lowest, the highest and the step */
    const double *fallback;    /* for a sampler, its one colour */
    int range_count;
    bool is_read;
};

struct tp_parameters {
    struct tp_parameter *items;
    size_t count, room;
};

/* NULL if there is none of that name. */
const struct tp_parameter *tp_parameters_find(const struct tp_parameters *parameters,
                                              const char *name);
cJSON *tp_parameters_to_json(const struct tp_parameters *parameters);
