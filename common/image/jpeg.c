/* JPEG through libjpeg-turbo. */
#include <setjmp.h>
#include <stdio.h>

#include <jpeglib.h>

#include <jerror.h>

#include "common/image/image.h"

struct escape {
    struct jpeg_error_mgr manager;
    jmp_buf point;
    struct tp_error *error;
};

static void on_error(j_common_ptr codec)
{
    struct escape *escape = (struct escape *)codec->err;
    char message[JMSG_LENGTH_MAX];
    codec->err->format_message(codec, message);
    tp_error_set(escape->error, TP_FAULT_INPUT, "damaged JPEG: %s", message);
    longjmp(escape->point, 1);
}

/* libjpeg only warns of a file that is cut short, and would fill the rest with grey. */
static void on_message(j_common_ptr codec, int level)
{
    if (codec->err->msg_code == JWRN_JPEG_EOF)
        on_error(codec);
}

static struct jpeg_error_mgr *route_errors(struct escape *escape, struct tp_error *error)
{
    jpeg_std_error(&escape->manager);
    escape->manager.error_exit = on_error;
    escape->manager.emit_message = on_message;
    escape->error = error;
    return &escape->manager;
}

static bool decompress(j_decompress_ptr codec, struct tp_bytes file, struct tp_image *image)
{
    struct escape *escape = (struct escape *)codec->err;
    if (setjmp(escape->point))
        return false;
    jpeg_create_decompress(codec);
    jpeg_mem_src(codec, file.data, file.size);
    jpeg_read_header(codec, TRUE);
    if (codec->jpeg_color_space == JCS_CMYK || codec->jpeg_color_space == JCS_YCCK)
        return TP_REJECT(escape->error, "this JPEG is CMYK; save it as RGB");
    if (!tp_image_init_checked(image, codec->image_width, codec->image_height, escape->error))
        return false;
    codec->out_color_space = JCS_EXT_RGBA;
    jpeg_start_decompress(codec);
    for (int y = 0; y < image->height; y++)
        jpeg_read_scanlines(codec, (JSAMPROW[]){tp_image_at(image, 0, y)}, 1);
    return true;
}

bool tp_jpeg_decode(struct tp_bytes file, struct tp_image *image, struct tp_error *error)
{
    *image = (struct tp_image){0};
    struct escape escape;
    struct jpeg_decompress_struct codec = {.err = route_errors(&escape, error)};
    bool decoded = decompress(&codec, file, image);
    jpeg_destroy_decompress(&codec);
    if (!decoded)
        tp_image_finish(image);
    return decoded;
}

struct output {
    unsigned char *data;
    unsigned long size;
};

static bool compress(j_compress_ptr codec, const struct tp_image *image, int quality,
                     struct output *output)
{
    if (setjmp(((struct escape *)codec->err)->point))
        return false;
    jpeg_create_compress(codec);
    jpeg_mem_dest(codec, &output->data, &output->size);
    codec->image_width = (JDIMENSION)image->width;
    codec->image_height = (JDIMENSION)image->height;
    codec->input_components = 4;
    codec->in_color_space = JCS_EXT_RGBA;
    jpeg_set_defaults(codec);
    jpeg_set_quality(codec, quality, TRUE);
    jpeg_start_compress(codec, TRUE);
    for (int y = 0; y < image->height; y++)
        jpeg_write_scanlines(codec, (JSAMPROW[]){tp_image_at(image, 0, y)}, 1);
    jpeg_finish_compress(codec);
    return true;
}

bool tp_jpeg_encode(const struct tp_image *image, int quality, struct tp_buffer *file,
                    struct tp_error *error)
{
    struct escape escape;
    struct jpeg_compress_struct codec = {.err = route_errors(&escape, error)};
    struct output output = {0};
    bool encoded = compress(&codec, image, quality, &output);
    if (encoded)
        tp_buffer_append(file, output.data, output.size);
    jpeg_destroy_compress(&codec);
    free(output.data);
    return encoded;
}
