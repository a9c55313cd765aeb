/* Toon water: top-down maps of what crosses it and lies under it, and the surface that reads them.
 * Each pass here has a step for each body of water, from the farthest to the nearest. */
#pragma once

#include "renderer/passes/pass.h"
#include "renderer/world/water/sheet.h"

#define TP_TARGET_SLICE "slice"
#define TP_TARGET_MOVING_SLICE "slice-moving"
#define TP_TARGET_FIELD "ripple-field"
#define TP_TARGET_MOVING_FIELD "ripple-field-moving"
#define TP_TARGET_WAKE "wake"
#define TP_TARGET_FLOOR "floor"
#define TP_TARGET_BACKDROP "backdrop"

extern const struct tp_effect tp_water_effect;

extern const struct tp_pass tp_slice_pass;
extern const struct tp_pass tp_moving_slice_pass;
extern const struct tp_pass tp_field_pass;
extern const struct tp_pass tp_moving_field_pass;
extern const struct tp_pass tp_wake_pass;
extern const struct tp_pass tp_floor_pass;
extern const struct tp_pass tp_abyss_pass;
extern const struct tp_pass tp_backdrop_pass;
extern const struct tp_pass tp_surface_pass;
extern const struct tp_pass tp_water_canvas_output;
extern const struct tp_pass tp_water_map_output;

struct tp_water_state {
    struct tp_pool pools[TP_MAX_WATERS]; /* in the scene's order */
    const struct tp_pool *far_first[TP_MAX_WATERS];
};

size_t tp_count_pools(const struct tp_frame *frame);
const struct tp_pool *tp_step_pool(const struct tp_step *step);

/* A pass's shore is the moving one if it is one of the moving passes. */
const struct tp_shore *tp_step_shore(const struct tp_step *step);
bool tp_step_has_shore(const struct tp_step *step);
struct tp_target_spec tp_describe_shore(const struct tp_step *step);
bool tp_key_shore(const struct tp_step *step, struct tp_hasher *hasher);

/* Draws the surface with water.vert and `draw`'s fragment shader, which may use maps.glsl. */
void tp_draw_sheet(struct tp_draw *draw, const struct tp_step *step);

/* The fraction of a tile that a texture has scrolled. */
static inline vec2s tp_scroll(vec2s tiles_a_second, double time)
{
    return tp_vec2(tp_phase((double)tiles_a_second.x * time),
                   tp_phase((double)tiles_a_second.y * time));
}
