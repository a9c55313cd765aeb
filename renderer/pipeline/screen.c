/* What a material's shader may read of the picture: its colour, its depth, and its normals with
 * their roughness. Each gets its pass when a shader first reads it. */
#include "renderer/pipeline/passes.h"

static struct tp_pass *depth_of(struct tp_viewport *viewport)
{
    struct tp_pass_spec spec = {{viewport->target.width, viewport->target.height, TP_COLOR_NONE}};
    if (!viewport->screen.depth)
        viewport->screen.depth = tp_viewport_shapes(viewport, "screen-depth", "shadow.frag", spec);
    return viewport->screen.depth;
}

static struct tp_pass *normals_of(struct tp_viewport *viewport)
{
    struct tp_pass_spec spec = {{viewport->target.width, viewport->target.height, .depth = true},
                                .clear = {0.5F, 0.5F, 0.5F, 0}};
    if (!viewport->screen.normals)
        viewport->screen.normals =
            tp_viewport_shapes(viewport, "screen-normals", "normal-roughness.frag", spec);
    return viewport->screen.normals;
}

static int power_of_two_from(int side, int limit)
{
    int power = 1;
    while (power < side && 2 * power <= limit)
        power *= 2;
    return power;
}

/* GLES 2.0 gives mipmaps only to a picture whose sides are powers of two. */
static struct tp_pass *color_of(struct tp_viewport *viewport, unsigned hints)
{
    struct tp_frame *frame = viewport->frame;
    struct tp_pass *backdrop = tp_viewport_backdrop(viewport);
    if (!frame->code.es100 || !(hints & TP_HINT_FILTER) || hints & TP_HINT_NO_MIPMAPS)
        return backdrop;
    if (viewport->screen.stretched_from != backdrop) {
        struct tp_target_spec target = backdrop->spec.target;
        target.width = power_of_two_from(target.width, frame->capabilities->max_size);
        target.height = power_of_two_from(target.height, frame->capabilities->max_size);
        struct tp_draw draw = tp_screen_draw(&frame->arena, "copy.frag");
        tp_draw_read(&draw, "u_source", backdrop, TP_BILINEAR);
        viewport->screen.stretched = tp_graph_filter(&frame->graph, "backdrop", target, &draw);
        viewport->screen.stretched_from = backdrop;
    }
    return viewport->screen.stretched;
}

void tp_draw_behind(struct tp_draw *draw, struct tp_viewport *viewport)
{
    tp_draw_read(draw, "u_behind", color_of(viewport, TP_HINT_FILTER),
                 (struct tp_sampling){.mipmaps = true});
}

void tp_draw_screen(struct tp_draw *draw, struct tp_viewport *viewport,
                    const struct tp_spatial *spatial)
{
    TP_EACH (parameter, spatial->shader->translation->parameters) {
        if (!parameter->is_read || !(parameter->hints & TP_SCREEN_HINTS))
            continue;
        struct tp_pass *source = NULL;
        if (parameter->hints & TP_HINT_SCREEN)
            source = color_of(viewport, parameter->hints);
        else
            source = parameter->hints & TP_HINT_DEPTH ? depth_of(viewport) : normals_of(viewport);
        tp_draw_sampled_target(draw, &viewport->frame->code, parameter, source);
    }
}
