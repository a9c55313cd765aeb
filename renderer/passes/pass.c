#include "renderer/passes/pass.h"

#include <string.h>

struct tp_target *tp_step_input(const struct tp_step *step, const char *name)
{
    for (size_t i = 0; i < TP_MAX_READS; i++) {
        if (step->sources[i] && strcmp(step->pass->reads[i].target, name) == 0)
            return step->sources[i]->target;
    }
    return NULL;
}

bool tp_draw_input(struct tp_draw *draw, const char *uniform, const struct tp_step *step,
                   const char *name, struct tp_sampling sampling)
{
    struct tp_target *input = tp_step_input(step, name);
    if (input)
        tp_draw_texture(draw, uniform, &input->texture, sampling);
    return input;
}

void tp_target_copy(struct tp_gpu *gpu, struct tp_target *source,
                    const struct tp_target *destination)
{
    bool by_shader = source->texture.multisampled;
    if (source->spec.samples > 1 && !by_shader) {
        tp_target_resolve(source, destination);
        return;
    }
    struct tp_draw draw = {TP_SCREEN_DRAW(by_shader ? "resolve.frag" : "copy.frag")};
    draw.program.version = by_shader ? "310 es" : NULL;
    tp_draw_texture(&draw, "u_source", &source->texture, (struct tp_sampling){.nearest = true});
    tp_target_bind(destination);
    tp_gpu_draw(gpu, &draw);
}

void tp_step_digest(struct tp_step *step, struct tp_target *target)
{
    if (!step->frame->digests)
        return;
    struct tp_gpu *gpu = step->frame->gpu;
    struct tp_target *copy = NULL;
    if (target->spec.color != TP_COLOR_RGBA8 || target->spec.samples > 1) {
        struct tp_tally tally = gpu->tally;
        copy =
            tp_target_borrow(gpu, (struct tp_target_spec){target->spec.width, target->spec.height});
        tp_target_copy(gpu, target, copy);
        gpu->tally = tally;
    }
    struct tp_image image;
    tp_target_read(copy ? copy : target, &image);
    tp_hasher_add(&step->hasher, image.pixels, tp_image_bytes(&image));
    tp_image_finish(&image);
    if (copy)
        tp_target_return(copy);
}

struct tp_target_spec tp_describe_flat(const struct tp_step *step)
{
    return (struct tp_target_spec){step->frame->width, step->frame->height};
}

struct tp_target_spec tp_describe_deep(const struct tp_step *step)
{
    return (struct tp_target_spec){step->frame->width, step->frame->height, .depth = true};
}
