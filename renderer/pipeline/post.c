/* The scene's own full-screen passes, in Shadertoy's convention. */
#include <string.h>

#include "renderer/materials/uniforms.h"
#include "renderer/pipeline/effect.h"
#include "renderer/pipeline/passes.h"

static const float frames_a_second = 60;

/* Timings go by name, so one that a built-in pass has gets a prefix. */
static const char *pass_name(struct tp_frame *frame, const char *name)
{
    bool taken = tp_name_index(TP_NAMES("shadow", "depth", "normals", "opaque", "sky", "submerged",
                                        "backdrop", "transparent", "resolve", "fxaa", "straighten",
                                        "spot-shadow", "tonemap", "screen-depth", "screen-normals"),
                               name) >= 0;
    for (size_t i = 0; tp_effects[i]; i++)
        taken |= tp_effects[i]->pass_names && tp_name_index(tp_effects[i]->pass_names, name) >= 0;
    return taken ? tp_arena_adopt(&frame->arena, tp_format("post-%s", name)) : name;
}

static struct tp_pass *add_post(struct tp_frame *frame, size_t index, struct tp_pass *color,
                                struct tp_error *error)
{
    const struct tp_post *post = &frame->scene->post.items[index];
    const char *pointer = tp_arena_adopt(&frame->arena, tp_format("/post/%zu", index));
    const struct tp_scene_shader *shader =
        tp_code_load(&frame->code,
                     &(struct tp_code_spec){TP_LANGUAGE_IMAGE, post->source, post->file.text,
                                            post->name, pointer},
                     error);
    struct tp_draw draw = tp_screen_draw(&frame->arena, "post.frag");
    if (!shader || !tp_draw_uniforms(&draw, &frame->code, shader, &post->uniforms, error))
        return NULL;

    struct tp_target_spec target = tp_frame_target(frame);
    if (frame->lighting.hdr ||
        (frame->tier->targets != TP_TARGETS_8BIT && index + 1 < frame->scene->post.count))
        target.color = TP_COLOR_HALF;
    tp_draw_add(&draw, "guest", TP_INPUT_CODE)->code = &shader->code;
    bool see_through = tp_draw_define(&draw, "SEE_THROUGH", tp_frame_is_see_through(frame));
    TP_FLOATS(&draw, "iResolution", (float)target.width, (float)target.height, 1);
    TP_FLOATS(&draw, "iChannelResolution", (float)target.width, (float)target.height, 1);
    TP_FLOATS(&draw, "iTime", (float)frame->time)->moves = true;
    TP_FLOATS(&draw, "iFrameRate", frames_a_second);
    tp_draw_read(&draw, "iChannel0", color, TP_BILINEAR);
    struct tp_pass *pass =
        tp_graph_filter(&frame->graph, pass_name(frame, post->name), target, &draw);
    pass->spec.clear.a = see_through ? 0 : 1;
    return pass;
}

struct tp_pass *tp_add_posts(struct tp_frame *frame, struct tp_pass *color, struct tp_error *error)
{
    for (size_t i = 0; color && i < frame->scene->post.count; i++)
        color = add_post(frame, i, color, error);
    return color;
}
