/* The fast PNG reader, on what libpng writes. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <arpa/inet.h>
#include <cmocka.h>
#include <isa-l/crc.h>
#include <png.h>

#include "common/image/png_plain.h"
#include "common/math.h"

enum {
    FIRST_CHUNK = 8,
    END_CHUNK_SIZE = 12
};

struct form {
    int width;
    int height;
    bool has_alpha;
    int filters;
    size_t chunk_size;
};

static void append(png_structp png, png_bytep bytes, size_t size)
{
    tp_buffer_append(png_get_io_ptr(png), bytes, size);
}

/* Fills `image` with noise, and returns it as a file. */
static struct tp_buffer write_noise(const struct form *form, struct tp_image *image)
{
    tp_image_init(image, form->width, form->height);
    for (uint32_t i = 0; i < tp_image_bytes(image); i++) {
        /* Few distinct levels, so that Paeth's ties occur. */
        uint8_t level = (uint8_t)(tp_mix(1, i) % 6 * 51);
        image->pixels[i] = i % 4 == 3 && !form->has_alpha ? UINT8_MAX : level;
    }
    struct tp_buffer file = {0};
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_set_write_fn(png, &file, append, NULL);
    png_set_filter(png, 0, form->filters);
    png_set_compression_buffer_size(png, form->chunk_size);
    png_set_IHDR(png, info, (png_uint_32)form->width, (png_uint_32)form->height, 8,
                 form->has_alpha ? PNG_COLOR_TYPE_RGBA : PNG_COLOR_TYPE_RGB, 0, 0, 0);
    png_write_info(png, info);
    if (!form->has_alpha)
        png_set_filler(png, 0, PNG_FILLER_AFTER);
    for (int y = 0; y < form->height; y++)
        png_write_row(png, tp_image_at(image, 0, y));
    png_write_end(png, info);
    png_destroy_write_struct(&png, &info);
    return file;
}

static void assert_reads_back(const struct form *form)
{
    struct tp_image written;
    struct tp_image read;
    struct tp_buffer file = write_noise(form, &written);
    assert_true(tp_png_decode_plain(tp_buffer_bytes(&file), &read));
    assert_int_equal(read.width, form->width);
    assert_int_equal(read.height, form->height);
    assert_memory_equal(read.pixels, written.pixels, tp_image_bytes(&written));
    tp_image_finish(&read);
    tp_image_finish(&written);
    tp_buffer_finish(&file);
}

static void reads_every_filter_however_the_chunks_are_cut(void **state)
{
    static const int filters[] = {PNG_FILTER_NONE, PNG_FILTER_SUB,   PNG_FILTER_UP,
                                  PNG_FILTER_AVG,  PNG_FILTER_PAETH, PNG_ALL_FILTERS};
    for (size_t i = 0; i < TP_COUNT(filters); i++) {
        for (int has_alpha = 0; has_alpha <= 1; has_alpha++) {
            assert_reads_back(&(struct form){1, 1, has_alpha, filters[i], 8192});
            assert_reads_back(&(struct form){33, 64, has_alpha, filters[i], 7});
            assert_reads_back(&(struct form){301, 130, has_alpha, filters[i], 8192});
        }
    }
}

static void mend_checksums(struct tp_buffer *file)
{
    for (size_t at = FIRST_CHUNK; at + END_CHUNK_SIZE <= file->size;) {
        uint32_t word = 0;
        memcpy(&word, file->data + at, sizeof(word));
        size_t size = ntohl(word);
        if (size > file->size - at - END_CHUNK_SIZE)
            return;
        word = htonl(crc32_gzip_refl(0, (const uint8_t *)file->data + at + 4, size + 4));
        memcpy(file->data + at + 8 + size, &word, sizeof(word));
        at += size + END_CHUNK_SIZE;
    }
}

static void damage_never_gives_other_pixels(void **state)
{
    struct tp_image written;
    struct tp_image read;
    struct tp_buffer file = write_noise(&(struct form){19, 9, true, PNG_ALL_FILTERS, 99}, &written);
    for (uint32_t at = 0; at < file.size - END_CHUNK_SIZE; at++) {
        assert_false(tp_png_decode_plain((struct tp_bytes){file.data, at}, &read));
        struct tp_buffer damaged = {0};
        tp_buffer_append(&damaged, file.data, file.size);
        ((uint8_t *)damaged.data)[at] ^= (uint8_t)(1 << tp_mix(2, at) % 8);
        mend_checksums(&damaged);
        if (tp_png_decode_plain(tp_buffer_bytes(&damaged), &read))
            assert_memory_equal(read.pixels, written.pixels, tp_image_bytes(&written));
        tp_image_finish(&read);
        tp_buffer_finish(&damaged);
    }
    tp_image_finish(&written);
    tp_buffer_finish(&file);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_every_filter_however_the_chunks_are_cut),
        cmocka_unit_test(damage_never_gives_other_pixels),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
