/* The fields that effects add to a scene and to its objects. They become rows of the core's own
 * tables, so they get the same parser, errors, schema, manual and controls. */
#pragma once

#include "common/field.h"

enum {
    TP_SCENE_EXTENSION_BYTES = 512, /* for all effects together */
    TP_OBJECT_EXTENSION_BYTES = 48,
};

struct tp_extension {
    const struct tp_table *table; /* or NULL */
    size_t offset;                /* of its struct, in the one that it extends; set at start-up */
};

struct tp_effect_fields {
    struct tp_extension scene;
    struct tp_extension object;
};

/* One for each effect, and then NULL. */
extern struct tp_effect_fields *const tp_effect_fields[];

/* The extension's struct within a scene or an object. */
static inline const void *tp_extension_of(const void *owner, const struct tp_extension *extension)
{
    return (const char *)owner + extension->offset;
}

/* Adds the extension's rows to `rows`, which has room for TP_MAX_FIELDS. Its struct goes at
 * `*offset`, which moves past it, and may not pass `end`. */
void tp_extend(struct tp_field *rows, struct tp_extension *extension, size_t *offset, size_t end);
