/* Blends the water over the lit scene. Each feature that is on adds a define and its uniforms.
 * Time reaches the shader only as phases, which are wrapped here in double. */
#include "renderer/effects/water/water.h"

static const struct tp_layout sheet_layout = {
    sizeof(struct tp_sheet_vertex),
    {
        {"a_place", 3, offsetof(struct tp_sheet_vertex, place)},
        {"a_field_uvs", 4, offsetof(struct tp_sheet_vertex, uv[TP_MAP_STILL])},
        {"a_wake_and_floor_uvs", 4, offsetof(struct tp_sheet_vertex, uv[TP_MAP_WAKE])},
    },
};

struct tp_draw tp_sheet_draw(const struct tp_viewport *viewport, const struct tp_water_body *body,
                             const char *fragment)
{
    const struct tp_basin *basin = &body->basin;
    struct tp_draw draw = {&viewport->frame->arena, "water.vert", fragment,
                           .shared = viewport->lit};
    draw.geometry = (struct tp_geometry){
        &sheet_layout,
        .vertices = body->sheet.vertices.items,
        .vertex_count = body->sheet.indices.count ? body->sheet.vertices.count : 0,
        .indices = body->sheet.indices.items,
        .index_count = body->sheet.indices.count,
        .moves = true,
    };
    tp_draw_define(&draw, "BLUR_FIELD", tp_water_uses_blur(basin->water));
    TP_FLOATS(&draw, "u_level", basin->water->position.y);
    TP_FLOATS(&draw, "u_reach", basin->water->ripples.reach);
    TP_UNIFORM(&draw, "u_still_range", basin->still.range);
    TP_UNIFORM(&draw, "u_moving_range", basin->moving.range);
    TP_FLOATS(&draw, "u_floor_range", basin->floor_range);
    return draw;
}

static void add_map(struct tp_draw *draw, struct tp_pass *map, const char *uniform,
                    const char *feature)
{
    tp_draw_define(draw, feature, tp_draw_read(draw, uniform, map, TP_BILINEAR));
}

static void add_maps(struct tp_draw *draw, struct tp_viewport *viewport,
                     const struct tp_water_body *body)
{
    const struct tp_water *water = body->basin.water;
    bool in_view = tp_draw_define(draw, "VIEW_DEPTH", water->depth_mode == TP_DEPTH_VIEW);
    if (in_view || water->refraction.enabled)
        tp_draw_read(draw, "u_depth", tp_viewport_depth(viewport), TP_NEAREST);
    if (water->refraction.enabled)
        add_map(draw, tp_viewport_backdrop(viewport), "u_backdrop", "REFRACTION");
    if (!in_view)
        add_map(draw, body->floor, "u_floor", "FLOOR");
    if (tp_water_uses_field(water)) {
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
              basin->textures.distortion_gain);
    TP_FLOATS(draw, "u_cutoff", noise->cutoff, noise->softness);

    struct tp_color spray = water->spray.enabled ? water->spray.color : water->foam.color;
    spray.a *= (float)water->spray.enabled;
    tp_draw_define(draw, "SPRAY", water->spray.enabled);
    tp_draw_define(draw, "FOAM", water->foam.enabled);
    TP_UNIFORM(draw, "u_spray_color", spray);
    TP_UNIFORM(draw, "u_foam_color", water->foam.color);
    TP_FLOATS(draw, "u_foam_reach", water->foam.width, water->foam.min_reach,
              water->foam.max_reach);
}

static void add_ripples(struct tp_draw *draw, const struct tp_ripples *ripples, double time)
{
    vec2s scroll = tp_scroll(ripples->noise_scroll, time);
    tp_draw_define(draw, "OPEN_WATER", ripples->open_water > 0);
    TP_UNIFORM(draw, "u_ripple_color", ripples->color);
    TP_FLOATS(draw, "u_rings", ripples->rings, tp_phase((double)ripples->speed * time),
              ripples->threshold, ripples->outline);
    TP_FLOATS(draw, "u_ripple_noise", ripples->breakup, ripples->wobble, ripples->open_water);
    TP_FLOATS(draw, "u_marble_tiling", scroll.x, scroll.y, 1 / ripples->noise_scale);
    TP_UNIFORM(draw, "u_wake_color", ripples->wake.color);
    TP_FLOATS(draw, "u_churn", ripples->wake.churn);
}

void tp_draw_waves(struct tp_draw *draw, const struct tp_basin *basin, double time, float height)
{
    vec4s sines[TP_SWELL_SINES];
    for (int i = 0; i < TP_SWELL_SINES; i++) {
        const struct tp_sine *sine = &basin->liquid->swell[i];
        float phase = basin->water->waves.enabled ? tp_phase(time / (double)sine->period) : 0;
        sines[i] = (vec4s){{sine->cycles.x, sine->cycles.y, phase, sine->share}};
    }
    TP_UNIFORM(draw, "u_sines", sines)->moves = basin->water->waves.enabled;
    TP_FLOATS(draw, "u_waves", height, basin->water->waves.length, basin->water->waves.shading);
}

static void add_far(struct tp_draw *draw, const struct tp_far *far, const struct tp_scene *scene)
{
    struct tp_color horizon =
        tp_premultiply(scene->sky.enabled ? scene->sky.horizon : scene->background);
    TP_UNIFORM(draw, "u_far_color", far->color);
    TP_UNIFORM(draw, "u_horizon_color", horizon);
    TP_FLOATS(draw, "u_far", far->start, far->end, far->horizon);
}

static void add_refraction(struct tp_draw *draw, const struct tp_refraction *refraction,
                           double time)
{
    vec2s scroll = tp_scroll(glms_vec2_scale(tp_vec2(0.8F, -0.6F), refraction->speed), time);
    TP_FLOATS(draw, "u_refraction", scroll.x, scroll.y, 1 / refraction->scale,
              refraction->strength);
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
    vec3s daylight = glms_vec3_maxv(lighting->daylight, glms_vec3_broadcast(1e-6F));
    vec3s shade = glms_vec3_clamp(glms_vec3_div(lighting->above, daylight), 0, 1);
    vec4s glint = glms_vec4(glms_vec3_div(lighting->sun, daylight),
                            water->waves.glint * glm_clamp_zo(4 * glms_vec3_max(lighting->sun)));
    TP_FLOATS(draw, "u_shadow_strength", water->shadow);
    tp_draw_define(draw, "TINTED", !glms_vec3_eq_eps(lighting->daylight, 1));
    TP_UNIFORM(draw, "u_shade", shade);
    TP_UNIFORM(draw, "u_glint_color", glint);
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

static void draw_outside_hollows(struct tp_viewport *viewport, const struct tp_basin *basin,
                                 struct tp_draw *surface)
{
    struct tp_draw lid = lid_draw(viewport, basin);
    if (lid.geometry.vertex_count) {
        tp_viewport_draw(viewport, "water", &lid);
        surface->state.stencil = TP_STENCIL_OUTSIDE;
    }
    tp_viewport_draw(viewport, "water", surface);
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
    const struct tp_water_body *body = context;
    const struct tp_water *water = body->basin.water;
    struct tp_draw draw = tp_sheet_draw(viewport, body, "water.frag");
    draw.state = (struct tp_draw_state){TP_BLEND_OVER, TP_DEPTH_TEST};
    if (water->shadow > 0)
        draw.shared = viewport->shadowed;
    add_maps(&draw, viewport, body);
    tp_draw_lamps(&draw, frame, &body->bounds, body->pointer);
    TP_UNIFORM(&draw, "u_shallow_color", water->shallow_color);
    TP_UNIFORM(&draw, "u_deep_color", water->deep_color);
    TP_FLOATS(&draw, "u_max_depth", water->max_depth);
    add_light(&draw, &frame->lighting, water);
    if (water->reflection.enabled)
        add_reflection(&draw, viewport, water);
    add_noise(&draw, &body->basin, frame->time);
    add_refraction(&draw, &water->refraction, frame->time);
    if (tp_draw_define(&draw, "RIPPLES", water->ripples.enabled))
        add_ripples(&draw, &water->ripples, frame->time);
    if (tp_draw_define(&draw, "WAVES", water->waves.enabled))
        tp_draw_waves(&draw, &body->basin, frame->time, water->waves.height);
    if (tp_draw_define(&draw, "FAR", water->far.enabled))
        add_far(&draw, &water->far, frame->scene);
    if (tp_basin_round(body->all, viewport) == &body->basin)
        tp_draw_immersed(&draw, viewport, &body->basin);
    draw_outside_hollows(viewport, &body->basin, &draw);
}
