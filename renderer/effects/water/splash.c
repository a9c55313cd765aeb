/* What a plunge leaves: rings and a stain on the surface, and a crown and drops above it. Each is
 * worked out from the plunge's age alone. */
#include "renderer/effects/water/water.h"

enum {
    PATCH_CELLS = 6, /* a side, so that it lies on the waves */
    CROWN_SIDES = 18,
    DROPS = 14,
};

static const float gravity = 9.8F;
static const float full_radius = 0.4F; /* of a thing whose rings last their whole duration */

struct vertex {
    vec3s position;
    vec4s shape; /* see splash.frag */
    vec4s stain;
    vec2s sizes;
};

static const struct tp_layout layout = {
    sizeof(struct vertex),
    {
        {"a_position", 3, offsetof(struct vertex, position)},
        {"a_shape", 4, offsetof(struct vertex, shape)},
        {"a_stain", 4, offsetof(struct vertex, stain)},
        {"a_sizes", 2, offsetof(struct vertex, sizes)},
    },
};

struct vertices {
    struct vertex *items;
    size_t count, room;
};

struct splash {
    const struct tp_basin *basin;
    const struct tp_plunge *plunge;
    float age;
    float launch; /* the speed of its highest drops */
    uint32_t seed;
};

/* The corners go row by row. */
static void add_quad(struct vertices *vertices, const struct vertex corners[4])
{
    static const int order[] = {0, 1, 2, 2, 1, 3};
    for (size_t i = 0; i < TP_COUNT(order); i++)
        TP_PUSH(*vertices, corners[order[i]]);
}

static vec3s on_surface(const struct splash *splash, vec2s offset, float height)
{
    vec2s place = glms_vec2_add(tp_plan(splash->plunge->position), offset);
    return tp_vec3(place.x, tp_cut_height(&splash->basin->cut, place) + height, place.y);
}

static void add_patch(struct vertices *vertices, const struct splash *splash)
{
    const struct tp_splashes *settings = &splash->basin->water->splashes;
    const struct tp_plunge *plunge = splash->plunge;
    float life = settings->duration * glm_clamp(sqrtf(plunge->radius / full_radius), 0.3F, 1);
    float front = plunge->radius + settings->speed * fminf(splash->age, life);
    float cloud = plunge->radius * (1 + 1.4F * sqrtf(splash->age));
    float left = 1 - splash->age / TP_PLUNGE_SECONDS;
    vec4s stain = {{plunge->stain.r, plunge->stain.g, plunge->stain.b, plunge->stain.a * left}};
    float extent = fmaxf(splash->age < life ? 1.1F * front : 0, stain.a > 0 ? 1.5F * cloud : 0);
    int cells = splash->basin->cut.swell ? PATCH_CELLS : 1;
    for (int cell = 0; extent > 0 && cell < cells * cells; cell++) {
        struct vertex corners[4];
        for (int i = 0; i < 4; i++) {
            int column = cell % cells + i % 2;
            int row = cell / cells + i / 2;
            vec2s offset =
                glms_vec2_scale(tp_vec2((float)(2 * column - cells), (float)(2 * row - cells)),
                                extent / (float)cells);
            corners[i] = (struct vertex){on_surface(splash, offset, 0),
                                         {{offset.x / front, offset.y / front, splash->age / life,
                                           tp_random(splash->seed, 0)}},
                                         stain,
                                         tp_vec2(plunge->radius / front, cloud / front)};
        }
        add_quad(vertices, corners);
    }
}

static struct vertex airborne(const struct splash *splash, vec3s position, vec4s shape)
{
    struct tp_color stain = splash->plunge->stain;
    return (struct vertex){position, shape, {{stain.r, stain.g, stain.b, stain.a}}};
}

static void add_crown(struct vertices *vertices, const struct splash *splash)
{
    float launch = 0.8F * splash->launch;
    float height = splash->age * (launch - gravity * splash->age / 2);
    float share = splash->age * gravity / (2 * launch);
    for (int side = 0; height > 0 && side < CROWN_SIDES; side++) {
        struct vertex corners[4];
        for (int i = 0; i < 4; i++) {
            float turn = (float)(side + i % 2) / CROWN_SIDES;
            float top = i >= 2 ? 1 : 0;
            float radius = splash->plunge->radius * (0.9F + 0.5F * share + top * (0.2F + share));
            float angle = TP_TAU_F * (turn + tp_random(splash->seed, 1));
            vec2s offset = glms_vec2_scale(tp_vec2(cosf(angle), sinf(angle)), radius);
            corners[i] = airborne(splash, on_surface(splash, offset, top * height),
                                  (vec4s){{turn, top, share, 0}});
        }
        add_quad(vertices, corners);
    }
}

static void add_drop(struct vertices *vertices, const struct splash *splash, uint32_t number,
                     const struct tp_view *view)
{
    uint32_t seed = tp_mix(splash->seed, number);
    float radius = splash->plunge->radius;
    float angle = TP_TAU_F * ((float)number + tp_random(seed, 0)) / DROPS;
    float lean = tp_random(seed, 1);
    float launch = splash->launch * (1.25F - 0.45F * lean);
    float share = splash->age * gravity / (2 * launch);
    if (share >= 1)
        return;
    vec2s outwards = tp_vec2(cosf(angle), sinf(angle));
    float range = radius * (0.6F + 2.2F * lean);
    vec3s center = on_surface(splash, glms_vec2_scale(outwards, 0.8F * radius + range * share),
                              splash->age * launch * (1 - share));
    vec2s drift = glms_vec2_scale(outwards, range * gravity / (2 * launch));
    vec3s heading = glms_vec3_normalize(tp_vec3(drift.x, launch * (1 - 2 * share), drift.y));
    vec3s sight = glms_vec3_normalize(glms_vec3_sub(view->target, view->position));
    vec3s across = glms_vec3_normalize(glms_vec3_cross(sight, heading));
    vec3s along = glms_vec3_cross(across, sight);
    float size = radius * (0.09F + 0.1F * tp_random(seed, 2)) * (1 - share * share);
    struct vertex corners[4];
    for (int i = 0; i < 4; i++) {
        vec2s at = tp_vec2(i % 2 ? 1 : -1, i >= 2 ? 1 : -1);
        vec3s position = tp_vec3_step(center, across, at.x * size);
        position = tp_vec3_step(position, along, at.y * size * (1.1F + fabsf(1 - 2 * share)));
        corners[i] = airborne(splash, position, (vec4s){{at.x, at.y, share, 1}});
    }
    add_quad(vertices, corners);
}

static void draw_all(struct tp_viewport *viewport, const struct tp_basin *basin,
                     struct vertices vertices, bool in_air, enum tp_stencil stencil)
{
    struct tp_frame *frame = viewport->frame;
    if (!vertices.count)
        return;
    struct tp_draw draw = {
        &frame->arena,
        "splash.vert",
        "splash.frag",
        {&layout, .vertices = tp_arena_adopt(&frame->arena, vertices.items),
         .vertex_count = vertices.count, .moves = true},
        {TP_BLEND_OVER, TP_DEPTH_TEST, .stencil = stencil},
        .shared = viewport->lit,
    };
    tp_draw_define(&draw, "IN_AIR", in_air);
    tp_draw_picture(&draw, "u_noise", basin->textures.noise,
                    (struct tp_sampling){TP_TILED, .mipmaps = !basin->textures.generated});
    TP_UNIFORM(&draw, "u_color", basin->water->splashes.color);
    TP_UNIFORM(&draw, "u_water_color", basin->water->shallow_color);
    TP_UNIFORM(&draw, "u_splash_light", frame->lighting.daylight);
    TP_UNIFORM(&draw, "u_area", basin->area);
    tp_viewport_draw(viewport, "plunges", &draw);
}

void tp_draw_splashes(struct tp_viewport *viewport, const struct tp_basin *basin,
                      enum tp_stencil stencil)
{
    const struct tp_frame *frame = viewport->frame;
    struct vertices patches = {0};
    struct vertices sprays = {0};
    TP_EACH (plunge, frame->plunges) {
        struct splash splash = {basin, plunge, (float)(frame->time - plunge->time)};
        if (splash.age < 0 || splash.age >= TP_PLUNGE_SECONDS || !(plunge->radius > 0) ||
            tp_liquid_nearest(&frame->world.liquids, plunge->position) != basin->liquid)
            continue;
        /* It throws water a few of its radii up, and less if it fell gently. */
        float vigour = glm_clamp(plunge->speed / 4, 0.4F, 1.3F);
        splash.launch = sqrtf(2 * gravity * 2.6F * plunge->radius * vigour);
        splash.seed = tp_mix((uint32_t)llrint(plunge->time * 100),
                             (uint32_t)lrintf(10 * (plunge->position.x + plunge->position.z)));
        add_patch(&patches, &splash);
        if (viewport->view.position.y < basin->water->position.y)
            continue;
        add_crown(&sprays, &splash);
        for (uint32_t i = 0; i < DROPS; i++)
            add_drop(&sprays, &splash, i, &viewport->view);
    }
    draw_all(viewport, basin, patches, false, stencil);
    draw_all(viewport, basin, sprays, true, TP_STENCIL_OFF);
}
