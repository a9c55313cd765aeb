#include "renderer/effects/paint/simulation.h"

#include <string.h>

#include "renderer/effects/paint/stroke.h"
#include "renderer/world/figure.h"
#include "renderer/world/motion.h"

enum {
    STEPS_PER_CHECKPOINT = 60,
    /* For the cache's accounts, which cannot follow a history as it grows. */
    BYTES_PER_ACTOR = 1 << 19
};

/* The slimes at one step. */
struct herd {
    int step;
    struct tp_slime_state states[TP_MAX_SLIMES];
};

struct history {
    struct tp_dabs simulated_dabs;
    struct tp_dives dives;
    struct tp_strikes strikes;
    struct tp_gun_log guns[TP_MAX_GUNS];
    int last_step; /* that the dabs and the guns have reached */
    /* The slimes just before each multiple of STEPS_PER_CHECKPOINT. */
    TP_ARRAY(struct tp_slime_state) checkpoints;
    struct herd before; /* the two steps last asked for */
    struct herd after;
};

static void destroy_history(void *value)
{
    struct history *history = value;
    free(history->simulated_dabs.items);
    free(history->dives.items);
    free(history->strikes.items);
    for (size_t i = 0; i < TP_MAX_GUNS; i++)
        free(history->guns[i].shots.items);
    free(history->checkpoints.items);
    free(history);
}

static struct tp_digest key_of(const struct tp_paint_scene *scene, const struct tp_world *world)
{
    struct tp_hasher hasher = tp_hasher_start("paint history");

    tp_slimes_hash(scene, &hasher);
    tp_guns_hash(scene, &hasher);
    TP_HASH(&hasher, scene->gravity);
    TP_HASH(&hasher, scene->paint.full_color);
    TP_HASH(&hasher, world->still_key);
    tp_liquids_hash(&world->liquids, &hasher);
    TP_EACH (body, world->bodies) {
        const struct tp_node *told = tp_node_with_dryness(body->node);
        bool flags[] = {body->moves, told != NULL, told && told->object->dry};
        TP_HASH(&hasher, flags);
        for (size_t i = 0; i < body->part_count; i++)
            TP_HASH(&hasher, body->parts[i].surface.double_sided);
        if (!body->moves)
            continue;
        tp_body_hash_motion(body, &hasher);
        if (tp_body_plays(body))
            tp_figure_hash_play(body->figure, &hasher);
        else
            TP_HASH(&hasher, body->key);
    }
    return tp_hasher_end(&hasher);
}

static struct history *history_of(const struct tp_paint_scene *scene, struct tp_cache *cache,
                                  const struct tp_digest *key)
{
    struct history *history = tp_cache_find(cache, key);
    if (history)
        return history;
    history = TP_NEW(struct history);
    history->last_step = history->before.step = history->after.step = -1;
    size_t bytes = sizeof(*history) + (scene->slimes.count + scene->guns.count) * BYTES_PER_ACTOR;
    return tp_cache_add(cache, key, (struct tp_cache_item){history, bytes, destroy_history});
}

/* Goes to the checkpoint before `step`, unless the slimes are already nearer to it. */
static void seek(struct history *history, size_t slime_count, int step)
{
    int reached = step < history->last_step ? step : history->last_step;
    int checkpoint = reached / STEPS_PER_CHECKPOINT;
    int start = checkpoint * STEPS_PER_CHECKPOINT - 1;
    if (history->after.step <= step && history->after.step >= start)
        return;
    history->after.step = start;
    for (size_t i = 0; i < slime_count; i++)
        history->after.states[i] = history->checkpoints.items[(size_t)checkpoint * slime_count + i];
}

/* A step that was taken before only moves the slimes: its paint and its shots are on record. */
static void take_step(struct history *history, const struct tp_paint_scene *scene,
                      const struct tp_liquids *liquids, struct tp_space *space)
{
    struct herd *herd = &history->after;
    history->before.step = herd->step++;
    memcpy(history->before.states, herd->states, scene->slimes.count * sizeof(herd->states[0]));
    bool is_new = herd->step > history->last_step;
    for (size_t i = 0; is_new && herd->step % STEPS_PER_CHECKPOINT == 0 && i < scene->slimes.count;
         i++)
        TP_PUSH(history->checkpoints, herd->states[i]);

    struct tp_dabs repeated_dabs = {0};
    struct tp_dives repeated_dives = {0};
    struct tp_tick step = {scene,
                           space,
                           herd->step,
                           liquids,
                           is_new ? &history->simulated_dabs : &repeated_dabs,
                           is_new ? &history->dives : &repeated_dives,
                           &history->strikes};
    tp_space_set_time(space, tp_tick_time(step.index));
    tp_slimes_step(&step, herd->states);
    if (is_new) {
        tp_guns_step(&step, history->guns, herd->states);
        history->last_step = step.index;
    }
    free(repeated_dabs.items);
    free(repeated_dives.items);
}

static void pose_slimes(const struct history *history, const struct tp_paint_scene *scene,
                        struct tp_paint_moment *moment)
{
    float blend = (float)(moment->time * TP_STEPS_PER_SECOND - history->before.step);
    for (size_t i = 0; i < scene->slimes.count; i++) {
        const struct tp_slime_state *from = &history->before.states[i];
        const struct tp_slime_state *to = &history->after.states[i];
        const struct tp_slime *slime = &scene->slimes.items[i];
        if (from->popped) {
            moment->popped[moment->popped_count++] = (struct tp_slime_pose){
                slime, from->position, .radius = tp_slime_radius(slime, from), .ink = from->ink,
                .popped = tp_tick_time(from->popped)};
        }
        if (!from->present || moment->time < slime->time)
            continue;
        moment->slimes[moment->slime_count++] = (struct tp_slime_pose){
            .slime = slime,
            .position = glms_vec3_lerp(from->position, to->position, blend),
            .velocity = glms_vec3_lerp(from->velocity, to->velocity, blend),
            .yaw = glm_lerp(from->yaw, to->yaw, blend),
            .stretch = glm_lerp(from->stretch, to->stretch, blend),
            .radius = glm_lerp(tp_slime_radius(slime, from), tp_slime_radius(slime, to), blend),
            .ink = from->ink,
        };
    }
}

/* Runs to the first step after the moment, since slimes are drawn between two steps. */
static bool run(struct history *history, const struct tp_paint_scene *scene,
                const struct tp_liquids *liquids, struct tp_space *space,
                struct tp_paint_moment *moment, struct tp_error *error)
{
    int goal = (int)floor(moment->time * TP_STEPS_PER_SECOND) + 1;
    const struct tp_dabs *dabs = &history->simulated_dabs;
    seek(history, scene->slimes.count, goal);
    while (dabs->count <= TP_MAX_DABS || dabs->items[TP_MAX_DABS].time > tp_tick_time(goal)) {
        if (history->after.step == goal) {
            pose_slimes(history, scene, moment);
            return true;
        }
        take_step(history, scene, liquids, space);
        moment->steps_taken++;
    }
    return TP_REJECT_AT(error, "/time",
                        "the slimes and guns pass the limit of %d splats after %.1f seconds",
                        TP_MAX_DABS, dabs->items[TP_MAX_DABS].time);
}

bool tp_simulate(const struct tp_paint_scene *scene, const struct tp_world *world,
                 struct tp_space *space, struct tp_paint_moment *moment, struct tp_error *error)
{
    bool has_actors = scene->slimes.count || scene->guns.count;
    if (has_actors && world->time > TP_MAX_SIMULATED_SECONDS) {
        return TP_REJECT_AT(
            error, "/time",
            "slimes and guns are simulated for up to %d seconds, and the time is %g",
            TP_MAX_SIMULATED_SECONDS, world->time);
    }
    /* Strokes are kept apart, so that an artist's brush does not send the slimes back to time 0. */
    struct tp_digest keys[] = {key_of(scene, world), tp_strokes_key(scene)};
    const struct tp_dabs *strokes = tp_stroke_dabs(scene, world, space->cache, &keys[1], error);
    if (!strokes)
        return false;
    struct history *history = history_of(scene, space->cache, &keys[0]);
    /* Before time 0, slimes wait where they start. */
    *moment = (struct tp_paint_moment){tp_digest_derive("moment", keys, sizeof(keys)),
                                       fmax(world->time, 0)};
    bool ran = !has_actors || run(history, scene, &world->liquids, space, moment, error);
    moment->time = world->time;
    tp_space_set_time(space, world->time);

    moment->guns = history->guns;
    moment->dives = &history->dives;
    moment->stroke_dabs.items = strokes->items;
    moment->stroke_dabs.count = tp_dabs_until(strokes, world->time);
    moment->simulated_dabs.items = history->simulated_dabs.items;
    moment->simulated_dabs.count = tp_dabs_until(&history->simulated_dabs, world->time);
    return ran;
}
