#include "renderer/effects/paint/ink.h"

enum {
    COLUMNS = 255, /* that hold a colour */
    PALETTE_SIDE = COLUMNS + 1,
    MOST_COLORS = COLUMNS * COLUMNS,
    EXACT = 1 << 24
};

/* A colour whose channels lie closer together than this has no hue to speak of. */
static const float LEAST_CHROMA = 0.08F;

struct tp_ink tp_ink_of(const struct tp_paint *paint, struct tp_color color)
{
    vec3s rgb = tp_vec3(color.r, color.g, color.b);
    float chroma = glms_vec3_max(rgb) - glms_vec3_min(rgb);
    if (paint->full_color || chroma < LEAST_CHROMA) {
        uint32_t bytes = EXACT;
        for (int i = 0; i < 3; i++)
            bytes |= (uint32_t)tp_to_byte(rgb.raw[i]) << 8 * i;
        return (struct tp_ink){.exact = bytes};
    }
    int top = color.r >= color.g ? 0 : 1;
    top = color.b > rgb.raw[top] ? 2 : top;
    float sixths = (float)(2 * top) + (rgb.raw[(top + 1) % 3] - rgb.raw[(top + 2) % 3]) / chroma;
    return (struct tp_ink){tp_phase((double)sixths / 6)};
}

static vec3s untoned(struct tp_ink ink)
{
    float sixths = 6 * ink.hue;
    vec3s rgb = tp_vec3(fabsf(sixths - 3) - 1, 2 - fabsf(sixths - 2), 2 - fabsf(sixths - 4));
    for (int i = 0; i < 3 && ink.exact; i++)
        rgb.raw[i] = (float)(uint8_t)(ink.exact >> 8 * i) / UINT8_MAX;
    return glms_vec3_clamp(rgb, 0, 1);
}

struct tp_color tp_ink_color(const struct tp_paint *paint, struct tp_ink ink)
{
    vec3s rgb = untoned(ink);
    rgb = glms_vec3_lerp(glms_vec3_broadcast(glms_vec3_max(rgb)), rgb, paint->saturation);
    rgb = glms_vec3_scale(rgb, paint->brightness);
    return (struct tp_color){rgb.x, rgb.y, rgb.z, 1};
}

static int ascending(const void *first, const void *second)
{
    return TP_ORDER(*(const uint32_t *)first, *(const uint32_t *)second);
}

static void add_color(struct tp_palette *palette, const struct tp_paint *paint,
                      struct tp_color color)
{
    struct tp_ink ink = tp_ink_of(paint, color);
    if (ink.exact)
        TP_PUSH(palette->colors, ink.exact);
}

static void list_colors(struct tp_palette *palette, const struct tp_paint_scene *scene)
{
    for (size_t owner = 0; owner <= scene->owners.count; owner++) {
        TP_EACH (stroke, *tp_strokes_of(scene, owner)) {
            if (stroke->tool == TP_TOOL_PAINT)
                add_color(palette, &scene->paint, stroke->color);
        }
    }
    TP_EACH (slime, scene->slimes) {
        if (slime->has_color)
            add_color(palette, &scene->paint, slime->color);
    }
    TP_EACH (gun, scene->guns) {
        if (gun->has_color && gun->kind == TP_GUN_PAINT)
            add_color(palette, &scene->paint, gun->color);
    }
    TP_SORT(palette->colors, ascending);
    size_t kept = 0;
    TP_EACH (color, palette->colors) {
        if (!kept || *color != palette->colors.items[kept - 1])
            palette->colors.items[kept++] = *color;
    }
    palette->colors.count = kept;
}

static void draw_palette(struct tp_palette *palette)
{
    struct tp_image *image = &palette->picture.image;
    tp_image_init(image, PALETTE_SIDE, PALETTE_SIDE);
    for (int i = 0; i < COLUMNS + (int)palette->colors.count; i++) {
        vec3s rgb = untoned(i < COLUMNS ? (struct tp_ink){(float)(i + 1) / COLUMNS}
                                        : (struct tp_ink){0, palette->colors.items[i - COLUMNS]});
        for (int channel = 0; channel < 3; channel++)
            tp_image_at(image, i % COLUMNS + 1, i / COLUMNS)[channel] =
                tp_to_byte(rgb.raw[channel]);
    }
    palette->picture.key = tp_digest_derive("palette", palette->colors.items,
                                            palette->colors.count * sizeof(uint32_t));
}

static void destroy_palette(void *value)
{
    struct tp_palette *palette = value;
    free(palette->colors.items);
    tp_image_finish(&palette->picture.image);
    free(palette);
}

bool tp_palette_of(const struct tp_paint_scene *scene, struct tp_cache *cache,
                   const struct tp_digest *key, const struct tp_palette **palette,
                   struct tp_error *error)
{
    struct tp_digest own_key = tp_digest_derive("palette", key, sizeof(*key));
    struct tp_palette *found = tp_cache_find(cache, &own_key);
    if (!found) {
        found = TP_NEW(struct tp_palette);
        list_colors(found, scene);
        if (found->colors.count && found->colors.count <= MOST_COLORS)
            draw_palette(found);
        size_t bytes = sizeof(*found) + tp_image_bytes(&found->picture.image) +
                       found->colors.room * sizeof(uint32_t);
        tp_cache_add(cache, &own_key, (struct tp_cache_item){found, bytes, destroy_palette});
    }
    *palette = found->colors.count ? found : NULL;
    return found->colors.count <= MOST_COLORS ||
           TP_REJECT_AT(error, "/paint/full_color",
                        "the paint has %zu colours, over the limit of %d", found->colors.count,
                        MOST_COLORS);
}

vec2s tp_palette_place(const struct tp_palette *palette, struct tp_ink ink)
{
    if (!ink.exact)
        return tp_vec2(ink.hue, 0);
    const uint32_t *colors = palette->colors.items;
    const uint32_t *found =
        bsearch(&ink.exact, colors, palette->colors.count, sizeof(*colors), ascending);
    ptrdiff_t row = (found - colors) / COLUMNS + 1;
    return glms_vec2_divs(tp_vec2((float)((found - colors) % COLUMNS + 1), (float)row), COLUMNS);
}
