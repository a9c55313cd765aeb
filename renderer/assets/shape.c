#include "renderer/assets/shape.h"

#include <string.h>

#include "renderer/assets/shapes/builders.h"

/* Caps are rounded to this many steps of the height, so that similar capsules share a mesh. */
static const float cap_steps = 1024;
static const float tallest_cap = 0.25F;

static void add_square(struct tp_mesh *mesh, vec3s center, vec3s right, vec3s up)
{
    static const float signs[4][2] = {{-1, -1}, {1, -1}, {1, 1}, {-1, 1}};
    vec3s corners[4];
    for (int i = 0; i < 4; i++)
        corners[i] =
            tp_vec3_step(tp_vec3_step(center, right, signs[i][0] / 2), up, signs[i][1] / 2);
    tp_mesh_add_face(mesh, corners, 4);
}

static void build_box(struct tp_mesh *mesh, const struct tp_shape_recipe *recipe)
{
    mat3s axes = glms_mat3_identity();
    for (int i = 0; i < 3; i++) {
        vec3s first = axes.col[(i + 1) % 3];
        vec3s second = axes.col[(i + 2) % 3];
        add_square(mesh, glms_vec3_scale(axes.col[i], 0.5F), first, second);
        add_square(mesh, glms_vec3_scale(axes.col[i], -0.5F), second, first);
    }
}

static void build_plane(struct tp_mesh *mesh, const struct tp_shape_recipe *recipe)
{
    uint32_t cells = (uint32_t)recipe->divisions;
    for (uint32_t row = 0; row <= cells; row++) {
        for (uint32_t column = 0; column <= cells; column++) {
            vec2s uv = tp_vec2((float)column / (float)cells, (float)row / (float)cells);
            uint32_t last = tp_mesh_add_vertex(mesh, tp_vec3(uv.x - 0.5F, 0, uv.y - 0.5F),
                                               tp_vec3(0, 1, 0), uv);
            if (row && column)
                tp_mesh_add_quad(mesh, last - 1, last, last - cells - 1, last - cells - 2);
        }
    }
}

static void (*const builders[])(struct tp_mesh *, const struct tp_shape_recipe *) = {
    [TP_SHAPE_BOX] = build_box,
    [TP_SHAPE_SPHERE] = tp_lathe_build,
    [TP_SHAPE_PLANE] = build_plane,
    [TP_SHAPE_CYLINDER] = tp_lathe_build,
    [TP_SHAPE_CONE] = tp_lathe_build,
    [TP_SHAPE_CAPSULE] = tp_lathe_build,
    [TP_SHAPE_TORUS] = tp_lathe_build,
    [TP_SHAPE_ROCK] = tp_rock_build,
    [TP_SHAPE_TERRAIN] = tp_terrain_build,
};

/* The share of a capsule's height that makes its ends round once it is scaled. */
static float cap_height(vec3s scale)
{
    float cap = fminf(tallest_cap, fabsf(scale.x) / fmaxf(2 * fabsf(scale.y), FLT_MIN));
    return fmaxf(1, roundf(cap * cap_steps)) / cap_steps;
}

struct tp_shape_recipe tp_shape_recipe(const struct tp_object *object, uint32_t seed)
{
    struct tp_shape_recipe recipe = {.shape = object->shape};
    if (builders[object->shape] == tp_lathe_build)
        recipe.divisions = object->segments;
    switch (object->shape) {
    case TP_SHAPE_PLANE:
        recipe.divisions = object->cells;
        break;
    case TP_SHAPE_CYLINDER:
        recipe.ratio = object->taper;
        break;
    case TP_SHAPE_CAPSULE:
        recipe.ratio = cap_height(object->scale);
        break;
    case TP_SHAPE_TORUS:
        recipe.ratio = object->thickness;
        break;
    case TP_SHAPE_ROCK:
        recipe.seed = seed;
        break;
    case TP_SHAPE_TERRAIN:
        recipe.seed = seed;
        recipe.divisions = object->terrain.resolution;
        recipe.ratio = object->terrain.radius;
        recipe.roughness = object->terrain.roughness;
        recipe.terrain = object->terrain.kind;
        recipe.by_height = !object->material.texture.text && !object->material.pattern.enabled;
        break;
    default:
        break;
    }
    return recipe;
}

bool tp_shape_recipe_equal(const struct tp_shape_recipe *a, const struct tp_shape_recipe *b)
{
    return memcmp((const void *)a, (const void *)b, sizeof(*a)) == 0;
}

size_t tp_shape_least_triangles(const struct tp_object *object)
{
    struct tp_shape_recipe recipe = tp_shape_recipe(object, 0);
    size_t divisions = (size_t)recipe.divisions;
    if (recipe.shape == TP_SHAPE_TERRAIN || recipe.shape == TP_SHAPE_PLANE)
        return 2 * divisions * divisions;
    return builders[recipe.shape] == tp_lathe_build ? tp_lathe_least_triangles(&recipe) : 0;
}

static void destroy_mesh(void *mesh)
{
    tp_mesh_finish(mesh);
    free(mesh);
}

const struct tp_mesh *tp_shape_mesh(struct tp_cache *cache, const struct tp_object *object,
                                    uint32_t seed)
{
    struct tp_shape_recipe recipe = tp_shape_recipe(object, seed);
    struct tp_digest key = tp_digest_derive("shape", &recipe, sizeof(recipe));
    struct tp_mesh *mesh = tp_cache_find(cache, &key);
    if (mesh)
        return mesh;
    mesh = TP_NEW(struct tp_mesh);
    mesh->key = key;
    builders[recipe.shape](mesh, &recipe);
    tp_mesh_measure(mesh);
    return tp_cache_add(cache, &key,
                        (struct tp_cache_item){mesh, tp_mesh_bytes(mesh), destroy_mesh});
}
