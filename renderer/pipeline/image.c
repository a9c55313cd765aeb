/* The draw of a `mainImage` shader, in Shadertoy's convention. */
#include <string.h>

#include "renderer/materials/uniforms.h"
#include "renderer/pipeline/frame.h"

/* A frame may not depend on the day, so every frame has this one: 1 January 2000. */
static const vec3s date = {{2000, 0, 1}};
static const float sample_rate = 44100;

static void add_clock(struct tp_draw *draw, double time)
{
    TP_FLOATS(draw, "iTime", (float)time)->moves = true;
    TP_FLOATS(draw, "iFrame", (float)fmod(tp_step_at(time), INT32_MAX / 2.0))->moves = true;
    TP_FLOATS(draw, "iDate", date.x, date.y, date.z,
              (float)(86400 * (time / 86400 - floor(time / 86400))))
        ->moves = true;
    TP_FLOATS(draw, "iFrameRate", TP_STEPS_A_SECOND);
    TP_FLOATS(draw, "iTimeDelta", 1.0F / TP_STEPS_A_SECOND);
    TP_UNIFORM(draw, "iSampleRate", sample_rate);
}

/* Those of an effect's values that this shader declares, over its own. Both lists are sorted. */
static struct tp_uniforms merge(struct tp_arena *arena, const struct tp_uniforms *own,
                                const struct tp_uniforms *given,
                                const struct tp_parameters *declared)
{
    struct tp_uniforms all = {tp_arena_alloc(arena, own->count + given->count, sizeof(*all.items))};
    size_t taken = 0;
    TP_EACH (value, *given) {
        for (int order = 0;
             taken < own->count && (order = strcmp(own->items[taken].name, value->name)) <= 0;
             taken++) {
            if (order)
                all.items[all.count++] = own->items[taken];
        }
        if (tp_parameters_find(declared, value->name))
            all.items[all.count++] = *value;
    }
    while (taken < own->count)
        all.items[all.count++] = own->items[taken++];
    return all;
}

/* An error in what a target reads has its place already. */
static bool locate(const struct tp_target_set *set, const char *pointer, struct tp_error *error)
{
    if (tp_starts_with(error->pointer, "/channels")) {
        tp_error_locate(error, "%s", pointer);
        tp_target_set_blame(set, error);
    }
    return false;
}

bool tp_add_image_draw(struct tp_frame *frame, struct tp_pass *pass,
                       const struct tp_image_shader *shader, const char *pointer, bool opaque,
                       struct tp_error *error)
{
    const struct tp_target_set *set = frame->targets.set;
    struct tp_code_spec spec = {TP_LANGUAGE_IMAGE,
                                shader->source,
                                shader->file.text,
                                pass->name,
                                set->file ? set->pointer : pointer,
                                set->file ? "effect" : NULL};
    const struct tp_scene_shader *loaded = tp_code_load(&frame->code, &spec, error);
    if (!loaded)
        return false;
    struct tp_image_shader given = *shader;
    if (set->entry) {
        given.uniforms = merge(&frame->arena, &shader->uniforms, &set->entry->shader.uniforms,
                               &loaded->translation->parameters);
        if (!given.has_channels && set->entry->shader.has_channels) {
            given.channels = set->entry->shader.channels;
            given.has_channels = true;
        }
    }
    struct tp_draw draw = tp_screen_draw(&frame->arena, "post.frag");
    tp_draw_add(&draw, "guest", TP_INPUT_CODE)->code = &loaded->code;
    tp_draw_define(&draw, "OPAQUE_RESULT", opaque);
    TP_FLOATS(&draw, "iResolution", (float)pass->spec.target.width, (float)pass->spec.target.height,
              1);
    add_clock(&draw, frame->time);
    if (!tp_draw_channels(&draw, frame, &given, tp_buffer_text(&loaded->code.source.text), error))
        return set->entry && !shader->has_channels
                   ? locate(&frame->targets.own, set->pointer, error)
                   : locate(set, pointer, error);
    if (!tp_draw_uniforms(&draw, &frame->code, loaded, &given.uniforms, error))
        return false;
    pass->shaders = set->shaders;
    pass->spec.clear.a = opaque;
    tp_pass_draw(pass, &draw);
    return true;
}
