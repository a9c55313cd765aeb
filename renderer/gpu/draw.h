/* A draw call as data. It sets all the state that it depends on, so none leaks from the draw or
 * the request before; a uniform that it doesn't give is zero. Zero is the plainest draw. */
#pragma once

#include "renderer/gpu/geometry.h"
#include "renderer/gpu/program.h"
#include "renderer/gpu/texture.h"

enum tp_blend {
    TP_BLEND_NONE,
    TP_BLEND_OVER, /* of premultiplied colour */
    TP_BLEND_ADD,
    TP_BLEND_SUBTRACT, /* from what is there */
};

enum tp_depth {
    TP_DEPTH_OFF,
    TP_DEPTH_TEST,
    TP_DEPTH_WRITE, /* and test */
};

enum tp_cull {
    TP_CULL_NONE,
    TP_CULL_BACK,
    TP_CULL_FRONT,
};

enum tp_stencil {
    TP_STENCIL_OFF,
    TP_STENCIL_WIND,   /* count front faces up and back faces down */
    TP_STENCIL_INSIDE, /* draw where that count is not zero */
};

enum tp_channels {
    TP_RED = 1,
    TP_GREEN = 2,
    TP_BLUE = 4,
    TP_ALPHA = 8,
    TP_ALL_CHANNELS = 15,
};

enum {
    TP_MAX_UNIFORMS = 56,
    TP_MAX_UNIFORM_FLOATS = 512,
    TP_MAX_TEXTURES = 12,
};

struct tp_draw {
    struct tp_program_spec program;
    struct tp_geometry geometry;
    enum tp_blend blend;
    enum tp_depth depth;
    enum tp_cull cull;
    enum tp_stencil stencil;
    unsigned masked;  /* the tp_channels to leave as they are */
    bool mirrored;    /* front faces wind clockwise */
    float slope_bias; /* pushes depth back by this many times its change across a pixel */

    /* Filled by the functions below. */
    struct {
        const char *name;
        int first;
        int count;
    } uniforms[TP_MAX_UNIFORMS];
    int uniform_count;
    float floats[TP_MAX_UNIFORM_FLOATS];
    int float_count;
    struct tp_binding {
        const char *name;
        struct tp_texture *texture;
        struct tp_sampling sampling;
    } textures[TP_MAX_TEXTURES];
    int texture_count;
};

/* Starts a draw of a fragment shader over the whole target, which gets `v_uv`. */
#define TP_SCREEN_DRAW(fragment_file) \
    .program = {"screen.vert", (fragment_file)}, .geometry = tp_geometry_screen()

/* Defines `name` in both stages, if `wanted`, and returns that. */
bool tp_draw_define(struct tp_draw *draw, const char *name, bool wanted);
/* Of two values for a name, the later counts. */
void tp_draw_floats(struct tp_draw *draw, const char *name, const void *floats, size_t bytes);
void tp_draw_texture(struct tp_draw *draw, const char *name, struct tp_texture *texture,
                     struct tp_sampling sampling);

/* A variable made of floats alone: a vector, a matrix, a colour or an array of those. */
#define TP_UNIFORM(draw, name, value) tp_draw_floats(draw, name, &(value), sizeof(value))
/* The floats themselves. */
#define TP_FLOATS(draw, name, ...) \
    tp_draw_floats(draw, name, (const float[]){__VA_ARGS__}, sizeof((const float[]){__VA_ARGS__}))

/* Draws into the bound target. */
void tp_gpu_draw(struct tp_gpu *gpu, const struct tp_draw *draw);
