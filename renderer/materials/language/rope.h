/* Output text as a chain of pieces, so that joining two costs nothing, and each piece remembers the
 * line that it came from. */
#pragma once

#include "renderer/gpu/source.h"
#include "renderer/materials/language/token.h"

/* Zero is empty. A rope that has been made part of another is used up. */
struct tp_rope {
    struct tp_piece *first;
    struct tp_piece *last;
};

/* Adds `form`, in which each $ stands for a struct tp_rope and each @ for a string. The strings are
 * not copied. */
void tp_rope_add(struct tp_reader *reader, struct tp_rope *rope, const struct tp_token *origin,
                 const char *form, ...);
/* Starts a new line of the source wherever the pieces' line changes. */
void tp_rope_print(struct tp_rope rope, struct tp_source *source);
