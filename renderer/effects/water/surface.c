/* Blends the water over the lit scene. Each feature that is on adds a define and its uniforms.
 * Time reaches the shader only as phases, which are wrapped here in double. */
#include "renderer/effects/water/water.h"

static const float unmapped_distance = 1e3F;

static const struct tp_layout sheet_layout = {
    sizeof(struct tp_sheet_vertex),
    {
        {"a_place", 3, offsetof(struct tp_sheet_vertex, place)},
        {"a_field_uvs", 4, offsetof(struct tp_sheet_vertex, uv[TP_MAP_STILL])},
        {"a_wake_and_floor_uvs", 4, offsetof(struct tp_sheet_vertex, uv[TP_MAP_WAKE])},
    },
};

/* Shaders multiply where they would divide. The result fits a half float. */
static float inverse_of(float metres)
{
    return 1 / fmaxf(metres, 1e-4F);
}

static void add_range(struct tp_draw *draw, const char *name, vec2s range)
{
    TP_FLOATS(draw, name, range.x, range.y - range.x);
}

struct tp_draw tp_sheet_draw(const struct tp_viewport *viewport, const struct tp_water_sight *sight,
                             const char *fragment)
{
    const struct tp_basin *basin = &sight->body->basin;
    const struct tp_sheet *sheet = sight->sheet;
    struct tp_draw draw = {&viewport->frame->arena, "water.vert", fragment,
                           .shared = viewport->lit};
    draw.geometry = (struct tp_geometry){
        &sheet_layout,
        .vertices = sheet->vertices.items,
        .vertex_count = sheet->vertices.count,
        .indices = sheet->indices.items,
        .index_count = sheet->indices.count,
        .moves = true,
    };
    tp_draw_define(&draw, "BLUR_FIELD", tp_water_uses_blur(basin->water));
    TP_FLOATS(&draw, "u_level", basin->water->position.y);
    TP_FLOATS(&draw, "u_per_reach", inverse_of(basin->water->ripples.reach));
    add_range(&draw, "u_still_range", basin->still.range);
    add_range(&draw, "u_moving_range", basin->moving.range);
    float farthest = unmapped_distance;
    if (tp_water_uses_field(basin->water)) {
        farthest = fminf(sight->body->still.field ? basin->still.range.y : farthest,
                         sight->body->moving.field ? basin->moving.range.y : farthest);
    }
    TP_FLOATS(&draw, "u_farthest_shore", farthest);
    TP_FLOATS(&draw, "u_floor_range", basin->floor_range);
    return draw;
}

static void add_map(struct tp_draw *draw, struct tp_pass *map, const char *uniform,
                    const char *feature)
{
    tp_draw_define(draw, feature, tp_draw_read(draw, uniform, map, TP_BILINEAR));
}

static struct tp_pass *add_beneath(struct tp_viewport *viewport, const struct tp_water_sight *sight)
{
    struct tp_draw draw = tp_sheet_draw(viewport, sight, "beneath.frag");
    size_t open = sight->sheet->starts[TP_ZONE_SHALLOWS];
    draw.geometry.indices += open;
    draw.geometry.index_count -= open;
    struct tp_target_spec scene = viewport->frozen->spec.target;
    bool resolved = tp_draw_define(&draw, "RESOLVED", scene.samples > 1);
    tp_draw_read(&draw, "u_source", resolved ? tp_viewport_backdrop(viewport) : viewport->frozen,
                 TP_NEAREST);
    if (resolved)
        tp_draw_read(&draw, "u_depth", tp_viewport_whole_depth(viewport), TP_NEAREST);
    else
        draw.state.depth = TP_DEPTH_TEST;
    struct tp_pass *pass =
        tp_graph_add(&viewport->frame->graph, tp_viewport_pass_name(viewport, "backdrop"),
                     (struct tp_pass_spec){{scene.width, scene.height, scene.color}});
    pass->depth_from = resolved ? NULL : viewport->frozen;
    tp_pass_draw(pass, &draw);
    return pass;
}

static void add_shallows(struct tp_draw *draw, struct tp_viewport *viewport,
                         const struct tp_water_sight *sight)
{
    const struct tp_water_body *body = sight->body;
    const struct tp_water *water = body->basin.water;
    bool in_view = water->depth_mode == TP_DEPTH_VIEW;
    if (tp_draw_define(draw, "SCENE_DEPTH", in_view))
        tp_draw_read(draw, "u_depth", tp_viewport_depth(viewport), TP_NEAREST);
    if (water->refraction.enabled)
        add_map(draw, add_beneath(viewport, sight), "u_backdrop", "REFRACTION");
    if (!in_view)
        add_map(draw, body->floor, "u_floor", "FLOOR");
    if (water->shadow > 0)
        draw->shared = viewport->shadowed;
}

static void add_shore(struct tp_draw *draw, const struct tp_water_body *body)
{
    if (tp_water_uses_field(body->basin.water)) {
        add_map(draw, body->still.field, "u_still_field", "STILL_FIELD");
        add_map(draw, body->moving.field, "u_moving_field", "MOVING_FIELD");
    }
    add_map(draw, body->wake, "u_wake", "WAKE");
}

static void add_noise(struct tp_draw *draw, const struct tp_basin *basin, double time)
{
    const struct tp_water *water = basin->water;
    const struct tp_water_noise *noise = &water->noise;
    vec2s scroll = tp_scroll(noise->scroll, time);
    tp_draw_picture(draw, "u_noise", basin->textures.noise,
                    (struct tp_sampling){TP_TILED, .mipmaps = !basin->textures.generated});
    TP_FLOATS(draw, "u_noise_tiling", 1 / noise->scale.x, 1 / noise->scale.y, scroll.x, scroll.y);
    TP_FLOATS(draw, "u_distortion", 1 / noise->distortion_scale, noise->distortion,
              2 * basin->textures.distortion_gain);
    TP_FLOATS(draw, "u_cutoff", noise->cutoff, 2 * noise->softness + 1e-3F);

    struct tp_color spray = water->spray.enabled ? water->spray.color : water->foam.color;
    spray.a *= (float)water->spray.enabled;
    tp_draw_define(draw, "SPRAY", water->spray.enabled);
    tp_draw_define(draw, "FOAM", water->foam.enabled);
    TP_UNIFORM(draw, "u_spray_color", spray);
    TP_UNIFORM(draw, "u_foam_color", water->foam.color);
    TP_FLOATS(draw, "u_foam_fade", inverse_of(water->foam.width),
              inverse_of(water->foam.min_reach));
    TP_FLOATS(draw, "u_foam_reach", water->foam.min_reach, water->foam.max_reach);
}

static void add_ripples(struct tp_draw *draw, const struct tp_ripples *ripples, double time)
{
    vec2s scroll = tp_scroll(ripples->noise_scroll, time);
    tp_draw_define(draw, "OPEN_WATER", ripples->open_water > 0);
    TP_UNIFORM(draw, "u_ripple_color", ripples->color);
    TP_FLOATS(draw, "u_rings", ripples->rings, tp_phase((double)ripples->speed * time),
              ripples->threshold, ripples->outline);
    TP_FLOATS(draw, "u_ripple_noise", ripples->breakup, 4 * ripples->wobble * ripples->rings,
              1.25F - 0.75F * ripples->open_water);
    TP_FLOATS(draw, "u_ring_spacing", ripples->reach * inverse_of(ripples->rings));
    TP_FLOATS(draw, "u_marble_tiling", scroll.x, scroll.y, 1 / ripples->noise_scale);
    TP_UNIFORM(draw, "u_wake_color", ripples->wake.color);
    TP_FLOATS(draw, "u_churn", ripples->wake.churn);
}

static vec3s over_daylight(vec3s light, const struct tp_lighting *lighting)
{
    return glms_vec3_div(light, glms_vec3_maxv(lighting->daylight, glms_vec3_broadcast(1e-6F)));
}

void tp_draw_waves(struct tp_draw *draw, const struct tp_basin *basin, double time)
{
    const struct tp_waves *waves = &basin->water->waves;
    float turns[3][TP_SWELL_SINES];
    float heights[TP_SWELL_SINES];
    float slopes[2][TP_SWELL_SINES];
    for (int i = 0; i < TP_SWELL_SINES; i++) {
        const struct tp_sine *sine = &basin->liquid->swell[i];
        for (int axis = 0; axis < 2; axis++) {
            turns[axis][i] = sine->cycles.raw[axis];
            slopes[axis][i] = sine->cycles.raw[axis] * waves->length * sine->share;
        }
        turns[2][i] = waves->enabled ? -tp_phase(time / (double)sine->period) : 0;
        heights[i] = sine->share * basin->swell.height;
    }
    TP_UNIFORM(draw, "u_swell_turns", turns)->moves = waves->enabled;
    TP_UNIFORM(draw, "u_swell_heights", heights);
    TP_UNIFORM(draw, "u_swell_slopes", slopes);
}

/* What shades the waves. */
static void add_waves(struct tp_draw *draw, const struct tp_frame *frame,
                      const struct tp_basin *basin)
{
    const struct tp_waves *waves = &basin->water->waves;
    const struct tp_lighting *lighting = &frame->lighting;
    vec2s from_sun = tp_plan(glms_vec3_normalize(frame->scene->sun.direction));
    vec2s lean = glms_vec2_scale_as(glms_vec2_subs(from_sun, 1e-2F), 0.7F);
    vec4s glint = glms_vec4(over_daylight(lighting->sun, lighting),
                            waves->glint * glm_clamp_zo(4 * glms_vec3_max(lighting->sun)));
    tp_draw_waves(draw, basin, frame->time);
    TP_FLOATS(draw, "u_waves", 0.9F * waves->length, 5 / waves->length, 0.3F * waves->shading);
    TP_UNIFORM(draw, "u_lean", lean);
    if (tp_draw_define(draw, "SPARKLE", glint.a > 0))
        TP_UNIFORM(draw, "u_glint_color", glint);
}

/* For footprint_at in water.vert. An eye among the waves sees their faces, and not a plane edge on.
 */
static void add_footprint(struct tp_draw *draw, const struct tp_viewport *viewport,
                          const struct tp_basin *basin)
{
    const struct tp_view *view = &viewport->view;
    float height = view->fov > 0
                       ? fmaxf(fabsf(view->position.y - basin->cut.level), basin->swell.height)
                       : fabsf(glms_vec3_normalize(glms_vec3_sub(view->position, view->target)).y);
    float determinant = view->projection.m00 * view->projection.m11 * fmaxf(height, 1e-4F);
    TP_FLOATS(draw, "u_pixel_scale", 2 / (determinant * (float)viewport->target.width),
              2 / (determinant * (float)viewport->target.height));
}

static void add_far(struct tp_draw *draw, const struct tp_far *far, const struct tp_scene *scene)
{
    struct tp_color horizon =
        tp_premultiply(scene->sky.enabled ? scene->sky.horizon : scene->background);
    TP_UNIFORM(draw, "u_far_color", far->color);
    TP_UNIFORM(draw, "u_horizon_color", horizon);
    TP_FLOATS(draw, "u_far", far->start, inverse_of(far->end - far->start),
              inverse_of(far->horizon));
}

static void add_refraction(struct tp_draw *draw, const struct tp_viewport *viewport,
                           const struct tp_refraction *refraction)
{
    vec2s scroll =
        tp_scroll(glms_vec2_scale(tp_vec2(0.8F, -0.6F), refraction->speed), viewport->frame->time);
    mat4s to_clip = tp_view_to_clip(&viewport->view);
    vec3s steps[2];
    for (int i = 0; i < 2; i++) {
        vec4s clip = glms_vec4_scale(to_clip.col[2 * i], 2 * refraction->strength);
        steps[i] = tp_vec3((clip.x + clip.w) / 2, (clip.y + clip.w) / 2, clip.w);
    }
    TP_FLOATS(draw, "u_refraction", scroll.x, scroll.y, 1 / refraction->scale);
    TP_UNIFORM(draw, "u_screen_steps", steps);
}

static void add_reflection(struct tp_draw *draw, const struct tp_viewport *viewport,
                           const struct tp_water *water)
{
    const struct tp_reflection *reflection = &water->reflection;
    struct tp_viewport image = {viewport->frame,
                                viewport->view,
                                viewport->target,
                                tp_viewport_pass_name(viewport, "reflection"),
                                viewport->items,
                                .without_effects = true,
                                .background = viewport->background};
    image.target.width = (int)ceilf((float)image.target.width * reflection->scale);
    image.target.height = (int)ceilf((float)image.target.height * reflection->scale);
    tp_viewport_mirror(&image, water->position, tp_vec3(0, 1, 0));
    add_map(draw, tp_viewport_create(image)->color, "u_mirrored", "REFLECTION");
    TP_FLOATS(draw, "u_reflection", reflection->strength, reflection->distortion);
}

/* The colours are those of daylight, which the shader scales once they are all laid. */
static void add_light(struct tp_draw *draw, const struct tp_lighting *lighting,
                      const struct tp_water *water)
{
    vec3s in_shadow = glms_vec3_clamp(over_daylight(lighting->above, lighting), 0, 1);
    vec3s shade = glms_vec3_scale(glms_vec3_sub(glms_vec3_one(), in_shadow), water->shadow);
    shade = glms_vec3_mul(shade, lighting->daylight);
    tp_draw_define(draw, "TINTED", !glms_vec3_eq_eps(lighting->daylight, 1));
    TP_UNIFORM(draw, "u_shade", shade);
}

/* Fans over the rims of the dry hollows. They leave the stencil zero wherever there is water. */
static struct tp_draw lid_draw(const struct tp_viewport *viewport, const struct tp_basin *basin)
{
    static const struct tp_layout layout = {sizeof(vec3s), {{"a_position", 3, 0}}};
    const struct tp_waterlines *sets[] = {basin->still.lines, basin->moving.lines};
    TP_ARRAY(vec3s) corners = {0};
    for (size_t set = 0; set < TP_COUNT(sets); set++) {
        TP_EACH (rim, sets[set]->hollows.rims) {
            const vec2s places[] = {rim->hub, rim->from, rim->to};
            for (size_t i = 0; i < TP_COUNT(places); i++)
                TP_PUSH(corners,
                        tp_vec3(places[i].x, tp_cut_height(&basin->cut, places[i]), places[i].y));
        }
    }
    struct tp_arena *arena = &viewport->frame->arena;
    return (struct tp_draw){
        arena,
        "lid.vert",
        "flat.frag",
        {&layout, .vertices = tp_arena_adopt(arena, corners.items), .vertex_count = corners.count,
         .moves = true},
        {.stencil = TP_STENCIL_WIND, .masked = TP_ALL_CHANNELS},
        .shared = viewport->camera,
    };
}

/* `draw` starts with what open water needs, and each zone adds to it. */
static void draw_zones(struct tp_viewport *viewport, const struct tp_water_sight *sight,
                       struct tp_draw draw)
{
    const struct tp_sheet *sheet = sight->sheet;
    for (enum tp_zone zone = 0; sheet->starts[zone] < sheet->indices.count; zone++) {
        if (zone == TP_ZONE_SHALLOWS)
            add_shallows(&draw, viewport, sight);
        if (zone == TP_ZONE_SHORE)
            add_shore(&draw, sight->body);
        draw.geometry.indices = &sheet->indices.items[sheet->starts[zone]];
        draw.geometry.index_count = sheet->starts[zone + 1] - sheet->starts[zone];
        if (draw.geometry.index_count)
            tp_viewport_draw(viewport, "water", &draw);
    }
}

static void draw_outside_hollows(struct tp_viewport *viewport, const struct tp_water_sight *sight,
                                 struct tp_draw *surface)
{
    const struct tp_basin *basin = &sight->body->basin;
    struct tp_draw lid = lid_draw(viewport, basin);
    if (lid.geometry.vertex_count) {
        tp_viewport_draw(viewport, "water", &lid);
        surface->state.stencil = TP_STENCIL_OUTSIDE;
    }
    draw_zones(viewport, sight, *surface);
    if (basin->water->splashes.enabled)
        tp_draw_splashes(viewport, basin, surface->state.stencil);
    /* Wound the other way, it clears the stencil for the next water. */
    lid.state.mirrored = true;
    if (lid.geometry.vertex_count)
        tp_viewport_draw(viewport, viewport->color->name, &lid);
}

void tp_draw_water(struct tp_viewport *viewport, const void *context)
{
    struct tp_frame *frame = viewport->frame;
    const struct tp_water_sight *sight = context;
    const struct tp_water_body *body = sight->body;
    const struct tp_water *water = body->basin.water;
    struct tp_draw draw = tp_sheet_draw(viewport, sight, "water.frag");
    draw.state = (struct tp_draw_state){TP_BLEND_OVER, TP_DEPTH_TEST};
    tp_draw_define(&draw, "VIEW_DEPTH", water->depth_mode == TP_DEPTH_VIEW);
    tp_draw_lamps(&draw, frame, &body->bounds, body->pointer);
    TP_UNIFORM(&draw, "u_shallow_color", water->shallow_color);
    TP_UNIFORM(&draw, "u_deep_color", water->deep_color);
    TP_FLOATS(&draw, "u_per_max_depth", inverse_of(water->max_depth));
    add_footprint(&draw, viewport, &body->basin);
    add_light(&draw, &frame->lighting, water);
    if (water->reflection.enabled)
        add_reflection(&draw, viewport, water);
    add_noise(&draw, &body->basin, frame->time);
    add_refraction(&draw, viewport, &water->refraction);
    if (tp_draw_define(&draw, "RIPPLES", water->ripples.enabled))
        add_ripples(&draw, &water->ripples, frame->time);
    if (tp_draw_define(&draw, "WAVES", water->waves.enabled))
        add_waves(&draw, frame, &body->basin);
    if (tp_draw_define(&draw, "FAR", water->far.enabled))
        add_far(&draw, &water->far, frame->scene);
    if (sight->immersed)
        tp_draw_immersed(&draw, viewport, &body->basin);
    draw_outside_hollows(viewport, sight, &draw);
}
