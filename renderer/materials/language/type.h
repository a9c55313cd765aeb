/* The types of the shading language. */
#pragma once

#include <stdbool.h>

enum tp_base {
    TP_BASE_VOID,
    TP_BASE_BOOL,
    TP_BASE_INT,
    TP_BASE_UINT,
    TP_BASE_FLOAT,
    TP_BASE_SAMPLER,
    TP_BASE_STRUCT,
};

enum tp_sampler_shape {
    TP_SAMPLER_FLAT = 1,
    TP_SAMPLER_LAYERS,
    TP_SAMPLER_VOLUME,
    TP_SAMPLER_CUBE,
};

struct tp_type {
    enum tp_base base;
    int rows;    /* of a sampler, its tp_sampler_shape */
    int columns; /* above 1 for a matrix */
    int length;  /* of an array; 0 for anything else, and TP_UNSIZED until it is known */
    const struct tp_symbol *structure;
};

enum {
    TP_UNSIZED = -1
};

/* False if `name` is none of the language's own types. */
bool tp_type_find(const char *name, struct tp_type *type);
/* Of an array's element. Not for structs. */
const char *tp_type_name(struct tp_type type);

static inline struct tp_type tp_vector_type(enum tp_base base, int rows)
{
    return (struct tp_type){base, rows, 1};
}

static inline struct tp_type tp_element_type(struct tp_type type)
{
    type.length = 0;
    return type;
}

/* Whether it is made of numbers or booleans alone. */
static inline bool tp_type_is_plain(struct tp_type type)
{
    return type.base >= TP_BASE_BOOL && type.base <= TP_BASE_FLOAT;
}

/* How many of those it holds. */
static inline int tp_type_size(struct tp_type type)
{
    return type.rows * type.columns * (type.length > 0 ? type.length : 1);
}
