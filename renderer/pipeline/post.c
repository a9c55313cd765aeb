/* The scene's passes over the finished frame, and the effects that pack several. */
#include <string.h>

#include "renderer/pipeline/passes.h"
#include "renderer/pipeline/post_effect.h"

static bool add_pass(struct tp_frame *frame, const char *name, const struct tp_image_shader *shader,
                     const char *pointer, bool is_last, struct tp_error *error)
{
    struct tp_pass_spec spec = {tp_frame_target(frame), .pointer = pointer};
    if (frame->lighting.hdr || (frame->tier->targets != TP_TARGETS_8BIT && !is_last))
        spec.target.color = TP_COLOR_HALF;
    struct tp_pass *pass =
        tp_graph_add(&frame->graph, tp_free_pass_name(frame, "post-", name), spec);
    bool added = tp_add_image_draw(frame, pass, shader, pointer,
                                   is_last && !tp_frame_is_see_through(frame), error);
    frame->targets.color = pass;
    return added;
}

/* Each value must suit one of the shaders that were loaded from `first` on. */
static bool check_values(const struct tp_frame *frame, const struct tp_target_set *set,
                         size_t first, struct tp_error *error)
{
    TP_ARRAY(const char *) names = {0};
    for (size_t i = first; i < frame->code.loaded.count; i++) {
        const struct tp_scene_shader *shader = frame->code.loaded.items[i];
        TP_EACH (parameter, shader->translation->parameters) {
            if (shader->pointer == set->pointer)
                TP_PUSH(names, parameter->name);
        }
    }
    TP_PUSH(names, NULL);
    const struct tp_uniform *stray = NULL;
    TP_EACH (value, set->entry->shader.uniforms) {
        size_t index = 0;
        while (names.items[index] && strcmp(names.items[index], value->name) != 0)
            index++;
        stray = names.items[index] ? stray : value;
    }
    if (stray) {
        tp_reject_name(error, "uniform", stray->name, names.items);
        tp_error_locate_key(error, stray->name);
        tp_error_locate(error, "%s/uniforms", set->pointer);
    }
    free(names.items);
    return !stray;
}

/* The effect's name, with the post pass's number if an earlier one has that too. */
static const char *name_of(struct tp_frame *frame, const struct tp_post *post)
{
    const struct tp_post *first = frame->scene->post.items;
    if (post->name)
        return post->name;
    if (!post->effect.text)
        return tp_arena_adopt(&frame->arena, tp_format("post-%td", post - first + 1));
    const char *file = tp_path_name(post->effect.text);
    while (first->name || !first->effect.text ||
           strcmp(tp_path_name(first->effect.text), file) != 0)
        first++;
    return tp_arena_adopt(&frame->arena,
                          tp_format(first == post ? "%.*s" : "%.*s-%td", (int)strcspn(file, "."),
                                    file, post - frame->scene->post.items + 1));
}

static bool add_effect(struct tp_frame *frame, const struct tp_post *post, const char *pointer,
                       bool is_last, struct tp_error *error)
{
    const char *name = name_of(frame, post);
    struct tp_target_set *set = tp_arena_alloc(&frame->arena, 1, sizeof(*set));
    *set = (struct tp_target_set){.pointer = pointer,
                                  tp_arena_adopt(&frame->arena, tp_format("%s-", name)),
                                  post->effect.text,
                                  post};
    struct tp_post_effect *effect = tp_post_effect_load(frame, set, error);
    if (!effect || !tp_targets_declare(frame, set, &effect->targets, error))
        return false;
    size_t first = frame->code.loaded.count;
    frame->targets.set = set;
    TP_EACH (inner, effect->post) {
        size_t index = (size_t)(inner - effect->post.items);
        char *own = inner->name
                        ? tp_format("%s-%s", name, inner->name)
                        : tp_format(effect->post.count > 1 ? "%s-%zu" : "%s", name, index + 1);
        if (!add_pass(frame, tp_arena_adopt(&frame->arena, own), &inner->shader,
                      tp_arena_adopt(&frame->arena, tp_format("/post/%zu", index)),
                      is_last && index + 1 == effect->post.count, error))
            return false;
    }
    return check_values(frame, set, first, error);
}

struct tp_pass *tp_add_posts(struct tp_frame *frame, struct tp_pass *color, struct tp_error *error)
{
    const struct tp_posts *posts = &frame->scene->post;
    frame->targets.color = color;
    for (size_t i = 0; i < posts->count; i++) {
        const struct tp_post *post = &posts->items[i];
        const char *pointer = tp_arena_adopt(&frame->arena, tp_format("/post/%zu", i));
        bool is_last = i + 1 == posts->count;
        frame->targets.set = &frame->targets.own;
        if (!(post->effect.text
                  ? add_effect(frame, post, pointer, is_last, error)
                  : add_pass(frame, name_of(frame, post), &post->shader, pointer, is_last, error)))
            return NULL;
    }
    return frame->targets.color;
}
