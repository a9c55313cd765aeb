/* Linked programs, cached by all that went into them. */
#pragma once

#include "renderer/gpu/draw.h"

/* An active uniform or attribute. */
struct tp_variable {
    char *name;
    GLint location;
    GLint relay_location; /* see relay.h; either may be -1, for none */
    GLint length;
    bool is_array;
    const struct tp_variable_type *type;
    int unit;                     /* of a sampler */
    const struct tp_input *holds; /* since the last draw */
};

struct tp_variables {
    struct tp_variable *items;
    size_t count, room;
};

/* What some of a tier's GPUs can't do. */
enum tp_caveat {
    TP_CAVEAT_DERIVATIVES = 1,
    TP_CAVEAT_VERTEX_TEXTURES = 2,
};

struct tp_program {
    GLuint name;
    struct tp_digest key;
    struct tp_variables uniforms;
    struct tp_variables attributes;
    struct tp_shader_mask files;
    bool built_in;         /* none of its text came with the request */
    uint64_t frame;        /* of its last draw */
    struct tp_digest fits; /* the limits that it last passed */
    unsigned caveats;      /* under those */
};

/* Sets the draw's program, in the dialect and the precision of the present tier. */
bool tp_program_find(struct tp_gpu *gpu, struct tp_draw *draw, struct tp_error *error);

/* Whether the draw's program would link. It keeps nothing. */
bool tp_program_links(const struct tp_gpu *gpu, const struct tp_draw *draw, struct tp_error *error);

/* What a person would call a draw's program: the scene's own file, the place of its inline source,
 * or else the fragment shader. */
const char *tp_draw_title(const struct tp_draw *draw);
/* The scene's own code in a draw's program, or NULL. */
const struct tp_code *tp_draw_code(const struct tp_draw *draw);
/* Puts an error in translated code back in its author's terms. `code` may be NULL. */
void tp_error_untranslate(struct tp_error *error, const struct tp_code *code);
