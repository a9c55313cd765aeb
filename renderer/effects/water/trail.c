#include "renderer/effects/water/trail.h"

enum {
    STAMPS = 32 /* over a wake's duration */
};

/* The seconds over which a speed is measured. */
static const double instant = 0.01;
/* Below this share of full speed there is no wake, so a body that only bobs leaves none. */
static const float idle_share = 0.1F;

vec2s tp_stamp_direction(int side)
{
    float angle = TP_TAU_F * (float)side / TP_STAMP_SIDES;
    return tp_vec2(cosf(angle), sinf(angle));
}

/* The farthest that the body's sides travel across the water between two poses. */
static float travel(const struct tp_body *body, const mat4s *from, const mat4s *to, float level)
{
    struct tp_box box = tp_box_transform(&body->local_bounds, from);
    mat4s motion = glms_mat4_mul(*to, glms_mat4_inv(*from));
    box.min.y = level;
    box.max.y = level;
    float farthest = 0;
    for (int i = 0; i < 8; i++) {
        vec3s corner = tp_box_corner(&box, i);
        farthest = fmaxf(farthest, glms_vec2_distance(tp_plan(tp_transform_point(&motion, corner)),
                                                      tp_plan(corner)));
    }
    return farthest;
}

/* The lesser of the speeds before and after, since a jump between keyframes is no speed at all. */
static float speed_at(const struct tp_body *body, const mat4s *pose, double time, float level)
{
    mat4s before = tp_body_matrix_at(body, time - instant);
    mat4s after = tp_body_matrix_at(body, time + instant);
    return fminf(travel(body, pose, &before, level), travel(body, pose, &after, level)) /
           (float)instant;
}

static bool find_rim(struct tp_stamp *stamp, const struct tp_body *body, const mat4s *pose,
                     const struct tp_cut *cut)
{
    struct tp_slice slice = {0};
    tp_slice_add(&slice, body, pose, cut);
    bool crosses = slice.segments.count;
    for (int side = 0; side < TP_STAMP_SIDES && crosses; side++) {
        vec2s direction = tp_stamp_direction(side);
        vec2s best = slice.segments.items[0].from;
        TP_EACH (segment, slice.segments) {
            for (int end = 0; end < 2; end++) {
                vec2s point = end ? segment->to : segment->from;
                if (glms_vec2_dot(glms_vec2_sub(point, best), direction) > 0)
                    best = point;
            }
        }
        stamp->rim[side] = best;
    }
    tp_slice_finish(&slice);
    return crosses;
}

static void add_body(struct tp_trail *trail, const struct tp_body *body, double now,
                     const struct tp_wake *wake, const struct tp_liquid *liquid,
                     struct tp_rect area)
{
    double interval = (double)wake->duration / STAMPS;
    struct tp_rect bounds = tp_rect_empty();
    mat4s newer_pose = body->matrix;
    float newer_speed = 0; /* 0 where there is no stamp */
    for (int i = 0; i <= STAMPS + 1; i++) {
        double time = i ? (ceil(now / interval) - i) * interval : now;
        mat4s pose = tp_body_matrix_at(body, time);
        vec2s place = tp_plan(glms_vec3(pose.col[3]));
        struct tp_cut cut = {liquid->center.y + tp_liquid_swell(liquid, place, time).y, area};
        float speed = speed_at(body, &pose, time, cut.level);
        struct tp_stamp stamp = {
            .age = (float)(now - time),
            .strength = glm_smoothstep(idle_share, 1, speed / wake->full_speed),
            .joined = newer_speed > 0 && travel(body, &pose, &newer_pose, cut.level) <=
                                             (speed + newer_speed) * (float)interval,
        };
        newer_pose = pose;
        newer_speed = 0;
        if (!(stamp.strength > 0) || !find_rim(&stamp, body, &pose, &cut))
            continue;
        newer_speed = speed;
        TP_PUSH(trail->stamps, stamp);
        for (int side = 0; side < TP_STAMP_SIDES; side++) {
            struct tp_rect point = {stamp.rim[side], stamp.rim[side]};
            bounds = tp_rect_union(bounds, tp_rect_grow(point, wake->spread * stamp.age));
        }
    }
    if (!tp_rect_is_empty(bounds))
        TP_PUSH(trail->bounds, bounds);
}

void tp_trail_init(struct tp_trail *trail, const struct tp_world *world, const struct tp_wake *wake,
                   const struct tp_liquid *liquid, struct tp_rect area)
{
    *trail = (struct tp_trail){0};
    TP_EACH (body, world->bodies) {
        if (body->moves)
            add_body(trail, body, world->time, wake, liquid, area);
    }
}

void tp_trail_finish(struct tp_trail *trail)
{
    free(trail->stamps.items);
    free(trail->bounds.items);
    *trail = (struct tp_trail){0};
}
