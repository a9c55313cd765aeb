/* A frame's light, as inputs for light.glsl and display.glsl. */
#pragma once

#include "renderer/assets/panorama.h"
#include "renderer/graph/graph.h"

struct tp_frame;

enum {
    TP_MAX_SPOT_SHADOWS = 4 /* each has a quarter of one map */
};

struct tp_shadow {
    struct tp_pass *pass; /* NULL where there are no shadows */
    mat4s to_clip;
    float texel; /* in metres */
};

struct tp_spot_shadows {
    struct tp_pass *pass; /* likewise */
    size_t count;
    const struct tp_lamp *lamps[TP_MAX_SPOT_SHADOWS];
    mat4s to_clip[TP_MAX_SPOT_SHADOWS];
};

struct tp_lighting {
    const struct tp_panorama *panorama; /* or NULL */
    /* In sRGB, as toon and lambert take them. */
    vec3s sun;
    vec3s above;
    vec3s below;
    /* What level ground gets, and the sun alone, each against the default light. Whatever was drawn
     * for daylight is scaled by these. */
    vec3s daylight;
    vec3s sunshine;
    bool hdr; /* the scene asks for it, and the tier has it */
    float lowest_shade;
    struct tp_shadow shadow;
    struct tp_spot_shadows spot_shadows;
    int warnings; /* that something has too many lamps */
};

/* Runs before the effects are prepared, and leaves the shadows for later. */
bool tp_lighting_init(struct tp_frame *frame, struct tp_error *error);
/* Gives a draw the brightest lamps that reach `bounds`, as many as the tier allows. `pointer` names
 * what is drawn, in the warning that others were left out. */
void tp_draw_lamps(struct tp_draw *draw, struct tp_frame *frame, const struct tp_box *bounds,
                   const char *pointer);
/* Has display.glsl apply the scene's exposure and tone mapping, if it has either. */
void tp_draw_tonemap(struct tp_draw *draw, const struct tp_frame *frame);
