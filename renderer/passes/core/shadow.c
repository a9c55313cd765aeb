/* The sun's depth map. It is fitted to the casters and not to the view, so shadows hold still as
 * the camera moves, and a still scene needs it drawn only once. */
#include "common/transform.h"
#include "renderer/passes/core/core.h"

enum {
    BORDER_TEXELS = 4, /* left empty, so that clamping lights whatever lies outside the map */
    FIT_STEPS = 16,
};

static const float slope_bias = 1.5F;

/* The lowest floor has nothing to shade, and would only thin the map. */
static bool casts(const struct tp_frame *frame, const struct tp_body *body)
{
    return body->object->cast_shadow && body->bounds.max.y > frame->world.bounds.min.y;
}

/* Grows the box to a coarse lattice, so that a bobbing boat doesn't make every shadow crawl. */
static void steady(struct tp_box *box)
{
    float longest = fmaxf(glms_vec3_max(glms_vec3_sub(box->max, box->min)), 1e-3F);
    float step = exp2f(ceilf(log2f(longest))) / FIT_STEPS;
    for (int axis = 0; axis < 3; axis++) {
        box->min.raw[axis] = (ceilf(box->min.raw[axis] / step) - 1) * step;
        box->max.raw[axis] = (floorf(box->max.raw[axis] / step) + 1) * step;
    }
}

void tp_shadow_arrange(struct tp_frame *frame)
{
    const struct tp_sun *sun = &frame->scene->sun;
    if (!sun->shadows || frame->tier->shadows == TP_SHADOWS_NONE)
        return;
    vec3s direction = glms_vec3_normalize(sun->direction);
    vec3s up = fabsf(direction.y) < 0.999F ? tp_vec3(0, 1, 0) : tp_vec3(0, 0, -1);
    mat4s to_sun = glms_look(glms_vec3_zero(), direction, up);
    struct tp_box box = tp_box_transform(&frame->extras, &to_sun);
    TP_EACH (body, frame->world.bodies) {
        if (!casts(frame, body))
            continue;
        mat4s matrix = glms_mat4_mul(to_sun, body->matrix);
        struct tp_box bounds = tp_box_transform(&body->local_bounds, &matrix);
        tp_box_merge(&box, &bounds);
    }
    if (tp_box_is_empty(&box))
        return;

    steady(&box);
    struct tp_objects_state *state = frame->objects;
    state->has_shadows = true;
    state->shadow_texel = fmaxf(box.max.x - box.min.x, box.max.y - box.min.y) /
                          (float)(frame->tier->shadow_map_size - 2 * BORDER_TEXELS);
    float border = BORDER_TEXELS * state->shadow_texel;
    state->to_light =
        glms_mat4_mul(glms_ortho(box.min.x - border, box.max.x + border, box.min.y - border,
                                 box.max.y + border, -box.max.z, -box.min.z),
                      to_sun);
}

static bool has_shadows(const struct tp_step *step)
{
    return step->frame->objects->has_shadows;
}

static struct tp_target_spec describe(const struct tp_step *step)
{
    int size = step->frame->tier->shadow_map_size;
    return (struct tp_target_spec){size, size, TP_COLOR_NONE};
}

static void hash_cutout(const struct tp_surface *surface, struct tp_hasher *hasher)
{
    TP_HASH(hasher, surface->color.a);
    TP_HASH(hasher, surface->alpha_cutoff);
    TP_HASH(hasher, surface->uv_transform);
    TP_HASH(hasher, surface->wrap);
    TP_HASH(hasher, surface->filter);
    if (surface->picture)
        TP_HASH(hasher, surface->picture->key);
}

static bool key(const struct tp_step *step, struct tp_hasher *hasher)
{
    const struct tp_frame *frame = step->frame;
    TP_HASH(hasher, frame->objects->to_light);
    TP_EACH (body, frame->world.bodies) {
        if (!casts(frame, body))
            continue;
        if (body->moves && !frame->paused)
            return false;
        TP_HASH(hasher, body->key);
        TP_HASH(hasher, body->matrix);
        for (size_t i = 0; i < body->part_count; i++) {
            TP_HASH(hasher, body->parts[i].surface.alpha_mode);
            if (body->parts[i].surface.alpha_mode == TP_ALPHA_MASK)
                hash_cutout(&body->parts[i].surface, hasher);
        }
    }
    return tp_box_is_empty(&frame->extras);
}

static void draw_shadows(struct tp_step *step)
{
    struct tp_frame *frame = step->frame;
    tp_target_clear((struct tp_color){0});
    TP_EACH (body, frame->world.bodies) {
        for (size_t i = 0; i < body->part_count && casts(frame, body); i++) {
            if (body->parts[i].surface.alpha_mode == TP_ALPHA_BLEND)
                continue;
            struct tp_draw draw;
            tp_draw_part(&draw, frame->gpu, &(struct tp_item){body, &body->parts[i]},
                         "shadow.frag");
            draw.cull = TP_CULL_NONE;
            draw.slope_bias = slope_bias;
            TP_UNIFORM(&draw, "u_to_clip", frame->objects->to_light);
            tp_gpu_draw(frame->gpu, &draw);
        }
    }
    TP_EACH_EFFECT (effect, cast_shadows)
        (*effect)->cast_shadows(step, &frame->objects->to_light);
}

const struct tp_pass tp_shadow_pass = {
    .name = "shadow",
    .stage = TP_STAGE_MAPS,
    .writes = TP_TARGET_SHADOW,
    .needed = has_shadows,
    .describe = describe,
    .key = key,
    .draw = draw_shadows,
};

static void show_shadows(struct tp_step *step)
{
    struct tp_draw draw = {TP_SCREEN_DRAW("show.frag")};
    tp_draw_input(&draw, "u_source", step, TP_TARGET_SHADOW, (struct tp_sampling){.nearest = true});
    tp_gpu_draw(step->frame->gpu, &draw);
}

const struct tp_pass tp_shadow_output = {
    .name = "shadow",
    .stage = TP_STAGE_OUTPUT,
    .reads = {{TP_TARGET_SHADOW}},
    .writes = TP_TARGET_COLOR,
    .needed = has_shadows,
    .describe = tp_describe_flat,
    .draw = show_shadows,
};
