/* Turns a part's surface and the scene's light into a draw. */
#include "renderer/passes/core/core.h"

static void add_picture(struct tp_draw *draw, struct tp_gpu *gpu, const struct tp_surface *surface)
{
    static const GLenum wraps[] = {
        [TP_WRAP_REPEAT] = GL_REPEAT,
        [TP_WRAP_CLAMP] = GL_CLAMP_TO_EDGE,
        [TP_WRAP_MIRROR] = GL_MIRRORED_REPEAT,
    };
    tp_draw_texture(draw, "u_texture", tp_texture_of(gpu, surface->picture),
                    (struct tp_sampling){
                        .wrap = {wraps[surface->wrap[0]], wraps[surface->wrap[1]]},
                        .nearest = surface->filter == TP_FILTER_NEAREST,
                        .mipmaps = true,
                    });
    TP_UNIFORM(draw, "u_uv_transform", surface->uv_transform);
}

void tp_draw_part(struct tp_draw *draw, struct tp_gpu *gpu, const struct tp_item *item,
                  const char *fragment)
{
    const struct tp_surface *surface = &item->part->surface;
    *draw = (struct tp_draw){
        .program = {"object.vert", fragment},
        .geometry = tp_geometry_of(item->part->mesh),
        .depth = TP_DEPTH_WRITE,
        .cull = surface->double_sided ? TP_CULL_NONE : TP_CULL_BACK,
        .mirrored = tp_is_mirror(&item->body->matrix),
    };
    mat3s normal_matrix = tp_normal_matrix(&item->body->matrix);
    TP_UNIFORM(draw, "u_to_world", item->body->matrix);
    TP_UNIFORM(draw, "u_normal_to_world", normal_matrix);
    TP_UNIFORM(draw, "u_color", surface->color);
    TP_UNIFORM(draw, "u_alpha_cutoff", surface->alpha_cutoff);
    tp_draw_define(draw, "VERTEX_COLORS", item->body->object->model.text);
    tp_draw_define(draw, "DOUBLE_SIDED", surface->double_sided);
    tp_draw_define(draw, "MASKED", surface->alpha_mode == TP_ALPHA_MASK);
    if (tp_draw_define(draw, "TEXTURED", surface->picture))
        add_picture(draw, gpu, surface);
}

static vec3s scaled(struct tp_color color, float intensity)
{
    return glms_vec3_scale(tp_vec3(color.r, color.g, color.b), intensity);
}

void tp_draw_light(struct tp_draw *draw, const struct tp_step *step)
{
    const struct tp_frame *frame = step->frame;
    const struct tp_scene *scene = frame->scene;
    vec3s to_sun = glms_vec3_normalize(glms_vec3_negate(scene->sun.direction));
    vec3s sun = scaled(scene->sun.color, scene->sun.intensity);
    vec3s above = scaled(scene->ambient.color, scene->ambient.intensity);
    vec3s below = scaled(scene->ambient.ground_color, scene->ambient.intensity);
    TP_UNIFORM(draw, "u_to_sun", to_sun);
    TP_UNIFORM(draw, "u_sun_color", sun);
    TP_UNIFORM(draw, "u_ambient_above", above);
    TP_UNIFORM(draw, "u_ambient_below", below);

    bool compares = frame->tier->api == TP_API_GLES3;
    if (!tp_draw_input(draw, "u_shadow_map", step, TP_TARGET_SHADOW,
                       (struct tp_sampling){.nearest = !compares, .compare = compares}))
        return;
    tp_draw_define(draw, "SHADOWS", true);
    tp_draw_define(draw, "FILTERED_SHADOWS", frame->tier->shadows == TP_SHADOWS_FILTERED);
    TP_UNIFORM(draw, "u_to_light", frame->objects->to_light);
    TP_FLOATS(draw, "u_shadow_texel", frame->objects->shadow_texel,
              1 / (float)frame->tier->shadow_map_size);
}

static void shade_item(struct tp_step *step, const struct tp_item *item)
{
    struct tp_gpu *gpu = step->frame->gpu;
    const struct tp_surface *surface = &item->part->surface;
    struct tp_draw draw;
    tp_draw_part(&draw, gpu, item, "object.frag");
    tp_draw_camera(&draw, step->frame);
    tp_draw_light(&draw, step);
    tp_draw_define(&draw, "TOON", surface->shading == TP_SHADING_TOON);
    tp_draw_define(&draw, "UNLIT", surface->shading == TP_SHADING_UNLIT);
    if (tp_draw_define(&draw, "EMISSIVE", glms_vec3_max(scaled(surface->emission, 1)) > 0))
        TP_UNIFORM(&draw, "u_emission", surface->emission);
    if (tp_draw_define(&draw, "CUT", item->kept.x != 0))
        TP_UNIFORM(&draw, "u_kept", item->kept);
    TP_EACH_EFFECT (effect, dress)
        (*effect)->dress(step, item->body, item->part, &draw);

    if (tp_draw_define(&draw, "BLENDED", surface->alpha_mode == TP_ALPHA_BLEND)) {
        draw.blend = TP_BLEND_OVER;
        draw.depth = TP_DEPTH_TEST;
        /* Back faces first, which sorts a convex shape. */
        draw.cull = TP_CULL_FRONT;
        if (surface->double_sided && draw.geometry.primitive == TP_PRIMITIVE_TRIANGLES)
            tp_gpu_draw(gpu, &draw);
        draw.cull = TP_CULL_BACK;
    }
    tp_gpu_draw(gpu, &draw);
}

void tp_shade_items(struct tp_step *step, const struct tp_items *items)
{
    TP_EACH (item, *items)
        shade_item(step, item);
}
