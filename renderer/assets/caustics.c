#include "renderer/assets/caustics.h"

#include "renderer/assets/noise.h"

enum {
    SIZE = 256,
    CAUSTIC_CELLS = 7,
};

const struct tp_picture *tp_caustic_picture(struct tp_cache *cache)
{
    struct tp_digest key = tp_digest_derive("caustics", "", 0);
    const struct tp_picture *picture = tp_cache_find(cache, &key);
    if (picture)
        return picture;

    struct tp_noise warp[2];
    for (uint32_t axis = 0; axis < 2; axis++) {
        tp_noise_init(&warp[axis], SIZE);
        tp_noise_add(&warp[axis], (struct tp_octaves){.seed = 51 + axis, .cells = 8, .count = 1});
        tp_noise_normalize(&warp[axis], 0, 0.013F);
    }
    struct tp_image image;
    tp_image_init(&image, SIZE, SIZE);
    for (int y = 0, i = 0; y < SIZE; y++) {
        for (int x = 0; x < SIZE; x++, i++) {
            vec2s distances = tp_voronoi(
                7, CAUSTIC_CELLS,
                tp_vec2((float)x / SIZE + warp[0].values[i], (float)y / SIZE + warp[1].values[i]));
            /* 1 on a cell's wall, and 0 at its site: the lines thicken where they meet. */
            float ratio = distances.x / distances.y;
            uint8_t *texel = tp_image_at(&image, x, y);
            texel[0] = texel[1] = texel[2] = tp_to_byte(ratio * ratio * ratio * ratio);
            texel[3] = UINT8_MAX;
        }
    }
    tp_noise_finish(&warp[0]);
    tp_noise_finish(&warp[1]);
    return tp_picture_keep(cache, &key, image);
}
