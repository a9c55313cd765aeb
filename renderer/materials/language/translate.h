/* Turns a user's shader into GLSL ES, and tells what it needs. Nothing here calls GL or reads a
 * file. */
#pragma once

#include "renderer/gpu/source.h"
#include "renderer/materials/language/parameter.h"
#include "renderer/materials/language/preprocess.h"

enum tp_language {
    TP_LANGUAGE_IMAGE,   /* GLSL with a `mainImage`, includes and parameters */
    TP_LANGUAGE_SPATIAL, /* Godot 4's spatial shaders, for spatial.glsl */
};

enum tp_mixing {
    TP_MIXING_MIX,
    TP_MIXING_ADD,
    TP_MIXING_SUBTRACT,
    TP_MIXING_MULTIPLY,
    TP_MIXING_PREMULTIPLIED,
};

/* What a spatial shader asks of the pipeline. */
struct tp_traits {
    enum tp_mixing mixing;
    enum tp_depth depth;
    enum tp_cull cull;
    bool blended;     /* it is drawn after all that is opaque */
    bool has_prepass; /* where it is opaque, it counts as that */
    bool displaces;
    bool discards;
    bool needs_tangents;
    bool needs_main_camera;
    bool has_own_fog; /* or none */
    bool unshadowed;
    bool wireframe;
    bool points;
    unsigned screen_hints; /* the TP_SCREEN_HINTS of the samplers that it reads */
};

/* Zero is empty. */
struct tp_translation {
    struct tp_arena arena;
    struct tp_source source;
    struct tp_source features; /* the defines that tell spatial.glsl what the shader uses */
    struct tp_parameters parameters;
    struct tp_traits traits;
    struct tp_strings warnings;
};

struct tp_translation_spec {
    enum tp_language language;
    bool es100; /* GLSL ES 1.00, and not 3.00 */
    struct tp_shader_text file;
    struct tp_includer includer;
};

/* Starts the translated names of a spatial shader, so that none is GLSL's or tidepool's. */
#define TP_NAME_PREFIX "gd_"

/* Finish the translation whatever the result. */
bool tp_translate(struct tp_translation *translation, const struct tp_translation_spec *spec,
                  struct tp_error *error);
void tp_translation_finish(struct tp_translation *translation);
