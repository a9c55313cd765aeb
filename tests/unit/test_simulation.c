/* Slimes and guns, with no GL. */
#include "renderer/effects/paint/skin.h"
#include "renderer/effects/paint/spray.h"
#include "renderer/effects/paint/texture.h"
#include "tests/unit/support.h"

/* clang-format would lay the JSON out as C. */
/* clang-format off */
static const char on_a_floor[] = TP_JSON({"objects": [{"shape": "plane", "scale": 400}], %s});
static const char by_a_wall[] = TP_JSON({"objects": [{"shape": "plane", "scale": 40},
    {"position": [0, 5, -2.01], "scale": [40, 10, 0.02]}], %s});
static const char on_a_raft[] = TP_JSON({"objects": [{"scale": [4, 0.2, 4], "keyframes": [
    {"time": 1, "position": [0, 0, 0]}, {"time": 5, "position": [8, 2, 0]}]}], %s});
static const char in_a_room[] = TP_JSON({"objects": [{"shape": "plane", "scale": 8},
    {"position": [4, 10, 0], "scale": [0.02, 20, 8]}, {"position": [-4, 10, 0], "scale": [0.02, 20, 8]},
    {"position": [0, 10, 4], "scale": [8, 20, 0.02]}, {"position": [0, 10, -4], "scale": [8, 20, 0.02]},
    {"shape": "rock", "position": [2, 0.4, 2], "scale": 1.5}], %s});

static const char dropped[] = TP_JSON("slimes": [{"position": [0, 6, 0], "speed": 0, "jump_interval": 0}]);
static const char resting[] = TP_JSON("slimes": [{"position": [0, 0.5, 0], "speed": 0, "jump_interval": 0}]);
static const char buried[] = TP_JSON("slimes": [{"position": [0, -0.2, 0], "speed": 0, "jump_interval": 0}]);
static const char wanderer[] = TP_JSON("slimes": [{"color": "#00ff00"}]);
static const char tethered[] = TP_JSON("slimes": [{"roam": 2}]);
static const char charging[] = TP_JSON("slimes": [{"heading": 180, "turn_interval": 0, "jump_interval": 0}]);
static const char leaning[] = TP_JSON("slimes": [{"position": [0, 3, -1.4], "speed": 0}]);
static const char crowd[] = TP_JSON("slimes": [{"position": [-2, 1, 0], "speed": 9}, {"position": [0, 1, 0]},
    {"position": [2, 1, 0], "radius": 0.2}, {"position": [0, 1, -2], "time": 1.5, "seed": 7}],
    "guns": [{"position": [0, 2, 3]}, {"kind": "water", "position": [3, 2, 0]}]);
static const char lobbing[] = TP_JSON("guns": [{"position": [0, 1, 6], "target": [1, 2, -2], "spread": 0,
    "rate": 4, "fire": [{"start": 1, "end": 2}, {"start": 5, "end": 5.5}], "speed": 12}]);
static const char sniping[] = TP_JSON("guns": [{"target": [0, 1, -9], "speed": 1000, "fire": [{"end": 0.1}]}]);
static const char sweeping[] = TP_JSON("guns": [{"kind": "water", "position": [0, 2, 6], "speed": 14,
    "keyframes": [{"time": 0, "target": [-3, 2, -2]}, {"time": 2, "target": [3, 2, -2]}]}]);
static const char hosing[] = TP_JSON("gravity": 0.01, "guns": [{"kind": "water", "position": [0, 2, 6],
    "target": [0, 2, -2], "fire": [{"end": 2}]}]);
/* clang-format on */

static const float CORE = TP_SLIME_CORE * 0.5F;

struct run {
    struct tp_test_world test;
    struct tp_paint_scene scene;
    struct tp_space space;
    struct tp_paint_moment moment;
};

static bool try_time(struct run *run, double time)
{
    run->test.world.time = time;
    run->scene = tp_paint_scene_of(&run->test.scene);
    return tp_simulate(&run->scene, &run->test.world, &run->space, &run->moment, &run->test.error);
}

/* Returns the first slime. */
static const struct tp_slime_pose *seek(struct run *run, double time)
{
    assert_true(try_time(run, time));
    return run->moment.slimes;
}

static void start(struct run *run, const char *stage, const char *actors)
{
    const char *gap = strstr(stage, "%s");
    char *json = tp_format("%.*s%s%s", (int)(gap - stage), stage, actors, gap + 2);
    assert_true(tp_test_world_init(&run->test, json, 0));
    run->scene = tp_paint_scene_of(&run->test.scene);
    tp_space_init(&run->space, &run->test.world, run->test.loader.cache);
    free(json);
}

static void finish(struct run *run)
{
    tp_space_finish(&run->space);
    tp_test_world_finish(&run->test);
}

static struct tp_box skin_bounds(struct run *run, double time)
{
    struct tp_slime_meshes meshes = {0};
    seek(run, time);
    assert_int_equal(run->moment.slime_count, 1);
    tp_slimes_build(&(struct tp_skinning){&run->scene, &run->space, &run->moment}, &meshes);
    tp_mesh_measure(&meshes.skin);
    struct tp_box bounds = meshes.skin.bounds;
    tp_mesh_finish(&meshes.skin);
    tp_mesh_finish(&meshes.eyes);
    return bounds;
}

static void a_slime_falls_under_gravity_and_lands_with_a_splat(void **state)
{
    struct run run;
    start(&run, on_a_floor, dropped);
    assert_float_equal(seek(&run, 1)->position.y, 6 - 9.8F / 2, 0.1F);
    assert_int_equal(run.moment.simulated_dabs.count, 0);
    tp_assert_near(seek(&run, 3)->position, 0, CORE, 0);
    assert_int_equal(run.moment.simulated_dabs.count, 1);
    assert_int_equal(run.moment.simulated_dabs.items[0].shape, TP_DAB_SPLAT);
    finish(&run);
}

static void a_slime_that_starts_in_the_floor_is_lifted_out(void **state)
{
    struct run run;
    start(&run, on_a_floor, buried);
    tp_assert_near(seek(&run, 2)->position, 0, CORE, 0);
    finish(&run);
}

static void a_slime_turns_and_jumps_at_random_and_paints_where_it_goes(void **state)
{
    struct run run;
    start(&run, on_a_floor, wanderer);
    int jumps = 0;
    unsigned quarters = 0;
    bool was_rising = false;
    for (int tenth = 10; tenth < 600; tenth++) {
        const struct tp_slime_pose *pose = seek(&run, tenth / 10.0);
        jumps += pose->velocity.y > 1 && !was_rising;
        was_rising = pose->velocity.y > 1;
        quarters |= 1U << (2 * (pose->velocity.x > 0) + (pose->velocity.z > 0));
        const struct tp_dabs *dabs = &run.moment.simulated_dabs;
        const struct tp_dab *last = &dabs->items[dabs->count - 1];
        assert_float_equal(last->ink.hue, 1.0F / 3, 1e-6F);
        if (pose->position.y < CORE + 1e-3F)
            assert_true(glms_vec3_distance(last->position, pose->position) < last->radius);
    }
    assert_in_range(jumps, 10, 20);
    assert_int_equal(quarters, 0xf);
    finish(&run);
}

static void a_slime_turns_back_at_the_end_of_its_range(void **state)
{
    struct run run;
    start(&run, on_a_floor, tethered);
    for (int second = 0; second < 120; second++)
        assert_true(glms_vec2_norm(tp_plan(seek(&run, second)->position)) < 2.6F);
    finish(&run);
}

static void a_slime_jumps_and_turns_back_on_hitting_a_wall(void **state)
{
    struct run run;
    start(&run, by_a_wall, charging);
    assert_float_equal(seek(&run, 1.3)->position.y, CORE, 1e-3F);
    assert_true(seek(&run, 1.9)->position.y > CORE + 0.5F);
    assert_true(seek(&run, 4)->velocity.z > 1);
    finish(&run);
}

static void a_slime_rides_a_moving_body(void **state)
{
    struct run run;
    start(&run, on_a_raft, resting);
    assert_true(glms_vec3_distance(seek(&run, 6)->position, tp_vec3(8, 2.1F + CORE, 0)) < 0.1F);
    finish(&run);
}

static void no_slime_gets_through_a_thin_wall_or_floor(void **state)
{
    struct run run;
    start(&run, in_a_room, crowd);
    for (int second = 2; second <= 120; second++) {
        seek(&run, second);
        assert_int_equal(run.moment.slime_count + run.moment.popped_count, 4);
        for (size_t i = 0; i < run.moment.slime_count; i++) {
            vec3s place = run.moment.slimes[i].position;
            assert_true(fabsf(place.x) < 4 && fabsf(place.z) < 4 && place.y > 0);
        }
    }
    finish(&run);
}

static void slimes_with_no_colour_get_hues_far_apart(void **state)
{
    struct run run;
    start(&run, in_a_room, crowd);
    const struct tp_slime_pose *slimes = seek(&run, 0);
    for (size_t i = 0; i < 3; i++) {
        float gap = slimes[i].ink.hue - slimes[(i + 1) % 3].ink.hue;
        assert_true(fabsf(remainderf(gap, 1)) > 0.2F);
    }
    finish(&run);
}

static void the_skin_spreads_on_a_floor_and_stays_out_of_it(void **state)
{
    struct run run;
    start(&run, on_a_floor, dropped);
    struct tp_box aloft = skin_bounds(&run, 0.2);
    struct tp_box landed = skin_bounds(&run, 4);
    assert_float_equal(aloft.max.x - aloft.min.x, 1, 0.06F);
    assert_true(landed.max.x - landed.min.x > 1.1F);
    assert_float_equal(landed.min.y, 0.005F, 0.005F);
    finish(&run);
}

static void the_skin_reaches_for_a_wall_and_not_through_it(void **state)
{
    struct run run;
    start(&run, by_a_wall, leaning);
    struct tp_box bounds = skin_bounds(&run, 0);
    assert_float_equal(bounds.min.z, -1.99F, 0.01F);
    assert_float_equal(bounds.max.z, -0.9F, 0.03F);
    finish(&run);
}

static void shots_leave_in_bursts_and_arc_through_their_target(void **state)
{
    struct run run;
    start(&run, by_a_wall, lobbing);
    seek(&run, 9);
    static const double fired[] = {1, 1.25, 1.5, 1.75, 5, 5.25};
    assert_int_equal(run.moment.simulated_dabs.count, TP_COUNT(fired));
    for (size_t i = 0; i < TP_COUNT(fired); i++) {
        const struct tp_shot *shot = &run.moment.guns->shots.items[i];
        assert_true(shot->fired == fired[i]);
        assert_true(glms_vec3_distance(shot->position, tp_vec3(1, 2, -2)) < 0.01F);
        assert_true(tp_arc_at(&shot->arc, 9.8F, (float)(shot->landed - shot->fired) / 2).y > 2);
        assert_int_equal(run.moment.simulated_dabs.items[i].tool, TP_TOOL_PAINT);
    }
    finish(&run);
}

static void the_fastest_shot_stops_at_a_thin_wall(void **state)
{
    struct run run;
    start(&run, by_a_wall, sniping);
    seek(&run, 1);
    assert_int_equal(run.moment.simulated_dabs.count, 1);
    assert_float_equal(run.moment.simulated_dabs.items[0].position.z, -2, 1e-3F);
    finish(&run);
}

static void water_follows_its_keyframes_and_cleans(void **state)
{
    struct run run;
    start(&run, by_a_wall, sweeping);
    seek(&run, 4);
    const struct tp_shot *shots = run.moment.guns->shots.items;
    assert_float_equal(shots[0].position.x, -3, 0.01F);
    assert_float_equal(shots[30].position.x, 0, 0.01F);
    assert_float_equal(shots[60].position.x, 3, 0.01F);
    assert_int_equal(run.moment.simulated_dabs.items[0].tool, TP_TOOL_CLEAN);
    finish(&run);
}

static struct tp_mesh spray_at(struct run *run, double time,
                               void (*add)(const struct tp_spraying *spraying,
                                           struct tp_mesh *mesh))
{
    struct tp_paint_pictures pictures;
    const struct tp_paint_scene *scene = &run->scene;
    seek(run, time);
    assert_true(tp_paint_pictures_load(&pictures, scene, &run->test.loader, &run->test.error));
    struct tp_mesh mesh = {0};
    add(&(struct tp_spraying){scene, scene->guns.items, run->moment.guns, time,
                              &pictures.slime->image},
        &mesh);
    return mesh;
}

/* How much the radius of `hosing` varies between two distances from its muzzle. */
static float waviness(const struct tp_mesh *stream, float from, float to)
{
    float least = INFINITY;
    float most = 0;
    TP_EACH (vertex, stream->vertices) {
        float radius = hypotf(vertex->position.x, vertex->position.y - 2);
        if (6 - vertex->position.z >= from && 6 - vertex->position.z < to) {
            least = glm_min(least, radius);
            most = glm_max(most, radius);
        }
    }
    return most - least;
}

static void a_stream_ends_at_the_wall_and_its_waves_grow_along_it(void **state)
{
    struct run run;
    start(&run, by_a_wall, hosing);
    struct tp_mesh stream = spray_at(&run, 1.5, tp_spray_add_stream);
    tp_mesh_measure(&stream);
    assert_float_equal(stream.bounds.max.z, 6, 0.01F);
    assert_float_equal(stream.bounds.min.z, -2, 0.1F);
    assert_true(waviness(&stream, 3, 7) > 3 * waviness(&stream, 0, 0.4F));
    tp_mesh_finish(&stream);
    assert_int_equal(spray_at(&run, 3, tp_spray_add_stream).vertices.count, 0);
    finish(&run);
}

static void splashes_start_with_a_hit_and_are_gone_after_their_duration(void **state)
{
    struct run run;
    start(&run, by_a_wall, sniping);
    assert_int_equal(spray_at(&run, 0.001, tp_spray_add_splashes).vertices.count, 0);
    struct tp_mesh splashes = spray_at(&run, 0.2, tp_spray_add_splashes);
    assert_true(splashes.vertices.count > 0);
    tp_mesh_finish(&splashes);
    assert_int_equal(spray_at(&run, 0.52, tp_spray_add_splashes).vertices.count, 0);
    finish(&run);
}

static void any_order_of_times_gives_the_moments_of_a_fresh_run(void **state)
{
    struct run scrubbed;
    start(&scrubbed, in_a_room, crowd);
    for (uint32_t i = 0; i < 24; i++) {
        double time =
            i % 3 ? 6 * (double)tp_random(1, i) : tp_tick_time(60 * (int)(i % 5) - (int)(i % 2));
        struct run fresh;
        start(&fresh, in_a_room, crowd);
        seek(&fresh, time);
        seek(&scrubbed, time);
        struct tp_digest expected = tp_test_moment_digest(&fresh.moment);
        struct tp_digest found = tp_test_moment_digest(&scrubbed.moment);
        assert_true(tp_digest_equal(&expected, &found));
        finish(&fresh);
    }
    finish(&scrubbed);
}

static void playing_forward_takes_only_the_new_steps(void **state)
{
    struct run run;
    start(&run, in_a_room, crowd);
    seek(&run, 20);
    seek(&run, 20.5);
    assert_int_equal(run.moment.steps_taken, TP_STEPS_PER_SECOND / 2);
    seek(&run, 20.5);
    assert_int_equal(run.moment.steps_taken, 0);
    seek(&run, 13.9);
    assert_true(run.moment.steps_taken <= TP_STEPS_PER_SECOND);
    finish(&run);
}

static void time_past_the_limit_is_refused_before_any_step(void **state)
{
    struct run run = {0};
    start(&run, on_a_floor, resting);
    assert_false(try_time(&run, TP_MAX_SIMULATED_SECONDS + 0.1));
    assert_int_equal(run.moment.steps_taken, 0);
    assert_true(try_time(&run, TP_MAX_SIMULATED_SECONDS));
    finish(&run);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_slime_falls_under_gravity_and_lands_with_a_splat),
        cmocka_unit_test(a_slime_that_starts_in_the_floor_is_lifted_out),
        cmocka_unit_test(a_slime_turns_and_jumps_at_random_and_paints_where_it_goes),
        cmocka_unit_test(a_slime_turns_back_at_the_end_of_its_range),
        cmocka_unit_test(a_slime_jumps_and_turns_back_on_hitting_a_wall),
        cmocka_unit_test(a_slime_rides_a_moving_body),
        cmocka_unit_test(no_slime_gets_through_a_thin_wall_or_floor),
        cmocka_unit_test(slimes_with_no_colour_get_hues_far_apart),
        cmocka_unit_test(the_skin_spreads_on_a_floor_and_stays_out_of_it),
        cmocka_unit_test(the_skin_reaches_for_a_wall_and_not_through_it),
        cmocka_unit_test(shots_leave_in_bursts_and_arc_through_their_target),
        cmocka_unit_test(the_fastest_shot_stops_at_a_thin_wall),
        cmocka_unit_test(water_follows_its_keyframes_and_cleans),
        cmocka_unit_test(a_stream_ends_at_the_wall_and_its_waves_grow_along_it),
        cmocka_unit_test(splashes_start_with_a_hit_and_are_gone_after_their_duration),
        cmocka_unit_test(any_order_of_times_gives_the_moments_of_a_fresh_run),
        cmocka_unit_test(playing_forward_takes_only_the_new_steps),
        cmocka_unit_test(time_past_the_limit_is_refused_before_any_step),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
