/* A gradient by elevation, wherever nothing opaque was drawn. */
#include "renderer/pipeline/passes.h"

/* An orthographic camera has one line of sight, so its sky is that of this many degrees. */
static const float flat_view_fov = 40;

void tp_add_sky(struct tp_viewport *viewport)
{
    const struct tp_sky *sky = &viewport->frame->scene->sky;
    if (!sky->enabled)
        return;
    const struct tp_view *view = &viewport->view;
    float half_height = tanf(glm_rad(view->fov > 0 ? view->fov : flat_view_fov) / 2);
    struct tp_draw draw = tp_screen_draw(&viewport->frame->arena, "sky.frag");
    draw.state.depth = TP_DEPTH_TEST;
    TP_FLOATS(&draw, "u_half_view",
              half_height * (float)viewport->target.width / (float)viewport->target.height,
              half_height);
    TP_UNIFORM(&draw, "u_up", view->to_view.col[1]);
    TP_UNIFORM(&draw, "u_zenith", sky->zenith);
    TP_UNIFORM(&draw, "u_horizon", sky->horizon);
    TP_FLOATS(&draw, "u_zenith_sine", sinf(glm_rad(sky->height)));
    tp_viewport_draw(viewport, "sky", &draw);
}
