/* The opaque bodies' depth and slope, packed in one target so that one read gives both. Depth is
 * linear, which serves both kinds of camera alike. */
#include "renderer/pipeline/passes.h"

struct tp_pass *tp_viewport_shapes(struct tp_viewport *viewport, const char *name,
                                   const char *fragment, struct tp_pass_spec spec)
{
    struct tp_pass *pass =
        tp_graph_add(&viewport->frame->graph, tp_viewport_pass_name(viewport, name), spec);
    TP_EACH (seen, viewport->opaque) {
        struct tp_draw draw = seen->item->draws.shape;
        draw.fragment = fragment;
        draw.shared = viewport->camera;
        draw.state.mirrored ^= tp_is_mirror(&viewport->view.to_view);
        if (seen->item->body)
            tp_pass_draw(pass, &draw);
    }
    return pass;
}

static struct tp_pass *draw_shapes(struct tp_viewport *viewport, const char *name,
                                   const char *fragment, struct tp_color clear)
{
    struct tp_pass_spec spec = {tp_viewport_plain(viewport), .clear = clear};
    spec.target.depth = true;
    return tp_viewport_shapes(viewport, name, fragment, spec);
}

struct tp_pass *tp_viewport_depth(struct tp_viewport *viewport)
{
    if (!viewport->depth)
        viewport->depth =
            draw_shapes(viewport, "depth", "depth.frag", (struct tp_color){1, 1, 1, 1});
    return viewport->depth;
}

void tp_show_depth(struct tp_viewport *viewport)
{
    struct tp_frame *frame = viewport->frame;
    if (tp_frame_offers(frame, "depth")) {
        struct tp_draw draw = tp_screen_draw(&frame->arena, "show.frag");
        draw.shared = viewport->camera;
        tp_draw_define(&draw, "PACKED_DEPTH", true);
        TP_FLOATS(&draw, "u_focus", tp_view_depth(&viewport->view, viewport->view.target));
        tp_draw_read(&draw, "u_source", tp_viewport_depth(viewport), TP_NEAREST);
        frame->picture =
            tp_graph_filter(&frame->graph, TP_OUTPUT_PASS, tp_frame_target(frame), &draw);
    }
    if (tp_frame_offers(frame, "normals"))
        frame->picture =
            draw_shapes(viewport, TP_OUTPUT_PASS, "normals.frag", (struct tp_color){0, 0, 0, 1});
}
