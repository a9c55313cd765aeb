#include "common/image/image.h"

#include <math.h>
#include <string.h>

#include "common/text.h"

#define PNG_START "\x89PNG"
#define JPEG_START "\xff\xd8"

void tp_image_init(struct tp_image *image, int width, int height)
{
    *image = (struct tp_image){width, height, tp_alloc((size_t)width * (size_t)height, 4)};
    tp_prefer_large_pages(image->pixels, tp_image_bytes(image));
}

bool tp_image_init_checked(struct tp_image *image, uint32_t width, uint32_t height,
                           struct tp_error *error)
{
    if (width > TP_MAX_IMAGE_SIDE || height > TP_MAX_IMAGE_SIDE ||
        width * height > TP_MAX_IMAGE_PIXELS) {
        return TP_FAIL(error, TP_FAULT_TOO_LARGE,
                       "the image is %ux%u; the limit is %d a side and %d pixels", width, height,
                       TP_MAX_IMAGE_SIDE, TP_MAX_IMAGE_PIXELS);
    }
    tp_image_init(image, (int)width, (int)height);
    return true;
}

void tp_image_finish(struct tp_image *image)
{
    free(image->pixels);
    *image = (struct tp_image){0};
}

bool tp_image_is_opaque(const struct tp_image *image)
{
    uint8_t common_bits = UINT8_MAX;
    size_t size = tp_image_bytes(image);
    for (size_t i = 3; i < size; i += 4)
        common_bits &= image->pixels[i];
    return common_bits == UINT8_MAX;
}

void tp_image_flip(struct tp_image *image)
{
    size_t size = 4 * (size_t)image->width;
    uint8_t *spare = tp_alloc(size, 1);
    for (int top = 0, bottom = image->height - 1; top < bottom; top++, bottom--) {
        memcpy(spare, tp_image_at(image, 0, top), size);
        memcpy(tp_image_at(image, 0, top), tp_image_at(image, 0, bottom), size);
        memcpy(tp_image_at(image, 0, bottom), spare, size);
    }
    free(spare);
}

/* A tent filter, which is bilinear when enlarging and takes in every texel when reducing. */
static void filter_texel(const struct tp_image *source, const float center[2],
                         const float radius[2], uint8_t *texel)
{
    float sum[4] = {0};
    float total = 0;
    for (int y = (int)ceilf(center[1] - radius[1]); (float)y < center[1] + radius[1]; y++) {
        for (int x = (int)ceilf(center[0] - radius[0]); (float)x < center[0] + radius[0]; x++) {
            float weight = (radius[0] - fabsf((float)x - center[0])) *
                           (radius[1] - fabsf((float)y - center[1]));
            const uint8_t *sample = tp_image_at(source, (x + 2 * source->width) % source->width,
                                                (y + 2 * source->height) % source->height);
            for (int channel = 0; channel < 4; channel++)
                sum[channel] += weight * (float)sample[channel];
            total += weight;
        }
    }
    for (int channel = 0; channel < 4; channel++)
        texel[channel] = (uint8_t)lrintf(sum[channel] / total);
}

void tp_image_resample(const struct tp_image *source, struct tp_image *result)
{
    float step_x = (float)source->width / (float)result->width;
    float step_y = (float)source->height / (float)result->height;
    float radius[2] = {fmaxf(step_x, 1), fmaxf(step_y, 1)};
    for (int y = 0; y < result->height; y++) {
        for (int x = 0; x < result->width; x++) {
            float center[2] = {((float)x + 0.5F) * step_x - 0.5F,
                               ((float)y + 0.5F) * step_y - 0.5F};
            filter_texel(source, center, radius, tp_image_at(result, x, y));
        }
    }
}

const char *const tp_image_extensions[] = {"png", "jpg", "jpeg", "jpe", "webp", "tga", "bmp", NULL};

static bool is_webp(struct tp_bytes file)
{
    const size_t type_at = 8;
    return tp_begins_with(file, "RIFF") && file.size > type_at &&
           tp_begins_with((struct tp_bytes){(const char *)file.data + type_at, file.size - type_at},
                          "WEBP");
}

bool tp_is_image(struct tp_bytes file)
{
    return tp_begins_with(file, PNG_START) || tp_begins_with(file, JPEG_START) || is_webp(file) ||
           tp_is_bitmap(file);
}

bool tp_image_decode_unturned(struct tp_bytes file, struct tp_image *image, struct tp_error *error)
{
    if (tp_begins_with(file, PNG_START))
        return tp_png_decode(file, image, error);
    if (tp_begins_with(file, JPEG_START))
        return tp_jpeg_decode(file, image, error);
    if (is_webp(file))
        return tp_webp_decode(file, image, error);
    if (tp_is_bitmap(file))
        return tp_bitmap_decode(file, image, error);
    return tp_check_not_lfs_pointer(file, error) &&
           TP_REJECT(error, "not a PNG or JPEG image, nor WebP, TGA or BMP");
}

bool tp_image_decode(struct tp_bytes file, struct tp_image *image, struct tp_error *error)
{
    bool decoded = tp_image_decode_unturned(file, image, error);
    if (decoded && tp_begins_with(file, JPEG_START))
        tp_jpeg_turn_upright(file, image);
    return decoded;
}
