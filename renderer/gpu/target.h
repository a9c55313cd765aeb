/* Render targets: lent from a pool for a frame, or kept between frames under a key. */
#pragma once

#include "renderer/gpu/texture.h"

enum tp_color_format {
    TP_COLOR_RGBA8,
    TP_COLOR_HALF,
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
    bool lent;
    /* Of a kept target: whether it holds its contents, and the shaders that drew them. */
    bool filled;
    struct tp_shader_mask shaders;
};

/* One with leftover contents, until it is returned or the frame ends. */
struct tp_target *tp_target_borrow(struct tp_gpu *gpu, struct tp_target_spec spec);
void tp_target_return(struct tp_target *target);
/* The target for `key`, with the present tier and shaders. A new one is not `filled`. */
struct tp_target *tp_target_keep(struct tp_gpu *gpu, struct tp_target_spec spec,
                                 const struct tp_digest *key);
/* For an owner that keeps targets itself. `target` may be NULL when it is destroyed. */
struct tp_target *tp_target_create(struct tp_gpu *gpu, struct tp_target_spec spec);
void tp_target_destroy(struct tp_target *target);

size_t tp_target_bytes(const struct tp_target_spec *spec);

/* Directs draws to the whole of the target. */
void tp_target_bind(const struct tp_target *target);
/* Clears the bound target: depth to the farthest, and stencil to 0. */
void tp_target_clear(struct tp_color color);
/* Resolves a multisampled target into one of the same size, which is left bound. */
void tp_target_resolve(const struct tp_target *source, const struct tp_target *destination);
/* Fills a new image from an RGBA8 target with one sample. Row 0 is GL's: the bottom. */
void tp_target_read(const struct tp_target *target, struct tp_image *image);
