/* What the paint passes share: the simulation, the maps and the reply. */
#include "renderer/effects/paint/paint.h"

#include <string.h>
#include <strings.h>

#include "common/json.h"
#include "renderer/world/motion.h"

enum {
    MAX_PAINTABLES = 4096,
    COVERAGE_DECIMALS = 6
};

static bool list_paintables(struct tp_paint_state *state, const struct tp_world *world,
                            struct tp_error *error)
{
    TP_EACH (body, world->bodies) {
        if (!tp_is_paintable(body))
            continue;
        if (state->paintables.count == MAX_PAINTABLES) {
            tp_error_set(error, TP_FAULT_INPUT, "more than %d objects are paintable",
                         MAX_PAINTABLES);
            tp_error_locate(error, "%s", body->pointer);
            return false;
        }
        const char *label = body->object->name ? body->object->name : body->pointer;
        TP_EACH (other, state->paintables) {
            if (strcasecmp(other->label, label) == 0)
                label = body->pointer;
        }
        TP_PUSH(state->paintables, (struct tp_paintable){body, label});
    }
    return true;
}

static void find_owners(struct tp_paint_scene *scene, const struct tp_world *world)
{
    TP_EACH (body, world->bodies) {
        for (const struct tp_node *node = body->node; node; node = node->parent) {
            /* The bodies of a group lie together, so only its first lists it. */
            if (tp_node_strokes(node)->count &&
                (body == world->bodies.items || !tp_body_is_under(body - 1, node)))
                TP_PUSH(scene->owners, node);
        }
    }
}

static bool prepare(void *own, struct tp_frame *frame, struct tp_error *error)
{
    struct tp_paint_state *state = own;
    const struct tp_paint_scene *scene = &state->scene;
    state->scene = tp_paint_scene_of(frame->scene);
    if (!list_paintables(state, &frame->world, error))
        return false;
    if (!scene->strokes.count && !scene->slimes.count && !scene->guns.count &&
        !state->paintables.count)
        return true;
    state->frame = frame;
    find_owners(&state->scene, &frame->world);
    tp_space_init(&state->space, &frame->world, frame->loader->cache);
    if (!tp_paint_pictures_load(&state->pictures, scene, frame->loader, error) ||
        !tp_simulate(scene, &frame->world, &state->space, &state->moment, error))
        return false;
    if (scene->strokes.count && !state->paintables.count)
        tp_strings_add(&frame->loader->warnings, "/strokes: no object is `paintable`");
    tp_add_props(state, frame);
    if (!tp_add_paint_maps(state, frame, error))
        return false;
    tp_part_painted_items(state, frame);
    return true;
}

static void show(void *own, struct tp_viewport *viewport)
{
    const struct tp_paint_state *state = own;
    struct tp_frame *frame = viewport->frame;
    TP_EACH (paintable, state->paintables) {
        if (!tp_frame_offers(
                frame, tp_arena_adopt(&frame->arena, tp_format("paint:%s", paintable->label))))
            continue;
        frame->picture = tp_graph_add(&frame->graph, TP_OUTPUT_PASS,
                                      (struct tp_pass_spec){tp_frame_target(frame), .clear.a = 1});
        struct tp_draw draw = tp_screen_draw(&frame->arena, "copy.frag");
        draw.state.masked = TP_ALPHA;
        if (tp_draw_read(&draw, "u_source", tp_paint_map_of(state, paintable->body)->pass,
                         TP_NEAREST))
            tp_pass_draw(frame->picture, &draw);
    }
}

/* The strokes that start nearer to the selection than to anything else, each at its own time. */
static cJSON *list_strokes(const struct tp_paint_scene *scene, struct tp_space *space,
                           const char *pointer)
{
    cJSON *indexes = cJSON_CreateArray();
    for (size_t i = 0; i < scene->strokes.count; i++) {
        const struct tp_stroke *stroke = &scene->strokes.items[i];
        bool starts_on_path = !stroke->has_position && stroke->path.count;
        vec3s start = starts_on_path ? stroke->path.items[0].position : stroke->position;
        struct tp_hit hit;
        tp_space_set_time(space, stroke->time);
        if (tp_space_nearest(space, start, stroke->radius, &hit) &&
            tp_body_is_within(hit.body, pointer))
            cJSON_AddItemToArray(indexes, cJSON_CreateNumber((double)i));
    }
    return indexes;
}

/* Only slimes have bounds: a gun's mesh holds its shots too. */
static void select_item(void *own, const struct tp_frame *frame, const char *pointer,
                        struct tp_box *bounds, cJSON *selection)
{
    struct tp_paint_state *state = own;
    TP_EACH (item, frame->items) {
        if (item->pointer && tp_starts_with(pointer, "/slimes/") &&
            strcmp(item->pointer, pointer) == 0)
            tp_box_merge(bounds, &item->bounds);
    }
    cJSON_AddItemToObject(selection, "strokes",
                          list_strokes(&state->scene, &state->space, pointer));
}

static void report(void *own, const struct tp_frame *frame, cJSON *record)
{
    const struct tp_paint_state *state = own;
    cJSON *coverage = cJSON_AddObjectToObject(record, "coverage");
    TP_EACH (paintable, state->paintables) {
        tp_json_add_rounded(coverage, paintable->label,
                            tp_paint_coverage(tp_paint_map_of(state, paintable->body)),
                            COVERAGE_DECIMALS);
    }
}

static void finish(void *own)
{
    struct tp_paint_state *state = own;
    free(state->paintables.items);
    free(state->scene.owners.items);
    tp_space_finish(&state->space);
}

const struct tp_effect tp_paint_effect = {
    .state_size = sizeof(struct tp_paint_state),
    .pass_names = TP_NAMES("paint", "slime-eyes", "slimes", "guns", "streams", "splashes"),
    .output_names = TP_NAMES("paint"),
    .prepare = prepare,
    .dress = tp_dress_in_paint,
    .show = show,
    .select = select_item,
    .report = report,
    .finish = finish,
};
