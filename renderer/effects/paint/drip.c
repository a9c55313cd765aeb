#include "renderer/effects/paint/drip.h"

#include "common/transform.h"

static const float STEEP =
    0.75F; /* the greatest normal.y, up or down, of a surface that paint runs on */

/* In the splat's radii: where runs start, below its centre and to each side. */
static const float START_DROP = 0.3F;
static const float START_SPREAD = 0.5F;

/* In a run's radii. */
static const float STRIDE = 0.5F;
static const float CLEARANCE = 0.2F;
static const float NECK = 0.8F; /* its trail, against the bead that it ends in */
static const float BEAD = 1.2F;

static vec3s downhill(vec3s normal)
{
    return glms_vec3_normalize(tp_vec3_step(tp_vec3(0, -1, 0), normal, normal.y));
}

/* The body's nearest surface, if that is steep. */
static bool find_slope(const struct tp_space *space, const struct tp_body *body, vec3s point,
                       float reach, struct tp_hit *hit)
{
    struct tp_space own = *space;
    own.only = body->node;
    return tp_space_nearest(&own, point, reach, hit) && hit->body == body &&
           fabsf(hit->normal.y) < STEEP;
}

static bool set_head(struct tp_trickle *run, const struct tp_hit *hit, double time)
{
    mat4s matrix = tp_body_matrix_at(hit->body, time);
    mat4s inverse = glms_mat4_inv(matrix);
    run->head = tp_transform_point(
        &inverse, tp_vec3_step(hit->position, hit->normal, CLEARANCE * run->radius));
    return isnormal(glms_mat4_det(matrix));
}

static vec3s head_at(const struct tp_trickle *run, const struct tp_world *world, double time)
{
    mat4s matrix = tp_body_matrix_at(&world->bodies.items[run->body], time);
    return tp_transform_point(&matrix, run->head);
}

void tp_trickles_start(struct tp_trickles *runs, const struct tp_drips *drips,
                       const struct tp_world *world, const struct tp_space *space,
                       const struct tp_dab *dab)
{
    float radius = dab->radius * drips->width / 2;
    vec3s before = tp_vec3_step(dab->position, dab->direction, -CLEARANCE * radius);
    struct tp_hit center;
    if (!tp_space_nearest(space, before, dab->radius / 2, &center) ||
        fabsf(center.normal.y) >= STEEP || glms_vec3_dot(center.normal, dab->direction) > 0)
        return;
    vec3s down = downhill(center.normal);
    vec3s aside = glms_vec3_cross(down, center.normal);
    vec3s middle = tp_vec3_step(tp_vec3_step(center.position, down, START_DROP * dab->radius),
                                center.normal, CLEARANCE * radius);
    for (int i = 0; i < drips->count; i++) {
        uint32_t seed = tp_mix(dab->seed, TP_ROLL_DRIP + (uint32_t)i);
        float place = 2 * ((float)i + 0.2F + 0.6F * tp_random(seed, 0)) / (float)drips->count - 1;
        float vigour = tp_random(seed, 1);
        struct tp_trickle run = {.body = (size_t)(center.body - world->bodies.items),
                                 .start = dab->time,
                                 .duration = drips->duration * glm_lerp(0.6F, 1, vigour),
                                 .length = drips->length * dab->radius * glm_lerp(0.5F, 1, vigour),
                                 .radius = radius * glm_lerp(0.75F, 1, tp_random(seed, 2)),
                                 .ink = dab->ink};
        vec3s start = tp_vec3_step(middle, aside, place * START_SPREAD * dab->radius);
        struct tp_hit hit;
        if (tp_random(seed, 3) >= dab->overlap &&
            find_slope(space, center.body, start, dab->radius / 4, &hit) &&
            set_head(&run, &hit, dab->time))
            TP_PUSH(*runs, run);
    }
}

void tp_trickles_stop(struct tp_trickles *runs, const struct tp_world *world,
                      const struct tp_dab *dab)
{
    size_t kept = 0;
    TP_EACH (run, *runs) {
        if (glms_vec3_distance(head_at(run, world, dab->time), dab->position) > dab->radius)
            runs->items[kept++] = *run;
    }
    runs->count = kept;
}

bool tp_trickle_flow(struct tp_trickle *run, const struct tp_world *world,
                     const struct tp_space *space, struct tp_dabs *dabs)
{
    const struct tp_body *body = &world->bodies.items[run->body];
    float left = 1 - glm_min((float)(space->time - run->start) / run->duration, 1);
    float goal = run->length * (1 - left * left);
    float stride = STRIDE * run->radius;
    while (run->gone + stride <= goal) {
        struct tp_hit from;
        struct tp_hit to;
        vec3s head = head_at(run, world, space->time);
        if (!find_slope(space, body, head, 2 * run->radius, &from) ||
            !find_slope(space, body, tp_vec3_step(head, downhill(from.normal), stride),
                        2 * run->radius, &to) ||
            !set_head(run, &to, space->time))
            return false;
        run->gone += stride;
        float swell = glm_smoothstep(run->length - 3 * run->radius, run->length, run->gone);
        TP_PUSH(*dabs, (struct tp_dab){.time = space->time,
                                       .position = to.position,
                                       .radius = run->radius * glm_lerp(NECK, BEAD, swell),
                                       .direction = glms_vec3_negate(to.normal),
                                       .ink = run->ink});
    }
    return left > 0;
}
