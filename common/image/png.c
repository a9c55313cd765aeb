/* PNG through libpng. Its simplified API is not used for reading, since that applies gamma. */
#include <string.h>

#include <png.h>

#include "common/image/png_plain.h"

static void on_error(png_structp png, png_const_charp message)
{
    tp_error_set(png_get_error_ptr(png), TP_FAULT_INPUT, "damaged PNG: %s", message);
    png_longjmp(png, 1);
}

static void ignore_warning(png_structp png, png_const_charp message)
{
}

static void read_bytes(png_structp png, png_bytep into, size_t size)
{
    struct tp_bytes *rest = png_get_io_ptr(png);
    if (size > rest->size)
        png_error(png, "the file ends too soon");
    memcpy(into, rest->data, size);
    *rest = (struct tp_bytes){(const char *)rest->data + size, rest->size - size};
}

static bool read_image(png_structp png, png_infop info, struct tp_image *image,
                       struct tp_error *error)
{
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_read_info(png, info);
    if (!tp_image_init_checked(image, png_get_image_width(png, info),
                               png_get_image_height(png, info), error))
        return false;
    png_set_expand(png);
    png_set_scale_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, UINT8_MAX, PNG_FILLER_AFTER);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    for (int row = 0; row < passes * image->height; row++)
        png_read_row(png, tp_image_at(image, 0, row % image->height), NULL);
    return true;
}

bool tp_png_decode(struct tp_bytes file, struct tp_image *image, struct tp_error *error)
{
    if (tp_png_decode_plain(file, image))
        return true;
    png_structp png =
        png_create_read_struct(PNG_LIBPNG_VER_STRING, error, on_error, ignore_warning);
    png_infop info = png_create_info_struct(png);
    png_set_read_fn(png, &file, read_bytes);
    bool decoded = read_image(png, info, image, error);
    png_destroy_read_struct(&png, &info, NULL);
    if (!decoded)
        tp_image_finish(image);
    return decoded;
}

bool tp_png_encode(const struct tp_image *image, struct tp_buffer *file, struct tp_error *error)
{
    png_image png = {
        .version = PNG_IMAGE_VERSION,
        .width = (png_uint_32)image->width,
        .height = (png_uint_32)image->height,
        .format = PNG_FORMAT_RGBA,
    };
    size_t start = file->size;
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
    char *into = tp_buffer_extend(file, size);
    if (!png_image_write_to_memory(&png, into, &size, 0, image->pixels, 0, NULL))
        return TP_FAIL(error, TP_FAULT_INTERNAL, "cannot encode a PNG: %s", png.message);
    tp_buffer_truncate(file, start + size);
    return true;
}
