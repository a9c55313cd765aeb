/* The inputs of light.glsl. */
#include "renderer/pipeline/passes.h"

static vec3s scaled(struct tp_color color, float intensity)
{
    return glms_vec3_scale(tp_vec3(color.r, color.g, color.b), intensity);
}

void tp_add_light(struct tp_viewport *viewport)
{
    struct tp_frame *frame = viewport->frame;
    const struct tp_scene *scene = frame->scene;
    struct tp_draw draw = {&frame->arena, .inputs = viewport->camera};
    vec3s to_sun = glms_vec3_normalize(glms_vec3_negate(scene->sun.direction));
    vec3s sun = scaled(scene->sun.color, scene->sun.intensity);
    vec3s above = scaled(scene->ambient.color, scene->ambient.intensity);
    vec3s below = scaled(scene->ambient.ground_color, scene->ambient.intensity);
    TP_UNIFORM(&draw, "u_to_sun", to_sun);
    TP_UNIFORM(&draw, "u_sun_color", sun);
    TP_UNIFORM(&draw, "u_ambient_above", above);
    TP_UNIFORM(&draw, "u_ambient_below", below);
    viewport->lit = draw.inputs;

    bool compares = frame->tier->api == TP_API_GLES3;
    if (tp_draw_read(&draw, "u_shadow_map", frame->shadow.pass,
                     (struct tp_sampling){.nearest = !compares, .compare = compares})) {
        tp_draw_define(&draw, "SHADOWS", true);
        tp_draw_define(&draw, "FILTERED_SHADOWS", frame->tier->shadows == TP_SHADOWS_FILTERED);
        TP_UNIFORM(&draw, "u_to_light", frame->shadow.to_clip);
        TP_FLOATS(&draw, "u_shadow_texel", frame->shadow.texel,
                  1 / (float)frame->tier->shadow_map_size);
    }
    viewport->shadowed = draw.inputs;
}
