#include "renderer/effects/paint/skin.h"

#include "common/parallel.h"
#include "common/transform.h"
#include "renderer/effects/paint/shapes.h"

static const struct tp_rings SKIN = {.count = 27, .sides = 40};

enum {
    TILES_AROUND = 2,
    CORNER_FACES = 3
};

/* In radii. */
static const float CLEARANCE = 0.01F; /* between skin and surface */
static const float JOIN = 0.22F;      /* over which shading blends into the surface's */

static const float LEAN = 0.07F; /* how far the top trails, in seconds of its speed */
static const float GREATEST_LEAN = 0.3F;
static const float BREATH = 0.05F;
static const double BREATHS_A_SECOND = 1.6;
static const float LOBES = 0.22F;
static const double CREEPS_A_SECOND = 0.4;

static const vec3s EYE_PLACE = {{0.34F, 0.36F, 0.87F}}; /* on the ball, which faces +Z */
static const struct tp_color PUPIL_COLOR = {0.07F, 0.04F, 0.16F, 1};
static const float BURIED = 0.97F; /* of an eyeball's radius: within all of its facets */
static const double SECONDS_A_BLINK = 3.7;
static const float BLINK_SHARE = 0.045F;

struct body {
    const struct tp_skinning *job;
    const struct tp_slime_pose *pose;
    const struct tp_slime *slime;
    vec3s center;
    mat3s facing;
    mat3s shape; /* from a unit ball to the squashed and leaning one */
    float phase; /* keeps slimes out of time with each other */
};

/* A point of the skin, with the field there. */
struct sample {
    vec3s position;
    vec3s gradient;
    float distance;
};

static struct body pose_body(const struct tp_skinning *job, const struct tp_slime_pose *pose)
{
    struct body body = {job, pose, pose->slime, pose->position};
    body.phase = tp_random(tp_slime_seed(job->scene, pose->slime), UINT32_MAX - 1);
    body.facing = glms_mat4_pick3(glms_rotate_make(pose->yaw, tp_vec3(0, 1, 0)));

    float breath = tp_phase(job->moment->time * BREATHS_A_SECOND + (double)body.phase);
    float height = 1 + pose->stretch + BREATH * sinf(TP_TAU_F * breath);
    float width = 1 / sqrtf(height);
    body.shape = tp_axes_scale(body.facing, tp_vec3(width, height, width));
    for (int axis = 0; axis < 3; axis += 2)
        body.shape.col[1].raw[axis] -=
            glm_clamp(LEAN * pose->velocity.raw[axis], -GREATEST_LEAN, GREATEST_LEAN);
    body.shape = glms_mat3_scale(body.shape, pose->radius);
    return body;
}

/* The field at a point that the slime's centre can see. Other slimes are in it, but not this one.
 */
static struct sample measure(const struct body *body, vec3s point, float limit)
{
    struct sample sample = {.position = point, .distance = limit};
    struct tp_hit hit;
    if (tp_space_nearest(body->job->space, point, limit, &hit)) {
        sample.distance = fabsf(hit.distance);
        sample.gradient = glms_vec3_scale(hit.normal, copysignf(1, hit.distance));
    }
    const struct tp_paint_moment *moment = body->job->moment;
    for (size_t i = 0; i < moment->slime_count; i++) {
        const struct tp_slime_pose *other = &moment->slimes[i];
        float distance = glms_vec3_distance(point, other->position) - other->radius;
        if (other != body->pose && distance < sample.distance)
            sample = (struct sample){point, .distance = glm_max(distance, 0)};
    }
    return sample;
}

/* Inside is judged from the centre, which is known to be outside: a sign alone would miss a point
 * that has gone right through a thin wall. */
static bool is_inside(const struct body *body, vec3s point, struct tp_hit *hit)
{
    vec3s offset = glms_vec3_sub(point, body->center);
    struct tp_cast cast = {
        {body->center, glms_vec3_normalize(offset)}, glms_vec3_norm(offset), true};
    return tp_space_raycast(body->job->space, &cast, hit);
}

/* About 1. It makes the foot spread in lobes that creep round the body. */
static float unevenness(const struct body *body, vec3s ball_point)
{
    float creep =
        TP_TAU_F * tp_phase(body->job->moment->time * CREEPS_A_SECOND + (double)body->phase);
    float bearing = atan2f(ball_point.x, ball_point.z);
    return 1 + LOBES * glms_vec2_norm(tp_plan(ball_point)) *
                   (sinf(5 * bearing + creep) + 0.7F * sinf(3 * bearing - 2 * creep));
}

static struct sample deform(const struct body *body, vec3s ball_point)
{
    const struct tp_slime *slime = body->slime;
    vec3s offset = glms_mat3_mulv(body->shape, ball_point);
    vec3s rest = glms_vec3_add(body->center, offset);
    float reach = slime->reach * body->pose->radius;
    struct tp_hit hit;
    struct sample sample =
        is_inside(body, rest, &hit) ? (struct sample){0} : measure(body, rest, reach);
    if (sample.distance >= reach)
        return sample;

    float pull = 1 - sample.distance / reach;
    float swell = slime->stretch * body->pose->radius * pull * pull * unevenness(body, ball_point);
    vec3s point = tp_vec3_step(rest, glms_vec3_normalize(offset), swell);
    float clearance = CLEARANCE * body->pose->radius;
    for (int i = 0; i <= CORNER_FACES && is_inside(body, point, &hit); i++) {
        float depth = glms_vec3_dot(glms_vec3_sub(hit.position, point), hit.normal);
        point =
            i < CORNER_FACES ? tp_vec3_step(point, hit.normal, depth + clearance) : hit.position;
    }
    return measure(body, point, reach);
}

static void add_skin(const struct body *body, struct tp_mesh *mesh)
{
    const struct tp_skinning *job = body->job;
    const struct tp_slime *slime = body->slime;
    struct tp_color color = tp_ink_color(&job->scene->paint, body->pose->ink);
    float flow = tp_phase(job->moment->time * (double)slime->flow);
    float join = glm_min(JOIN, slime->reach) * body->pose->radius;
    size_t first = mesh->vertices.count;
    TP_ARRAY(vec3s) gradients = {0};
    for (int ring = 0; ring < SKIN.count; ring++) {
        for (int side = 0; side <= SKIN.sides; side++) {
            struct sample sample = deform(body, tp_rings_ball_point(SKIN, ring, side));
            vec2s uv = tp_vec2(body->phase + (float)(TILES_AROUND * side) / (float)SKIN.sides,
                               (float)ring / (float)(SKIN.count - 1) - flow);
            color.a = glms_vec3_norm2(sample.gradient) * glm_smoothstep(join, 0, sample.distance);
            tp_add_colored_vertex(mesh, sample.position, uv, color);
            TP_PUSH(gradients, glms_vec3_scale(sample.gradient, color.a));
        }
    }
    tp_rings_close(mesh, SKIN);
    for (size_t i = 0; i < gradients.count; i++) {
        vec3s *normal = &mesh->vertices.items[first + i].normal;
        *normal = glms_vec3_normalize(tp_vec3_step(gradients.items[i], *normal,
                                                   1 - 0.7F * glms_vec3_norm(gradients.items[i])));
    }
    free(gradients.items);
}

/* Drops those of the triangles from the index `first` on that lie deep inside an ellipsoid. */
static void drop_buried(struct tp_mesh *mesh, size_t first, vec3s center, mat3s axes)
{
    mat3s to_ball = glms_mat3_inv(axes);
    uint32_t *indices = mesh->indices.items;
    size_t kept = first;
    for (size_t i = first; i < mesh->indices.count; i += 3) {
        bool buried = true;
        for (size_t j = i; j < i + 3 && buried; j++) {
            vec3s offset = glms_vec3_sub(mesh->vertices.items[indices[j]].position, center);
            buried = glms_vec3_norm2(glms_mat3_mulv(to_ball, offset)) < BURIED * BURIED;
        }
        for (size_t j = i; j < i + 3 && !buried; j++)
            indices[kept++] = indices[j];
    }
    mesh->indices.count = kept;
}

/* An eyeball, a pupil and a glint, each standing proud of the one before. */
static void add_eye(const struct body *body, float side, struct tp_mesh *mesh)
{
    const struct tp_eyes *eyes = &body->slime->eyes;
    float size = eyes->size * body->pose->radius;
    float blink =
        tp_phase(body->job->moment->time / SECONDS_A_BLINK + (double)body->phase * 0.8 + 0.1);
    float open = glm_clamp(fabsf(2 * blink / BLINK_SHARE - 1), 0.12F, 1);
    vec3s place = glms_vec3_normalize(tp_vec3(side * EYE_PLACE.x, EYE_PLACE.y, EYE_PLACE.z));
    mat3s axes = tp_axes_scale(tp_frame_about(glms_mat3_mulv(body->facing, place), 0),
                               tp_vec3(0.9F * size, 1.15F * size * open, 0.6F * size));
    vec3s center = deform(body, place).position;

    const struct {
        vec3s offset;
        float size;
        struct tp_color color;
    } layers[] = {
        {{{0, 0, 0}}, 1, eyes->color},
        {{{-0.1F * side, 0.08F, 0.42F}}, 0.7F, PUPIL_COLOR},
        {{{-0.2F - 0.1F * side, 0.38F, 0.86F}}, 0.24F, eyes->color},
    };
    for (size_t i = 0; i < TP_COUNT(layers); i++) {
        size_t first = mesh->indices.count;
        tp_add_ellipsoid(mesh, &(struct tp_ellipsoid){
                                   glms_vec3_add(center, glms_mat3_mulv(axes, layers[i].offset)),
                                   glms_mat3_scale(axes, layers[i].size), layers[i].color});
        if (i)
            drop_buried(mesh, first, center, axes);
    }
}

/* No query goes farther from the centre. Pushing a point out of a wall brings it nearer, but for
 * its clearance. */
static float farthest_query(const struct body *body)
{
    float ball = 0;
    for (int axis = 0; axis < 3; axis++)
        ball += glms_vec3_norm2(body->shape.col[axis]);
    float beyond = fabsf(body->slime->stretch) * (1 + 2 * LOBES) + body->slime->reach +
                   (CORNER_FACES + 1) * CLEARANCE;
    return sqrtf(ball) + beyond * body->pose->radius;
}

struct batch {
    struct tp_skinning job;
    struct tp_slime_meshes *meshes;
};

static void build_slime(void *context, int index)
{
    const struct batch *batch = context;
    struct body body = pose_body(&batch->job, &batch->job.moment->slimes[index]);
    add_skin(&body, &batch->meshes[index].skin);
    if (body.slime->eyes.enabled) {
        add_eye(&body, -1, &batch->meshes[index].eyes);
        add_eye(&body, 1, &batch->meshes[index].eyes);
    }
}

void tp_slimes_build(const struct tp_skinning *skinning, struct tp_slime_meshes *meshes)
{
    const struct tp_paint_moment *moment = skinning->moment;
    for (size_t i = 0; i < moment->slime_count; i++) {
        struct body body = pose_body(skinning, &moment->slimes[i]);
        tp_space_ready(skinning->space, body.center, farthest_query(&body));
    }
    struct tp_space frozen = *skinning->space;
    frozen.is_frozen = true;
    struct batch batch = {{skinning->scene, &frozen, moment}, meshes};
    tp_parallel_for((int)moment->slime_count, 0, build_slime, &batch);
}
