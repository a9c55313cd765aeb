/* The round shapes: a profile, drawn from the top down, turned about Y. */
#include "renderer/assets/shapes/builders.h"

enum {
    MOST_FACETED_SIDES = 12
};

/* A point of the profile. X is the distance from the axis. */
struct ring {
    vec2s position;
    vec2s normal;
    float v;
};

struct lathe {
    struct tp_mesh *mesh;
    int sides;
    bool joins; /* whether the next ring is joined to the last */
};

/* The cosine and sine of `step` out of `steps` in a turn. They are exact at each quarter and the
 * same a turn later, which closes seams and poles bit for bit. */
static vec2s turn(int step, int steps)
{
    static const vec2s quarters[] = {{{1, 0}}, {{0, 1}}, {{-1, 0}}, {{0, -1}}};
    step %= steps;
    if (4 * step % steps == 0)
        return quarters[4 * step / steps];
    double angle = TP_TAU * step / steps;
    return tp_vec2((float)cos(angle), (float)sin(angle));
}

/* The seam lies at the back, so that the middle of a picture faces the front. */
static vec3s revolve(const struct lathe *lathe, vec2s point, int side)
{
    vec2s around = turn(side, lathe->sides);
    return tp_vec3(-around.y * point.x, point.y, -around.x * point.x);
}

static void add_ring(struct lathe *lathe, struct ring ring)
{
    uint32_t row = (uint32_t)lathe->sides + 1;
    for (int side = 0; side <= lathe->sides; side++) {
        uint32_t last = tp_mesh_add_vertex(lathe->mesh, revolve(lathe, ring.position, side),
                                           glms_vec3_normalize(revolve(lathe, ring.normal, side)),
                                           tp_vec2((float)side / (float)lathe->sides, ring.v));
        if (lathe->joins && side > 0)
            tp_mesh_add_quad(lathe->mesh, last - row - 1, last - 1, last, last - row);
    }
    lathe->joins = true;
}

/* Closes the top or the bottom, whichever `rim` lies on. */
static void add_lid(const struct lathe *lathe, vec2s rim)
{
    vec3s *corners = tp_alloc((size_t)lathe->sides, sizeof(*corners));
    for (int side = 0; side < lathe->sides; side++)
        corners[side] = revolve(lathe, rim, rim.y > 0 ? side : lathe->sides - side);
    tp_mesh_add_face(lathe->mesh, corners, (size_t)lathe->sides);
    free(corners);
}

/* Normals are interpolated badly across long triangles that narrow, so a taper gets rings. */
static int frustum_bands(int sides, float taper)
{
    return taper < 1 && sides > MOST_FACETED_SIDES ? sides / 4 : 1;
}

static void add_frustum(struct lathe *lathe, float taper)
{
    vec2s top = tp_vec2(taper / 2, 0.5F);
    vec2s bottom = tp_vec2(0.5F, -0.5F);
    vec2s normal = tp_vec2(1, bottom.x - top.x);
    int bands = frustum_bands(lathe->sides, taper);
    for (int band = 0; band < bands; band++) {
        float v = (float)(band * band) / (float)(bands * bands);
        add_ring(lathe, (struct ring){glms_vec2_lerp(top, bottom, v), normal, v});
    }
    add_ring(lathe, (struct ring){bottom, normal, 1});
    if (taper > 0)
        add_lid(lathe, top);
    add_lid(lathe, bottom);
}

/* A sphere is the capsule whose caps are each half its height. */
static void add_capsule(struct lathe *lathe, float cap)
{
    int bands = (lathe->sides + 3) / 4;
    bool is_sphere = cap == 0.5F;
    for (int half = 0; half < 2; half++) {
        float middle = half ? cap - 0.5F : 0.5F - cap;
        for (int band = half && is_sphere; band <= bands; band++) {
            vec2s down = turn(half * bands + band, 4 * bands);
            float along = cap * (float)band / (float)bands;
            add_ring(lathe, (struct ring){tp_vec2(down.y / 2, middle + cap * down.x),
                                          tp_vec2(down.y * cap, down.x / 2),
                                          half ? 1 - cap + along : along});
        }
    }
}

static void add_torus(struct lathe *lathe, float thickness)
{
    int bands = 4 * ((lathe->sides + 7) / 8);
    float radius = thickness / 2;
    for (int band = 0; band <= bands; band++) {
        /* From the inside, over the top. */
        vec2s around = turn(band, bands);
        add_ring(lathe, (struct ring){tp_vec2(0.5F - radius * (1 + around.x), around.y / 2),
                                      tp_vec2(-around.x / 2, around.y * radius),
                                      (float)band / (float)bands});
    }
}

size_t tp_lathe_least_triangles(const struct tp_shape_recipe *recipe)
{
    int sides = recipe->divisions;
    bool is_frustum = recipe->shape == TP_SHAPE_CYLINDER || recipe->shape == TP_SHAPE_CONE;
    int bands = is_frustum ? frustum_bands(sides, recipe->ratio) : sides / 2;
    /* A band at a pole has half the triangles of the others. */
    return 2 * (size_t)sides * (size_t)(bands - 1);
}

void tp_lathe_build(struct tp_mesh *mesh, const struct tp_shape_recipe *recipe)
{
    struct lathe lathe = {.mesh = mesh, .sides = recipe->divisions};
    if (recipe->shape == TP_SHAPE_SPHERE)
        add_capsule(&lathe, 0.5F);
    else if (recipe->shape == TP_SHAPE_CAPSULE)
        add_capsule(&lathe, recipe->ratio);
    else if (recipe->shape == TP_SHAPE_TORUS)
        add_torus(&lathe, recipe->ratio);
    else
        add_frustum(&lathe, recipe->ratio);
    if (lathe.sides <= MOST_FACETED_SIDES)
        tp_mesh_facet(mesh);
}
