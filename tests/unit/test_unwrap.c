/* Generated paint UVs. */
#include "renderer/effects/paint/bake.h"
#include "renderer/effects/paint/raster.h"
#include "tests/unit/support.h"

/* clang-format would lay the JSON out as C. */
/* clang-format off */
static const char shapes[] = TP_JSON({"objects": [
    {"scale": [4, 2, 0.3]}, {"shape": "sphere"}, {"shape": "torus", "scale": [1, 0.25, 1]},
    {"shape": "cone"}, {"shape": "capsule", "scale": [1, 3, 1]}, {"shape": "rock", "scale": [-2, 1, 3]},
    {"shape": "terrain", "scale": [10, 6, 10]}, {"shape": "plane", "material": {"double_sided": true}}]});
/* clang-format on */

enum {
    SIZE = 256
};

static void each_atlas(void (*check)(const struct tp_charts *charts,
                                     const struct tp_paint_atlas *atlas))
{
    struct tp_test_world test;
    assert_true(tp_test_world_init(&test, shapes, 0));
    TP_EACH (body, test.world.bodies) {
        const struct tp_charts *charts = tp_charts_of(test.loader.cache, body);
        check(charts, tp_paint_atlas_of(test.loader.cache, charts, SIZE));
    }
    tp_test_world_finish(&test);
}

static void corners_of(const struct tp_paint_atlas *atlas, size_t face, vec2s corners[3])
{
    for (size_t i = 0; i < 3; i++)
        corners[i] = tp_vec2(atlas->uvs[3 * face + i].x * SIZE, atlas->uvs[3 * face + i].y * SIZE);
}

static void check_overlap(const struct tp_charts *charts, const struct tp_paint_atlas *atlas)
{
    uint8_t *owners = tp_alloc((size_t)SIZE * SIZE, 1);
    int used = 0;
    for (size_t face = 0; face < charts->faces.count; face++) {
        vec2s corners[3];
        corners_of(atlas, face, corners);
        for (struct tp_raster row = tp_raster_start(corners); tp_raster_next(&row);) {
            assert_in_range(row.y, TP_ISLAND_PADDING, SIZE - TP_ISLAND_PADDING - 1);
            for (int x = row.start; x < row.end; x++, used++) {
                assert_in_range(x, TP_ISLAND_PADDING, SIZE - TP_ISLAND_PADDING - 1);
                assert_int_equal(owners[row.y * SIZE + x]++, 0);
            }
        }
    }
    assert_true(used > SIZE * SIZE / 5);
    free(owners);
}

static void no_two_faces_share_a_texel_and_the_map_is_well_used(void **state)
{
    each_atlas(check_overlap);
}

static void check_density(const struct tp_charts *charts, const struct tp_paint_atlas *atlas)
{
    for (size_t face = 0; face < charts->faces.count; face++) {
        vec2s corners[3];
        corners_of(atlas, face, corners);
        float texels = glms_vec2_cross(glms_vec2_sub(corners[1], corners[0]),
                                       glms_vec2_sub(corners[2], corners[0])) /
                       2;
        float ideal = charts->faces.items[face].area * atlas->density * atlas->density;
        assert_true(texels >= 0.5F * ideal - 0.01F && texels <= 1.01F * ideal + 0.01F);
    }
}

static void each_face_gets_texels_in_step_with_its_area(void **state)
{
    each_atlas(check_density);
}

static void check_shares(const struct tp_charts *charts, const struct tp_paint_atlas *atlas)
{
    struct tp_cache *cache = tp_cache_create(0);
    const struct tp_bed *bed = tp_bed_of(cache, atlas, charts);
    double sum = 0;
    for (int i = 0; i < SIZE * SIZE; i++)
        sum += (double)bed->shares[i];
    tp_cache_destroy(cache);
    assert_true(fabs(sum - 1) < 1e-4);
}

static void the_texels_shares_come_to_the_whole_surface(void **state)
{
    each_atlas(check_shares);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_two_faces_share_a_texel_and_the_map_is_well_used),
        cmocka_unit_test(each_face_gets_texels_in_step_with_its_area),
        cmocka_unit_test(the_texels_shares_come_to_the_whole_surface),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
