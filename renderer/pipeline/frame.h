/* A scene at one time, as the things to draw and the graph that draws them. */
#pragma once

#include "renderer/graph/graph.h"
#include "renderer/materials/spatial.h"
#include "renderer/pipeline/light.h"
#include "renderer/pipeline/targets.h"
#include "renderer/world/view.h"

/* A mesh with its material: a part of a body, or something of an effect's. */
struct tp_item {
    struct tp_material_draws draws;
    const struct tp_part *part;
    const struct tp_body *body; /* NULL for an effect's */
    const char *pass_name;      /* NULL for the standard passes */
    const char *pointer;        /* what a pick calls it; NULL lets picks through */
    struct tp_box bounds;
    bool casts_shadow;
    const struct tp_spatial *spatial; /* NULL unless its material has a shader */
};

struct tp_items {
    struct tp_item *items;
    size_t count, room;
};

struct tp_frame {
    /* Given by the caller. */
    const struct tp_capabilities *capabilities;
    struct tp_loader *loader;
    const struct tp_scene *scene;
    const struct tp_tier *tier;
    const char *output;
    int size[2];
    double time;
    const struct tp_shaders *shaders;
    /* In a frame that only takes a step of feedback: the targets that take it. Ends with NULL. */
    const char *const *stepped;
    const char *camera;   /* its name, or NULL for the scene's own */
    bool is_picture_only; /* nothing times or counts it, so it need not be drawn as a game would */

    /* Filled by tp_frame_build. */
    struct tp_arena arena;
    struct tp_world world;
    struct tp_code_context code;
    struct tp_items items;
    struct tp_extras extras;
    struct tp_plunges
        plunges;             /* of the last TP_PLUNGE_SECONDS, which effects add as they prepare */
    TP_ARRAY(void *) states; /* of the effects */
    struct tp_graph graph;
    struct tp_parser parser; /* of effects' files */
    struct tp_targets targets;
    struct tp_lighting lighting;
    struct tp_viewport *viewport; /* the scene's own camera */
    struct tp_strings outputs;    /* the names that `output` may have */
    struct tp_strings lowered;    /* what the scene asks for and the tier does without */
    struct tp_pass *picture;      /* RGBA8 with straight alpha, at the frame's size */
};

/* Finish the frame whatever the result. */
bool tp_frame_build(struct tp_frame *frame, struct tp_error *error);
void tp_frame_finish(struct tp_frame *frame);

/* Lists an output, and returns whether it is the one asked for. The caller then sets `picture`, to
 * a pass named TP_OUTPUT_PASS. */
bool tp_frame_offers(struct tp_frame *frame, const char *output);
#define TP_OUTPUT_PASS "output"
/* For these the frame is drawn as usual, and its caller makes the picture. */
#define TP_OVERDRAW_OUTPUT "overdraw"
#define TP_COST_OUTPUT "cost"

/* Whether the background lets the page behind the picture show. */
static inline bool tp_frame_is_see_through(const struct tp_frame *frame)
{
    const struct tp_scene *scene = frame->scene;
    return !scene->sky.enabled && !(scene->environment.enabled && scene->environment.visible) &&
           scene->background.a < 1;
}

static inline struct tp_target_spec tp_frame_target(const struct tp_frame *frame)
{
    return (struct tp_target_spec){frame->size[0], frame->size[1]};
}

static inline struct tp_color tp_premultiply(struct tp_color color)
{
    return (struct tp_color){color.r * color.a, color.g * color.a, color.b * color.a, color.a};
}
