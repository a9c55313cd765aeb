/* A target that draws the scene. */
#include "renderer/pipeline/passes.h"

bool tp_view_shows(const struct tp_scene_view *view, const struct tp_body *body)
{
    TP_EACH (pattern, view->objects) {
        if (body && tp_body_matches(body, *pattern))
            return true;
    }
    return !view->has_objects;
}

static void warn_of_strays(struct tp_frame *frame, const struct tp_named_target *target)
{
    TP_EACH (pattern, target->fields->view.objects) {
        bool matched = false;
        TP_EACH (body, frame->world.bodies)
            matched = matched || tp_body_matches(body, *pattern);
        if (!matched)
            tp_strings_add(&frame->loader->warnings, "%s/view/objects: no object is named \"%s\"",
                           target->pointer, *pattern);
    }
}

static bool reads(const struct tp_item *item, const struct tp_pass *pass)
{
    TP_EACH_INPUT (input, &item->draws.color) {
        if (input->kind == TP_INPUT_TARGET && input->promise == &pass->output)
            return true;
    }
    return false;
}

/* A mirror or a screen is left out of the view that it shows. */
static bool choose_items(struct tp_frame *frame, const struct tp_named_target *target,
                         struct tp_items *items, struct tp_error *error)
{
    const struct tp_scene_view *view = &target->fields->view;
    if (view->material) {
        bool added = tp_add_items_as(frame, view, items, error);
        tp_aim_items(items, &frame->viewport->view);
        return added;
    }
    TP_EACH (item, frame->items) {
        if (tp_view_shows(view, item->body) && !reads(item, target->pass))
            TP_PUSH(*items, *item);
    }
    return true;
}

static bool aim(struct tp_viewport *viewport, struct tp_named_target *target,
                struct tp_error *error)
{
    const struct tp_frame *frame = viewport->frame;
    const struct tp_scene_view *view = &target->fields->view;
    float aspect = (float)viewport->target.width / (float)viewport->target.height;
    target->reach |= TP_REACH_WORLD | (view->camera ? 0U : TP_REACH_CAMERA);
    viewport->view = frame->viewport->view;
    if (view->camera && !tp_view_init(&viewport->view, view->camera, &frame->world, aspect,
                                      &frame->extras, error)) {
        tp_error_locate(error, "%s/view", target->pointer);
        tp_target_set_blame(target->set, error);
        return false;
    }
    if (view->mirror.enabled)
        tp_viewport_mirror(viewport, view->mirror.position,
                           glms_vec3_normalize(view->mirror.normal));
    if (view->clip.enabled)
        viewport->clip =
            glms_vec4(view->clip.normal, -glms_vec3_dot(view->clip.normal, view->clip.position));
    return true;
}

bool tp_add_view(struct tp_frame *frame, struct tp_named_target *target, struct tp_error *error)
{
    const struct tp_scene_view *view = &target->fields->view;
    struct tp_items *items = tp_arena_alloc(&frame->arena, 1, sizeof(*items));
    struct tp_viewport given = {frame,
                                .target = target->pass->spec.target,
                                target->pass->name,
                                items,
                                .without_effects =
                                    view->has_objects || view->material || view->mirror.enabled,
                                .background = view->has_background ? &view->background : NULL};
    if (!aim(&given, target, error))
        return false;
    if (frame->targets.only_checking)
        return true;
    warn_of_strays(frame, target);
    bool chosen = choose_items(frame, target, items, error);
    tp_arena_adopt(&frame->arena, items->items);
    if (chosen)
        tp_pass_go_on_from(target->pass, tp_viewport_create(given)->color);
    return chosen;
}
