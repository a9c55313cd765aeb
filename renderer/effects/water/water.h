/* Toon water: top-down maps of what crosses it and lies under it, and the surface that reads them.
 */
#pragma once

#include "renderer/effects/water/sheet.h"
#include "renderer/pipeline/effect.h"

/* The passes that draw a shore's maps, or NULL. */
struct tp_shore_maps {
    struct tp_pass *slice;
    struct tp_pass *field;
};

/* One body of water in one frame. A map that it has no use for is NULL. */
struct tp_water_body {
    struct tp_basin basin;
    const char *pointer;
    struct tp_box bounds;
    struct tp_shore_maps still;
    struct tp_shore_maps moving;
    struct tp_pass *wake;
    struct tp_pass *floor;
};

struct tp_water_bodies {
    struct tp_water_body items[TP_MAX_WATERS];
    size_t count;
    size_t first_liquid; /* among the world's */
    /* The latest answer of tp_basin_round, which each item of a view asks for. */
    const struct tp_input *camera;
    const struct tp_basin *round;
};

/* A body of water as one viewport sees it. */
struct tp_water_sight {
    const struct tp_water_body *body;
    const struct tp_sheet *sheet;
    bool immersed;
};

struct tp_shore_maps tp_add_shore(struct tp_frame *frame, const struct tp_basin *basin,
                                  bool moving);
/* Marks the slice with the waterlines of the shore's traced bodies. */
void tp_trace(struct tp_frame *frame, struct tp_pass *slice, const struct tp_basin *basin,
              const struct tp_shore *shore);
/* The field, with the distance to those marks taken in. */
struct tp_pass *tp_add_flood(struct tp_frame *frame, struct tp_shore_maps maps,
                             const struct tp_shore *shore, bool blurred);
struct tp_pass *tp_add_wake(struct tp_frame *frame, const struct tp_basin *basin);
struct tp_pass *tp_add_floor(struct tp_frame *frame, const struct tp_basin *basin);

/* Starts a draw of the surface with water.vert and `fragment`, which may use maps.glsl. */
struct tp_draw tp_sheet_draw(const struct tp_viewport *viewport, const struct tp_water_sight *sight,
                             const char *fragment);
/* Gives a draw the inputs of waves.glsl. */
void tp_draw_waves(struct tp_draw *draw, const struct tp_basin *basin, double time);
/* A divider's `draw`, for a tp_water_sight. */
void tp_draw_water(struct tp_viewport *viewport, const void *context);

/* Adds the bodies that have lately fallen in to the frame's plunges. */
void tp_add_plunges(struct tp_frame *frame, const struct tp_basin *basin);
/* `stencil` keeps what lies on the surface out of dry hollows. */
void tp_draw_splashes(struct tp_viewport *viewport, const struct tp_basin *basin,
                      enum tp_stencil stencil);

/* The water that a camera is in, wholly or partly; or NULL. */
const struct tp_basin *tp_basin_round(struct tp_water_bodies *bodies,
                                      const struct tp_viewport *viewport);
/* Gives a draw the inputs of murk.glsl. */
void tp_draw_immersed(struct tp_draw *draw, const struct tp_viewport *viewport,
                      const struct tp_basin *basin);
/* An effect's `dress`, for tp_water_bodies. */
void tp_dress_in_water(void *state, const struct tp_viewport *viewport, const struct tp_item *item,
                       struct tp_draw *draw);
/* These fill the view where there is only water: from within it, and from above. */
void tp_draw_murk(struct tp_viewport *viewport, const struct tp_basin *basin);
void tp_draw_abyss(struct tp_viewport *viewport, const struct tp_water_sight *sight);

extern const char *const tp_water_outputs[];
/* An effect's `show`, for tp_water_bodies. */
void tp_show_water_maps(void *state, struct tp_viewport *viewport);

/* A colour that was picked for daylight, under `light`. */
static inline struct tp_color tp_color_under(struct tp_color color, vec3s light)
{
    return (struct tp_color){color.r * light.r, color.g * light.g, color.b * light.b, color.a};
}

/* The fraction of a tile that a texture has scrolled. */
static inline vec2s tp_scroll(vec2s tiles_a_second, double time)
{
    return tp_vec2(tp_phase((double)tiles_a_second.x * time),
                   tp_phase((double)tiles_a_second.y * time));
}
