/* Turns what was drawn into a plain picture: edges smoothed, and alpha straight. */
#include "renderer/pipeline/passes.h"

static struct tp_pass *filter(struct tp_viewport *viewport, const char *name, const char *fragment,
                              struct tp_pass *source, struct tp_sampling sampling)
{
    struct tp_draw draw = tp_screen_draw(&viewport->frame->arena, fragment);
    draw.shared = viewport->camera;
    tp_draw_read(&draw, "u_source", source, sampling);
    return tp_graph_filter(&viewport->frame->graph, name, viewport->target, &draw);
}

struct tp_pass *tp_add_resolve(struct tp_viewport *viewport)
{
    struct tp_frame *frame = viewport->frame;
    struct tp_pass *color = viewport->color;
    if (color->spec.target.samples > 1)
        color = tp_graph_copy(&frame->graph, "resolve", color, color->spec.target.color);
    if (frame->tier->antialiasing == TP_ANTIALIASING_FXAA)
        color = filter(viewport, "fxaa", "fxaa.frag", color, TP_BILINEAR);
    if (tp_frame_is_see_through(frame))
        color = filter(viewport, "straighten", "straighten.frag", color, TP_NEAREST);
    return color;
}

struct tp_pass *tp_add_tonemap(struct tp_frame *frame, struct tp_pass *color)
{
    if (!frame->lighting.hdr)
        return color;
    struct tp_draw draw = tp_screen_draw(&frame->arena, "tonemap.frag");
    tp_draw_tonemap(&draw, frame);
    tp_draw_read(&draw, "u_source", color, TP_NEAREST);
    return tp_graph_filter(&frame->graph, "tonemap", tp_frame_target(frame), &draw);
}
