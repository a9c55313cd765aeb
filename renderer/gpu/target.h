/* Render targets. The frame graph decides which one a pass gets. */
#pragma once

#include "renderer/gpu/pixel_box.h"
#include "renderer/gpu/texture.h"

enum tp_color_format {
    TP_COLOR_RGBA8,
    TP_COLOR_HALF,
    TP_COLOR_FLOAT,
    TP_COLOR_NONE, /* the target's texture is then its depth */
};

struct tp_target_spec {
    int width;
    int height;
    enum tp_color_format color;
    int samples; /* above 1, a draw can't sample the target: copy it first */
    bool depth;  /* and stencil */
};

struct tp_target {
    struct tp_target_spec spec;
    GLuint framebuffer;
    GLuint renderbuffers[2];
    struct tp_texture texture;
    /* The graph's notes: whether a pass has it now, and what it holds from an earlier frame. */
    bool taken;
    struct tp_digest contents;
    size_t steps;
    struct tp_digest underlay;    /* the key of what it was last a copy of, */
    struct tp_pixel_box overlaid; /* and where it has been drawn on since */
};

/* Averages samples where the capability `resolves_by_shader` says so. It is GLSL ES 3.10. */
#define TP_RESOLVE_SHADER "resolve.frag"

/* The target of this shape that goes by `name`, or a new one, whose pixels are undefined. It
 * belongs to the device's cache. */
struct tp_target *tp_target_find(struct tp_gpu *gpu, struct tp_target_spec spec,
                                 struct tp_hasher name, struct tp_error *error);
/* The same, but NULL in place of a new one. */
struct tp_target *tp_target_peek(struct tp_gpu *gpu, struct tp_target_spec spec,
                                 struct tp_hasher name);
/* One of this shape from the named pool, which is `taken` until the caller says otherwise. */
struct tp_target *tp_target_borrow(struct tp_gpu *gpu, struct tp_target_spec spec, const char *pool,
                                   struct tp_error *error);

void tp_target_hash(const struct tp_target_spec *spec, struct tp_hasher *hasher);
size_t tp_target_bytes(const struct tp_target_spec *spec);
const char *tp_color_format_name(enum tp_color_format format);

/* Directs draws to the target. */
void tp_target_bind(struct tp_gpu *gpu, struct tp_target *target);
/* The reverse of tp_target_read, for all rows. */
void tp_target_write(struct tp_target *target, const struct tp_image *image);
/* Clears the bound target: depth to the farthest, and stencil to 0. */
void tp_target_clear(struct tp_color color);
void tp_target_clear_color(struct tp_color color);
/* Gives the bound target the depth and stencil of `owner`, which has its size and its samples.
 * Call it again with the target itself when done. */
void tp_target_use_depth(const struct tp_target *owner);
/* Fills a box of the bound target from one of its size and format, and averages any samples. */
void tp_target_blit(const struct tp_target *source, struct tp_pixel_box box);
/* These need the capability `copies_images`. The second does nothing unless both have depth. */
void tp_target_copy(struct tp_target *to, struct tp_target *from);
void tp_target_copy_depth(struct tp_target *to, const struct tp_target *from);

/* These two leave no target bound. */

/* Tells the driver that nothing will read the target's depth and stencil, or `wholly` any of it,
 * so that a tiled GPU need neither store nor load them. */
void tp_target_invalidate(const struct tp_gpu *gpu, const struct tp_target *target, bool wholly);
/* Fills a new image with rows of an RGBA8 target that has one sample. Row 0 is the bottom. */
void tp_target_read(const struct tp_target *target, int first_row, int rows,
                    struct tp_image *image);
/* The same for the pixels from `min` up to `max`. */
void tp_target_read_box(const struct tp_target *target, const int min[2], const int max[2],
                        struct tp_image *image);
