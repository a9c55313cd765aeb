#include "renderer/effects/paint/splat.h"

enum {
    CELL_SIDE = 128,
    MOST_DISCS = 48,
    FINE_SIDE = 2 * CELL_SIDE, /* an artist's outline is traced on a finer grid */
    SHAPE_SALT = 0x5b1a7
};

/* Which cells hold each shape, and how they are made. Lengths are in radii. */
static const struct family {
    int first;
    int count;
    float core;
    int lobes;
    float lobe_size[2];
    int fingers;
    int drops;
    float melt; /* the distance over which discs run together */
} families[] = {
    [TP_DAB_ROUND] = {.first = 0, .count = 1, .core = 1, .melt = 0.1F},
    [TP_DAB_PUDDLE] = {1, 3, .core = 0.72F, .lobes = 5, .lobe_size = {0.3F, 0.45F}, .melt = 0.2F},
    [TP_DAB_SPLAT] = {4, 12, .core = 0.56F, .lobes = 6, .lobe_size = {0.13F, 0.24F}, .fingers = 3,
                      .drops = 5, .melt = 0.12F},
};

struct disc {
    vec2s center;
    float radius;
};

struct outline {
    struct disc discs[MOST_DISCS];
    int count;
    float melt;
};

vec2s tp_splat_cell(enum tp_dab_shape shape, uint32_t seed)
{
    const struct family *family = &families[shape];
    int cell = family->first + (int)(tp_mix(seed, TP_ROLL_SHAPE) % (uint32_t)family->count);
    int row = cell / TP_SPLAT_CELLS_ACROSS;
    vec2s center = tp_vec2((float)(cell % TP_SPLAT_CELLS_ACROSS) + 0.5F, (float)row + 0.5F);
    return glms_vec2_divs(center, TP_SPLAT_CELLS_ACROSS);
}

float tp_splat_distance(const struct tp_picture *splats, vec2s cell, vec2s place)
{
    int texel[2];
    for (int axis = 0; axis < 2; axis++) {
        float within =
            glm_min(glm_max(place.raw[axis] * (0.5F / TP_SPLAT_EXTENT), -0.499F), 0.499F);
        texel[axis] = (int)((cell.raw[axis] * TP_SPLAT_CELLS_ACROSS + within) * CELL_SIDE);
    }
    const uint8_t *pixel = tp_image_at(&splats->image, texel[0], texel[1]);
    float mean = (float)(pixel[0] + pixel[1] + pixel[2] + pixel[3]) / (4 * UINT8_MAX);
    return (mean - 0.5F) * 2 * TP_SPLAT_RANGE;
}

/* Adds a disc whose far side lies `tip` from the centre. */
static void add_disc(struct outline *outline, float turns, float tip, float radius)
{
    vec2s way = tp_vec2(cosf(TP_TAU_F * turns), sinf(TP_TAU_F * turns));
    outline->discs[outline->count++] = (struct disc){glms_vec2_scale(way, tip - radius), radius};
}

/* Fat lobes and thin fingers take turns round the core, and drops lie in the gaps. */
static struct outline make_outline(const struct family *family, uint32_t seed)
{
    struct outline outline = {
        .discs = {{.radius = family->core}}, .count = 1, .melt = family->melt};
    int arms = family->lobes + family->fingers;
    for (int i = 0; i < arms; i++) {
        uint32_t arm = tp_mix(seed, (uint32_t)i);
        float turns = ((float)i + 0.5F * tp_random(arm, 0)) / (float)arms;
        float size = tp_random(arm, 1);
        float length = tp_random(arm, 2);
        if (i % 3 == 1 && i / 3 < family->fingers) {
            float tip = glm_lerp(0.86F, 0.98F, length);
            add_disc(&outline, turns, tip, glm_lerp(0.085F, 0.125F, size));
            add_disc(&outline, turns, tip - 0.19F, 0.03F);
            add_disc(&outline, turns, tip - 0.27F, 0.045F);
            continue;
        }
        float radius = glm_lerp(family->lobe_size[0], family->lobe_size[1], size);
        float tip = glm_min(family->core + glm_lerp(0.08F, 0.34F, length), 0.96F);
        add_disc(&outline, turns, tip, radius);
        if (length < 0.5F && i / 2 < family->drops)
            add_disc(&outline, turns + 0.02F, 0.99F, glm_lerp(0.045F, 0.07F, size));
    }
    return outline;
}

static float distance_inside(const struct outline *outline, vec2s point)
{
    float inside = -FLT_MAX;
    for (const struct disc *disc = outline->discs; disc < outline->discs + outline->count; disc++) {
        float other = disc->radius - glms_vec2_distance(point, disc->center);
        float blend = glm_max(outline->melt - fabsf(inside - other), 0) / outline->melt;
        inside = glm_max(inside, other) + blend * blend * outline->melt / 4;
    }
    return inside;
}

/* The point of a grid's texel, in radii from its centre. */
static vec2s point_of(int x, int y, int side)
{
    vec2s share = glms_vec2_divs(tp_vec2((float)x + 0.5F, (float)y + 0.5F), (float)side);
    return glms_vec2_scale(glms_vec2_subs(share, 0.5F), 2 * TP_SPLAT_EXTENT);
}

static void store(struct tp_image *image, int cell, int x, int y, float inside)
{
    uint8_t *pixel = tp_image_at(image, cell % TP_SPLAT_CELLS_ACROSS * CELL_SIDE + x,
                                 cell / TP_SPLAT_CELLS_ACROSS * CELL_SIDE + y);
    inside = glm_min(inside, 1 - glms_vec2_norm(point_of(x, y, CELL_SIDE)));
    for (int i = 0; i < 4; i++) {
        float dither = ((float)i - 1.5F) / (4 * UINT8_MAX);
        pixel[i] = tp_to_byte(0.5F + inside / (2 * TP_SPLAT_RANGE) + dither);
    }
}

static void draw_family(struct tp_image *image, const struct family *family)
{
    for (int cell = family->first; cell < family->first + family->count; cell++) {
        struct outline outline = make_outline(family, tp_mix(SHAPE_SALT, (uint32_t)cell));
        for (int y = 0; y < CELL_SIDE; y++) {
            for (int x = 0; x < CELL_SIDE; x++)
                store(image, cell, x, y, distance_inside(&outline, point_of(x, y, CELL_SIDE)));
        }
    }
}

/* The artist's picture spans the brush's diameter. */
static bool is_paint(const struct tp_image *shape, vec2s point)
{
    if (fabsf(point.x) >= 1 || fabsf(point.y) >= 1)
        return false;
    const uint8_t *pixel = tp_image_at(shape, (int)((1 - point.x) / 2 * (float)shape->width),
                                       (int)((1 - point.y) / 2 * (float)shape->height));
    return 2 * pixel[0] * pixel[3] > UINT8_MAX * UINT8_MAX;
}

static void draw_artists_shape(struct tp_image *image, const struct tp_image *shape)
{
    TP_ARRAY(vec2s) edge = {0};
    for (int i = 0; i < FINE_SIDE * FINE_SIDE; i++) {
        int x = i % FINE_SIDE;
        int y = i / FINE_SIDE;
        vec2s point = point_of(x, y, FINE_SIDE);
        vec2s neighbours[] = {point_of(x + 1, y, FINE_SIDE), point_of(x, y + 1, FINE_SIDE)};
        for (size_t n = 0; n < TP_COUNT(neighbours); n++) {
            if (is_paint(shape, point) != is_paint(shape, neighbours[n]))
                TP_PUSH(edge, glms_vec2_lerp(point, neighbours[n], 0.5F));
        }
    }
    for (int i = 0; i < CELL_SIDE * CELL_SIDE; i++) {
        vec2s point = point_of(i % CELL_SIDE, i / CELL_SIDE, CELL_SIDE);
        float least = 1;
        TP_EACH (other, edge)
            least = glm_min(least, glms_vec2_distance2(point, *other));
        float inside = is_paint(shape, point) ? sqrtf(least) : -sqrtf(least);
        for (int cell = families[TP_DAB_ROUND].count;
             cell < TP_SPLAT_CELLS_ACROSS * TP_SPLAT_CELLS_ACROSS; cell++)
            store(image, cell, i % CELL_SIDE, i / CELL_SIDE, inside);
    }
    free(edge.items);
}

const struct tp_picture *tp_splat_picture(struct tp_cache *cache, const struct tp_picture *shape)
{
    struct tp_digest source = shape ? shape->key : (struct tp_digest){0};
    struct tp_digest key = tp_digest_derive("splats", &source, sizeof(source));
    const struct tp_picture *picture = tp_cache_find(cache, &key);
    if (picture)
        return picture;

    struct tp_image image;
    tp_image_init(&image, TP_SPLAT_CELLS_ACROSS * CELL_SIDE, TP_SPLAT_CELLS_ACROSS * CELL_SIDE);
    draw_family(&image, &families[TP_DAB_ROUND]);
    if (shape) {
        draw_artists_shape(&image, &shape->image);
    } else {
        draw_family(&image, &families[TP_DAB_PUDDLE]);
        draw_family(&image, &families[TP_DAB_SPLAT]);
    }
    return tp_picture_keep(cache, &key, image);
}
