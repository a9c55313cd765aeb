/* TGA and BMP, through stb_image. */
#include <string.h>
#include <sys/param.h>

#include <stb/stb_image.h>

#include "common/image/image.h"
#include "common/text.h"

enum {
    TGA_HEADER_BYTES = 18,
    TGA_HAS_PALETTE_AT = 1,
    TGA_TYPE_AT = 2,
    TGA_BITS_AT = 16,
    TGA_RUN_LENGTH = 8,
    BMP_HEADER_SIZE_AT = 14,
};

/* stb_image makes up whatever lies past a file's end, so this notes that it went there. */
struct stream {
    struct tp_bytes file;
    size_t position;
    bool overran;
};

/* It has no signature, so its header must make sense. */
static bool is_tga(const uint8_t *header)
{
    int type = header[TGA_TYPE_AT] & ~TGA_RUN_LENGTH;
    int bits = header[TGA_BITS_AT];
    return header[TGA_HAS_PALETTE_AT] <= 1 && type >= 1 && type <= 3 &&
           (bits == 15 || (bits && bits <= 32 && bits % 8 == 0));
}

bool tp_is_bitmap(struct tp_bytes file)
{
    const uint8_t *header = file.data;
    return file.size >= TGA_HEADER_BYTES &&
           (tp_begins_with(file, "BM") ? memcmp(header + BMP_HEADER_SIZE_AT + 1, "\0\0", 3) == 0
                                       : is_tga(header));
}

static int read_stream(void *context, char *into, int size)
{
    struct stream *stream = context;
    size_t count = MIN((size_t)size, stream->file.size - stream->position);
    memcpy(into, (const char *)stream->file.data + stream->position, count);
    memset(into + count, 0, (size_t)size - count);
    stream->position += count;
    stream->overran |= size && !count;
    return (int)count;
}

static void skip_stream(void *context, int size)
{
    struct stream *stream = context;
    stream->position += MIN((size_t)size, stream->file.size - stream->position);
}

static int is_at_end(void *context)
{
    const struct stream *stream = context;
    return stream->position == stream->file.size;
}

bool tp_bitmap_decode(struct tp_bytes file, struct tp_image *image, struct tp_error *error)
{
    static const stbi_io_callbacks callbacks = {read_stream, skip_stream, is_at_end};
    const char *format = tp_begins_with(file, "BM") ? "BMP" : "TGA";
    int width = 0;
    int height = 0;
    if (!stbi_info_from_memory(file.data, (int)file.size, &width, &height, &(int){0}) ||
        width <= 0 || !height)
        return TP_REJECT(error, "the %s image is damaged, or compressed in a rare way", format);
    /* A BMP's height is negative if its rows run from the top. */
    if (!tp_image_init_checked(image, (uint32_t)width, (uint32_t)labs(height), error))
        return false;
    struct stream stream = {file};
    uint8_t *pixels = stbi_load_from_callbacks(&callbacks, &stream, &width, &height, &(int){0}, 4);
    bool whole = pixels && !stream.overran && width == image->width && height == image->height;
    if (whole)
        memcpy(image->pixels, pixels, tp_image_bytes(image));
    else
        tp_image_finish(image);
    stbi_image_free(pixels);
    return whole || TP_REJECT(error, "the %s image is damaged or cut short", format);
}
