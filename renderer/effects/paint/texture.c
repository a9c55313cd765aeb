#include "renderer/effects/paint/texture.h"

#include "renderer/assets/caustics.h"
#include "renderer/assets/noise.h"
#include "renderer/effects/paint/splat.h"

enum {
    SLIME_SIDE = 256,
    LARGEST_SLIME_SIDE = 2048,
    BUBBLES = 70,
    BUBBLE_SEED = 74
};

static const struct tp_octaves LUMPS = {.seed = 71, .cells = 4, .count = 2, .gain = 0.25F};
static const struct tp_octaves SWIRLS[] = {{72, 3, 2, 0.35F}, {73, 3, 2, 0.35F}};
static const float SWIRL_TEXELS = 6; /* the deviation of the warp that makes lumps look poured */
static const float HEIGHT_DEVIATION = 0.2F;
static const float STEEPNESS = 28;         /* texels that a height of 1 stands for */
static const float SMALLEST_BUBBLE = 2.5F; /* radii, in texels */
static const float LARGEST_BUBBLE = 7;
static const float BUBBLE_HEIGHT = 0.35F; /* in radii */

static float noise_at(const struct tp_noise *noise, vec2s texel)
{
    vec2s corner = tp_vec2(floorf(texel.x), floorf(texel.y));
    float sum = 0;
    for (int i = 0; i < 4; i++) {
        int right = i % 2;
        int down = i / 2;
        float weight =
            fabsf(corner.x + (float)!right - texel.x) * fabsf(corner.y + (float)!down - texel.y);
        unsigned x = (unsigned)((int)corner.x + right) % SLIME_SIDE;
        unsigned y = (unsigned)((int)corner.y + down) % SLIME_SIDE;
        sum += weight * noise->values[y * SLIME_SIDE + x];
    }
    return sum;
}

/* Small domes, which catch the light as specks. */
static void add_bubbles(struct tp_noise *heights)
{
    for (uint32_t i = 0; i < BUBBLES; i++) {
        uint32_t seed = tp_mix(BUBBLE_SEED, i);
        float radius =
            glm_lerp(SMALLEST_BUBBLE, LARGEST_BUBBLE, tp_random(seed, 0) * tp_random(seed, 1));
        uint32_t left = tp_mix(seed, 2) % SLIME_SIDE;
        uint32_t top = tp_mix(seed, 3) % SLIME_SIDE;
        for (uint32_t y = 0; (float)y < 2 * radius; y++) {
            for (uint32_t x = 0; (float)x < 2 * radius; x++) {
                vec2s offset = tp_vec2((float)x / radius - 1, (float)y / radius - 1);
                float dome = glm_max(1 - glms_vec2_norm2(offset), 0);
                heights->values[(top + y) % SLIME_SIDE * SLIME_SIDE + (left + x) % SLIME_SIDE] +=
                    BUBBLE_HEIGHT * radius * dome * dome / STEEPNESS;
            }
        }
    }
}

static void make_heights(struct tp_noise *heights)
{
    struct tp_noise fields[3];
    for (int i = 0; i < 3; i++) {
        tp_noise_init(&fields[i], SLIME_SIDE);
        tp_noise_add(&fields[i], i < 2 ? SWIRLS[i] : LUMPS);
        tp_noise_normalize(&fields[i], 0, SWIRL_TEXELS);
    }
    tp_noise_init(heights, SLIME_SIDE);
    for (int y = 0, i = 0; y < SLIME_SIDE; y++) {
        for (int x = 0; x < SLIME_SIDE; x++, i++) {
            heights->values[i] = noise_at(&fields[2], tp_vec2((float)x + fields[0].values[i],
                                                              (float)y + fields[1].values[i]));
        }
    }
    tp_noise_normalize(heights, 0.5F, HEIGHT_DEVIATION);
    add_bubbles(heights);
    for (int i = 0; i < 3; i++)
        tp_noise_finish(&fields[i]);
}

static void generate_slime(struct tp_image *image)
{
    struct tp_noise heights;
    make_heights(&heights);
    tp_image_init(image, SLIME_SIDE, SLIME_SIDE);
    for (int y = 0; y < SLIME_SIDE; y++) {
        for (int x = 0; x < SLIME_SIDE; x++) {
            vec2s texel = tp_vec2((float)x, (float)y);
            vec3s normal = tp_vec3(0, 0, 2 / STEEPNESS);
            for (int axis = 0; axis < 2; axis++) {
                vec2s step = tp_vec2((float)!axis, (float)axis);
                normal.raw[axis] = noise_at(&heights, glms_vec2_sub(texel, step)) -
                                   noise_at(&heights, glms_vec2_add(texel, step));
            }
            normal = glms_vec3_normalize(normal);
            uint8_t *pixel = tp_image_at(image, x, y);
            pixel[0] = tp_to_byte(0.5F + normal.x / 2);
            pixel[1] = tp_to_byte(0.5F + normal.y / 2);
            pixel[TP_SLIME_ALBEDO] = tp_to_byte(noise_at(&heights, texel));
            pixel[3] = UINT8_MAX;
        }
    }
    tp_noise_finish(&heights);
}

static int side_for(int side, const struct tp_picture *picture)
{
    while (picture && side < LARGEST_SLIME_SIDE &&
           (side < picture->image.width || side < picture->image.height))
        side *= 2;
    return side;
}

/* An artist's albedo and normals go into the one picture, so that shading reads both at once. */
static const struct tp_picture *slime_picture(struct tp_cache *cache,
                                              const struct tp_picture *albedo,
                                              const struct tp_picture *normals)
{
    static const struct tp_digest none;
    struct tp_digest sources[] = {albedo ? albedo->key : none, normals ? normals->key : none};
    struct tp_digest key = tp_digest_derive("slime", sources, sizeof(sources));
    const struct tp_picture *picture = tp_cache_find(cache, &key);
    if (picture)
        return picture;

    struct tp_image generated;
    generate_slime(&generated);
    int side = side_for(side_for(SLIME_SIDE, albedo), normals);
    struct tp_image image;
    struct tp_image shades;
    tp_image_init(&image, side, side);
    tp_image_init(&shades, side, side);
    tp_image_resample(normals ? &normals->image : &generated, &image);
    tp_image_resample(albedo ? &albedo->image : &generated, &shades);
    for (size_t i = 0; i < tp_image_bytes(&image); i += 4) {
        /* V runs down a picture, and a normal map's green points up it. */
        if (normals)
            image.pixels[i + 1] = UINT8_MAX - image.pixels[i + 1];
        image.pixels[i + TP_SLIME_ALBEDO] = shades.pixels[albedo ? i : i + TP_SLIME_ALBEDO];
        image.pixels[i + 3] = UINT8_MAX;
    }
    tp_image_finish(&shades);
    tp_image_finish(&generated);
    return tp_picture_keep(cache, &key, image);
}

bool tp_paint_pictures_load(struct tp_paint_pictures *pictures, const struct tp_paint_scene *scene,
                            struct tp_loader *loader, struct tp_error *error)
{
    const struct tp_picture *albedo = NULL;
    const struct tp_picture *normals = NULL;
    const struct tp_picture *splat = NULL;
    *pictures = (struct tp_paint_pictures){0};
    const struct {
        const char *field;
        const char *path;
        const struct tp_picture **picture;
    } files[] = {
        {"albedo_texture", scene->paint.albedo_texture.text, &albedo},
        {"normal_texture", scene->paint.normal_texture.text, &normals},
        {"splat_texture", scene->paint.splat_texture.text, &splat},
        {"caustic_texture", scene->paint.caustic_texture.text, &pictures->caustics},
    };
    bool loaded = true;
    for (size_t i = 0; i < TP_COUNT(files); i++) {
        if (!files[i].path || (*files[i].picture = tp_picture_load(loader, files[i].path, error)))
            continue;
        loaded = false;
        tp_error_locate(error, "/paint/%s", files[i].field);
        if (error->fault != TP_FAULT_MISSING_FILES)
            break;
    }
    if (!loaded)
        return false;

    pictures->slime = slime_picture(loader->cache, albedo, normals);
    pictures->splats = tp_splat_picture(loader->cache, splat);
    TP_EACH (gun, scene->guns) {
        if (gun->kind == TP_GUN_WATER && !pictures->caustics)
            pictures->caustics = tp_caustic_picture(loader->cache);
    }
    return true;
}
