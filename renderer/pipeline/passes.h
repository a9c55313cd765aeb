/* The standard passes, as the pipeline's files offer them to one another. */
#pragma once

#include "renderer/pipeline/viewport.h"

bool tp_add_items(struct tp_frame *frame, struct tp_error *error);
/* The bodies that a view shows, in its material. */
bool tp_add_items_as(struct tp_frame *frame, const struct tp_scene_view *view,
                     struct tp_items *items, struct tp_error *error);
/* `body` may be NULL, for an effect's item. */
bool tp_view_shows(const struct tp_scene_view *view, const struct tp_body *body);
/* Tells the items' shaders where the scene's own camera is. */
void tp_aim_items(struct tp_items *items, const struct tp_view *view);
/* A shader may move a surface anywhere, so such a one is never culled. */
bool tp_item_may_show(const struct tp_item *item, const struct tp_frustum *frustum);

/* The height below which nothing needs a shadow. */
float tp_lowest_shade(const struct tp_world *world);
bool tp_casts_shadow(const struct tp_frame *frame, const struct tp_body *body);
void tp_add_shadows(struct tp_frame *frame);
/* Sets the viewport's `lit` and `shadowed`. */
void tp_add_light(struct tp_viewport *viewport);
/* Whether each of its draws is tone mapped, since its target could not hold them otherwise. */
bool tp_viewport_tonemaps(const struct tp_viewport *viewport);
void tp_add_sky(struct tp_viewport *viewport);
/* Draws the blended items and the dividers, from the back. */
void tp_add_blended(struct tp_viewport *viewport, const struct tp_sightings *whole);
/* The viewport's picture with its edges smoothed, and alpha straight. */
struct tp_pass *tp_add_resolve(struct tp_viewport *viewport);
/* `color` as an 8-bit picture. */
struct tp_pass *tp_add_tonemap(struct tp_frame *frame, struct tp_pass *color);
struct tp_pass *tp_add_posts(struct tp_frame *frame, struct tp_pass *color, struct tp_error *error);

/* An item's colour draw, with every effect's layer and the viewport's light. */
struct tp_draw tp_viewport_shade(struct tp_viewport *viewport, struct tp_item *item);
/* Draws an opaque item in parts, with shadows only where they may fall, if that pays. */
bool tp_draw_partly_sunlit(struct tp_viewport *viewport, const char *name,
                           const struct tp_item *item, struct tp_draw draw);
/* Adds the screen's textures that the shader reads. */
void tp_draw_screen(struct tp_draw *draw, struct tp_viewport *viewport,
                    const struct tp_spatial *spatial);
/* Adds the picture that shows through a surface which transmits light. */
void tp_draw_behind(struct tp_draw *draw, struct tp_viewport *viewport);
/* A pass that draws the shapes of the opaque bodies. */
struct tp_pass *tp_viewport_shapes(struct tp_viewport *viewport, const char *name,
                                   const char *fragment, struct tp_pass_spec spec);
/* By layer, then order, then the items' own order. */
void tp_sightings_sort(struct tp_sightings *sightings);

/* These offer outputs: see tp_frame_offers. */
void tp_show_depth(struct tp_viewport *viewport);
void tp_show_shadows(struct tp_frame *frame);
