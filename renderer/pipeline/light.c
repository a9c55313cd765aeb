#include "renderer/pipeline/light.h"

#include <sys/param.h>

#include "common/color.h"
#include "renderer/pipeline/passes.h"

enum {
    MOST_WARNINGS = 3
};

/* The sine of the sun's height below which it sets, for the purposes of `daylight`. */
static const float dusk = 0.1F;

static vec3s scaled(struct tp_color color, float intensity)
{
    return glms_vec3_scale(tp_color_rgb(color), intensity);
}

/* As light_on has it. */
static vec3s in_full_sun(vec3s ambient, vec3s sun)
{
    return glms_vec3_muladd(glms_vec3_clamp(glms_vec3_sub(glms_vec3_one(), ambient), 0, 1), sun,
                            ambient);
}

static void compare_with_default(struct tp_lighting *lighting, vec3s sun_direction)
{
    struct tp_parser parser = {0};
    struct tp_error ignored;
    struct tp_sun sun;
    struct tp_ambient ambient;
    tp_parse(&parser, &tp_sun_table, &(cJSON){.type = cJSON_Object}, &sun, &ignored);
    tp_parse(&parser, &tp_ambient_table, &(cJSON){.type = cJSON_Object}, &ambient, &ignored);
    tp_parser_finish(&parser);
    vec3s risen =
        glms_vec3_scale(lighting->sun, glm_clamp_zo(-glms_vec3_normalize(sun_direction).y / dusk));
    lighting->sunshine = glms_vec3_div(risen, tp_color_rgb(sun.color));
    lighting->daylight =
        glms_vec3_div(in_full_sun(lighting->above, risen),
                      in_full_sun(tp_color_rgb(ambient.color), tp_color_rgb(sun.color)));
}

/* What the environment gives a surface that faces straight up, or with a `side` of -1, down. */
static vec3s from_side(const struct tp_panorama *panorama, float side, float intensity)
{
    const vec3s *terms = panorama->harmonics;
    vec3s light = tp_vec3_step(tp_vec3_step(terms[0], terms[2], side), terms[7], 2);
    return tp_rgb_to_srgb(glms_vec3_maxv(glms_vec3_scale(light, intensity), glms_vec3_zero()));
}

bool tp_lighting_init(struct tp_frame *frame, struct tp_error *error)
{
    const struct tp_scene *scene = frame->scene;
    const struct tp_environment *environment = &scene->environment;
    struct tp_lighting *lighting = &frame->lighting;
    lighting->lowest_shade = tp_lowest_shade(&frame->world);
    lighting->sun = scaled(scene->sun.color, scene->sun.intensity);
    lighting->above = scaled(scene->ambient.color, scene->ambient.intensity);
    lighting->below = scaled(scene->ambient.ground_color, scene->ambient.intensity);
    if (environment->enabled) {
        lighting->panorama = environment->texture.text
                                 ? tp_panorama_load(frame->loader, environment->texture.text, error)
                                 : tp_panorama_of_sky(frame->loader->cache, &scene->sky);
        if (!lighting->panorama) {
            tp_error_locate(error, "/environment/texture");
            return false;
        }
        lighting->above = from_side(lighting->panorama, 1, environment->intensity);
        lighting->below = from_side(lighting->panorama, -1, environment->intensity);
    }
    compare_with_default(lighting, scene->sun.direction);
    lighting->hdr = scene->hdr && frame->tier->targets != TP_TARGETS_8BIT;
    if (scene->hdr && !lighting->hdr)
        tp_strings_add(
            &frame->lowered,
            "/hdr: the tier has only 8-bit targets, so each surface is tone mapped as it is drawn");
    return true;
}

static void add_environment(struct tp_draw *draw, const struct tp_panorama *panorama,
                            const struct tp_environment *environment)
{
    struct tp_sampling sampling = {.edges = {TP_EDGE_REPEAT, TP_EDGE_CLAMP}};
    float turn = glm_rad(environment->rotation);
    tp_draw_picture(draw, "u_sharp_environment", &panorama->sharp, sampling);
    tp_draw_picture(draw, "u_rough_environment", &panorama->rough, sampling);
    TP_UNIFORM(draw, "u_harmonics", panorama->harmonics);
    TP_FLOATS(draw, "u_environment", cosf(turn), sinf(turn), environment->intensity);
}

static bool has_tonemap(const struct tp_scene *scene)
{
    return scene->tonemap != TP_TONEMAP_NONE || scene->exposure != 1;
}

bool tp_viewport_tonemaps(const struct tp_viewport *viewport)
{
    return !viewport->name && !viewport->frame->lighting.hdr && has_tonemap(viewport->frame->scene);
}

void tp_draw_tonemap(struct tp_draw *draw, const struct tp_frame *frame)
{
    const struct tp_scene *scene = frame->scene;
    tp_draw_define(draw, "NEUTRAL_TONEMAP", scene->tonemap == TP_TONEMAP_NEUTRAL);
    tp_draw_define(draw, "ACES_TONEMAP", scene->tonemap == TP_TONEMAP_ACES);
    TP_UNIFORM(draw, "u_exposure", scene->exposure);
    tp_draw_define(draw, "TONEMAP", has_tonemap(scene));
}

static void add_shadows(struct tp_draw *draw, const struct tp_frame *frame)
{
    const struct tp_lighting *lighting = &frame->lighting;
    bool compares = frame->tier->api == TP_API_GLES3;
    struct tp_sampling sampling = {.nearest = !compares, .compare = compares};
    if (tp_draw_define(draw, "SHADOWS",
                       tp_draw_read(draw, "u_shadow_map", lighting->shadow.pass, sampling))) {
        tp_draw_define(draw, "FILTERED_SHADOWS", frame->tier->shadows == TP_SHADOWS_FILTERED);
        TP_UNIFORM(draw, "u_to_light", lighting->shadow.to_clip);
        TP_FLOATS(draw, "u_shadow_texel", lighting->shadow.texel,
                  1 / (float)frame->tier->shadow_map_size);
    }
    if (tp_draw_define(draw, "SPOT_SHADOWS",
                       tp_draw_read(draw, "u_spot_map", lighting->spot_shadows.pass, sampling))) {
        TP_UNIFORM(draw, "u_to_spots", lighting->spot_shadows.to_clip);
        TP_FLOATS(draw, "u_spot_texel", 1 / (float)frame->tier->shadow_map_size);
    }
}

void tp_add_light(struct tp_viewport *viewport)
{
    struct tp_frame *frame = viewport->frame;
    const struct tp_scene *scene = frame->scene;
    const struct tp_lighting *lighting = &frame->lighting;
    struct tp_draw draw = {&frame->arena, .inputs = viewport->camera};
    vec3s to_sun = glms_vec3_normalize(glms_vec3_negate(scene->sun.direction));
    vec3s linear[] = {tp_color_light(scene->sun.color, scene->sun.intensity),
                      tp_color_light(scene->ambient.color, scene->ambient.intensity),
                      tp_color_light(scene->ambient.ground_color, scene->ambient.intensity)};
    TP_UNIFORM(&draw, "u_linear_light", linear);
    TP_UNIFORM(&draw, "u_daylight", lighting->daylight);
    TP_UNIFORM(&draw, "u_to_sun", to_sun);
    TP_UNIFORM(&draw, "u_sun_color", lighting->sun);
    TP_UNIFORM(&draw, "u_ambient_above", lighting->above);
    TP_UNIFORM(&draw, "u_ambient_below", lighting->below);
    if (tp_draw_define(&draw, "ENVIRONMENT", lighting->panorama))
        add_environment(&draw, lighting->panorama, &scene->environment);
    if (tp_draw_define(&draw, "FOG", scene->fog.enabled)) {
        TP_UNIFORM(&draw, "u_fog_color", scene->fog.color);
        TP_FLOATS(&draw, "u_fog_span", scene->fog.start, 1 / (scene->fog.end - scene->fog.start));
    }
    tp_draw_define(&draw, "HDR", viewport->target.color != TP_COLOR_RGBA8);
    if (tp_viewport_tonemaps(viewport))
        tp_draw_tonemap(&draw, frame);
    tp_draw_define(&draw, "TONEMAPPED_LATER", viewport->name && has_tonemap(scene));
    viewport->lit = draw.inputs;
    add_shadows(&draw, frame);
    viewport->shadowed = draw.inputs;
}

/* As lamps.glsl takes it. */
struct packed_lamp {
    vec4s place;
    vec4s color;
    vec4s cone;
    vec4s shadow;
};

static struct packed_lamp pack(const struct tp_lamp *lamp, const struct tp_spot_shadows *shadows)
{
    const struct tp_light *light = &lamp->light;
    struct packed_lamp packed = {
        glms_vec4(light->position, 1 / light->range),
        glms_vec4(tp_color_light(light->color, light->intensity), light->attenuation),
        {{0, 0, 0, 1}},
        {{-1, tanf(glm_rad(light->angle))}},
    };
    if (light->type == TP_LIGHT_SPOT) {
        float outer = cosf(glm_rad(light->angle));
        float inner = cosf(glm_rad(light->angle * (1 - light->softness)));
        packed.cone =
            glms_vec4_divs(glms_vec4(light->direction, outer), -fmaxf(inner - outer, 1e-5F));
    }
    for (size_t i = 0; i < shadows->count; i++)
        packed.shadow.x = shadows->lamps[i] == lamp ? (float)i : packed.shadow.x;
    return packed;
}

struct candidate {
    const struct tp_lamp *lamp;
    float strength;
};

static int strongest_first(const void *left, const void *right)
{
    const struct candidate *a = left;
    const struct candidate *b = right;
    return a->strength != b->strength ? TP_ORDER(b->strength, a->strength)
                                      : TP_ORDER(a->lamp, b->lamp);
}

void tp_draw_lamps(struct tp_draw *draw, struct tp_frame *frame, const struct tp_box *bounds,
                   const char *pointer)
{
    if (!frame->world.lamps.count)
        return;
    struct candidate reaching[TP_MAX_LIGHTS];
    size_t count = 0;
    TP_EACH (lamp, frame->world.lamps) {
        float strength = tp_lamp_strength(lamp, bounds);
        if (strength > 0)
            reaching[count++] = (struct candidate){lamp, strength};
    }
    size_t room = MIN((size_t)frame->tier->lights, frame->world.lamps.count);
    if (count > room && frame->lighting.warnings < MOST_WARNINGS) {
        frame->lighting.warnings++;
        tp_strings_add(&frame->loader->warnings,
                       "%s: %zu lights reach it, and the tier %s has room for %zu, so the faintest "
                       "are left out",
                       pointer ? pointer : "/lights", count, frame->tier->name, room);
    }
    if (!room)
        return;
    if (count > room) {
        qsort(reaching, count, sizeof(*reaching), strongest_first);
        count = room;
    }
    struct packed_lamp packed[TP_MAX_TIER_LIGHTS];
    bool moves = false;
    for (size_t i = 0; i < count; i++) {
        packed[i] = pack(reaching[i].lamp, &frame->lighting.spot_shadows);
        moves |= reaching[i].lamp->moves;
    }
    /* The same for all of a frame's draws, so that they share programs. */
    tp_draw_add(draw, "LAMPS", TP_INPUT_DEFINE)->text =
        tp_arena_adopt(draw->arena, tp_format("%zu", room));
    tp_draw_floats(draw, "u_lamps", packed, count * sizeof(*packed))->moves = moves;
    TP_FLOATS(draw, "u_lamp_count", (float)count);
}
