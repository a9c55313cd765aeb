/* Linked programs, cached by all that went into them. */
#pragma once

#include "renderer/gpu/gpu.h"

enum {
    TP_MAX_DEFINES = 24
};

struct tp_program_spec {
    const char *vertex; /* file names */
    const char *fragment;
    const char *defines[TP_MAX_DEFINES]; /* ends at the first NULL */
    const struct tp_shader_file *guest;  /* see tp_source_include */
    const char *version;                 /* of GLSL, where it is not the tier's */
};

/* An active uniform or attribute. */
struct tp_program_input {
    char name[64];
    GLint location;
    GLenum type;
    GLint length;
};

struct tp_program_inputs {
    struct tp_program_input *items;
    size_t count, room;
};

struct tp_program {
    GLuint name;
    struct tp_program_inputs uniforms;
    struct tp_program_inputs attributes;
    struct tp_shader_mask files;
};

/* In the dialect and the precision of the present tier. */
const struct tp_program *tp_program_get(struct tp_gpu *gpu, const struct tp_program_spec *spec,
                                        struct tp_error *error);
