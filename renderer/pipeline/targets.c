#include "renderer/pipeline/targets.h"

#include <string.h>
#include <strings.h>
#include <sys/param.h>

#include "common/json.h"
#include "renderer/pipeline/effect.h"
#include "renderer/pipeline/passes.h"

#define SCENE_OUTPUTS \
    "color", "depth", "normals", "objects", "shadow", TP_OVERDRAW_OUTPUT, TP_COST_OUTPUT

static bool is_among(const char *const *names, const char *name)
{
    for (; names && *names; names++) {
        size_t length = strlen(*names);
        if (strncasecmp(*names, name, length) == 0 && (!name[length] || name[length] == ':'))
            return true;
    }
    return false;
}

static bool is_built_in_output(const char *name)
{
    bool found = is_among(TP_NAMES(SCENE_OUTPUTS), name);
    for (size_t i = 0; tp_effects[i]; i++)
        found |= is_among(tp_effects[i]->output_names, name);
    return found;
}

static const struct tp_named_target *find_output(const struct tp_targets *targets, const char *name)
{
    TP_EACH (target, targets->all) {
        if (strcasecmp((*target)->output, name) == 0)
            return *target;
    }
    return NULL;
}

const char *tp_free_pass_name(struct tp_frame *frame, const char *prefix, const char *name)
{
    bool taken = find_output(&frame->targets, name) ||
                 is_among(TP_NAMES(SCENE_OUTPUTS, "opaque", "sky", "submerged", "backdrop",
                                   "transparent", "resolve", "fxaa", "straighten", "spot-shadow",
                                   "tonemap", "screen-depth", "screen-normals"),
                          name);
    for (size_t i = 0; tp_effects[i]; i++)
        taken |= is_among(tp_effects[i]->pass_names, name);
    return taken ? tp_arena_adopt(&frame->arena, tp_format("%s%s", prefix, name)) : name;
}

void tp_target_set_blame(const struct tp_target_set *set, struct tp_error *error)
{
    if (!set->file)
        return;
    tp_error_prefix(error, "%s%s%s", set->file, error->pointer[0] ? ": " : "", error->pointer);
    error->pointer[0] = '\0';
    tp_error_locate(error, "%s/effect", set->pointer);
}

static void note_lowered(struct tp_frame *frame, const struct tp_named_target *target,
                         const char *field, const char *how)
{
    if (target->set->file)
        tp_strings_add(&frame->lowered, "%s/effect: its targets %s", target->set->pointer, how);
    else
        tp_strings_add(&frame->lowered, "%s/%s: such targets %s", target->pointer, field, how);
}

static enum tp_color_format choose_format(struct tp_frame *frame,
                                          const struct tp_named_target *target)
{
    enum tp_target_depth depth = MIN(target->fields->format, frame->tier->targets);
    /* Few devices can blend into a float. */
    if (depth == TP_TARGETS_FLOAT &&
        (target->fields->view.enabled || !frame->capabilities->float_targets))
        depth = TP_TARGETS_HALF;
    if (depth != target->fields->format)
        note_lowered(frame, target, "format",
                     depth == TP_TARGETS_HALF ? "are half floats here" : "have 8 bits here");
    return (const enum tp_color_format[]){TP_COLOR_RGBA8, TP_COLOR_HALF, TP_COLOR_FLOAT}[depth];
}

static struct tp_pass_spec describe(struct tp_frame *frame, const struct tp_named_target *target)
{
    const struct tp_scene_target *fields = target->fields;
    int size[2];
    for (int i = 0; i < 2; i++) {
        float scaled = roundf((float)frame->size[i] * (fields->has_scale ? fields->scale : 1));
        size[i] = fields->size[i] ? fields->size[i] : MAX((int)scaled, 1);
    }
    uint8_t edge = tp_edge_of(fields->wrap);
    struct tp_pass_spec spec = {
        {size[0], size[1], choose_format(frame, target)},
        .sampling = {{edge, edge}, fields->filter == TP_FILTER_NEAREST, fields->mipmaps},
        .pointer = target->set->file
                       ? tp_arena_adopt(&frame->arena, tp_format("%s/effect", target->set->pointer))
                       : target->pointer,
    };
    if ((edge || fields->mipmaps) && frame->tier->api == TP_API_GLES2 &&
        !(powerof2(size[0]) && powerof2(size[1]))) {
        spec.sampling = (struct tp_sampling){.nearest = spec.sampling.nearest};
        note_lowered(frame, target, edge ? "wrap" : "mipmaps",
                     "neither wrap nor have mipmaps here, unless their sides are powers of two");
    }
    return spec;
}

static bool spend(struct tp_frame *frame, const struct tp_target_spec *spec, bool is_fixed,
                  struct tp_error *error)
{
    int limit = MIN(frame->capabilities->max_size, TP_MAX_FRAME_SIDE);
    /* One that follows the frame is as large as it is asked to be, like the frame itself. */
    if (is_fixed)
        limit = tp_tier_texture_side(frame->tier, limit);
    if (MAX(spec->width, spec->height) > limit)
        return TP_REJECT(error, "it would be %dx%d; the limit here is %d a side", spec->width,
                         spec->height, limit);
    frame->targets.bytes += tp_target_bytes(spec);
    return frame->targets.bytes <= TP_MAX_TARGET_BYTES ||
           TP_REJECT(error, "at %dx%d, this takes the scene's targets over the limit of %d MiB",
                     spec->width, spec->height, TP_MAX_TARGET_BYTES >> 20);
}

static bool declare(struct tp_frame *frame, struct tp_named_target *target, struct tp_error *error)
{
    const struct tp_scene_target *fields = target->fields;
    struct tp_buffer pointer = {0};
    tp_buffer_printf(&pointer, "/targets");
    tp_pointer_append(&pointer, fields->name);
    target->pointer = tp_arena_adopt(&frame->arena, pointer.data);
    target->output =
        tp_arena_adopt(&frame->arena, tp_format("%s%s", target->set->prefix, fields->name));
    struct tp_pass_spec spec = describe(frame, target);
    if (is_built_in_output(fields->name)) {
        tp_error_set(error, TP_FAULT_INPUT, "a built-in output has the name \"%s\"", fields->name);
    } else if (find_output(&frame->targets, target->output)) {
        tp_error_set(error, TP_FAULT_INPUT, "another target has the name \"%s\", letter case aside",
                     target->output);
    } else if (!spend(frame, &spec.target, fields->size[0], error)) {
        tp_error_locate(error, fields->size[0] ? "/size" : "/scale");
    } else {
        target->pass =
            tp_graph_add(&frame->graph, tp_free_pass_name(frame, "target-", target->output), spec);
        TP_PUSH(frame->targets.all, target);
        return true;
    }
    tp_error_locate(error, "%s", target->pointer);
    tp_target_set_blame(target->set, error);
    return false;
}

bool tp_targets_declare(struct tp_frame *frame, struct tp_target_set *set,
                        const struct tp_scene_targets *fields, struct tp_error *error)
{
    set->items = tp_arena_alloc(&frame->arena, fields->count, sizeof(*set->items));
    for (; set->count < fields->count; set->count++) {
        struct tp_named_target *target = &set->items[set->count];
        *target = (struct tp_named_target){&fields->items[set->count], set,
                                           .reach = set->file ? TP_REACH_POSTS : 0};
        if (!declare(frame, target, error))
            return false;
    }
    return true;
}

static bool fill(struct tp_frame *frame, struct tp_named_target *target, struct tp_error *error)
{
    struct tp_targets *targets = &frame->targets;
    const struct tp_target_set *outer = targets->set;
    if (target->filled)
        return true;
    target->filled = target->filling = true;
    target->reader = targets->current;
    targets->set = target->set;
    targets->current = target;
    bool filled = target->fields->view.enabled
                      ? tp_add_view(frame, target, error)
                      : tp_add_image_draw(frame, target->pass, &target->fields->shader,
                                          target->pointer, false, error);
    targets->set = outer;
    targets->current = target->reader;
    target->filling = false;
    return filled;
}

/* The present target reads `start`, which led to it. */
static bool reject_loop(const struct tp_named_target *start, const struct tp_named_target *current,
                        struct tp_error *error)
{
    struct tp_buffer loop = {0};
    for (const struct tp_named_target *target = current; target != start; target = target->reader)
        tp_buffer_printf(&loop, " is read by %s", target->output);
    tp_error_set(error, TP_FAULT_INPUT,
                 "a loop: %s%s is read by %s. Only a target that reads itself gets an earlier step",
                 start->output, tp_buffer_text(&loop), start->output);
    tp_buffer_finish(&loop);
    return false;
}

static struct tp_pass *previous_of(struct tp_frame *frame, struct tp_named_target *target,
                                   struct tp_error *error)
{
    if (!target->previous && spend(frame, &target->pass->spec.target, false, error)) {
        target->previous = tp_graph_add(&frame->graph, target->pass->name, target->pass->spec);
        if (!frame->targets.only_checking)
            TP_PUSH(frame->targets.feedback, target);
    }
    return target->previous;
}

static struct tp_named_target *look_up(const struct tp_target_set *set, const char *name)
{
    for (size_t i = 0; set && i < set->count; i++) {
        if (strcmp(set->items[i].fields->name, name) == 0)
            return &set->items[i];
    }
    return NULL;
}

static bool reject_name(const struct tp_targets *targets, const char *name, struct tp_error *error)
{
    const char *names[2 * TP_MAX_TARGETS + 5] = {"color", "depth", "normals", "objects"};
    size_t count = targets->set ? 4 : 0;
    for (size_t i = 0; i < targets->own.count; i++)
        names[count++] = targets->own.items[i].fields->name;
    for (size_t i = 0; targets->set && targets->set != &targets->own && i < targets->set->count;
         i++)
        names[count++] = targets->set->items[i].fields->name;
    names[count] = NULL;
    tp_reject_name(error, "target", name, names);
    return false;
}

bool tp_targets_find(void *owner, const char *name, struct tp_pass **pass, struct tp_error *error)
{
    struct tp_frame *frame = owner;
    struct tp_targets *targets = &frame->targets;
    struct tp_named_target *current = targets->current;
    struct tp_named_target *target = look_up(targets->set, name);
    target = target ? target : look_up(&targets->own, name);
    if (!target && targets->set && is_built_in_output(name)) {
        *pass = tp_scene_channel(frame, name);
        if (current)
            current->reach |= TP_REACH_POSTS | TP_REACH_WORLD | TP_REACH_CAMERA;
        if (!*pass && strcmp(name, "color") == 0)
            return TP_REJECT(
                error, "a loop: %s reads `color`, and a material that is drawn there reads it",
                current ? current->output : name);
        return *pass || reject_name(targets, name, error);
    }
    if (!target)
        return tp_path_extension(name)[0] || reject_name(targets, name, error);
    *pass = target->pass;
    if (!targets->set) {
        target->read_by_material = true;
        return true;
    }
    if (target == current && !target->fields->view.enabled)
        return (*pass = previous_of(frame, target, error));
    if (target->filling)
        return target == current || reject_loop(target, current, error);
    if (!fill(frame, target, error))
        return false;
    if (current)
        current->reach |= target->reach;
    return true;
}

bool tp_targets_fill_for_materials(struct tp_frame *frame, struct tp_error *error)
{
    const struct tp_target_set *own = &frame->targets.own;
    for (size_t i = 0; i < own->count; i++) {
        if (own->items[i].read_by_material && !fill(frame, &own->items[i], error))
            return false;
    }
    return true;
}

static void show(struct tp_frame *frame, struct tp_pass *pass)
{
    struct tp_draw draw = tp_screen_draw(&frame->arena, "copy.frag");
    tp_draw_read(&draw, "u_source", pass, pass->spec.sampling);
    draw.state.masked = tp_frame_is_see_through(frame) ? 0 : TP_ALPHA;
    frame->picture = tp_graph_add(&frame->graph, TP_OUTPUT_PASS,
                                  (struct tp_pass_spec){tp_frame_target(frame), .clear.a = 1});
    tp_pass_draw(frame->picture, &draw);
}

bool tp_targets_show(struct tp_frame *frame, struct tp_error *error)
{
    struct tp_targets *targets = &frame->targets;
    TP_EACH (each, targets->all) {
        struct tp_named_target *target = *each;
        bool shown = tp_frame_offers(frame, target->output);
        if ((shown || tp_name_index(frame->stepped, target->output) >= 0) &&
            !fill(frame, target, error))
            return false;
        if (shown)
            show(frame, target->pass);
    }
    targets->only_checking = true;
    TP_EACH (target, targets->all) {
        if (!fill(frame, *target, error))
            return false;
    }
    return true;
}

void tp_targets_finish(struct tp_targets *targets)
{
    free(targets->all.items);
    free(targets->feedback.items);
}
