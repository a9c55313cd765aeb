#include "renderer/world/view.h"
#include "tests/unit/support.h"

/* clang-format would lay the JSON out as C. */
/* clang-format off */
static const char turned[] = TP_JSON({"objects": [{"rotation": [90, 90, 90]}]});
static const char nested[] = TP_JSON({"objects": [
    {"visible": false, "children": [{}]},
    {"position": [1, 0, 0], "rotation": [0, 90, 0], "scale": 2,
     "children": [{"position": [0, 0, 1]}, {}]}]});
static const char keyed[] = TP_JSON({"objects": [{"easing": "%s", "loop": %s, "keyframes": [
    {"time": 1, "position": [0, 0, 0]}, {"time": 2, "scale": 3},
    {"time": 3, "position": [4, 0, 0]}, {"time": 5, "position": [4, 0, 0]}]}]});
static const char movers[] = TP_JSON({"objects": [
    {"keyframes": [{"time": 0, "position": [1, 2, 3]}, {"time": 1, "position": [1, 2, 3]}]},
    {"bob": {"height": 0, "tilt": 0}},
    {"bob": true, "children": [{"position": [2, 0, 0]}]},
    {"keyframes": [{"time": 0, "position": [0, 0, 0]}, {"time": 4, "position": [9, 0, 0]}]}]});
static const char sea[] = TP_JSON({"camera": {"position": [0, 5, 12]}, "objects": [{}]});
static const char from_above[] = TP_JSON({"camera": {"position": [0, 9, 0], "ortho_height": 4}});
static const char perspective[] = TP_JSON({"camera": {"position": [3, 4, 5], "fov": 70}});
/* clang-format on */

static const struct tp_body *build(struct tp_test_world *test, const char *json, double time)
{
    assert_true(tp_test_world_init(test, json, time));
    return test->world.bodies.items;
}

static struct tp_view view_of(const char *json, double time, float aspect)
{
    struct tp_test_world test;
    struct tp_view view;
    struct tp_extras nothing = {tp_box_empty()};
    build(&test, json, time);
    assert_true(
        tp_view_init(&view, &test.scene.camera, &test.world, aspect, &nothing, &test.error));
    tp_test_world_finish(&test);
    return view;
}

static vec3s project(const struct tp_view *view, vec3s point)
{
    vec4s clip =
        glms_mat4_mulv(glms_mat4_mul(view->projection, view->to_view), glms_vec4(point, 1));
    return glms_vec3_divs(glms_vec3(clip), clip.w);
}

static void rotation_goes_about_z_then_x_then_y(void **state)
{
    struct tp_test_world test;
    const struct tp_body *body = build(&test, turned, 0);
    tp_assert_near(tp_transform_point(&body->matrix, tp_vec3(1, 2, 3)), 1, -3, 2);
    tp_test_world_finish(&test);
}

static void a_group_passes_on_its_place_and_its_visibility(void **state)
{
    struct tp_test_world test;
    const struct tp_body *bodies = build(&test, nested, 0);
    assert_int_equal(test.world.bodies.count, 2);
    tp_assert_near(tp_box_center(&bodies[0].bounds), 3, 0, 0);
    assert_string_equal(bodies[1].pointer, "/objects/1/children/1");
    tp_test_world_finish(&test);
}

static void keyframes_hold_ease_and_loop(void **state)
{
    static const struct {
        const char *easing;
        const char *loop;
        double time;
        float x;
    } samples[] = {
        {"linear", "false", -5, 0},       {"linear", "false", 1.5, 1},
        {"linear", "false", 99, 4},       {"step", "false", 2.99, 0},
        {"step", "false", 3, 4},          {"smooth", "false", 2, 2},
        {"smooth", "false", 1.5, 0.625F}, {"smooth", "false", 4, 4},
        {"linear", "true", 5.5, 1},       {"linear", "true", -2.5, 1},
        {"linear", "true", 86401.5, 1},
    };
    for (size_t i = 0; i < TP_COUNT(samples); i++) {
        struct tp_test_world test;
        char *json = tp_format(keyed, samples[i].easing, samples[i].loop);
        const struct tp_body *body = build(&test, json, samples[i].time);
        tp_assert_near(body->bounds.max, samples[i].x + 1.5F, 1.5F, 1.5F);
        free(json);
        tp_test_world_finish(&test);
    }
}

static void only_a_pose_that_can_change_moves(void **state)
{
    struct tp_test_world early;
    struct tp_test_world late;
    const struct tp_body *before = build(&early, movers, 0);
    const struct tp_body *after = build(&late, movers, 1);
    for (int i = 0; i < 4; i++) {
        assert_int_equal(before[i].moves, i >= 2);
        assert_int_equal(!glms_vec3_eqv(before[i].bounds.min, after[i].bounds.min), i >= 2);
        mat4s foreseen = tp_body_matrix_at(&before[i], 1);
        assert_memory_equal(&foreseen, &after[i].matrix, sizeof(foreseen));
    }
    assert_true(tp_digest_equal(&early.world.still_key, &late.world.still_key));
    tp_test_world_finish(&early);
    tp_test_world_finish(&late);
}

static void automatic_framing_stands_still_and_takes_in_every_pose(void **state)
{
    for (int step = 0; step < 10; step++) {
        float aspect = step % 2 ? 0.4F : 2.5F;
        struct tp_view view = view_of(movers, step / 2.0, aspect);
        assert_true(glms_vec3_eqv(view.position, view_of(movers, 0, aspect).position));
        struct tp_test_world test;
        build(&test, movers, step / 2.0);
        TP_EACH (body, test.world.bodies) {
            for (int i = 0; i < 8; i++) {
                vec3s seen = project(&view, tp_box_corner(&body->bounds, i));
                assert_true(glms_vec3_max(glms_vec3_abs(seen)) < 1);
            }
        }
        tp_test_world_finish(&test);
    }
}

static void a_wide_sea_leaves_depth_finer_than_a_millimetre_at_100_metres(void **state)
{
    struct tp_test_world test;
    struct tp_view view;
    struct tp_scenery wide = {.reach = {tp_vec3(-1000, -1, -1000), tp_vec3(1000, 0, 1000)}};
    struct tp_extras extras = {tp_box_empty(), {&wide, 1}};
    build(&test, sea, 0);
    assert_true(tp_view_init(&view, &test.scene.camera, &test.world, 2, &extras, &test.error));
    tp_test_world_finish(&test);
    assert_true(project(&view, tp_vec3(1000, 0, -1000)).z < 1);
    assert_true(100 * 100 / view.near / (1 << 24) < 1e-3F);
}

static void looking_straight_down_puts_minus_z_at_the_top(void **state)
{
    struct tp_view view = view_of(from_above, 0, 2);
    tp_assert_near(tp_view_ray(&view, tp_vec2(0, 0)).origin, -4, 9, -2);
    tp_assert_near(tp_view_ray(&view, tp_vec2(0, 0)).direction, 0, -1, 0);
}

static void a_ray_projects_back_to_its_point_of_the_picture(void **state)
{
    struct tp_view view = view_of(perspective, 0, 1.5F);
    struct tp_ray ray = tp_view_ray(&view, tp_vec2(0.25F, 0.1F));
    vec3s seen = project(&view, tp_vec3_step(ray.origin, ray.direction, 7));
    tp_assert_near(tp_vec3(seen.x, seen.y, 0), -0.5F, 0.8F, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rotation_goes_about_z_then_x_then_y),
        cmocka_unit_test(a_group_passes_on_its_place_and_its_visibility),
        cmocka_unit_test(keyframes_hold_ease_and_loop),
        cmocka_unit_test(only_a_pose_that_can_change_moves),
        cmocka_unit_test(automatic_framing_stands_still_and_takes_in_every_pose),
        cmocka_unit_test(a_wide_sea_leaves_depth_finer_than_a_millimetre_at_100_metres),
        cmocka_unit_test(looking_straight_down_puts_minus_z_at_the_top),
        cmocka_unit_test(a_ray_projects_back_to_its_point_of_the_picture),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
