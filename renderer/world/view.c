#include "renderer/world/view.h"

#include "common/transform.h"
#include "renderer/world/figure.h"
#include "renderer/world/motion.h"

static const float default_fov = 40;
/* From the target to the camera: on the side that the default sun leaves in shade, so that form
 * shows. */
static const vec3s framing_direction = {{-0.5F, 0.42F, 1}};
static const float framing_margin = 1.08F;
static const float spare_metres = 100;
static const float least_sine = 1e-4F; /* between the line of sight and `up` */

struct boxes {
    struct tp_box *items;
    size_t count, room;
};

struct axes {
    vec3s right;
    vec3s up;
    vec3s back;
};

static struct axes axes_of(vec3s back, vec3s up)
{
    back = glms_vec3_normalize(back);
    vec3s right = glms_vec3_normalize(glms_vec3_cross(up, back));
    return (struct axes){right, glms_vec3_cross(back, right), back};
}

/* Half the picture's width and height, a metre from a perspective camera. */
static vec2s spread(const struct tp_view *view, float aspect)
{
    return glms_vec2_scale(tp_vec2(aspect, 1), tanf(glm_rad(view->fov) / 2));
}

/* What an automatic camera takes in. Bodies count wherever they go, so that it stands still. */
static struct boxes find_subject(const struct tp_world *world, const struct tp_extras *extras)
{
    const struct tp_box unit_cube = {glms_vec3_broadcast(-0.5F), glms_vec3_broadcast(0.5F)};
    struct boxes subject = {0};
    TP_EACH (body, world->bodies) {
        struct tp_box poses = body->figure ? tp_figure_sweep(body->figure) : body->local_bounds;
        TP_PUSH(subject, body->moves ? tp_node_sweep(body->node, &poses) : body->bounds);
    }
    for (size_t i = 0; !world->bodies.count && i < extras->scenery.count; i++)
        TP_PUSH(subject, extras->scenery.items[i].bounds);
    if (!subject.count)
        TP_PUSH(subject, tp_box_is_empty(&extras->actors) ? unit_cube : extras->actors);
    return subject;
}

/* Backs away from the target until all of `subject` is in the picture. */
static void frame(struct tp_view *view, const struct boxes *subject, float aspect)
{
    struct axes axes = axes_of(framing_direction, view->up);
    vec2s slope = glms_vec2_divs(spread(view, aspect), framing_margin);
    /* A subject with no size still needs a distance that floats can tell from its place. */
    float distance = 1e-4F * (1 + glms_vec3_norm(view->target));
    for (size_t i = 0; i < 8 * subject->count; i++) {
        vec3s corner =
            glms_vec3_sub(tp_box_corner(&subject->items[i / 8], (int)(i % 8)), view->target);
        float clearance = view->ortho_height > 0
                              ? glms_vec3_norm(corner)
                              : fmaxf(fabsf(glms_vec3_dot(corner, axes.right)) / slope.x,
                                      fabsf(glms_vec3_dot(corner, axes.up)) / slope.y);
        distance = fmaxf(distance, glms_vec3_dot(corner, axes.back) + clearance);
    }
    /* Or the foot of an orthographic picture would start below the ground round the subject. */
    distance += view->ortho_height / 2 * fabsf(axes.up.y) / axes.back.y;
    view->position = tp_vec3_step(view->target, axes.back, distance);
}

static void place(struct tp_view *view, const struct tp_world *world, float aspect,
                  const struct tp_extras *extras)
{
    const struct tp_camera *camera = view->camera;
    const struct tp_track *track = &camera->track;
    view->position = tp_track_sample(track, TP_CHANNEL_POSITION, world->time, camera->position);
    view->target = tp_track_sample(track, TP_CHANNEL_TARGET, world->time, camera->target);
    if (camera->has_position || tp_track_sets(track, TP_CHANNEL_POSITION))
        return;
    struct boxes subject = find_subject(world, extras);
    struct tp_box whole = tp_box_empty();
    TP_EACH (box, subject)
        tp_box_merge(&whole, box);
    if (!camera->has_target && !tp_track_sets(track, TP_CHANNEL_TARGET))
        view->target = tp_box_center(&whole);
    frame(view, &subject, aspect);
    free(subject.items);
}

static bool orient(struct tp_view *view, struct tp_error *error)
{
    vec3s back = glms_vec3_sub(view->position, view->target);
    if (!(glms_vec3_norm(back) > 1e-6F && isfinite(glms_vec3_norm(back))))
        return TP_REJECT_AT(error, "/position", "the camera stands on its own target");
    back = glms_vec3_normalize(back);
    if (glms_vec3_norm(glms_vec3_cross(glms_vec3_normalize(view->up), back)) < least_sine) {
        if (!glms_vec3_eqv(view->up, tp_vec3(0, 1, 0)))
            return TP_REJECT_AT(error, "/up", "`up` lies along the line of sight");
        view->up = tp_vec3(0, 0, -copysignf(1, back.y));
    }
    view->to_view = glms_lookat(view->position, view->target, view->up);
    return true;
}

/* Widens the depth range to take in what could be seen of `box`. No point of the picture is nearer
 * in depth than `slant` times its distance, which keeps the near plane far out above a wide sea. */
static void take_in(struct tp_view *view, const struct tp_box *box, float slant)
{
    struct tp_box seen = tp_box_transform(box, &view->to_view);
    if (tp_box_is_empty(box) || seen.min.z >= 0)
        return;
    float distance = sqrtf(tp_box_distance2(box, view->position));
    view->near = fminf(view->near, fmaxf(-seen.max.z, slant * distance));
    view->far = fmaxf(view->far, -seen.min.z);
}

static void fit_depth(struct tp_view *view, const struct tp_world *world, float aspect,
                      const struct tp_extras *extras)
{
    float slant = view->fov > 0 ? 1 / sqrtf(1 + glms_vec2_norm2(spread(view, aspect))) : 0;
    view->near = FLT_MAX;
    view->far = 0;
    TP_EACH (body, world->bodies)
        take_in(view, &body->bounds, slant);
    TP_EACH (scenery, extras->scenery)
        take_in(view, &scenery->reach, slant);
    take_in(view, &extras->actors, slant);
    if (view->near > view->far)
        view->near = view->far = glms_vec3_distance(view->position, view->target);

    /* For a camera inside some bounds: 10 cm, but less in a small scene and more in a vast one. */
    view->far = fmaxf(1.05F * view->far, 1e-5F);
    view->near = fmaxf(0.95F * view->near, glm_clamp(0.1F, view->far * 1e-5F, view->far * 1e-3F));
    if (extras->needs_room) {
        view->far = 4 * view->far + spare_metres;
        view->near = fminf(view->near, fmaxf(0.1F, view->far * 1e-4F));
    }

    const struct tp_camera *camera = view->camera;
    if (camera->far > 0) {
        view->far = camera->far;
        view->near = fminf(view->near, camera->far / 2);
    }
    if (camera->near > 0)
        view->near = camera->near;
    if (view->far <= view->near)
        view->far = 2 * view->near;
}

static void project(struct tp_view *view, const struct tp_world *world, float aspect,
                    const struct tp_extras *extras)
{
    fit_depth(view, world, aspect, extras);
    float top = view->ortho_height / 2;
    view->projection =
        top > 0 ? glms_ortho(-top * aspect, top * aspect, -top, top, view->near, view->far)
                : glms_perspective(glm_rad(view->fov), aspect, view->near, view->far);
}

bool tp_view_init(struct tp_view *view, const struct tp_camera *camera,
                  const struct tp_world *world, float aspect, const struct tp_extras *extras,
                  struct tp_error *error)
{
    *view =
        (struct tp_view){.camera = camera, .up = camera->up, .ortho_height = camera->ortho_height};
    if (camera->ortho_height == 0)
        view->fov = camera->has_fov ? camera->fov : default_fov;
    place(view, world, aspect, extras);
    if (!orient(view, error)) {
        if (camera->name)
            tp_error_locate_key(error, camera->name);
        tp_error_locate(error, camera->name ? "/cameras" : "/camera");
        return false;
    }
    project(view, world, aspect, extras);
    return true;
}

void tp_view_mirror(struct tp_view *view, vec4s plane, const struct tp_world *world,
                    const struct tp_extras *extras)
{
    mat4s mirror = glms_mat4_identity();
    for (int i = 0; i < 4; i++)
        mirror.col[i] =
            glms_vec4_muladds(glms_vec4(glms_vec3(plane), 0), -2 * plane.raw[i], mirror.col[i]);
    view->position = tp_transform_point(&mirror, view->position);
    view->target = tp_transform_point(&mirror, view->target);
    view->up = glms_mat4_mulv3(mirror, view->up, 0);
    view->to_view = glms_mat4_mul(view->to_view, mirror);
    project(view, world, view->projection.m11 / view->projection.m00, extras);
}

struct tp_ray tp_view_ray(const struct tp_view *view, vec2s point)
{
    struct axes axes = axes_of(glms_vec3_sub(view->position, view->target), view->up);
    vec3s aside = glms_vec3_scale(axes.right, (2 * point.x - 1) / view->projection.m00);
    aside = tp_vec3_step(aside, axes.up, (1 - 2 * point.y) / view->projection.m11);
    if (view->ortho_height > 0)
        return (struct tp_ray){glms_vec3_add(view->position, aside), glms_vec3_negate(axes.back)};
    return (struct tp_ray){view->position, glms_vec3_normalize(glms_vec3_sub(aside, axes.back))};
}

struct tp_frustum tp_view_frustum(const struct tp_view *view)
{
    struct tp_frustum frustum;
    glms_frustum_planes(tp_view_to_clip(view), frustum.planes);
    return frustum;
}

bool tp_frustum_meets(const struct tp_frustum *frustum, const struct tp_box *box)
{
    for (size_t i = 0; i < TP_COUNT(frustum->planes); i++) {
        vec3s normal = glms_vec3(frustum->planes[i]);
        int leading = (normal.x > 0) | (normal.y > 0) << 1 | (normal.z > 0) << 2;
        if (glms_vec3_dot(normal, tp_box_corner(box, leading)) + frustum->planes[i].w < 0)
            return false;
    }
    return true;
}
