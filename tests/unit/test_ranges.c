/* The space that a moving body can reach, and what queries make of it. */
#include "renderer/world/motion.h"
#include "tests/unit/support.h"

/* clang-format would lay the JSON out as C. */
/* clang-format off */
static const char movers[] = TP_JSON({"objects": [
    {"scale": [9, 0.1, 0.1], "rotation": [10, 20, 30], "bob": {"height": 2, "tilt": 25}},
    {"scale": [0.1, 5, 0.1], "bob": {"height": 0, "tilt": 90}},
    {"easing": "smooth", "loop": true, "keyframes": [{"time": 0, "position": [0, 0, 0]},
        {"time": 0.2, "position": [9, 0, 1]}, {"time": 6, "position": [10, 1, -4]},
        {"time": 6.1, "position": [0, 2, 0]}]},
    {"keyframes": [{"time": 0, "scale": [-3, 1, 1]}, {"time": 5, "scale": [1, 6, 0.5]}]},
    {"scale": [2, 1, 3], "keyframes": [{"time": 0, "rotation": [0, 0, 0]},
        {"time": 9, "rotation": [90, 720, 0]}], "children": [{"position": [4, 0, 0], "bob": true}]},
    {"position": [3, 0, 0], "children": [{"float": true, "children": [{"position": [8, 0, 0]}]}]}]});
static const char near_and_far[] = TP_JSON({"objects": [
    {"position": [50, 0, 0], "bob": true}, {"position": [60, 0, 0], "bob": true},
    {"position": [70, 0, 0], "bob": true}, {"position": [80, 0, 0], "bob": true},
    {"keyframes": [{"time": 0, "position": [-9, 0, 0]}, {"time": 4, "position": [0, 0, 0]}]}]});
/* clang-format on */

static void no_body_ever_leaves_its_range(void **state)
{
    struct tp_test_world test;
    assert_true(tp_test_world_init(&test, movers, 0));
    TP_PUSH(test.world.liquids, (struct tp_liquid){.half_size = {{50, 50}},
                                                   .height = 0.5F,
                                                   .swell = {{{{0.1F, 0}}, 3, 0.6F},
                                                             {{{0, 0.2F}}, 2, 0.3F},
                                                             {{{0.3F, 0.3F}}, 1, 0.1F}}});
    TP_EACH (body, test.world.bodies) {
        struct tp_box range = tp_node_range(body->node, &body->local_bounds);
        for (uint32_t i = 0; i < 2000; i++) {
            mat4s matrix = tp_node_matrix(body->node, 14 * (double)tp_random(1, i) - 2);
            struct tp_box box = tp_box_transform(&body->local_bounds, &matrix);
            if (tp_box_distance2(&range, box.min) > 0 || tp_box_distance2(&range, box.max) > 0)
                fail_msg("%s leaves its range", body->pointer);
        }
    }
    tp_test_world_finish(&test);
}

static void a_query_moves_only_the_bodies_that_could_be_near(void **state)
{
    struct tp_test_world test;
    struct tp_space space;
    struct tp_hit hit;
    assert_true(tp_test_world_init(&test, near_and_far, 0));
    tp_space_init(&space, &test.world, test.loader.cache);
    assert_false(tp_space_nearest(&space, tp_vec3(0, 1, 0), 1, &hit));
    tp_space_set_time(&space, 4);
    assert_true(tp_space_nearest(&space, tp_vec3(0, 1, 0), 1, &hit));
    tp_assert_near(hit.position, 0, 0.5F, 0);
    TP_EACH (solid, space.moving)
        assert_int_equal(solid->time > 0, solid->body == hit.body);
    tp_space_finish(&space);
    tp_test_world_finish(&test);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_body_ever_leaves_its_range),
        cmocka_unit_test(a_query_moves_only_the_bodies_that_could_be_near),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
