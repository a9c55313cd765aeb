#include "renderer/effects/paint/spray.h"

#include "renderer/effects/paint/shapes.h"

enum {
    BARREL_SIDES = 24
};

static const struct tp_color FOAM = {0.96F, 0.99F, 1, 1};
static const struct tp_color SHELL = {0.96F, 0.95F, 0.92F, 1};
static const struct tp_color TRIM = {0.17F, 0.18F, 0.26F, 1};
static const struct tp_color NOZZLE = {1, 0.72F, 0.1F, 1};

static const float SWELL_SECONDS = 0.06F; /* for a blob to reach its size as it leaves the muzzle */
static const float SMEAR_SECONDS = 0.008F; /* of flight, by which it is drawn out */
static const float SPLASH_WEIGHT = 0.35F;  /* the share of gravity that splashes feel */

static const struct tp_splash POP = {.count = 16, .size = 0.2F, .duration = 0.7F};
static const float POP_REACH = 2; /* in the slime's first radii */

/* The barrel's outline from the muzzle back, in shot radii. */
static const struct {
    float back;
    float radius;
    const struct tp_color *color;
} barrel[] = {
    {0.5F, 0, &TRIM},       {0.5F, 0.8F, &TRIM},   {0, 0.9F, &TRIM},      {-0.1F, 1, &NOZZLE},
    {-0.1F, 1.3F, &NOZZLE}, {0.2F, 1.5F, &NOZZLE}, {0.8F, 1.4F, &NOZZLE}, {1.1F, 0.9F, &NOZZLE},
    {1.1F, 0.8F, &TRIM},    {2.6F, 0.8F, &TRIM},   {2.6F, 1, &SHELL},     {3, 1.5F, &SHELL},
    {4, 1.85F, &SHELL},     {6.5F, 1.95F, &SHELL}, {7.2F, 1.8F, &SHELL},  {7.2F, 1.8F, &NOZZLE},
    {7.7F, 1.55F, &NOZZLE}, {8.1F, 1.1F, &NOZZLE}, {8.1F, 1.1F, &TRIM},   {8.4F, 0, &TRIM},
};

static struct tp_color color_of(const struct tp_spraying *job, const struct tp_shot *shot)
{
    return job->gun->kind == TP_GUN_WATER ? FOAM : tp_ink_color(&job->scene->paint, shot->ink);
}

/* The tank shows what the gun last fired. */
static struct tp_color tank_color(const struct tp_spraying *job)
{
    size_t fired = tp_shots_until(job->log, job->time);
    if (job->gun->kind == TP_GUN_WATER)
        return job->gun->stream.color;
    return tp_ink_color(&job->scene->paint,
                        tp_gun_ink(job->scene, job->gun, fired ? (uint32_t)fired - 1 : 0));
}

static void add_gun(const struct tp_spraying *job, struct tp_mesh *mesh)
{
    struct tp_arc aim = tp_gun_aim(job->scene, job->gun, job->time);
    mat3s axes = glms_mat3_scale(tp_frame_about(glms_vec3_normalize(aim.velocity), 0),
                                 job->gun->shot_radius);
    for (size_t ring = 0; ring < TP_COUNT(barrel); ring++) {
        for (int side = 0; side <= BARREL_SIDES; side++) {
            float angle = TP_TAU_F * (float)(side % BARREL_SIDES) / BARREL_SIDES;
            vec3s point = tp_vec3(barrel[ring].radius * cosf(angle),
                                  barrel[ring].radius * sinf(angle), -barrel[ring].back);
            tp_add_colored_vertex(mesh, glms_vec3_add(aim.origin, glms_mat3_mulv(axes, point)),
                                  glms_vec2_zero(), *barrel[ring].color);
        }
    }
    tp_rings_close(mesh, (struct tp_rings){TP_COUNT(barrel), BARREL_SIDES});

    const struct {
        vec3s center;
        vec3s radii;
        struct tp_color color;
    } fittings[] = {
        {{{0, 2.6F, -5.6F}}, {{1.5F, 1.5F, 2.2F}}, tank_color(job)},
        {{{0, -2.4F, -6.2F}}, {{0.75F, 2.2F, 0.95F}}, TRIM},
    };
    for (size_t i = 0; i < TP_COUNT(fittings); i++) {
        vec3s center = glms_vec3_add(aim.origin, glms_mat3_mulv(axes, fittings[i].center));
        tp_add_ellipsoid(mesh,
                         &(struct tp_ellipsoid){center, tp_axes_scale(axes, fittings[i].radii),
                                                fittings[i].color});
    }
}

/* A head, and two smaller drops that trail it. */
static void add_blob(const struct tp_spraying *job, const struct tp_shot *shot,
                     struct tp_mesh *mesh)
{
    float gravity = job->scene->gravity;
    float age = (float)(job->time - shot->fired);
    float radius =
        job->gun->shot_radius * glm_lerp(0.8F, 1.2F, tp_random(shot->seed, TP_ROLL_SIZE));
    for (int i = 0; i < 3 && age >= 0; i++) {
        vec3s velocity = tp_vec3_step(shot->arc.velocity, tp_vec3(0, -gravity, 0), age);
        float speed = glm_max(glms_vec3_norm(velocity), FLT_MIN);
        float width = radius * glm_lerp(0.6F, 1, glm_min(age / SWELL_SECONDS, 1));
        float length = width * glm_min(1 + SMEAR_SECONDS * speed / job->gun->shot_radius, 3);
        mat3s axes = tp_frame_about(glms_vec3_divs(velocity, speed), 0);
        tp_add_ellipsoid(mesh,
                         &(struct tp_ellipsoid){tp_arc_at(&shot->arc, gravity, age),
                                                tp_axes_scale(axes, tp_vec3(width, width, length)),
                                                color_of(job, shot)});
        age -= (i ? 2 : 1.1F) * length / speed;
        radius *= 0.58F;
    }
}

void tp_spray_add_solids(const struct tp_spraying *spraying, struct tp_mesh *mesh)
{
    const struct tp_gun_log *log = spraying->log;
    if (spraying->gun->visible)
        add_gun(spraying, mesh);
    size_t end = spraying->gun->kind == TP_GUN_PAINT ? tp_shots_until(log, spraying->time) : 0;
    for (size_t i = tp_shots_until(log, spraying->time - TP_LONGEST_FLIGHT); i < end; i++) {
        if (log->shots.items[i].landed > spraying->time)
            add_blob(spraying, &log->shots.items[i], mesh);
    }
}

/* What a hit, or a slime that pops, throws up. */
struct spatter {
    const struct tp_splash *splash;
    vec3s position;
    vec3s normal;
    float radius;
    struct tp_color color;
    uint32_t seed;
    float gravity;
};

/* The spheres burst outwards from the surface, slow down, swell, and sag. */
static void add_splash(const struct spatter *spatter, float age, struct tp_mesh *mesh)
{
    for (int i = 0; i < spatter->splash->count; i++) {
        uint32_t seed = tp_mix(spatter->seed, TP_ROLL_SPLASH + (uint32_t)i);
        float life = age / (spatter->splash->duration * glm_lerp(0.6F, 1, tp_random(seed, 0)));
        if (life >= 1)
            continue;
        float turns = ((float)i + tp_random(seed, 1)) / (float)spatter->splash->count;
        mat3s frame = tp_frame_about(spatter->normal, TP_TAU_F * turns);
        float outwards = glm_lerp(0.35F, 1.25F, tp_random(seed, 2));
        float upwards = glm_lerp(0.25F, 1.1F, tp_random(seed, 3));
        float burst = 1 - (1 - life) * (1 - life) * (1 - life);
        vec3s center =
            tp_vec3_step(spatter->position, glms_mat3_mulv(frame, tp_vec3(outwards, 0, upwards)),
                         spatter->radius * burst);
        center.y -= SPLASH_WEIGHT * spatter->gravity * age * age / 2;
        float radius = spatter->radius * spatter->splash->size *
                       glm_lerp(0.45F, 1, tp_random(seed, 4)) * glm_lerp(0.55F, 1, burst);
        tp_add_ellipsoid(
            mesh, &(struct tp_ellipsoid){center, glms_mat3_scale(frame, radius), spatter->color,
                                         tp_vec2(life, tp_random(seed, 5)), .rough = true});
    }
}

void tp_spray_add_splashes(const struct tp_spraying *spraying, struct tp_mesh *mesh)
{
    const struct tp_gun_log *log = spraying->log;
    const struct tp_splash *splash = &spraying->gun->splash;
    double earliest = spraying->time - TP_LONGEST_FLIGHT - (double)splash->duration;
    size_t end = splash->enabled ? tp_shots_until(log, spraying->time) : 0;
    for (size_t i = tp_shots_until(log, earliest); i < end; i++) {
        const struct tp_shot *shot = &log->shots.items[i];
        if (shot->landed > spraying->time)
            continue;
        struct spatter spatter = {splash,
                                  shot->position,
                                  shot->normal,
                                  spraying->gun->radius,
                                  color_of(spraying, shot),
                                  shot->seed,
                                  spraying->scene->gravity};
        add_splash(&spatter, (float)(spraying->time - shot->landed), mesh);
    }
}

void tp_spray_add_pop(const struct tp_paint_scene *scene, const struct tp_slime_pose *pose,
                      double time, struct tp_mesh *mesh)
{
    struct spatter spatter = {&POP,
                              pose->position,
                              tp_vec3(0, 1, 0),
                              POP_REACH * pose->slime->radius,
                              tp_ink_color(&scene->paint, pose->ink),
                              tp_slime_seed(scene, pose->slime),
                              scene->gravity};
    add_splash(&spatter, (float)(time - pose->popped), mesh);
}
