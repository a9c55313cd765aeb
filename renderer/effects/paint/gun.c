#include "renderer/effects/paint/gun.h"

#include "renderer/world/motion.h"

enum {
    GUN_SALT = 0x60057
};

static const float DEFAULT_RATES[] = {[TP_GUN_PAINT] = 8, [TP_GUN_WATER] = 30};
static const float HUE_STEP = 0.07F; /* from one shot to the next, with no colour given */
static const float SKIN = 1e-3F;     /* metres inside a surface from which its far side is sought */

static const struct tp_burst ALWAYS = {0, INFINITY};

static size_t count_bursts(const struct tp_gun *gun)
{
    return gun->has_fire ? gun->fire.count : 1;
}

static const struct tp_burst *burst_at(const struct tp_gun *gun, size_t index)
{
    return gun->has_fire ? &gun->fire.items[index] : &ALWAYS;
}

bool tp_gun_is_firing(const struct tp_gun *gun, double time)
{
    for (size_t i = 0; i < count_bursts(gun); i++) {
        if (time < burst_at(gun, i)->end)
            return time >= burst_at(gun, i)->start;
    }
    return false;
}

float tp_gun_rate(const struct tp_gun *gun)
{
    return gun->rate > 0 ? gun->rate : DEFAULT_RATES[gun->kind];
}

static uint32_t seed_of(const struct tp_paint_scene *scene, const struct tp_gun *gun)
{
    uint32_t index = (uint32_t)(gun - scene->guns.items);
    return gun->has_seed ? (uint32_t)gun->seed : tp_mix((uint32_t)scene->seed, GUN_SALT + index);
}

struct tp_ink tp_gun_ink(const struct tp_paint_scene *scene, const struct tp_gun *gun,
                         uint32_t number)
{
    if (gun->has_color)
        return tp_ink_of(&scene->paint, gun->color);
    double first = (double)tp_random(seed_of(scene, gun), UINT32_MAX);
    return (struct tp_ink){tp_phase(first + (double)HUE_STEP * number)};
}

struct tp_arc tp_gun_aim(const struct tp_paint_scene *scene, const struct tp_gun *gun, double time)
{
    vec3s muzzle = tp_track_sample(&gun->track, TP_CHANNEL_POSITION, time, gun->position);
    vec3s target = tp_track_sample(&gun->track, TP_CHANNEL_TARGET, time, gun->target);
    vec3s offset = glms_vec3_sub(target, muzzle);
    double range2 = (double)glms_vec3_norm2(offset);
    if (range2 < 1e-12)
        return (struct tp_arc){muzzle, tp_vec3(0, -gun->speed, 0)};

    /* The flight time t solves |offset + g t² / 2| = speed t, a quadratic in t². Its lesser root is
     * the low arc; with no root, t² = 2 range / g carries farthest. */
    double gravity = (double)scene->gravity;
    double spare = (double)(gun->speed * gun->speed) - gravity * (double)offset.y;
    double discriminant = spare * spare - gravity * gravity * range2;
    double flight2 = discriminant >= 0 && spare > 0 ? 2 * range2 / (spare + sqrt(discriminant))
                                                    : 2 * sqrt(range2) / gravity;
    offset.y += (float)(gravity * flight2 / 2);
    return (struct tp_arc){muzzle, glms_vec3_scale_as(offset, gun->speed)};
}

vec3s tp_arc_at(const struct tp_arc *arc, float gravity, float age)
{
    vec3s point = tp_vec3_step(arc->origin, arc->velocity, age);
    point.y -= gravity * age * age / 2;
    return point;
}

size_t tp_shots_until(const struct tp_gun_log *log, double time)
{
    size_t low = 0;
    size_t high = log->shots.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (log->shots.items[middle].fired <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static struct tp_shot make_shot(const struct tp_paint_scene *scene, const struct tp_gun *gun,
                                double time, uint32_t number)
{
    struct tp_shot shot = {.fired = time,
                           .landed = (double)INFINITY,
                           .arc = tp_gun_aim(scene, gun, time),
                           .ink = tp_gun_ink(scene, gun, number),
                           .seed = tp_mix(seed_of(scene, gun), number)};
    if (gun->kind == TP_GUN_PAINT) {
        mat3s frame = tp_frame_about(glms_vec3_normalize(shot.arc.velocity),
                                     TP_TAU_F * tp_random(shot.seed, TP_ROLL_BEARING));
        float stray = glm_rad(gun->spread) * sqrtf(tp_random(shot.seed, TP_ROLL_STRAY));
        vec3s direction = glms_mat3_mulv(frame, tp_vec3(sinf(stray), 0, cosf(stray)));
        shot.arc.velocity = glms_vec3_scale(direction, gun->speed);
    }
    return shot;
}

static void fire(const struct tp_tick *step, const struct tp_gun *gun, struct tp_gun_log *log)
{
    while (log->burst < count_bursts(gun)) {
        const struct tp_burst *burst = burst_at(gun, log->burst);
        double time = burst->start + log->round / (double)tp_gun_rate(gun);
        if (time >= burst->end) {
            log->burst++;
            log->round = 0;
        } else if (time <= tp_tick_time(step->index)) {
            TP_PUSH(log->shots, make_shot(step->scene, gun, time, (uint32_t)log->shots.count));
            log->round++;
        } else {
            break;
        }
    }
}

/* How thick the wall is where it was hit, if paint could reach what lies behind it; or else 0. */
static float wall_depth(const struct tp_tick *step, const struct tp_hit *hit, float radius)
{
    vec3s inwards = glms_vec3_negate(hit->normal);
    struct tp_cast through = {{tp_vec3_step(hit->position, inwards, SKIN), inwards}, radius, true};
    struct tp_hit exit;
    bool thin = tp_space_raycast(step->space, &through, &exit) && exit.body == hit->body;
    return thin ? SKIN + exit.distance : 0;
}

/* The first slime that the cast meets, or else the number of slimes. */
static size_t find_slime(const struct tp_tick *step, const struct tp_slime_state *slimes,
                         const struct tp_cast *cast, struct tp_hit *hit)
{
    size_t found = step->scene->slimes.count;
    float limit = cast->limit;
    for (size_t i = 0; i < step->scene->slimes.count; i++) {
        float radius = tp_slime_radius(&step->scene->slimes.items[i], &slimes[i]);
        vec3s offset = glms_vec3_sub(slimes[i].position, cast->ray.origin);
        float along = glms_vec3_dot(offset, cast->ray.direction);
        float spare = radius * radius - (glms_vec3_norm2(offset) - along * along);
        if (!slimes[i].present || along <= 0 || spare < 0)
            continue;
        /* It may have moved over the shot since the last step. */
        float distance = glm_max(along - sqrtf(spare), 0);
        if (distance > limit)
            continue;
        vec3s position = tp_vec3_step(cast->ray.origin, cast->ray.direction, distance);
        *hit = (struct tp_hit){NULL, position,
                               glms_vec3_normalize(glms_vec3_sub(position, slimes[i].position)),
                               distance};
        limit = distance;
        found = i;
    }
    return found;
}

static void splat(const struct tp_tick *step, const struct tp_gun *gun, const struct tp_shot *shot,
                  const struct tp_hit *hit)
{
    bool paints = gun->kind == TP_GUN_PAINT;
    struct tp_dab dab = {
        .time = tp_tick_time(step->index),
        .position = hit->position,
        .radius = gun->radius,
        .direction = glms_vec3_negate(hit->normal),
        .standoff = 2 * gun->radius,
        .depth = wall_depth(step, hit, gun->radius),
        .ink = shot->ink,
        .seed = shot->seed,
        .tool = paints ? TP_TOOL_PAINT : TP_TOOL_CLEAN,
        .shape = paints ? TP_DAB_SPLAT : TP_DAB_PUDDLE,
    };
    TP_PUSH(*step->dabs, dab);
}

static void fly(const struct tp_tick *step, const struct tp_gun *gun, struct tp_shot *shot,
                const struct tp_slime_state *slimes)
{
    double start = fmax(tp_tick_time(step->index - 1), shot->fired);
    double end = tp_tick_time(step->index);
    float gravity = step->scene->gravity;
    vec3s from = tp_arc_at(&shot->arc, gravity, (float)(start - shot->fired));
    vec3s to = tp_arc_at(&shot->arc, gravity, (float)(end - shot->fired));
    float length = glms_vec3_distance(to, from);
    if (length == 0)
        return;
    /* Each cast overlaps the next a little, so that no surface falls between them. */
    struct tp_cast cast = {{from, glms_vec3_divs(glms_vec3_sub(to, from), length)}, length + SKIN};
    struct tp_dive dive = {{.radius = gun->shot_radius}, gun->kind == TP_GUN_PAINT, shot->ink};
    bool dives = tp_find_plunge(step->space, step->liquids,
                                &(struct tp_passage){from, to, start, end}, &dive.plunge);
    if (dives)
        cast.limit = glms_vec3_distance(from, dive.plunge.position);
    struct tp_hit hit;
    bool hits_body = tp_space_raycast(step->space, &cast, &hit);
    if (hits_body)
        cast.limit = hit.distance;
    size_t slime = find_slime(step, slimes, &cast, &hit);

    if (slime < step->scene->slimes.count) {
        TP_PUSH(*step->strikes, (struct tp_strike){step->index, slime, gun->kind, shot->ink});
    } else if (hits_body) {
        splat(step, gun, shot, &hit);
    } else if (dives) {
        TP_PUSH(*step->dives, dive);
        hit = (struct tp_hit){NULL, dive.plunge.position, tp_vec3(0, 1, 0), cast.limit};
    } else {
        return;
    }
    shot->landed = start + (end - start) * (double)glm_min(hit.distance / length, 1);
    shot->position = hit.position;
    shot->normal = hit.normal;
}

void tp_guns_step(const struct tp_tick *step, struct tp_gun_log *logs,
                  const struct tp_slime_state *slimes)
{
    double expired = tp_tick_time(step->index) - TP_LONGEST_FLIGHT;
    for (size_t i = 0; i < step->scene->guns.count; i++) {
        const struct tp_gun *gun = &step->scene->guns.items[i];
        struct tp_gun_log *log = &logs[i];
        fire(step, gun, log);
        for (size_t index = log->first_aloft; index < log->shots.count; index++) {
            struct tp_shot *shot = &log->shots.items[index];
            if (isinf(shot->landed) && shot->fired >= expired)
                fly(step, gun, shot, slimes);
            else if (index == log->first_aloft)
                log->first_aloft++;
        }
    }
}

void tp_guns_hash(const struct tp_paint_scene *scene, struct tp_hasher *hasher)
{
    TP_HASH(hasher, scene->guns.count);
    TP_EACH (gun, scene->guns) {
        size_t counts[] = {seed_of(scene, gun), gun->kind, gun->has_color, count_bursts(gun)};
        float numbers[] = {tp_gun_rate(gun), gun->speed, gun->spread, gun->radius,
                           gun->shot_radius};
        TP_HASH(hasher, counts);
        TP_HASH(hasher, numbers);
        TP_HASH(hasher, gun->color);
        TP_HASH(hasher, gun->position);
        TP_HASH(hasher, gun->target);
        tp_track_hash(&gun->track, hasher);
        for (size_t i = 0; i < count_bursts(gun); i++)
            TP_HASH(hasher, *burst_at(gun, i));
    }
}
