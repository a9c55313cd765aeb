/* The scene's own full-screen passes, in Shadertoy's convention. */
#include <string.h>

#include "renderer/passes/core/core.h"

static const float frames_a_second = 60;

static bool load(struct tp_frame *frame, const struct tp_post *post, struct tp_shader_file *file,
                 struct tp_error *error)
{
    struct tp_bytes text = {post->source, post->source ? strlen(post->source) : 0};
    if (!post->source) {
        struct tp_buffer contents = {0};
        if (!tp_loader_read(frame->loader, post->file.text, &contents, error))
            return false;
        tp_buffer_extend(&contents, 0);
        text = (struct tp_bytes){tp_arena_adopt(&frame->arena, contents.data), contents.size};
    }
    if (text.size > TP_MAX_SHADER_BYTES)
        return TP_FAIL(error, TP_FAULT_TOO_LARGE, "a shader may have up to %d bytes",
                       TP_MAX_SHADER_BYTES);
    *file = (struct tp_shader_file){post->source ? post->name : post->file.text, tp_skip_bom(text),
                                    tp_digest_of(text), .replaced = true};
    return true;
}

static void locate(const struct tp_frame *frame, size_t index, struct tp_error *error)
{
    tp_error_locate(error, "/post/%zu/%s", index,
                    frame->scene->post.items[index].source ? "source" : "file");
}

bool tp_post_prepare(struct tp_frame *frame, struct tp_error *error)
{
    size_t count = frame->scene->post.count;
    frame->objects->posts = tp_arena_alloc(&frame->arena, count, sizeof(*frame->objects->posts));
    for (size_t i = 0; i < count; i++) {
        if (!load(frame, &frame->scene->post.items[i], &frame->objects->posts[i], error)) {
            locate(frame, i, error);
            return false;
        }
    }
    return true;
}

static size_t count_posts(const struct tp_frame *frame)
{
    return frame->scene->post.count;
}

/* Timings go by name, so one that a built-in pass has gets a prefix. */
static const char *label(const struct tp_step *step)
{
    const char *name = step->frame->scene->post.items[step->index].name;
    TP_EACH_EFFECT (effect, passes) {
        for (const struct tp_pass *const *pass = (*effect)->passes; *pass; pass++) {
            if (!(*pass)->label && strcmp((*pass)->name, name) == 0)
                return tp_arena_adopt(&step->frame->arena, tp_format("post-%s", name));
        }
    }
    return name;
}

static struct tp_target_spec describe(const struct tp_step *step)
{
    struct tp_target_spec spec = tp_describe_flat(step);
    if (step->frame->tier->targets == TP_TARGETS_HALF && step->index + 1 < count_posts(step->frame))
        spec.color = TP_COLOR_HALF;
    return spec;
}

static void draw_post(struct tp_step *step)
{
    const struct tp_frame *frame = step->frame;
    struct tp_draw draw = {TP_SCREEN_DRAW("post.frag")};
    draw.program.guest = &frame->objects->posts[step->index];
    tp_draw_define(&draw, "SEE_THROUGH", tp_frame_is_see_through(frame));
    TP_FLOATS(&draw, "iResolution", (float)frame->width, (float)frame->height, 1);
    TP_FLOATS(&draw, "iChannelResolution", (float)frame->width, (float)frame->height, 1);
    TP_FLOATS(&draw, "iTime", (float)frame->time);
    TP_FLOATS(&draw, "iFrameRate", frames_a_second);
    tp_draw_input(&draw, "iChannel0", step, TP_TARGET_COLOR, (struct tp_sampling){0});
    tp_gpu_draw(frame->gpu, &draw);
    if (frame->gpu->failed)
        locate(frame, step->index, &frame->gpu->error);
}

const struct tp_pass tp_post_pass = {
    .name = "post",
    .stage = TP_STAGE_POST,
    .reads = {{TP_TARGET_COLOR}},
    .writes = TP_TARGET_COLOR,
    .count = count_posts,
    .label = label,
    .describe = describe,
    .draw = draw_post,
};
