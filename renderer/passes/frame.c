#include "renderer/passes/frame.h"

bool tp_frame_prepare(struct tp_frame *frame, struct tp_error *error)
{
    frame->extras = tp_box_empty();
    if (!tp_world_init(&frame->world, frame->scene, frame->time, frame->loader, error))
        return false;
    TP_EACH_EFFECT (effect, prepare) {
        if (!(*effect)->prepare(frame, error))
            return false;
    }
    float aspect = (float)frame->width / (float)frame->height;
    if (!tp_view_init(&frame->view, &frame->world, aspect, &frame->extras, error))
        return false;
    frame->to_clip = glms_mat4_mul(frame->view.projection, frame->view.to_view);
    TP_EACH_EFFECT (effect, arrange)
        (*effect)->arrange(frame);
    return true;
}

void tp_frame_finish(struct tp_frame *frame)
{
    TP_EACH_EFFECT (effect, finish)
        (*effect)->finish(frame);
    tp_world_finish(&frame->world);
    tp_arena_finish(&frame->arena);
}

float tp_frame_depth_of(const struct tp_frame *frame, vec3s point)
{
    return -tp_transform_point(&frame->view.to_view, point).z;
}

bool tp_frame_is_see_through(const struct tp_frame *frame)
{
    return !frame->scene->sky.enabled && frame->scene->background.a < 1;
}

void tp_draw_camera(struct tp_draw *draw, const struct tp_frame *frame)
{
    const struct tp_view *view = &frame->view;
    vec3s back = glms_vec3_normalize(glms_vec3_sub(view->position, view->target));
    vec4s eye = view->fov > 0 ? glms_vec4(view->position, 1) : glms_vec4(back, 0);
    TP_UNIFORM(draw, "u_to_clip", frame->to_clip);
    TP_UNIFORM(draw, "u_eye", eye);
    TP_FLOATS(draw, "u_depth_plane", -back.x, -back.y, -back.z,
              glms_vec3_dot(back, view->position));
    TP_FLOATS(draw, "u_depth_range", view->near, view->far - view->near);
    TP_FLOATS(draw, "u_pixel", 1 / (float)frame->width, 1 / (float)frame->height);
}
