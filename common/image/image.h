/* Pixel buffers and their codecs. */
#pragma once

#include <math.h>
#include <stdint.h>

#include "common/buffer.h"
#include "common/error.h"

enum {
    TP_MAX_FRAME_SIDE = 8192, /* of what is rendered */
    TP_MAX_IMAGE_SIDE = 16384,
    TP_MAX_IMAGE_PIXELS = 8192 * 8192
};

/* 8-bit RGBA with straight alpha. Row 0 is the top, and rows have no padding. */
struct tp_image {
    int width;
    int height;
    uint8_t *pixels;
};

/* Starts transparent black. */
void tp_image_init(struct tp_image *image, int width, int height);
/* The same for a size that a file claims, which is refused past the limits. */
bool tp_image_init_checked(struct tp_image *image, uint32_t width, uint32_t height,
                           struct tp_error *error);
void tp_image_finish(struct tp_image *image);

static inline uint8_t *tp_image_at(const struct tp_image *image, int x, int y)
{
    return image->pixels + 4 * ((size_t)y * (size_t)image->width + (size_t)x);
}

static inline size_t tp_image_bytes(const struct tp_image *image)
{
    return 4 * (size_t)image->width * (size_t)image->height;
}

/* Rounds 0..1 to 0..255, clamping what lies outside. */
static inline uint8_t tp_to_byte(float value)
{
    if (value >= 1)
        return UINT8_MAX;
    return value > 0 ? (uint8_t)lrintf(value * UINT8_MAX) : 0;
}

bool tp_image_is_opaque(const struct tp_image *image);
void tp_image_flip(struct tp_image *image);
/* Fills `result`, whose size is set, from `source`, which is taken to tile. */
void tp_image_resample(const struct tp_image *source, struct tp_image *result);

extern const char *const tp_image_extensions[];

/* Whether the file begins as one of the formats below does. */
bool tp_is_image(struct tp_bytes file);
/* Tells the formats apart by content. Samples come as stored, whatever a gamma chunk says. A JPEG
 * is turned as its EXIF orientation asks. */
bool tp_image_decode(struct tp_bytes file, struct tp_image *image, struct tp_error *error);
/* The same, but never turned. */
bool tp_image_decode_unturned(struct tp_bytes file, struct tp_image *image, struct tp_error *error);
bool tp_png_decode(struct tp_bytes file, struct tp_image *image, struct tp_error *error);
bool tp_jpeg_decode(struct tp_bytes file, struct tp_image *image, struct tp_error *error);
/* `image` is what tp_jpeg_decode() made of `file`. */
void tp_jpeg_turn_upright(struct tp_bytes file, struct tp_image *image);
bool tp_webp_decode(struct tp_bytes file, struct tp_image *image, struct tp_error *error);
/* TGA and BMP. */
bool tp_is_bitmap(struct tp_bytes file);
bool tp_bitmap_decode(struct tp_bytes file, struct tp_image *image, struct tp_error *error);

/* Small and slow, for files that are kept. */
bool tp_png_encode(const struct tp_image *image, struct tp_buffer *file, struct tp_error *error);
/* Larger and many times faster, for replies. */
bool tp_png_encode_fast(const struct tp_image *image, struct tp_buffer *file,
                        struct tp_error *error);
/* Drops alpha. */
bool tp_jpeg_encode(const struct tp_image *image, int quality, struct tp_buffer *file,
                    struct tp_error *error);
