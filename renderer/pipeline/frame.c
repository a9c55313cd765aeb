#include "renderer/pipeline/frame.h"

#include <strings.h>

#include "renderer/pipeline/effect.h"
#include "renderer/pipeline/passes.h"
#include "renderer/world/camera.h"

static bool populate(struct tp_frame *frame, struct tp_error *error)
{
    struct tp_liquids liquids = {0};
    TP_CALL_EFFECTS(frame, pour, frame->scene, &liquids)
    if (!tp_world_init(&frame->world, frame->scene, frame->time, liquids, frame->loader, error) ||
        !tp_lighting_init(frame, error) ||
        !tp_targets_declare(frame, &frame->targets.own, &frame->scene->targets, error) ||
        !tp_add_items(frame, error))
        return false;
    for (size_t i = 0; tp_effects[i]; i++) {
        if (tp_effects[i]->prepare && !tp_effects[i]->prepare(frame->states.items[i], frame, error))
            return false;
    }
    return true;
}

bool tp_frame_offers(struct tp_frame *frame, const char *output)
{
    tp_strings_add(&frame->outputs, "%s", output);
    return strcasecmp(output, frame->output) == 0;
}

static bool choose_picture(struct tp_frame *frame, struct tp_pass *color, struct tp_error *error)
{
    if (tp_frame_offers(frame, "color"))
        frame->picture = color;
    tp_show_depth(frame->viewport);
    tp_show_shadows(frame);
    TP_CALL_EFFECTS(frame, show, frame->viewport)
    if (!tp_targets_show(frame, error))
        return false;
    if (tp_frame_offers(frame, TP_OVERDRAW_OUTPUT))
        frame->picture = color;
    if (frame->picture) {
        if (!frame->stepped[0])
            tp_graph_want(&frame->graph, frame->picture);
        return true;
    }
    const char **names = tp_arena_alloc(&frame->arena, frame->outputs.count + 1, sizeof(*names));
    for (size_t i = 0; i < frame->outputs.count; i++)
        names[i] = frame->outputs.items[i];
    tp_reject_name(error, "output", frame->output, names);
    return false;
}

bool tp_frame_build(struct tp_frame *frame, struct tp_error *error)
{
    frame->graph = (struct tp_graph){&frame->arena, frame->capabilities};
    frame->code = (struct tp_code_context){&frame->arena,
                                           &frame->graph,
                                           frame->loader,
                                           frame->shaders,
                                           &frame->scene->globals,
                                           frame->time,
                                           frame->tier->api == TP_API_GLES2,
                                           tp_targets_find,
                                           frame};
    frame->targets.own = (struct tp_target_set){.pointer = "", .prefix = ""};
    frame->extras.actors = tp_box_empty();
    for (size_t i = 0; tp_effects[i]; i++)
        TP_PUSH(frame->states, tp_arena_alloc(&frame->arena, 1, tp_effects[i]->state_size));
    struct tp_view view;
    float aspect = (float)frame->size[0] / (float)frame->size[1];
    if (!populate(frame, error))
        return false;
    const struct tp_camera *camera =
        frame->camera ? tp_camera_find(&frame->world, frame->camera, error) : &frame->scene->camera;
    if (!camera || !tp_view_init(&view, camera, &frame->world, aspect, &frame->extras, error))
        return false;

    tp_aim_items(&frame->items, &view);
    tp_add_shadows(frame);
    frame->viewport = tp_viewport_create((struct tp_viewport){
        frame,
        view,
        {frame->size[0], frame->size[1], frame->lighting.hdr ? TP_COLOR_HALF : TP_COLOR_RGBA8},
        .items = &frame->items});
    if (!tp_targets_fill_for_materials(frame, error))
        return false;
    struct tp_pass *color = tp_add_posts(frame, tp_add_resolve(frame->viewport), error);
    return color && choose_picture(frame, tp_add_tonemap(frame, color), error);
}

void tp_frame_finish(struct tp_frame *frame)
{
    TP_CALL_EFFECTS(frame, finish)
    tp_targets_finish(&frame->targets);
    tp_parser_finish(&frame->parser);
    tp_graph_finish(&frame->graph);
    tp_strings_finish(&frame->outputs);
    tp_strings_finish(&frame->lowered);
    free(frame->states.items);
    free(frame->extras.scenery.items);
    free(frame->items.items);
    free(frame->plunges.items);
    tp_code_context_finish(&frame->code);
    tp_world_finish(&frame->world);
    tp_arena_finish(&frame->arena);
}
