/* The opaque bodies' depth and slope, packed in one target so that one read gives both. Depth is
 * linear, which serves both kinds of camera alike. */
#include "renderer/pipeline/passes.h"

static void add_shape(struct tp_pass *pass, const struct tp_viewport *viewport,
                      const struct tp_item *item, const char *fragment)
{
    struct tp_draw draw = item->draws.shape;
    draw.fragment = fragment;
    draw.shared = viewport->camera;
    draw.state.mirrored ^= tp_is_mirror(&viewport->view.to_view);
    tp_pass_draw(pass, &draw);
}

struct tp_pass *tp_viewport_shapes(struct tp_viewport *viewport, const char *name,
                                   const char *fragment, struct tp_pass_spec spec)
{
    struct tp_pass *pass =
        tp_graph_add(&viewport->frame->graph, tp_viewport_pass_name(viewport, name), spec);
    TP_EACH (seen, viewport->opaque) {
        if (seen->item->body)
            add_shape(pass, viewport, seen->item, fragment);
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

static struct tp_pass *draw_depth(struct tp_viewport *viewport)
{
    return draw_shapes(viewport, "depth", "depth.frag", (struct tp_color){1, 1, 1, 1});
}

struct tp_pass *tp_viewport_depth(struct tp_viewport *viewport)
{
    if (!viewport->depth)
        viewport->depth = draw_depth(viewport);
    return viewport->depth;
}

struct tp_pass *tp_viewport_whole_depth(struct tp_viewport *viewport)
{
    if (viewport->whole_depth)
        return viewport->whole_depth;
    TP_EACH (seen, viewport->opaque) {
        if (seen->item->body)
            continue;
        if (!viewport->whole_depth)
            viewport->whole_depth = draw_depth(viewport);
        add_shape(viewport->whole_depth, viewport, seen->item, "depth.frag");
    }
    return viewport->whole_depth ? viewport->whole_depth : tp_viewport_depth(viewport);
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
