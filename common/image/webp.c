#include <webp/decode.h>

#include "common/image/image.h"

bool tp_webp_decode(struct tp_bytes file, struct tp_image *image, struct tp_error *error)
{
    int width = 0;
    int height = 0;
    if (!WebPGetInfo(file.data, file.size, &width, &height))
        return TP_REJECT(error, "the WebP image is damaged");
    if (!tp_image_init_checked(image, (uint32_t)width, (uint32_t)height, error))
        return false;
    if (WebPDecodeRGBAInto(file.data, file.size, image->pixels, tp_image_bytes(image), 4 * width))
        return true;
    tp_image_finish(image);
    return TP_REJECT(error, "the WebP image is damaged, cut short or animated");
}
