/* GLSL put together from many files, which remembers where each line came from. */
#pragma once

#include "renderer/gpu/draw.h"

struct tp_source_line {
    const char *file; /* NULL for a line that belongs to none */
    int number;
    bool is_users; /* it came with the request */
};

/* Zero is empty. */
struct tp_source {
    struct tp_buffer text;
    TP_ARRAY(struct tp_source_line) lines;
    struct tp_shader_mask used;
};

/* A scene's own GLSL, with no includes left in it. */
struct tp_code {
    const char *name;
    const char *pointer; /* of the field that gave it */
    const char *prefix;  /* that translation put before its names, or NULL */
    struct tp_source source;
    struct tp_digest digest; /* of the text */
};

/* `line` has no line break. */
void tp_source_add(struct tp_source *source, struct tp_bytes line, struct tp_source_line origin);
/* Takes the first line off `text`, whichever way it ends. */
struct tp_bytes tp_take_line(const char **text);

/* One stage of a draw's program: its defines, prelude.glsl and its own file. Each
 * `#include "name"` becomes the draw's inputs of that name, or else that file, once. A name with no
 * extension is such a slot. */
bool tp_source_assemble(struct tp_source *source, const struct tp_gpu *gpu,
                        const struct tp_draw *draw, bool vertex, struct tp_error *error);
/* Rejects the source with a compiler's log, whose line numbers become the files' own. */
void tp_source_reject(const struct tp_source *source, const char *log, struct tp_error *error);
void tp_source_finish(struct tp_source *source);
