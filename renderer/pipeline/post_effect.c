#include "renderer/pipeline/post_effect.h"

#include <string.h>
#include <strings.h>

#define EXTENSION ".effect"

static const struct tp_shader_file *
find_in_library(struct tp_frame *frame, struct tp_target_set *set, struct tp_error *error)
{
    const char *name = set->file;
    const char *names[TP_MAX_SHADER_FILES + 1] = {0};
    size_t count = 0;
    name += tp_starts_with(name, TP_LIBRARY_PREFIX) ? strlen(TP_LIBRARY_PREFIX) : 0;
    for (size_t i = 0; i < frame->shaders->count; i++) {
        const struct tp_shader_file *file = &frame->shaders->files[i];
        const char *end = strstr(file->name, EXTENSION);
        if (!end)
            continue;
        names[count] =
            tp_arena_adopt(&frame->arena, tp_format("%.*s", (int)(end - file->name), file->name));
        if (strcasecmp(names[count++], name) == 0) {
            tp_shader_mask_add(&set->shaders, frame->shaders, file);
            return file;
        }
    }
    tp_reject_name(error, "effect", name, names);
    return NULL;
}

static cJSON *read_json(struct tp_frame *frame, struct tp_target_set *set, struct tp_error *error)
{
    const char *name = set->file;
    if (!tp_path_extension(name)[0]) {
        const struct tp_shader_file *file = find_in_library(frame, set, error);
        return file ? tp_scene_read_json(file->text, error) : NULL;
    }
    struct tp_buffer text = {0};
    cJSON *json = tp_loader_read(frame->loader, name, &text, error)
                      ? tp_scene_read_json(tp_buffer_bytes(&text), error)
                      : NULL;
    tp_buffer_finish(&text);
    return json;
}

/* A name with no extension is a target's. */
static void rebase(struct tp_frame *frame, const char *effect, const char **path)
{
    if (*path && tp_path_extension(*path)[0] && !tp_starts_with(*path, TP_LIBRARY_PREFIX))
        *path = tp_arena_adopt(&frame->arena, tp_path_extension(effect)[0]
                                                  ? tp_path_beside(effect, *path)
                                                  : tp_format(TP_LIBRARY_PREFIX "%s", *path));
}

static void rebase_shader(struct tp_frame *frame, const char *effect,
                          struct tp_image_shader *shader)
{
    rebase(frame, effect, &shader->file.text);
    TP_EACH (channel, shader->channels)
        rebase(frame, effect, channel);
    TP_EACH (uniform, shader->uniforms)
        rebase(frame, effect, &uniform->value.text);
}

struct tp_post_effect *tp_post_effect_load(struct tp_frame *frame, struct tp_target_set *set,
                                           struct tp_error *error)
{
    struct tp_post_effect *effect = tp_arena_alloc(&frame->arena, 1, sizeof(*effect));
    cJSON *json = read_json(frame, set, error);
    bool parsed = json && tp_parse(&frame->parser, &tp_post_effect_table, json, effect, error);
    cJSON_Delete(json);
    TP_EACH (target, effect->targets) {
        struct tp_material *material = target->view.material;
        if (parsed && material) {
            rebase(frame, set->file, &material->shader.text);
            rebase(frame, set->file, &material->texture.text);
        }
    }
    if (!parsed ||
        !tp_view_materials_resolve(&frame->parser, frame->scene, &effect->targets, error)) {
        tp_target_set_blame(set, error);
        return NULL;
    }
    TP_EACH (target, effect->targets)
        rebase_shader(frame, set->file, &target->shader);
    TP_EACH (post, effect->post)
        rebase_shader(frame, set->file, &post->shader);
    return effect;
}
