#include "common/image/image.h"
#include "tests/unit/support.h"

typedef bool encoder(const struct tp_image *, struct tp_buffer *, struct tp_error *);

static struct tp_image noise(int width, int height, bool opaque)
{
    struct tp_image image;
    tp_image_init(&image, width, height);
    for (uint32_t i = 0; i < tp_image_bytes(&image); i++)
        image.pixels[i] = opaque && i % 4 == 3 ? UINT8_MAX : (uint8_t)tp_mix((uint32_t)width, i);
    return image;
}

static void assert_round_trip(encoder *encode, struct tp_image image)
{
    struct tp_error error;
    struct tp_buffer file = {0};
    struct tp_image decoded;
    assert_true(encode(&image, &file, &error));
    assert_true(tp_image_decode(tp_buffer_bytes(&file), &decoded, &error));
    assert_int_equal(decoded.width, image.width);
    assert_int_equal(decoded.height, image.height);
    assert_memory_equal(decoded.pixels, image.pixels, tp_image_bytes(&image));
    tp_image_finish(&decoded);
    tp_image_finish(&image);
    tp_buffer_finish(&file);
}

static void both_png_encoders_keep_every_sample(void **state)
{
    static const int sizes[][2] = {{1, 1}, {1, 70}, {70, 1}, {33, 17}, {300, 257}};
    for (size_t i = 0; i < 2 * TP_COUNT(sizes); i++) {
        const int *size = sizes[i / 2];
        assert_round_trip(tp_png_encode, noise(size[0], size[1], i % 2));
        assert_round_trip(tp_png_encode_fast, noise(size[0], size[1], i % 2));
    }
}

/* The encoder's state gets a new address each time, past a block that is never touched. */
static void equal_pictures_give_equal_files(void **state)
{
    enum {
        TRIES = 16000,
        BLOCK = 1 << 16
    };
    struct tp_image image;
    struct tp_error error;
    tp_image_init(&image, 64, 48);
    struct tp_image bits = noise(image.width, image.height, true);
    for (size_t i = 64; i < tp_image_bytes(&image); i++)
        image.pixels[i] = bits.pixels[i] & 3;
    struct tp_buffer first = {0};
    assert_true(tp_png_encode_fast(&image, &first, &error));
    void **blocks = tp_alloc(TRIES, sizeof(*blocks));
    for (size_t i = 0; i < TRIES; i++) {
        blocks[i] = malloc(BLOCK);
        struct tp_buffer file = {0};
        assert_true(tp_png_encode_fast(&image, &file, &error));
        assert_true(tp_bytes_equal(tp_buffer_bytes(&file), tp_buffer_bytes(&first)));
        tp_buffer_finish(&file);
    }
    for (size_t i = 0; i < TRIES; i++)
        free(blocks[i]);
    free(blocks);
    tp_buffer_finish(&first);
    tp_image_finish(&bits);
    tp_image_finish(&image);
}

static void a_jpeg_keeps_a_flat_colour_and_drops_alpha(void **state)
{
    static const uint8_t color[4] = {200, 100, 30, 7};
    struct tp_image image;
    struct tp_image decoded;
    struct tp_error error;
    struct tp_buffer file = {0};
    tp_image_init(&image, 19, 9);
    for (size_t i = 0; i < tp_image_bytes(&image); i++)
        image.pixels[i] = color[i % 4];
    assert_true(tp_jpeg_encode(&image, 95, &file, &error));
    assert_true(tp_image_decode(tp_buffer_bytes(&file), &decoded, &error));
    for (int i = 0; i < 3; i++)
        assert_in_range(tp_image_at(&decoded, 18, 8)[i], color[i] - 2, color[i] + 2);
    assert_true(tp_image_is_opaque(&decoded));
    tp_image_finish(&decoded);
    tp_image_finish(&image);
    tp_buffer_finish(&file);
}

static void a_file_that_is_cut_short_is_refused(void **state)
{
    struct tp_image image = noise(32, 32, true);
    struct tp_error error;
    struct tp_buffer files[2] = {0};
    assert_true(tp_png_encode(&image, &files[0], &error));
    assert_true(tp_jpeg_encode(&image, 90, &files[1], &error));
    for (int i = 0; i < 2; i++) {
        for (size_t size = 0; size + 32 < files[i].size; size += 13) {
            struct tp_image decoded = {0};
            assert_false(tp_image_decode((struct tp_bytes){files[i].data, size}, &decoded, &error));
            assert_int_equal(error.fault, TP_FAULT_INPUT);
            assert_null(decoded.pixels);
        }
        tp_buffer_finish(&files[i]);
    }
    tp_image_finish(&image);
}

static void a_size_past_the_limits_is_refused_before_allocation(void **state)
{
    struct tp_image image = {0};
    struct tp_error error;
    assert_false(tp_image_init_checked(&image, 65536, 65536, &error));
    assert_false(tp_image_init_checked(&image, 8193, 8192, &error));
    assert_int_equal(error.fault, TP_FAULT_TOO_LARGE);
    assert_null(image.pixels);
}

static void reducing_a_picture_averages_all_of_it(void **state)
{
    struct tp_image stripes;
    struct tp_image reduced;
    tp_image_init(&stripes, 16, 16);
    tp_image_init(&reduced, 2, 2);
    for (int y = 0; y < 16; y += 4)
        memset(tp_image_at(&stripes, 0, y), 200, 16 * 4);
    tp_image_resample(&stripes, &reduced);
    for (size_t i = 0; i < tp_image_bytes(&reduced); i++)
        assert_int_equal(reduced.pixels[i], 50);
    tp_image_flip(&stripes);
    assert_int_equal(tp_image_at(&stripes, 0, 15)[0], 200);
    tp_image_finish(&stripes);
    tp_image_finish(&reduced);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_png_encoders_keep_every_sample),
        cmocka_unit_test(equal_pictures_give_equal_files),
        cmocka_unit_test(a_jpeg_keeps_a_flat_colour_and_drops_alpha),
        cmocka_unit_test(a_file_that_is_cut_short_is_refused),
        cmocka_unit_test(a_size_past_the_limits_is_refused_before_allocation),
        cmocka_unit_test(reducing_a_picture_averages_all_of_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
