/* The frame as one camera sees it: the background, the opaque items, and then all that is blended.
 */
#pragma once

#include "renderer/pipeline/frame.h"

/* A level, blended surface that things may pass through. They are cut there, and it is drawn
 * between the pieces. */
struct tp_divider {
    float level;
    void (*draw)(struct tp_viewport *viewport, const void *context);
    const void *context;
};

struct tp_sighting {
    struct tp_item *item;
    size_t layer; /* it is drawn just before the divider with this number */
    float order;
    vec2s heights; /* that a cut leaves of it; zero if it is whole */
};

struct tp_sightings {
    struct tp_sighting *items;
    size_t count, room;
};

struct tp_viewport {
    struct tp_frame *frame;
    struct tp_view view;
    struct tp_target_spec target; /* of its size, and plain */
    bool is_shown;                /* it becomes the picture, so it is tone mapped */
    /* For a draw's `shared`: the inputs of camera.glsl; with those of light.glsl; with shadows. */
    const struct tp_input *camera;
    const struct tp_input *lit;
    const struct tp_input *shadowed;
    struct tp_pass *color; /* the last to draw the picture, which is premultiplied */
    TP_ARRAY(struct tp_divider) dividers;

    struct tp_sightings opaque; /* front to back */
    struct tp_pass *depth;
    struct tp_pass *frozen;
    struct tp_pass *backdrop;
};

/* Adds the passes that draw the picture. The frame owns the result. */
struct tp_viewport *tp_viewport_create(struct tp_frame *frame, const struct tp_view *view,
                                       const int size[2]);

/* Draws over the picture so far, in a pass with this name. */
void tp_viewport_draw(struct tp_viewport *viewport, const char *name, const struct tp_draw *draw);

/* Each of these adds its pass when first called. */

/* The opaque bodies: depth along the line of sight in RGB, and how far they face up in A. */
struct tp_pass *tp_viewport_depth(struct tp_viewport *viewport);
/* A copy of the picture: for a divider, all that was drawn before it; for a blended item, all up to
 * the last divider. */
struct tp_pass *tp_viewport_backdrop(struct tp_viewport *viewport);

/* The inputs of camera.glsl. */
const struct tp_input *tp_camera_inputs(struct tp_frame *frame, const struct tp_view *view,
                                        const int size[2]);
