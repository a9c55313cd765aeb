/* The frame as one camera sees it: the background, the opaque items, and then all that is blended.
 */
#pragma once

#include "renderer/pipeline/frame.h"

/* A level, blended surface that things may pass through. They are cut there, and it is drawn
 * between the pieces. */
struct tp_divider {
    float level;
    struct tp_box bounds; /* along X and Z, for the passes that draw it as a plain sheet */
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
    /* Given by the caller. */
    struct tp_frame *frame;
    struct tp_view view;
    struct tp_target_spec target; /* its size and format; one sample, and no depth */
    const char *name; /* of all its passes; NULL for the scene's own, which becomes the picture */
    const struct tp_items *items;
    bool without_effects;              /* leave out what effects draw besides their items */
    vec4s clip;                        /* a plane that cuts away what lies behind it, or zero */
    const struct tp_color *background; /* in place of the scene's, and of its sky; or NULL */

    /* For a draw's `shared`: the inputs of camera.glsl; with those of light.glsl; with shadows. */
    const struct tp_input *camera;
    const struct tp_input *lit;
    const struct tp_input *shadowed;
    struct tp_pass *color; /* the last to draw the picture, which is premultiplied */
    TP_ARRAY(struct tp_divider) dividers;

    struct tp_sightings opaque; /* front to back */
    struct {
        struct tp_pass *pass; /* or NULL */
        size_t draw;
    } sky;
    struct tp_pass *depth;
    struct tp_pass *whole_depth;
    struct tp_pass *frozen;
    struct tp_pass *backdrop;
    struct {
        struct tp_pass *depth;
        struct tp_pass *normals;
        struct tp_pass *stretched;
        const struct tp_pass *stretched_from;
    } screen; /* what materials read */
};

/* Adds the passes that draw what `given` describes. The frame owns the result. */
struct tp_viewport *tp_viewport_create(struct tp_viewport given);
/* Turns a viewport that is yet to be created into its image in a plane, and cuts it there. */
void tp_viewport_mirror(struct tp_viewport *given, vec3s point, vec3s normal);

/* Draws over the picture so far, in a pass with this name. */
void tp_viewport_draw(struct tp_viewport *viewport, const char *name, const struct tp_draw *draw);

/* Leaves the sky out of the lowest rows, all of whose background an effect is about to replace. */
void tp_viewport_hide_sky(struct tp_viewport *viewport, int rows);

static inline const char *tp_viewport_pass_name(const struct tp_viewport *viewport,
                                                const char *name)
{
    return viewport->name ? viewport->name : name;
}

/* Its size, in 8 bits a channel. */
static inline struct tp_target_spec tp_viewport_plain(const struct tp_viewport *viewport)
{
    return (struct tp_target_spec){viewport->target.width, viewport->target.height};
}

/* Each of these adds its pass when first called. */

/* The opaque bodies: depth along the line of sight in RGB, and how far they face up in A. */
struct tp_pass *tp_viewport_depth(struct tp_viewport *viewport);
/* The same, with the effects' opaque items too. */
struct tp_pass *tp_viewport_whole_depth(struct tp_viewport *viewport);
/* A copy of the picture: for a divider, all that was drawn before it; for a blended item, all up to
 * the last divider. */
struct tp_pass *tp_viewport_backdrop(struct tp_viewport *viewport);

/* The inputs of camera.glsl. */
const struct tp_input *tp_camera_inputs(struct tp_frame *frame, const struct tp_view *view,
                                        const int size[2]);
