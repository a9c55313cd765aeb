#include "renderer/assets/panorama.h"

#include <sys/param.h>

#include "common/color.h"
#include "renderer/assets/radiance.h"

enum {
    LONGEST_SIDE = 2048,
    ROUGH_WIDTH = 128,
    ROUGH_HEIGHT = 64,
    ROUGH_LEVELS = 4,
    SAMPLES = 96,
    MAX_MIPMAPS = 12,
    SKY_HEIGHT = 256,
};

/* As in environment.glsl. */
static const float code_range = 16;

/* Each level is half the one before. */
struct pyramid {
    struct tp_radiance levels[MAX_MIPMAPS];
    int count;
};

static vec3s direction_at(int x, int y, int width, int height)
{
    float turn = TP_TAU_F * (((float)x + 0.5F) / (float)width - 0.5F);
    float fall = GLM_PIf * ((float)y + 0.5F) / (float)height;
    return tp_vec3(sinf(fall) * sinf(turn), cosf(fall), -sinf(fall) * cosf(turn));
}

static vec3s texel_at(const struct tp_radiance *picture, int x, int y)
{
    return picture->texels[MIN(MAX(y, 0), picture->height - 1) * picture->width +
                           (x + picture->width) % picture->width];
}

static vec3s look(const struct tp_radiance *picture, vec3s direction)
{
    float x = (atan2f(direction.x, -direction.z) / TP_TAU_F + 0.5F) * (float)picture->width - 0.5F;
    float y = acosf(glm_clamp(direction.y, -1, 1)) / GLM_PIf * (float)picture->height - 0.5F;
    int left = (int)floorf(x);
    vec3s rows[2];
    for (int i = 0; i < 2; i++) {
        int row = (int)floorf(y) + i;
        rows[i] = glms_vec3_lerp(texel_at(picture, left, row), texel_at(picture, left + 1, row),
                                 x - (float)left);
    }
    return glms_vec3_lerp(rows[0], rows[1], y - floorf(y));
}

static struct pyramid build_pyramid(struct tp_radiance top)
{
    struct pyramid pyramid = {{top}, 1};
    for (const struct tp_radiance *last = pyramid.levels; last->height > 8; last++) {
        struct tp_radiance half = {(last->width + 1) / 2, (last->height + 1) / 2};
        half.texels = tp_alloc((size_t)half.width * (size_t)half.height, sizeof(*half.texels));
        for (int i = 0; i < 4 * half.width * half.height; i++) {
            int x = i / 4 % half.width;
            int y = i / 4 / half.width;
            half.texels[i / 4] = tp_vec3_step(
                half.texels[i / 4], texel_at(last, 2 * x + i % 2, 2 * y + i / 2 % 2), 0.25F);
        }
        pyramid.levels[pyramid.count++] = half;
    }
    return pyramid;
}

/* A square root over a multiplier in alpha: 8 bits a channel, so that every tier can filter it.
 * Filtering errs where the multiplier changes, so all light up to 1 has the same. */
static void encode(vec3s light, uint8_t *texel)
{
    vec3s root = glms_vec3_divs(glms_vec3_sqrt(light), code_range);
    texel[3] = (uint8_t)glm_clamp(ceilf(glms_vec3_max(root) * UINT8_MAX), code_range, UINT8_MAX);
    for (int i = 0; i < 3; i++)
        texel[i] = tp_to_byte(root.raw[i] * UINT8_MAX / (float)texel[3]);
}

/* Samples GGX's lobe round `normal`, each from a level whose texels are as far apart as the samples
 * are, so that a small bright sun leaves no speckles. */
static vec3s mirrored(const struct pyramid *pyramid, vec3s normal, float roughness)
{
    const float golden_turn = 2.399963F;
    float alpha2 = powf(roughness, 4);
    vec3s across = glms_vec3_normalize(tp_vec3(normal.z, 0, -normal.x));
    vec3s along = glms_vec3_cross(normal, across);
    vec4s sum = {0};
    for (int i = 0; i < SAMPLES; i++) {
        float share = ((float)i + 0.5F) / SAMPLES;
        float cosine2 = (1 - share) / (1 + (alpha2 - 1) * share);
        float rise = 2 * cosine2 - 1;
        if (rise <= 0)
            break;
        float aside = sqrtf(1 - rise * rise);
        vec3s direction = tp_vec3_step(glms_vec3_scale(normal, rise), across,
                                       aside * cosf(golden_turn * (float)i));
        direction = tp_vec3_step(direction, along, aside * sinf(golden_turn * (float)i));
        float spacing =
            1.5F * sqrtf(4 * GLM_PIf / (SAMPLES * alpha2)) * (cosine2 * (alpha2 - 1) + 1);
        int level = 0;
        while (level + 1 < pyramid->count &&
               GLM_PIf / (float)pyramid->levels[level].height < spacing)
            level++;
        sum = glms_vec4_muladds(glms_vec4(look(&pyramid->levels[level], direction), 1), rise, sum);
    }
    return glms_vec3_divs(glms_vec3(sum), sum.w);
}

/* Each factor is a spherical harmonic's, with the cosine lobe's weight for its band. */
static void project(const struct pyramid *pyramid, vec3s harmonics[TP_HARMONICS])
{
    static const float weights[TP_HARMONICS] = {
        1, 2, 2, 2, 15 / 4.0F, 15 / 4.0F, 15 / 4.0F, 5 / 16.0F, 15 / 16.0F};
    const struct tp_radiance *level = pyramid->levels;
    while (level->height > ROUGH_HEIGHT)
        level++;
    for (int i = 0; i < ROUGH_WIDTH * ROUGH_HEIGHT; i++) {
        vec3s d = direction_at(i % ROUGH_WIDTH, i / ROUGH_WIDTH, ROUGH_WIDTH, ROUGH_HEIGHT);
        float share = sqrtf(1 - d.y * d.y) * GLM_PI_2f / (ROUGH_WIDTH * ROUGH_HEIGHT);
        float terms[] = {1,
                         d.x,
                         d.y,
                         d.z,
                         d.x * d.y,
                         d.y * d.z,
                         d.z * d.x,
                         3 * d.y * d.y - 1,
                         d.x * d.x - d.z * d.z};
        vec3s light = look(level, d);
        for (int term = 0; term < TP_HARMONICS; term++)
            harmonics[term] =
                tp_vec3_step(harmonics[term], light, share * weights[term] * terms[term]);
    }
}

static int power_of_two(int least)
{
    return least > 1 ? 2 * power_of_two((least + 1) / 2) : 1;
}

static void destroy(void *value)
{
    struct tp_panorama *panorama = value;
    tp_image_finish(&panorama->sharp.image);
    tp_image_finish(&panorama->rough.image);
    free(panorama);
}

/* Takes over `source`. Sides are powers of two, since resampling would spoil the code. */
static const struct tp_panorama *keep(struct tp_cache *cache, const struct tp_digest *key,
                                      struct tp_radiance source)
{
    struct pyramid pyramid = build_pyramid(source);
    struct tp_panorama *panorama = TP_NEW(struct tp_panorama);
    panorama->sharp.key = *key;
    panorama->rough.key = tp_digest_derive("rough", key, sizeof(*key));
    project(&pyramid, panorama->harmonics);

    struct tp_image *sharp = &panorama->sharp.image;
    tp_image_init(sharp, power_of_two(source.width), power_of_two(source.height));
    bool resized = sharp->width != source.width || sharp->height != source.height;
    for (int i = 0; i < sharp->width * sharp->height; i++)
        encode(resized ? look(&source, direction_at(i % sharp->width, i / sharp->width,
                                                    sharp->width, sharp->height))
                       : source.texels[i],
               &sharp->pixels[4 * i]);

    struct tp_image *rough = &panorama->rough.image;
    tp_image_init(rough, MIN(sharp->width, ROUGH_WIDTH), ROUGH_LEVELS * ROUGH_HEIGHT);
    for (int i = 0; i < rough->width * rough->height; i++) {
        int row = i / rough->width;
        int level = row / ROUGH_HEIGHT + 1;
        vec3s normal =
            direction_at(i % rough->width, row % ROUGH_HEIGHT, rough->width, ROUGH_HEIGHT);
        encode(mirrored(&pyramid, normal, (float)level / ROUGH_LEVELS), &rough->pixels[4 * i]);
    }
    for (int i = 0; i < pyramid.count; i++)
        free(pyramid.levels[i].texels);
    return tp_cache_add(
        cache, key,
        (struct tp_cache_item){panorama, tp_image_bytes(sharp) + tp_image_bytes(rough), destroy});
}

const struct tp_panorama *tp_panorama_load(struct tp_loader *loader, const char *path,
                                           struct tp_error *error)
{
    const struct tp_digest *digest = tp_loader_find(loader, path, error);
    if (!digest)
        return NULL;
    struct tp_digest key = tp_digest_derive("panorama", digest, sizeof(*digest));
    const struct tp_panorama *panorama = tp_cache_find(loader->cache, &key);
    struct tp_buffer file = {0};
    if (panorama || !tp_loader_read(loader, path, &file, error))
        return panorama;
    struct tp_radiance source;
    if (tp_radiance_decode(tp_buffer_bytes(&file), LONGEST_SIDE, &source, error))
        panorama = keep(loader->cache, &key, source);
    else
        tp_error_prefix(error, "%s", path);
    tp_buffer_finish(&file);
    return panorama;
}

/* As sky.frag draws it. */
const struct tp_panorama *tp_panorama_of_sky(struct tp_cache *cache, const struct tp_sky *sky)
{
    vec3s values[] = {tp_color_rgb(sky->zenith), tp_color_rgb(sky->horizon), {{sky->height}}};
    struct tp_digest key = tp_digest_derive("sky panorama", values, sizeof(values));
    const struct tp_panorama *panorama = tp_cache_find(cache, &key);
    if (panorama)
        return panorama;
    struct tp_radiance source = {1, SKY_HEIGHT, tp_alloc(SKY_HEIGHT, sizeof(vec3s))};
    for (int y = 0; y < SKY_HEIGHT; y++) {
        float below =
            1 - glm_clamp_zo(direction_at(0, y, 1, SKY_HEIGHT).y / sinf(glm_rad(sky->height)));
        source.texels[y] = tp_rgb_to_linear(glms_vec3_lerp(values[0], values[1], below * below));
    }
    return keep(cache, &key, source);
}
