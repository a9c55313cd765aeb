#include "renderer/effects/water/textures.h"

#include "renderer/assets/caustics.h"
#include "renderer/assets/noise.h"

enum {
    SIZE = 256,
    LARGEST_PACKED_SIZE = 2048,
};

enum channel {
    FOAM,
    DISTORTION_U,
    DISTORTION_V,
    MARBLE,
    CHANNELS,
};

/* The distortion is faint, so it is stored stronger than it is, to use all of 8 bits. */
static const float distortion_boost = 2.5F;
static const float distortion_deviation = 0.057F;

/* Thin bright veins where smooth noise passes through its mean. */
static void marble(struct tp_noise *noise)
{
    tp_noise_normalize(noise, 0, 1);
    for (int i = 0; i < noise->size * noise->size; i++)
        noise->values[i] = 1 / (1 + 1.6F * fabsf(noise->values[i]));
    tp_noise_normalize(noise, 0.39F, 0.24F);
}

static void generate(enum channel channel, struct tp_image *image)
{
    static const struct tp_octaves recipes[CHANNELS] = {
        [FOAM] = {.seed = 11, .cells = 16, .count = 2, .gain = 0.35F},
        [DISTORTION_U] = {.seed = 23, .cells = 5, .count = 2, .gain = 0.3F},
        [DISTORTION_V] = {.seed = 37, .cells = 5, .count = 2, .gain = 0.3F},
        [MARBLE] = {.seed = 41, .cells = 4, .count = 3, .gain = 0.3F},
    };
    struct tp_noise noise;
    tp_noise_init(&noise, image->width);
    tp_noise_add(&noise, recipes[channel]);
    if (channel == MARBLE)
        marble(&noise);
    else if (channel == FOAM)
        tp_noise_normalize(&noise, 0.5F, 0.138F);
    else
        tp_noise_normalize(&noise, 0.5F, distortion_deviation * distortion_boost);
    for (int i = 0; i < noise.size * noise.size; i++)
        image->pixels[4 * i + (int)channel] = tp_to_byte(noise.values[i]);
    tp_noise_finish(&noise);
}

static void copy_channel(const struct tp_image *source, enum channel channel,
                         struct tp_image *image)
{
    struct tp_image fitted;
    tp_image_init(&fitted, image->width, image->height);
    tp_image_resample(source, &fitted);
    for (size_t i = 0; i < tp_image_bytes(image); i += 4)
        image->pixels[i + channel] = fitted.pixels[i + (channel == DISTORTION_V)];
    tp_image_finish(&fitted);
}

static const struct tp_picture *pack(const struct tp_picture *const sources[CHANNELS],
                                     struct tp_cache *cache)
{
    struct tp_hasher hasher = tp_hasher_start("water noise");
    int size = SIZE;
    for (int channel = 0; channel < CHANNELS; channel++) {
        const struct tp_picture *source = sources[channel];
        struct tp_digest key = source ? source->key : (struct tp_digest){0};
        TP_HASH(&hasher, key);
        while (source && size < LARGEST_PACKED_SIZE &&
               (size < source->image.width || size < source->image.height))
            size *= 2;
    }
    struct tp_digest key = tp_hasher_end(&hasher);
    const struct tp_picture *packed = tp_cache_find(cache, &key);
    if (packed)
        return packed;

    struct tp_image image;
    tp_image_init(&image, size, size);
    for (enum channel channel = 0; channel < CHANNELS; channel++) {
        if (sources[channel])
            copy_channel(&sources[channel]->image, channel, &image);
        else
            generate(channel, &image);
    }
    return tp_picture_keep(cache, &key, image);
}

bool tp_water_textures_load(struct tp_water_textures *textures, const struct tp_water *water,
                            struct tp_loader *loader, struct tp_error *error)
{
    const struct tp_picture *sources[CHANNELS] = {0};
    const struct tp_picture *caustics = NULL;
    const struct {
        const char *path;
        const char *pointer;
        const struct tp_picture **picture;
    } images[] = {
        {water->noise.texture.text, "/noise/texture", &sources[FOAM]},
        {water->noise.distortion_texture.text, "/noise/distortion_texture", &sources[DISTORTION_U]},
        {water->ripples.texture.text, "/ripples/texture", &sources[MARBLE]},
        {water->caustics.texture.text, "/caustics/texture", &caustics},
    };
    for (size_t i = 0; i < TP_COUNT(images); i++) {
        if (!images[i].path)
            continue;
        *images[i].picture = tp_picture_load(loader, images[i].path, error);
        if (!*images[i].picture) {
            tp_error_locate(error, "%s", images[i].pointer);
            return false;
        }
    }
    sources[DISTORTION_V] = sources[DISTORTION_U];
    *textures = (struct tp_water_textures){
        .noise = pack(sources, loader->cache),
        .distortion_gain = sources[DISTORTION_U] ? 1 : 1 / distortion_boost,
        .generated = !sources[FOAM] && !sources[DISTORTION_U] && !sources[MARBLE],
    };
    if (water->caustics.enabled)
        textures->caustics = caustics ? caustics : tp_caustic_picture(loader->cache);
    return true;
}
