#include "renderer/effects/paint/slime.h"

#include <limits.h>

enum {
    CONTACTS = 3,    /* surfaces resolved in a step: a floor and two walls */
    GRACE_STEPS = 5, /* off the ground for which it still counts as standing */
    SLIME_SALT = 0x51173
};

static const float GOLDEN_RATIO = 0.618034F;
static const float GROUND_UPNESS = 0.6F; /* the least normal.y of ground; the rest is wall */
static const float TOUCH = 1.15F;        /* cores within which it touches a surface */
static const float TERMINAL_SPEED = 50;
static const float LONGEST_FALL = 1000;  /* metres, after which it is gone */
static const float SPLAT_SPEED = 2;      /* a landing this fast throws a splat */
static const float SPLAT_GROWTH = 1.6F;  /* its size, against the trail's */
static const float TRAIL_SPACING = 0.3F; /* in radii of the trail */
static const float GREATEST_STRETCH = 0.4F;

/* Shares of the way to their goals that things go in each step. */
static const float GRIP = 0.12F;
static const float AIR_GRIP = 0.04F;
static const float TURNING = 0.15F;
static const float SHOVE = 0.25F;
static const float SHRINKING = 0.3F;

static const float LAST_SHRINKAGE = 0.6F; /* of its radius, as it pops */
static const float STRIKE_SPEED = 2;      /* of a landing that would shake it as a shot does */

static const float DRAUGHT = 0.45F;    /* the share of a floating slime that is under */
static const float WATER_DRAG = 0.12F; /* the share of its speed that it loses in a step there */
static const float CALM_SPEED = 0.4F;  /* under which it floats calmly, and makes no splash */

/* The wobble, as a spring of unit mass; a change of speed kicks it. */
static const float STIFFNESS = 220;
static const float DAMPING = 7;
static const float KICK = 1.1F;

/* One slime in one step. */
struct turn {
    const struct tp_tick *step;
    const struct tp_slime *slime;
    struct tp_slime_state *state;
    uint32_t seed;
    float radius;
    float core;
};

uint32_t tp_slime_seed(const struct tp_paint_scene *scene, const struct tp_slime *slime)
{
    uint32_t index = (uint32_t)(slime - scene->slimes.items);
    return slime->has_seed ? (uint32_t)slime->seed
                           : tp_mix((uint32_t)scene->seed, SLIME_SALT + index);
}

/* Slimes with no seed of their own step round the colour wheel, so that no two look alike. */
static struct tp_ink first_ink(const struct tp_paint_scene *scene, const struct tp_slime *slime)
{
    if (slime->has_color)
        return tp_ink_of(&scene->paint, slime->color);
    if (slime->has_seed)
        return (struct tp_ink){tp_random((uint32_t)slime->seed, UINT32_MAX)};
    float turns = GOLDEN_RATIO * (float)(slime - scene->slimes.items);
    return (struct tp_ink){
        tp_phase((double)(tp_random((uint32_t)scene->seed, SLIME_SALT) + turns))};
}

float tp_slime_radius(const struct tp_slime *slime, const struct tp_slime_state *state)
{
    return slime->radius * (1 - state->shrunk);
}

static float draw(const struct turn *turn)
{
    return tp_random(turn->seed, turn->state->draws++);
}

/* A step between half an interval and one and a half from now. */
static int schedule(const struct turn *turn, float interval)
{
    float seconds = interval * (0.5F + draw(turn));
    return interval > 0 ? turn->step->index + 1 + (int)(seconds * TP_STEPS_PER_SECOND) : INT_MAX;
}

static vec3s heading_of(float yaw)
{
    return tp_vec3(sinf(yaw), 0, cosf(yaw));
}

static vec3s level(vec3s vector)
{
    return glms_vec3_normalize(tp_vec3(vector.x, 0, vector.z));
}

static bool is_standing(const struct tp_slime_state *state)
{
    return state->steps_aloft < GRACE_STEPS;
}

/* One that starts in or under the ground is lifted out. Under a sheet, with another body to land
 * on, it is only indoors. */
static void surface(const struct turn *turn)
{
    const struct tp_space *space = turn->step->space;
    vec3s *position = &turn->state->position;
    struct tp_hit nearest;
    if (!tp_space_nearest(space, *position, FLT_MAX, &nearest) || nearest.distance >= 0)
        return;
    struct tp_hit below;
    struct tp_cast down = {{*position, tp_vec3(0, -1, 0)}, FLT_MAX, true};
    if (nearest.distance > -turn->core || !tp_space_raycast(space, &down, &below) ||
        below.body == nearest.body)
        *position = tp_vec3_step(nearest.position, nearest.normal, turn->core);
}

static void appear(const struct turn *turn)
{
    const struct tp_slime *slime = turn->slime;
    struct tp_slime_state *state = turn->state;
    float seeded_yaw = TP_TAU_F * draw(turn);
    state->present = true;
    state->position = slime->position;
    state->ink = first_ink(turn->step->scene, slime);
    state->yaw = slime->has_heading ? glm_rad(slime->heading) : seeded_yaw;
    state->heading = heading_of(state->yaw);
    state->steps_aloft = GRACE_STEPS;
    state->next_turn = schedule(turn, slime->turn_interval);
    state->next_jump = schedule(turn, slime->jump_interval);
    surface(turn);
}

static void jump(const struct turn *turn)
{
    struct tp_slime_state *state = turn->state;
    if (!is_standing(state) || turn->slime->jump_height == 0)
        return;
    state->velocity.y = sqrtf(2 * turn->step->scene->gravity * turn->slime->jump_height);
    state->stretch_speed += KICK * state->velocity.y;
    state->steps_aloft = GRACE_STEPS;
    state->next_jump = schedule(turn, turn->slime->jump_interval);
}

static void decide(const struct turn *turn)
{
    const struct tp_slime *slime = turn->slime;
    struct tp_slime_state *state = turn->state;
    if (turn->step->index >= state->next_turn) {
        state->heading = heading_of(TP_TAU_F * draw(turn));
        state->next_turn = schedule(turn, slime->turn_interval);
    }
    vec3s home = glms_vec3_sub(slime->position, state->position);
    if (slime->roam > 0 && glms_vec2_norm(tp_plan(home)) > slime->roam &&
        glms_vec3_dot(home, state->heading) <= 0)
        state->heading = heading_of(atan2f(home.x, home.z) + draw(turn) - 0.5F);
    if (turn->step->index >= state->next_jump)
        jump(turn);
}

static void travel(const struct turn *turn)
{
    struct tp_slime_state *state = turn->state;
    vec3s wanted = glms_vec3_scale(state->heading, turn->slime->speed);
    float falling = state->velocity.y - turn->step->scene->gravity * TP_STEP_SECONDS;
    state->velocity = glms_vec3_lerp(state->velocity, wanted, is_standing(state) ? GRIP : AIR_GRIP);
    state->velocity.y = glm_max(falling, -TERMINAL_SPEED);

    /* A move longer than half the core could pass through a sheet, so it looks ahead. */
    vec3s move = tp_vec3_step(state->carry, state->velocity, TP_STEP_SECONDS);
    float length = glms_vec3_norm(move);
    struct tp_cast ahead = {{state->position, glms_vec3_normalize(move)}, length, true};
    struct tp_hit hit;
    if (length > turn->core / 2 && tp_space_raycast(turn->step->space, &ahead, &hit))
        state->position = tp_vec3_step(hit.position, hit.normal, turn->core / 2);
    else
        state->position = glms_vec3_add(state->position, move);
    state->carry = glms_vec3_zero();
    state->steps_aloft++;
}

static void leave_paint(const struct turn *turn, const struct tp_hit *hit, bool splat)
{
    struct tp_slime_state *state = turn->state;
    float radius = turn->slime->trail * turn->radius;
    bool moved = glms_vec3_distance(state->painted, state->position) >= TRAIL_SPACING * radius;
    if (radius == 0 || !(splat || moved || !state->has_painted))
        return;
    state->has_painted = true;
    state->painted = state->position;
    struct tp_dab dab = {
        .time = tp_tick_time(turn->step->index),
        .position = hit->position,
        .radius = splat ? SPLAT_GROWTH * radius : radius,
        .direction = glms_vec3_negate(hit->normal),
        .standoff = turn->core,
        .ink = state->ink,
        .seed = tp_mix(turn->seed, (uint32_t)turn->step->index),
        .shape = splat ? TP_DAB_SPLAT : TP_DAB_PUDDLE,
    };
    TP_PUSH(*turn->step->dabs, dab);
}

/* How far a point of a moving body goes in the next step. */
static vec3s ride(const struct tp_tick *step, const struct tp_hit *hit)
{
    mat4s now = tp_body_matrix_at(hit->body, tp_tick_time(step->index));
    mat4s next = tp_body_matrix_at(hit->body, tp_tick_time(step->index + 1));
    if (!isnormal(glms_mat4_det(now)))
        return glms_vec3(glms_vec4_sub(next.col[3], now.col[3]));
    mat4s to_body = glms_mat4_inv(now);
    return glms_vec3_sub(tp_transform_point(&next, tp_transform_point(&to_body, hit->position)),
                         hit->position);
}

static void stand(const struct turn *turn, const struct tp_hit *hit)
{
    struct tp_slime_state *state = turn->state;
    float impact = -state->velocity.y;
    if (impact < 0)
        return;
    if (!is_standing(state))
        state->stretch_speed -= KICK * impact;
    state->velocity.y = 0;
    state->steps_aloft = 0;
    if (hit->body->moves)
        state->carry = ride(turn->step, hit);
    leave_paint(turn, hit, impact > SPLAT_SPEED + turn->step->scene->gravity * TP_STEP_SECONDS);
}

static void bump(const struct turn *turn, const struct tp_hit *hit)
{
    struct tp_slime_state *state = turn->state;
    float closing = glm_min(glms_vec3_dot(state->velocity, hit->normal), 0);
    state->velocity = tp_vec3_step(state->velocity, hit->normal, -closing);
    vec3s away = level(hit->normal);
    float into = glms_vec3_dot(state->heading, away);
    bool head_on = into < 0 && hit->normal.y > -GROUND_UPNESS && turn->slime->speed > 0;
    if (head_on) {
        state->heading = level(tp_vec3_step(state->heading, away, -2 * into));
        jump(turn);
    }
    leave_paint(turn, hit, head_on);
}

static void collide(const struct turn *turn)
{
    struct tp_slime_state *state = turn->state;
    /* A standing slime clings to ground that slopes away, but only looks for it once. */
    float reach = state->velocity.y <= 0 && is_standing(state) ? TOUCH * turn->core : turn->core;
    struct tp_hit hit;
    for (int i = 0; i < CONTACTS; i++) {
        if (!tp_space_nearest(turn->step->space, state->position, reach, &hit))
            break;
        /* It cannot have crossed a still surface, so it has come at that one from behind. */
        if (hit.distance < 0 && !hit.body->moves)
            hit.normal = glms_vec3_negate(hit.normal);
        bool ground = hit.normal.y > GROUND_UPNESS;
        if (!ground && hit.distance >= turn->core)
            break;
        state->position = tp_vec3_step(hit.position, hit.normal, turn->core);
        if (ground)
            stand(turn, &hit);
        else
            bump(turn, &hit);
        reach = turn->core * (1 - 1e-3F);
    }
}

static void animate(struct tp_slime_state *state)
{
    float force = -STIFFNESS * state->stretch - DAMPING * state->stretch_speed;
    state->stretch_speed += force * TP_STEP_SECONDS;
    state->stretch = glm_clamp(state->stretch + state->stretch_speed * TP_STEP_SECONDS,
                               -GREATEST_STRETCH, GREATEST_STRETCH);
    float goal = atan2f(state->heading.x, state->heading.z);
    state->yaw += TURNING * remainderf(goal - state->yaw, TP_TAU_F);
}

/* Slimes that meet ease apart and turn away from each other. */
static void jostle(const struct turn *turn, const struct tp_slime_state *states)
{
    const struct tp_paint_scene *scene = turn->step->scene;
    struct tp_slime_state *state = turn->state;
    for (size_t i = 0; i < scene->slimes.count; i++) {
        float room = turn->radius + tp_slime_radius(&scene->slimes.items[i], &states[i]);
        vec3s offset = glms_vec3_sub(state->position, states[i].position);
        if (&states[i] == state || !states[i].present || glms_vec3_norm2(offset) >= room * room)
            continue;
        vec3s away = level(offset);
        float overlap = glm_min(room - glms_vec3_norm(offset), turn->core);
        state->carry = tp_vec3_step(state->carry, away, SHOVE * overlap);
        float into = glm_min(glms_vec3_dot(state->heading, away), 0);
        state->heading = level(tp_vec3_step(state->heading, away, -2 * into));
    }
}

/* How much of its height lies in a liquid. */
static float submerged_share(const struct turn *turn)
{
    const struct tp_tick *step = turn->step;
    vec3s center = turn->state->position;
    float most = 0;
    TP_EACH (liquid, *step->liquids) {
        float depth = tp_liquid_depth(liquid, center, tp_tick_time(step->index));
        float share = glm_clamp_zo(0.5F + depth / (2 * turn->radius));
        if (share > most && tp_liquid_covers(liquid, tp_plan(center)) &&
            !tp_is_sheltered(step->space, liquid, center))
            most = share;
    }
    return most;
}

/* One that sinks is slowed only once it is out of its depth. One that floats can jump from there.
 */
static void swim(const struct turn *turn)
{
    struct tp_slime_state *state = turn->state;
    float share = submerged_share(turn);
    if (!turn->slime->floats) {
        if (share > 0.5F && !is_standing(state))
            state->velocity.y *= 1 - WATER_DRAG * share;
        return;
    }
    float lift = share / DRAUGHT;
    if (lift > 0.5F && fabsf(state->velocity.y) < CALM_SPEED)
        state->steps_aloft = 0;
    state->velocity.y *= 1 - WATER_DRAG * glm_min(lift, 1);
    state->velocity.y += lift * turn->step->scene->gravity * TP_STEP_SECONDS;
}

/* Its underside has come here from under the centre `from`. */
static void splash(const struct turn *turn, vec3s from)
{
    const struct tp_tick *step = turn->step;
    vec3s down = tp_vec3(0, -turn->core, 0);
    struct tp_passage passage = {glms_vec3_add(from, down),
                                 glms_vec3_add(turn->state->position, down),
                                 tp_tick_time(step->index - 1), tp_tick_time(step->index)};
    struct tp_dive dive = {{.radius = turn->radius}};
    if (!tp_find_plunge(step->space, step->liquids, &passage, &dive.plunge) ||
        dive.plunge.speed < CALM_SPEED)
        return;
    TP_PUSH(*step->dives, dive);
    turn->state->stretch_speed -= KICK * dive.plunge.speed / 2;
}

static void pop(const struct turn *turn)
{
    struct turn whole = *turn;
    whole.radius = turn->slime->radius;
    struct tp_hit hit;
    if (tp_space_nearest(turn->step->space, turn->state->position, whole.radius, &hit))
        leave_paint(&whole, &hit, true);
    turn->state->present = false;
    turn->state->popped = turn->step->index;
}

static void feel_strikes(const struct turn *turn)
{
    const struct tp_strikes *strikes = turn->step->strikes;
    struct tp_slime_state *state = turn->state;
    int last_soaking = turn->slime->pop_after;
    for (; state->strikes_seen < strikes->count; state->strikes_seen++) {
        const struct tp_strike *strike = &strikes->items[state->strikes_seen];
        if (strike->step >= turn->step->index)
            break;
        if (&turn->step->scene->slimes.items[strike->slime] != turn->slime)
            continue;
        state->stretch_speed -= KICK * STRIKE_SPEED * (strike->kind == TP_GUN_PAINT ? 1 : 0.25F);
        state->soakings += strike->kind == TP_GUN_WATER;
        if (strike->kind == TP_GUN_PAINT) {
            state->ink = strike->ink;
            state->has_painted = false;
        }
    }
    if (!last_soaking)
        return;
    float goal = LAST_SHRINKAGE * glm_min((float)state->soakings / (float)last_soaking, 1);
    state->shrunk += SHRINKING * (goal - state->shrunk);
    if (state->soakings >= last_soaking)
        pop(turn);
}

void tp_slimes_step(const struct tp_tick *step, struct tp_slime_state *states)
{
    const struct tp_paint_scene *scene = step->scene;
    for (size_t i = 0; i < scene->slimes.count; i++) {
        const struct tp_slime *slime = &scene->slimes.items[i];
        float radius = tp_slime_radius(slime, &states[i]);
        struct turn turn = {
            step, slime, &states[i], tp_slime_seed(scene, slime), radius, TP_SLIME_CORE * radius};
        if (states[i].present) {
            vec3s from = states[i].position;
            swim(&turn);
            decide(&turn);
            jostle(&turn, states);
            travel(&turn);
            collide(&turn);
            splash(&turn, from);
            animate(&states[i]);
            states[i].present = states[i].position.y > slime->position.y - LONGEST_FALL;
            feel_strikes(&turn);
        } else if (!states[i].draws && tp_tick_time(step->index + 1) > slime->time) {
            appear(&turn);
        }
    }
}

void tp_slimes_hash(const struct tp_paint_scene *scene, struct tp_hasher *hasher)
{
    TP_HASH(hasher, scene->slimes.count);
    TP_EACH (slime, scene->slimes) {
        uint32_t seed = tp_slime_seed(scene, slime);
        float numbers[] = {
            slime->radius, slime->heading,       slime->has_heading,     slime->speed,
            slime->roam,   slime->turn_interval, slime->jump_interval,   slime->jump_height,
            slime->trail,  slime->floats,        (float)slime->pop_after};
        struct tp_ink ink = first_ink(scene, slime);
        TP_HASH(hasher, ink);
        TP_HASH(hasher, seed);
        TP_HASH(hasher, numbers);
        TP_HASH(hasher, slime->time);
        TP_HASH(hasher, slime->position);
    }
}
