#include "renderer/assets/pattern.h"

enum {
    TILE = 256,
    HALF = TILE / 2,
    JOINT = 6, /* half the width of grout or mortar */
    RAMP_ROWS = 1024,
};

static const struct tp_terrain_band sand_and_grass[] = {
    {.height = 0, .color = {0.93F, 0.83F, 0.6F, 1}},
    {.height = 0.62F, .color = {0.47F, 0.76F, 0.35F, 1}, .blend = 0.01F},
};

static bool in_joint(int position, int period)
{
    return (position + JOINT) % period < 2 * JOINT;
}

static bool has_second_color(enum tp_pattern_kind kind, int x, int y)
{
    switch (kind) {
    case TP_PATTERN_CHECKER:
        return (x < HALF) != (y < HALF);
    case TP_PATTERN_STRIPES:
        return x >= HALF;
    case TP_PATTERN_BANDS:
        return y >= HALF;
    case TP_PATTERN_TILES:
        return in_joint(x, TILE) || in_joint(y, TILE);
    case TP_PATTERN_BRICKS:
        break;
    }
    return in_joint(y, HALF) || in_joint(y < HALF ? x : x + HALF, TILE);
}

static vec4s as_vector(struct tp_color color)
{
    return (vec4s){{color.r, color.g, color.b, color.a}};
}

static void set_texel(const struct tp_image *image, int x, int y, vec4s color)
{
    for (int channel = 0; channel < 4; channel++)
        tp_image_at(image, x, y)[channel] = tp_to_byte(color.raw[channel]);
}

const struct tp_picture *tp_pattern_picture(struct tp_cache *cache,
                                            const struct tp_material *material)
{
    const struct tp_pattern *pattern = &material->pattern;
    const struct tp_color colors[2] = {material->color, pattern->color};
    struct tp_hasher hasher = tp_hasher_start("pattern");
    TP_HASH(&hasher, pattern->kind);
    TP_HASH(&hasher, colors);
    struct tp_digest key = tp_hasher_end(&hasher);
    const struct tp_picture *known = tp_cache_find(cache, &key);
    if (known)
        return known;

    struct tp_image image;
    tp_image_init(&image, TILE, TILE);
    for (int y = 0; y < TILE; y++) {
        for (int x = 0; x < TILE; x++)
            set_texel(&image, x, y, as_vector(colors[has_second_color(pattern->kind, x, y)]));
    }
    return tp_picture_keep(cache, &key, image);
}

const struct tp_picture *tp_ramp_picture(struct tp_cache *cache, const struct tp_terrain *terrain)
{
    bool is_given = terrain->colors.count > 0;
    const struct tp_terrain_band *bands = is_given ? terrain->colors.items : sand_and_grass;
    size_t count = is_given ? terrain->colors.count : TP_COUNT(sand_and_grass);
    struct tp_digest key = tp_digest_derive("ramp", bands, count * sizeof(*bands));
    const struct tp_picture *known = tp_cache_find(cache, &key);
    if (known)
        return known;

    struct tp_image image;
    tp_image_init(&image, 1, RAMP_ROWS);
    for (int y = 0; y < RAMP_ROWS; y++) {
        float height = ((float)y + 0.5F) / RAMP_ROWS;
        vec4s color = as_vector(bands[0].color);
        for (const struct tp_terrain_band *band = bands + 1; band < bands + count; band++) {
            float span = fmaxf(band->blend, 1e-6F);
            color = glms_vec4_lerp(color, as_vector(band->color),
                                   glm_smoothstep(0, span, height - band->height));
        }
        set_texel(&image, 0, y, color);
    }
    return tp_picture_keep(cache, &key, image);
}
