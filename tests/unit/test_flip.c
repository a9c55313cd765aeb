/* The metric, against figures from NVIDIA's FLIP 1.6, and the maths under it against libm. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "harness/diff/lanes.h"
#include "harness/diff/verdict.h"

enum {
    SIDE = 64
};

/* A colour, and a rectangle of another. Each is 0xRRGGBB. */
struct picture {
    uint32_t ground;
    uint32_t ink;
    struct tp_rectangle area;
};

struct vector {
    struct picture a;
    struct picture b;
    double mean;
    double max;
};

static struct tp_image draw(const struct picture *picture)
{
    struct tp_image image;
    tp_image_init(&image, SIDE, SIDE);
    const struct tp_rectangle *area = &picture->area;
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
            bool inked = x >= area->x && x < area->x + area->width && y >= area->y &&
                         y < area->y + area->height;
            uint32_t color = inked ? picture->ink : picture->ground;
            const uint8_t pixel[] = {(uint8_t)(color >> 16), (uint8_t)(color >> 8), (uint8_t)color,
                                     UINT8_MAX};
            memcpy(tp_image_at(&image, x, y), pixel, sizeof(pixel));
        }
    }
    return image;
}

static void assert_near(double value, double expected, double allowed)
{
    if (!(fabs(value - expected) <= allowed))
        fail_msg("%.9g is not within %g of %.9g", value, allowed, expected);
}

static void matches_the_reference_tool_in_either_order(void **state)
{
    static const struct vector vectors[] = {
        {{0x000000}, {0xffffff}, 0.967345, 0.967388},
        {{0x808080}, {0x818181}, 0.029862, 0.029863},
        {{0x00ff00}, {0x0000ff}, 1, 1},
        {{0x000000}, {0x000000, 0xffffff, {32, 32, 1, 1}}, 0.003493, 0.864906},
        {{0x000000}, {0x000000, 0xffffff, {0, 0, 1, 1}}, 0.002256, 0.989632},
        {{0x0000ff, 0xff0000, {0, 0, 32, SIDE}},
         {0x0000ff, 0xff0000, {0, 0, 33, SIDE}},
         0.056768,
         0.421617},
    };
    for (const struct vector *vector = vectors; vector < vectors + TP_COUNT(vectors); vector++) {
        struct tp_image images[] = {draw(&vector->a), draw(&vector->b)};
        for (int first = 0; first < 2; first++) {
            struct tp_verdict verdict =
                tp_verdict_reach(&(struct tp_comparison){&images[first], &images[1 - first]});
            assert_near(verdict.flip_mean, vector->mean, 1e-4);
            assert_near(verdict.flip_max, vector->max, 1e-4);
        }
        tp_image_finish(&images[0]);
        tp_image_finish(&images[1]);
    }
}

static void lane_maths_keeps_to_a_few_parts_in_a_million(void **state)
{
    for (int step = -2000; step <= 1000; step++) {
        float value = exp2f((float)step / 101);
        double root = cbrt((double)value);
        assert_near((double)tp_lane_cbrt(value), root, 1e-6 * root);
        for (int tenths = 0; tenths <= 10; tenths++) {
            float exponent = (float)tenths / 10;
            double power = pow((double)value, (double)exponent);
            assert_near((double)tp_lane_pow(value, exponent), power, 3e-6 * power);
        }
    }
    assert_true(tp_lane_pow(0, 0.7F) == 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(matches_the_reference_tool_in_either_order),
        cmocka_unit_test(lane_maths_keeps_to_a_few_parts_in_a_million),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
