/* The opaque scene's depth and slope, packed in one target so that water needs one read. Depth is
 * linear, which serves both kinds of camera alike. */
#include "renderer/passes/core/core.h"

static void draw_opaque_with(const struct tp_step *step, const char *fragment)
{
    struct tp_frame *frame = step->frame;
    TP_EACH (item, frame->objects->opaque) {
        struct tp_draw draw;
        tp_draw_part(&draw, frame->gpu, item, fragment);
        tp_draw_camera(&draw, frame);
        tp_gpu_draw(frame->gpu, &draw);
    }
}

static void draw_depth(struct tp_step *step)
{
    tp_target_clear((struct tp_color){1, 1, 1, 1});
    draw_opaque_with(step, "depth.frag");
}

const struct tp_pass tp_depth_pass = {
    .name = "depth",
    .stage = TP_STAGE_MAPS,
    .writes = TP_TARGET_DEPTH,
    .describe = tp_describe_deep,
    .draw = draw_depth,
};

static void show_depth(struct tp_step *step)
{
    struct tp_draw draw = {TP_SCREEN_DRAW("show.frag")};
    tp_draw_define(&draw, "PACKED_DEPTH", true);
    tp_draw_camera(&draw, step->frame);
    TP_FLOATS(&draw, "u_focus", tp_frame_depth_of(step->frame, step->frame->view.target));
    tp_draw_input(&draw, "u_source", step, TP_TARGET_DEPTH, (struct tp_sampling){.nearest = true});
    tp_gpu_draw(step->frame->gpu, &draw);
}

const struct tp_pass tp_depth_output = {
    .name = "depth",
    .stage = TP_STAGE_OUTPUT,
    .reads = {{TP_TARGET_DEPTH}},
    .writes = TP_TARGET_COLOR,
    .describe = tp_describe_flat,
    .draw = show_depth,
};

static void show_normals(struct tp_step *step)
{
    tp_target_clear((struct tp_color){0, 0, 0, 1});
    draw_opaque_with(step, "normals.frag");
}

const struct tp_pass tp_normals_output = {
    .name = "normals",
    .stage = TP_STAGE_OUTPUT,
    .writes = TP_TARGET_COLOR,
    .describe = tp_describe_deep,
    .draw = show_normals,
};
