/* A draw call as a value, which can be kept, copied, added to and hashed before it is issued. It
 * sets all the state that it depends on, so none leaks from the draw or the request before, and a
 * uniform that it doesn't give is zero. Zero is the plainest state. */
#pragma once

#include "renderer/gpu/geometry.h"
#include "renderer/gpu/target.h"

enum tp_blend {
    TP_BLEND_NONE,
    TP_BLEND_OVER, /* of premultiplied colour */
    TP_BLEND_ADD,
    TP_BLEND_SUBTRACT, /* from what is there */
    TP_BLEND_MULTIPLY,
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
    TP_STENCIL_OUTSIDE,
};

enum tp_channels {
    TP_RED = 1,
    TP_GREEN = 2,
    TP_BLUE = 4,
    TP_ALPHA = 8,
    TP_ALL_CHANNELS = 15,
};

struct tp_draw_state {
    enum tp_blend blend;
    enum tp_depth depth;
    enum tp_cull cull;
    enum tp_stencil stencil;
    unsigned masked;   /* the tp_channels to leave as they are */
    unsigned mirrored; /* front faces wind clockwise */
    float slope_bias;  /* pushes depth back by this many times its change across a pixel */
    int region[4];     /* x, y, width and height in the target; zero for all of it */
    int scissor[4];    /* likewise; it leaves the geometry where it is */
};

/* A target that will have been drawn by the time that a draw samples it. */
struct tp_promise {
    struct tp_target *target;
    struct tp_digest key; /* of its contents */
};

enum tp_input_kind {
    TP_INPUT_DEFINE,
    TP_INPUT_FILE, /* of the shader tree, for the `#include` that has the input's name */
    TP_INPUT_CODE, /* a scene's own, likewise */
    TP_INPUT_FLOATS,
    TP_INPUT_PICTURE,
    TP_INPUT_TARGET,
};

/* What a draw gives its program, as a list from the newest. Inputs never change, so draws share
 * the older part of their lists. */
struct tp_input {
    const struct tp_input *older;
    const char *name;
    enum tp_input_kind kind;
    bool moves;    /* it will have another value at another time */
    bool of_place; /* an instance brings its own */
    struct tp_sampling sampling;
    union {
        const char *text;
        const struct tp_code *code;
        size_t count;
        const struct tp_picture *picture;
        struct tp_promise *promise;
    };
    float floats[];
};

/* Whom a draw's cost is charged to. Both are NULL unless it draws one of the scene's objects. */
struct tp_subject {
    const struct tp_body *body;
    const struct tp_part *part;
};

/* The first three rows of a matrix, for place.glsl. */
struct tp_instance {
    vec4s rows[3];
};

struct tp_draw {
    struct tp_arena *arena; /* owns its inputs */
    const char *vertex;     /* file names */
    const char *fragment;
    struct tp_geometry geometry;
    struct tp_draw_state state;
    const struct tp_input *inputs;
    const struct tp_input *shared; /* a second, older list: the camera's, say */
    /* Its matrix, among the inputs, if it may become an instance of a like draw; or NULL. */
    const struct tp_input *place;
    struct tp_subject subject;
    struct tp_pixel_box reach; /* of all that it draws, if that is known; otherwise zero */
    /* Once it stands for many: */
    const struct tp_instance *instances;
    const struct tp_subject *subjects;
    size_t instance_count;
    struct tp_program *program; /* once tp_program_find has run */
};

/* `input`, or if that is NULL, the list in `rest`, which is then used up. */
static inline const struct tp_input *tp_input_or(const struct tp_input *input,
                                                 const struct tp_input **rest)
{
    if (!input) {
        input = *rest;
        *rest = NULL;
    }
    return input;
}

#define TP_EACH_INPUT(input, draw)                                               \
    for (const struct tp_input *tp_rest = (draw)->shared,                        \
                               *(input) = tp_input_or((draw)->inputs, &tp_rest); \
         (input); (input) = tp_input_or((input)->older, &tp_rest))

/* A fragment shader over the whole target, which gets `v_uv`. */
struct tp_draw tp_screen_draw(struct tp_arena *arena, const char *fragment);

/* Adds an input for the caller to fill. Of two uniforms with one name, the newer counts. Names and
 * texts are not copied. */
struct tp_input *tp_draw_add(struct tp_draw *draw, const char *name, enum tp_input_kind kind);
/* Defines `name` in both stages, if `wanted`, and returns that. */
bool tp_draw_define(struct tp_draw *draw, const char *name, bool wanted);
/* Adds a file to those that `#include "slot"` stands for. */
void tp_draw_include(struct tp_draw *draw, const char *slot, const char *file);
/* They are converted for a uniform of whole numbers or booleans. */
struct tp_input *tp_draw_floats(struct tp_draw *draw, const char *name, const void *floats,
                                size_t bytes);
void tp_draw_picture(struct tp_draw *draw, const char *name, const struct tp_picture *picture,
                     struct tp_sampling sampling);

/* A variable made of floats alone: a vector, a matrix, a colour or an array of those. */
#define TP_UNIFORM(draw, name, value) tp_draw_floats(draw, name, &(value), sizeof(value))
/* The floats themselves. */
#define TP_FLOATS(draw, name, ...) \
    tp_draw_floats(draw, name, (const float[]){__VA_ARGS__}, sizeof((const float[]){__VA_ARGS__}))

/* The box must have a width. */
static inline void tp_draw_scissor(struct tp_draw *draw, struct tp_pixel_box box)
{
    for (int axis = 0; axis < 2; axis++) {
        draw->state.scissor[axis] = box.min[axis];
        draw->state.scissor[2 + axis] = box.max[axis] - box.min[axis];
    }
}

static inline size_t tp_draw_instance_count(const struct tp_draw *draw)
{
    return draw->instances ? draw->instance_count : 1;
}

/* One of a draw's instances, as a draw with its own `subject`. */
struct tp_draw tp_draw_instance(const struct tp_draw *draw, size_t index);
/* The newest uniform of that name, or NULL. */
const struct tp_input *tp_draw_uniform(const struct tp_draw *draw, const char *name);
/* A quick test that two draws have one program. It may say no where they do. */
bool tp_draws_share_source(const struct tp_draw *first, const struct tp_draw *second);
/* Orders draws whose geometry has a key. 0 means that they differ in no more than their place. */
int tp_draw_compare_looks(const struct tp_draw *first, const struct tp_draw *second);
/* Adds all that decides the draw's pixels, which leaves out the inputs that its program doesn't
 * use. Returns whether any of that moves. */
bool tp_draw_hash(const struct tp_draw *draw, struct tp_hasher *hasher);

/* Draws into the bound target. */
void tp_gpu_draw(struct tp_gpu *gpu, const struct tp_draw *draw);
