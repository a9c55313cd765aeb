/* A gradient by elevation or a panorama, wherever nothing opaque was drawn. */
#include "renderer/pipeline/passes.h"

/* An orthographic camera has one line of sight, so its sky is that of this many degrees. */
static const float flat_view_fov = 40;

void tp_add_sky(struct tp_viewport *viewport)
{
    const struct tp_frame *frame = viewport->frame;
    const struct tp_scene *scene = frame->scene;
    const struct tp_sky *sky = &scene->sky;
    bool shows_panorama = scene->environment.enabled && scene->environment.visible;
    bool is_flat = !sky->enabled && !shows_panorama;
    /* A flat background is only cleared to, unless it has to be tone mapped as surfaces are. */
    if (viewport->background || (is_flat && !tp_viewport_tonemaps(viewport)))
        return;
    const struct tp_view *view = &viewport->view;
    float half_height = tanf(glm_rad(view->fov > 0 ? view->fov : flat_view_fov) / 2);
    struct tp_draw draw = tp_screen_draw(&viewport->frame->arena, "sky.frag");
    draw.state.depth = TP_DEPTH_TEST;
    TP_FLOATS(&draw, "u_half_view",
              half_height * (float)viewport->target.width / (float)viewport->target.height,
              half_height);
    mat3s to_world = glms_mat3_transpose(glms_mat4_pick3(view->to_view));
    draw.shared = viewport->lit;
    tp_draw_define(&draw, "PANORAMA", shows_panorama);
    TP_UNIFORM(&draw, "u_up", view->to_view.col[1]);
    TP_UNIFORM(&draw, "u_ray_to_world", to_world);
    TP_UNIFORM(&draw, "u_zenith", *(is_flat ? &scene->background : &sky->zenith));
    TP_UNIFORM(&draw, "u_horizon", *(is_flat ? &scene->background : &sky->horizon));
    TP_FLOATS(&draw, "u_opacity", is_flat ? scene->background.a : 1);
    TP_FLOATS(&draw, "u_zenith_sine", sinf(glm_rad(sky->height)));
    tp_viewport_draw(viewport, "sky", &draw);
    viewport->sky.pass = viewport->color;
    viewport->sky.draw = viewport->color->draws.count - 1;
}

void tp_viewport_hide_sky(struct tp_viewport *viewport, int rows)
{
    if (!viewport->sky.pass)
        return;
    struct tp_draw *draw = &viewport->sky.pass->draws.items[viewport->sky.draw];
    if (rows > draw->state.scissor[1])
        tp_draw_scissor(draw, (struct tp_pixel_box){
                                  {0, rows}, {viewport->target.width, viewport->target.height}});
}
