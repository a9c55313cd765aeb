#include "renderer/assets/generated.h"

#include <string.h>

#include "renderer/assets/noise.h"

enum {
    GRADIENT_WIDTH = 256
};

static const float octave_gain = 0.5F;

static void set_texel(const struct tp_image *image, int x, int y, vec4s color)
{
    for (int channel = 0; channel < 4; channel++)
        tp_image_at(image, x, y)[channel] = tp_to_byte(color.raw[channel]);
}

/* Steps each need a width, so evenly spread ones stop short of the end. */
static float place_of(const struct tp_uniform *uniform, size_t index)
{
    const struct tp_gradient_stop *stop = &uniform->gradient.items[index];
    size_t spans = uniform->gradient.count - (uniform->track.easing != TP_EASING_STEP);
    return stop->has_at ? stop->at : (float)index / fmaxf((float)spans, 1);
}

static vec4s color_at(const struct tp_uniform *uniform, float at)
{
    vec4s color = {{at, at, at, 1}};
    for (size_t i = 0; i < uniform->gradient.count; i++) {
        struct tp_color stop = uniform->gradient.items[i].color;
        float end = place_of(uniform, i);
        float start = i && uniform->track.easing != TP_EASING_STEP ? place_of(uniform, i - 1) : end;
        float share = start < end ? glm_clamp_zo((at - start) / (end - start)) : (float)(at >= end);
        if (uniform->track.easing == TP_EASING_SMOOTH)
            share = glm_smooth(share);
        color = glms_vec4_lerp(color, (vec4s){{stop.r, stop.g, stop.b, stop.a}}, i ? share : 1);
    }
    return color;
}

static void add_cells(struct tp_noise *noise, struct tp_octaves octaves)
{
    float weight = 1;
    for (int octave = 0; octave < octaves.count; octave++) {
        for (int i = 0; i < noise->size * noise->size; i++) {
            int row = i / noise->size;
            vec2s point =
                glms_vec2_divs(tp_vec2((float)(i % noise->size), (float)row), (float)noise->size);
            noise->values[i] += weight * tp_voronoi(tp_mix(octaves.seed, (uint32_t)octave),
                                                    octaves.cells << octave, point)
                                             .x;
        }
        weight *= octaves.gain;
    }
}

/* From exactly 0 to 1. Octaves finer than two pixels are left out. */
static void make_noise(struct tp_noise *noise, const struct tp_noise_recipe *recipe)
{
    struct tp_octaves octaves = {(uint32_t)recipe->seed, recipe->cells, 1, octave_gain};
    while (octaves.count < recipe->octaves && octaves.cells << octaves.count <= recipe->size / 2)
        octaves.count++;
    tp_noise_init(noise, recipe->size);
    (recipe->kind == TP_NOISE_CELLS ? add_cells : tp_noise_add)(noise, octaves);
    float low = FLT_MAX;
    float high = -FLT_MAX;
    for (int i = 0; i < noise->size * noise->size; i++) {
        low = fminf(low, noise->values[i]);
        high = fmaxf(high, noise->values[i]);
    }
    for (int i = 0; i < noise->size * noise->size; i++)
        noise->values[i] = (noise->values[i] - low) / fmaxf(high - low, FLT_MIN);
}

static float height_at(const struct tp_noise *noise, int x, int y)
{
    return noise
        ->values[(y + noise->size) % noise->size * noise->size + (x + noise->size) % noise->size];
}

/* Green points up the picture, as in glTF and Godot. */
static vec4s normal_at(const struct tp_noise *noise, const struct tp_noise_recipe *recipe, int x,
                       int y)
{
    float scale = recipe->bump * (float)recipe->size / (float)recipe->cells / 2;
    vec3s normal = glms_vec3_normalize(
        tp_vec3(scale * (height_at(noise, x - 1, y) - height_at(noise, x + 1, y)),
                scale * (height_at(noise, x, y + 1) - height_at(noise, x, y - 1)), 1));
    return glms_vec4(glms_vec3_adds(glms_vec3_scale(normal, 0.5F), 0.5F), 1);
}

static void draw_noise(struct tp_image *image, const struct tp_uniform *uniform)
{
    const struct tp_noise_recipe *recipe = &uniform->noise;
    struct tp_noise noise;
    make_noise(&noise, recipe);
    tp_image_init(image, noise.size, noise.size);
    for (int y = 0; y < noise.size; y++) {
        for (int x = 0; x < noise.size; x++)
            set_texel(image, x, y,
                      recipe->bump > 0 ? normal_at(&noise, recipe, x, y)
                                       : color_at(uniform, height_at(&noise, x, y)));
    }
    tp_noise_finish(&noise);
}

/* It passes from one flat noise to the next along its depth, and so comes round to the first. */
static void draw_volume(struct tp_image *image, const struct tp_uniform *uniform)
{
    enum {
        SIDE = TP_VOLUME_GRID * TP_VOLUME_GRID
    };
    struct tp_noise_recipe recipe = uniform->noise;
    recipe.size = SIDE;
    struct tp_noise *layers = tp_alloc((size_t)recipe.cells, sizeof(*layers));
    for (int i = 0; i < recipe.cells; i++) {
        recipe.seed = (int)(tp_mix((uint32_t)uniform->noise.seed, (uint32_t)i) >> 1);
        make_noise(&layers[i], &recipe);
    }
    tp_image_init(image, SIDE * TP_VOLUME_GRID, SIDE * TP_VOLUME_GRID);
    for (int y = 0; y < image->height; y++) {
        for (int x = 0; x < image->width; x++) {
            int depth = (y / SIDE * TP_VOLUME_GRID + x / SIDE) * recipe.cells;
            float height =
                glm_smoothinterp(height_at(&layers[depth / SIDE], x, y),
                                 height_at(&layers[(depth / SIDE + 1) % recipe.cells], x, y),
                                 (float)(depth % SIDE) / SIDE);
            set_texel(image, x, y, color_at(uniform, height));
        }
    }
    for (int i = 0; i < recipe.cells; i++)
        tp_noise_finish(&layers[i]);
    free(layers);
}

static struct tp_digest key_of(const struct tp_uniform *uniform, bool is_volume)
{
    const struct tp_noise_recipe *noise = &uniform->noise;
    int numbers[] = {
        noise->enabled, (int)noise->kind,          noise->seed, noise->cells, noise->octaves,
        noise->size,    (int)uniform->track.easing};
    struct tp_hasher hasher = tp_hasher_start("generated picture");
    TP_HASH(&hasher, numbers);
    TP_HASH(&hasher, is_volume);
    TP_HASH(&hasher, noise->bump);
    for (size_t i = 0; i < uniform->gradient.count; i++) {
        float at = place_of(uniform, i);
        TP_HASH(&hasher, at);
        TP_HASH(&hasher, uniform->gradient.items[i].color);
    }
    return tp_hasher_end(&hasher);
}

const struct tp_picture *tp_generated_picture(struct tp_cache *cache,
                                              const struct tp_uniform *uniform, bool is_volume)
{
    struct tp_digest key = key_of(uniform, is_volume);
    const struct tp_picture *known = tp_cache_find(cache, &key);
    if (known)
        return known;
    struct tp_image image;
    if (uniform->noise.enabled && is_volume) {
        draw_volume(&image, uniform);
    } else if (uniform->noise.enabled) {
        draw_noise(&image, uniform);
    } else {
        tp_image_init(&image, GRADIENT_WIDTH, 1);
        for (int x = 0; x < GRADIENT_WIDTH; x++)
            set_texel(&image, x, 0, color_at(uniform, (float)x / (GRADIENT_WIDTH - 1)));
    }
    return tp_picture_keep(cache, &key, image);
}

const struct tp_picture *tp_solid_picture(struct tp_cache *cache, const double *color)
{
    vec4s texel = {{(float)color[0], (float)color[1], (float)color[2], (float)color[3]}};
    struct tp_digest key = tp_digest_derive("solid picture", &texel, sizeof(texel));
    const struct tp_picture *known = tp_cache_find(cache, &key);
    if (known)
        return known;
    struct tp_image image;
    tp_image_init(&image, 1, 1);
    set_texel(&image, 0, 0, texel);
    return tp_picture_keep(cache, &key, image);
}

const struct tp_picture *tp_flipped_picture(struct tp_cache *cache,
                                            const struct tp_picture *picture)
{
    struct tp_digest key = tp_flipped_key(&picture->key);
    const struct tp_picture *known = tp_cache_find(cache, &key);
    if (known)
        return known;
    struct tp_image image;
    tp_image_init(&image, picture->image.width, picture->image.height);
    memcpy(image.pixels, picture->image.pixels, tp_image_bytes(&image));
    tp_image_flip(&image);
    return tp_picture_keep(cache, &key, image);
}

/* `place` runs from 0 to 1 along each axis. */
static void look_up_table(const struct tp_image *strip, vec3s place, uint8_t *pixel)
{
    int size = strip->height;
    vec4s sum = {0};
    for (int corner = 0; corner < 8; corner++) {
        int cell[3];
        float weight = 1;
        for (int axis = 0; axis < 3; axis++) {
            float at = place.raw[axis] * (float)(size - 1);
            cell[axis] = (int)fminf(at, (float)(size - 2)) + (corner >> axis & 1);
            weight *= 1 - fabsf(at - (float)cell[axis]);
        }
        const uint8_t *texel = tp_image_at(strip, cell[2] * size + cell[0], cell[1]);
        for (int i = 0; i < 4; i++)
            sum.raw[i] += weight * (float)texel[i];
    }
    for (int i = 0; i < 4; i++)
        pixel[i] = tp_to_byte(sum.raw[i] / UINT8_MAX);
}

const struct tp_picture *tp_resized_table(struct tp_cache *cache, const struct tp_picture *strip,
                                          int size)
{
    struct tp_hasher hasher = tp_hasher_start("resized table");
    TP_HASH(&hasher, strip->key);
    TP_HASH(&hasher, size);
    struct tp_digest key = tp_hasher_end(&hasher);
    const struct tp_picture *known = tp_cache_find(cache, &key);
    if (known)
        return known;
    struct tp_image image;
    tp_image_init(&image, size * size, size);
    for (int y = 0; y < size; y++) {
        for (int x = 0; x < image.width; x++) {
            int square = x / size;
            vec3s cell = tp_vec3((float)(x % size), (float)y, (float)square);
            look_up_table(&strip->image, glms_vec3_divs(cell, (float)(size - 1)),
                          tp_image_at(&image, x, y));
        }
    }
    return tp_picture_keep(cache, &key, image);
}
