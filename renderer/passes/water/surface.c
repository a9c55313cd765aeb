/* Blends the water over the lit scene. Each feature that is on adds a define and its uniforms.
 * Time reaches the shader only as phases, which are wrapped here in double. */
#include "renderer/passes/core/core.h"
#include "renderer/passes/water/water.h"

static const struct tp_layout sheet_layout = {
    sizeof(struct tp_sheet_vertex),
    {
        {"a_place", 3, offsetof(struct tp_sheet_vertex, place)},
        {"a_field_uvs", 4, offsetof(struct tp_sheet_vertex, uv[TP_MAP_STILL])},
        {"a_wake_and_floor_uvs", 4, offsetof(struct tp_sheet_vertex, uv[TP_MAP_WAKE])},
    },
};

void tp_draw_sheet(struct tp_draw *draw, const struct tp_step *step)
{
    const struct tp_pool *pool = tp_step_pool(step);
    tp_draw_camera(draw, step->frame);
    tp_draw_define(draw, "BLUR_FIELD", tp_water_uses_blur(pool->water));
    TP_FLOATS(draw, "u_level", pool->water->position.y);
    TP_FLOATS(draw, "u_reach", pool->water->ripples.reach);
    TP_UNIFORM(draw, "u_still_range", pool->still.range);
    TP_UNIFORM(draw, "u_moving_range", pool->moving.range);
    TP_FLOATS(draw, "u_floor_range", pool->floor_range);

    struct tp_sheet sheet;
    tp_sheet_init(&sheet, pool);
    draw->program.vertex = "water.vert";
    draw->geometry = (struct tp_geometry){
        &sheet_layout,
        .vertices = sheet.vertices.items,
        .vertex_count = sheet.vertices.count,
        .indices = sheet.indices.items,
        .index_count = sheet.indices.count,
    };
    if (sheet.indices.count)
        tp_gpu_draw(step->frame->gpu, draw);
    tp_sheet_finish(&sheet);
}

static void add_map(struct tp_draw *draw, const struct tp_step *step, const char *target,
                    const char *uniform, const char *feature)
{
    tp_draw_define(draw, feature,
                   tp_draw_input(draw, uniform, step, target, (struct tp_sampling){0}));
}

static void add_noise(struct tp_draw *draw, const struct tp_step *step)
{
    const struct tp_pool *pool = tp_step_pool(step);
    const struct tp_water *water = pool->water;
    const struct tp_water_noise *noise = &water->noise;
    vec2s scroll = tp_scroll(noise->scroll, step->frame->time);
    tp_draw_texture(draw, "u_noise", tp_texture_of(step->frame->gpu, pool->textures.noise),
                    (struct tp_sampling){TP_TILED, .mipmaps = !pool->textures.generated});
    TP_FLOATS(draw, "u_noise_tiling", 1 / noise->scale.x, 1 / noise->scale.y, scroll.x, scroll.y);
    TP_FLOATS(draw, "u_distortion", 1 / noise->distortion_scale, noise->distortion,
              pool->textures.distortion_gain);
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

/* Three sines whose lengths share no measure. Each has the period that deep water would give it. */
static void add_waves(struct tp_draw *draw, const struct tp_waves *waves, double time)
{
    static const struct {
        float length;
        float turn;
        float height;
    } parts[] = {{1, 0, 0.5F}, {0.61F, 38, 0.3F}, {0.37F, -52, 0.2F}};
    vec4s sines[TP_COUNT(parts)];
    for (size_t i = 0; i < TP_COUNT(parts); i++) {
        float angle = glm_rad(waves->direction + parts[i].turn);
        float cycles = 1 / (waves->length * parts[i].length);
        float phase = tp_phase(time / (double)(waves->period * sqrtf(parts[i].length)));
        sines[i] = (vec4s){{sinf(angle) * cycles, cosf(angle) * cycles, phase, parts[i].height}};
    }
    TP_UNIFORM(draw, "u_sines", sines);
    TP_FLOATS(draw, "u_waves", waves->height, waves->length, waves->shading, waves->glint);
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

static void draw_surface(struct tp_step *step)
{
    const struct tp_frame *frame = step->frame;
    const struct tp_water *water = tp_step_pool(step)->water;
    struct tp_draw draw = {
        .program.fragment = "water.frag", .blend = TP_BLEND_OVER, .depth = TP_DEPTH_TEST};
    tp_draw_light(&draw, step);
    tp_draw_define(&draw, "VIEW_DEPTH", water->depth_mode == TP_DEPTH_VIEW);
    tp_draw_input(&draw, "u_depth", step, TP_TARGET_DEPTH, (struct tp_sampling){.nearest = true});
    add_map(&draw, step, TP_TARGET_FLOOR, "u_floor", "FLOOR");
    add_map(&draw, step, TP_TARGET_FIELD, "u_still_field", "STILL_FIELD");
    add_map(&draw, step, TP_TARGET_MOVING_FIELD, "u_moving_field", "MOVING_FIELD");
    add_map(&draw, step, TP_TARGET_WAKE, "u_wake", "WAKE");
    add_map(&draw, step, TP_TARGET_BACKDROP, "u_backdrop", "REFRACTION");
    TP_UNIFORM(&draw, "u_shallow_color", water->shallow_color);
    TP_UNIFORM(&draw, "u_deep_color", water->deep_color);
    TP_FLOATS(&draw, "u_max_depth", water->max_depth);
    TP_FLOATS(&draw, "u_shadow_strength", water->shadow);
    add_noise(&draw, step);
    add_refraction(&draw, &water->refraction, frame->time);
    if (tp_draw_define(&draw, "RIPPLES", water->ripples.enabled))
        add_ripples(&draw, &water->ripples, frame->time);
    if (tp_draw_define(&draw, "WAVES", water->waves.enabled))
        add_waves(&draw, &water->waves, frame->time);
    if (tp_draw_define(&draw, "FAR", water->far.enabled))
        add_far(&draw, &water->far, frame->scene);
    tp_draw_sheet(&draw, step);
}

static bool refracts(const struct tp_step *step)
{
    return tp_step_pool(step)->water->refraction.enabled;
}

static bool uses_floor(const struct tp_step *step)
{
    return tp_step_pool(step)->water->depth_mode == TP_DEPTH_WORLD;
}

static bool uses_depth(const struct tp_step *step)
{
    return !uses_floor(step) || refracts(step);
}

static bool uses_field(const struct tp_step *step)
{
    return tp_water_uses_field(tp_step_pool(step)->water);
}

static bool takes_shadows(const struct tp_step *step)
{
    return tp_step_pool(step)->water->shadow > 0;
}

const struct tp_pass tp_surface_pass = {
    .name = "water",
    .stage = TP_STAGE_WATER,
    .reads =
        {
            {TP_TARGET_SHADOW, takes_shadows},
            {TP_TARGET_DEPTH, uses_depth},
            {TP_TARGET_BACKDROP, refracts},
            {TP_TARGET_FLOOR, uses_floor, .same_index = true},
            {TP_TARGET_FIELD, uses_field, .same_index = true},
            {TP_TARGET_MOVING_FIELD, uses_field, .same_index = true},
            {TP_TARGET_WAKE, .same_index = true},
        },
    .writes = TP_TARGET_COLOR,
    .count = tp_count_pools,
    .draw = draw_surface,
};
