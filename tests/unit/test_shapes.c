#include "renderer/assets/shape.h"
#include "tests/unit/support.h"

struct edge {
    vec3s ends[2];
};

static int by_ends(const void *a, const void *b)
{
    const float *first = a;
    const float *second = b;
    for (int i = 0; i < 6; i++) {
        if (first[i] != second[i])
            return TP_ORDER(first[i], second[i]);
    }
    return 0;
}

static const struct tp_vertex *corner(const struct tp_mesh *mesh, size_t triangle, size_t index)
{
    return &mesh->vertices.items[mesh->indices.items[3 * triangle + index % 3]];
}

/* Each edge is run along as often one way as the other. */
static void assert_watertight(const struct tp_mesh *mesh)
{
    size_t count = mesh->indices.count;
    struct edge *forward = tp_alloc(count, sizeof(*forward));
    struct edge *backward = tp_alloc(count, sizeof(*backward));
    for (size_t i = 0; i < count; i++) {
        forward[i].ends[0] = backward[i].ends[1] = corner(mesh, i / 3, i)->position;
        forward[i].ends[1] = backward[i].ends[0] = corner(mesh, i / 3, i + 1)->position;
    }
    qsort(forward, count, sizeof(*forward), by_ends);
    qsort(backward, count, sizeof(*backward), by_ends);
    for (size_t i = 0; i < count; i++)
        assert_int_equal(by_ends(&forward[i], &backward[i]), 0);
    free(forward);
    free(backward);
}

/* Also checks that normals have unit length and lie on the side that each triangle faces. */
static float volume_of(const struct tp_mesh *mesh)
{
    double volume = 0;
    for (size_t i = 0; i < tp_mesh_triangle_count(mesh); i++) {
        vec3s origin = corner(mesh, i, 0)->position;
        vec3s area = glms_vec3_cross(glms_vec3_sub(corner(mesh, i, 1)->position, origin),
                                     glms_vec3_sub(corner(mesh, i, 2)->position, origin));
        assert_float_equal(glms_vec3_norm(corner(mesh, i, 0)->normal), 1, 1e-4F);
        assert_true(glms_vec3_dot(area, corner(mesh, i, 0)->normal) > -1e-9F);
        volume += (double)glms_vec3_dot(area, origin) / 6;
    }
    return (float)volume;
}

static const struct tp_mesh *build(struct tp_test_world *test, const char *fields)
{
    char *json = tp_format("{\"objects\": [{%s}]}", fields);
    assert_true(tp_test_world_init(test, json, 0));
    free(json);
    return test->world.bodies.items[0].parts[0].mesh;
}

static void solids_are_closed_fill_the_unit_cube_and_have_their_volumes(void **state)
{
    const float pi = TP_TAU_F / 2;
    const struct {
        const char *fields;
        float volume;
    } solids[] = {
        {"\"shape\": \"box\"", 1},
        {"\"shape\": \"sphere\"", pi / 6},
        {"\"shape\": \"cylinder\"", pi / 4},
        {"\"shape\": \"cylinder\", \"taper\": 0.5", pi / 12 * 1.75F},
        {"\"shape\": \"cylinder\", \"segments\": 4", 0.5F},
        {"\"shape\": \"cone\"", pi / 12},
        {"\"shape\": \"capsule\"", pi / 8 + pi / 12},
        {"\"shape\": \"capsule\", \"scale\": [1, 4, 1]", pi * 3 / 16 + pi / 24},
        {"\"shape\": \"torus\"", pi * 0.125F * 0.5F * 2 * pi * 0.375F},
    };
    for (size_t i = 0; i < TP_COUNT(solids); i++) {
        struct tp_test_world test;
        const struct tp_mesh *mesh = build(&test, solids[i].fields);
        assert_watertight(mesh);
        tp_assert_near(mesh->bounds.min, -0.5F, -0.5F, -0.5F);
        tp_assert_near(mesh->bounds.max, 0.5F, 0.5F, 0.5F);
        assert_float_equal(volume_of(mesh) / solids[i].volume, 1, 0.04F);
        tp_test_world_finish(&test);
    }
}

static void round_shapes_are_closed_with_any_number_of_sides(void **state)
{
    struct tp_cache *cache = tp_cache_create(0);
    for (enum tp_shape shape = TP_SHAPE_CYLINDER; shape <= TP_SHAPE_TORUS; shape++) {
        for (int sides = 3; sides < 40; sides++) {
            struct tp_object object = {.shape = shape,
                                       .segments = sides,
                                       .scale = {{1, 3, 1}},
                                       .taper = 0.7F,
                                       .thickness = 0.5F};
            assert_watertight(tp_shape_mesh(cache, &object, 0));
            assert_true(volume_of(tp_shape_mesh(cache, &object, 0)) > 0.05F);
        }
    }
    tp_cache_destroy(cache);
}

static void the_count_of_triangles_before_building_is_close_and_never_over(void **state)
{
    struct tp_cache *cache = tp_cache_create(0);
    const enum tp_shape shapes[] = {TP_SHAPE_SPHERE,  TP_SHAPE_CYLINDER, TP_SHAPE_CONE,
                                    TP_SHAPE_CAPSULE, TP_SHAPE_TORUS,    TP_SHAPE_TERRAIN};
    for (size_t i = 0; i < TP_COUNT(shapes); i++) {
        for (int sides = 4; sides < 100; sides += 13) {
            struct tp_object object = {.shape = shapes[i],
                                       .segments = sides,
                                       .scale = {{1, 3, 1}},
                                       .taper = 0.7F,
                                       .thickness = 0.25F,
                                       .terrain = {.radius = 0.5F, .resolution = sides}};
            size_t least = tp_shape_least_triangles(&object);
            assert_in_range(tp_mesh_triangle_count(tp_shape_mesh(cache, &object, 0)), least,
                            least + 12 * (size_t)sides);
        }
    }
    tp_cache_destroy(cache);
}

static void every_rock_is_closed_and_fills_the_unit_cube(void **state)
{
    struct tp_cache *cache = tp_cache_create(0);
    for (uint32_t seed = 0; seed < 2000; seed++) {
        const struct tp_mesh *mesh =
            tp_shape_mesh(cache, &(struct tp_object){.shape = TP_SHAPE_ROCK}, seed);
        assert_watertight(mesh);
        tp_assert_near(mesh->bounds.min, -0.5F, -0.5F, -0.5F);
        tp_assert_near(mesh->bounds.max, 0.5F, 0.5F, 0.5F);
        assert_float_equal(volume_of(mesh), 0.48F, 0.15F);
        tp_cache_trim(cache);
    }
    tp_cache_destroy(cache);
}

static void a_smooth_terrain_has_its_shore_at_half_height(void **state)
{
    for (int basin = 0; basin < 2; basin++) {
        struct tp_test_world test;
        char *fields = tp_format("\"shape\": \"terrain\", \"terrain\": {\"kind\": \"%s\", "
                                 "\"roughness\": 0, \"radius\": 0.6}",
                                 basin ? "basin" : "island");
        const struct tp_mesh *mesh = build(&test, fields);
        TP_EACH (vertex, mesh->vertices) {
            float inland = 0.3F - glms_vec2_norm(tp_plan(vertex->position));
            if (vertex->normal.y > 0 && fabsf(inland) > 1e-3F)
                assert_int_equal((vertex->position.y > 0) != basin, inland > 0);
        }
        free(fields);
        tp_test_world_finish(&test);
    }
}

static void every_terrain_is_a_closed_solid_in_the_unit_cube(void **state)
{
    struct tp_cache *cache = tp_cache_create(0);
    for (uint32_t seed = 0; seed < 40; seed++) {
        struct tp_object object = {
            .shape = TP_SHAPE_TERRAIN,
            .terrain = {seed % 2, glm_lerp(0.2F, 0.9F, tp_random(seed, 0)), 1, 16 + (int)seed}};
        const struct tp_mesh *mesh = tp_shape_mesh(cache, &object, seed);
        assert_watertight(mesh);
        tp_assert_near(mesh->bounds.min, -0.5F, -0.5F, -0.5F);
        tp_assert_near(mesh->bounds.max, 0.5F, 0.5F, 0.5F);
    }
    tp_cache_destroy(cache);
}

static void a_named_rock_keeps_its_form_when_the_list_changes(void **state)
{
    struct tp_test_world test;
    assert_true(tp_test_world_init(
        &test,
        "{\"objects\": [{\"shape\": \"rock\", \"name\": \"a\"}, {\"shape\": \"rock\"},"
        " {\"shape\": \"rock\"}, {\"shape\": \"rock\", \"name\": \"a\"}]}",
        0));
    const struct tp_body *rocks = test.world.bodies.items;
    assert_true(tp_digest_equal(&rocks[0].key, &rocks[3].key));
    assert_false(tp_digest_equal(&rocks[1].key, &rocks[2].key));
    tp_test_world_finish(&test);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(solids_are_closed_fill_the_unit_cube_and_have_their_volumes),
        cmocka_unit_test(round_shapes_are_closed_with_any_number_of_sides),
        cmocka_unit_test(the_count_of_triangles_before_building_is_close_and_never_over),
        cmocka_unit_test(every_rock_is_closed_and_fills_the_unit_cube),
        cmocka_unit_test(a_smooth_terrain_has_its_shore_at_half_height),
        cmocka_unit_test(every_terrain_is_a_closed_solid_in_the_unit_cube),
        cmocka_unit_test(a_named_rock_keeps_its_form_when_the_list_changes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
