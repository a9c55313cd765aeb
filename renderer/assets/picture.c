#include "renderer/assets/picture.h"

#include "renderer/assets/cube.h"

static void destroy_picture(void *value)
{
    struct tp_picture *picture = value;
    tp_image_finish(&picture->image);
    free(picture);
}

/* A way to read a file. */
struct reading {
    const char *name;
    bool (*decode)(struct tp_bytes file, struct tp_image *image, struct tp_error *error);
};

static const struct reading upright = {"picture", tp_image_decode};
static const struct reading unturned = {"unturned picture", tp_image_decode_unturned};
static const struct reading cube = {"cube", tp_cube_decode};

static struct tp_digest key_of(const struct reading *reading, const struct tp_digest *file)
{
    return tp_digest_derive(reading->name, file, sizeof(*file));
}

static bool is_of(const struct tp_picture *picture, const struct tp_digest *file)
{
    const struct tp_digest keys[] = {key_of(&upright, file), key_of(&unturned, file),
                                     key_of(&cube, file)};
    bool found = false;
    for (size_t i = 0; i < TP_COUNT(keys); i++) {
        struct tp_digest flipped = tp_flipped_key(&keys[i]);
        found |=
            tp_digest_equal(&picture->key, &keys[i]) || tp_digest_equal(&picture->key, &flipped);
    }
    return found;
}

const char *tp_picture_file(const struct tp_picture *picture, const struct tp_digest_map *files)
{
    TP_EACH (file, *files) {
        if (is_of(picture, &file->digest))
            return file->name;
    }
    return NULL;
}

struct tp_digest tp_flipped_key(const struct tp_digest *key)
{
    return tp_digest_derive("flipped picture", key, sizeof(*key));
}

const struct tp_picture *tp_picture_keep(struct tp_cache *cache, const struct tp_digest *key,
                                         struct tp_image image)
{
    struct tp_picture *picture = TP_NEW(struct tp_picture);
    *picture = (struct tp_picture){*key, image, tp_image_is_opaque(&image)};
    return tp_cache_add(cache, key,
                        (struct tp_cache_item){picture, tp_image_bytes(&image), destroy_picture});
}

const struct tp_picture *tp_picture_decode(struct tp_cache *cache, struct tp_bytes file,
                                           const struct tp_digest *digest, struct tp_error *error)
{
    struct tp_digest key = key_of(&unturned, digest);
    const struct tp_picture *picture = tp_cache_find(cache, &key);
    struct tp_image image = {0};
    return picture || !unturned.decode(file, &image, error) ? picture
                                                            : tp_picture_keep(cache, &key, image);
}

static const struct tp_picture *load(struct tp_loader *loader, const char *path,
                                     const struct reading *reading, struct tp_error *error)
{
    const struct tp_digest *digest = tp_loader_find(loader, path, error);
    if (!digest)
        return NULL;
    struct tp_digest key = key_of(reading, digest);
    const struct tp_picture *picture = tp_cache_find(loader->cache, &key);
    struct tp_buffer file = {0};
    if (picture || !tp_loader_read(loader, path, &file, error))
        return picture;

    struct tp_image image = {0};
    if (reading->decode(tp_buffer_bytes(&file), &image, error))
        picture = tp_picture_keep(loader->cache, &key, image);
    else
        tp_error_prefix(error, "%s", path);
    tp_buffer_finish(&file);
    return picture;
}

const struct tp_picture *tp_picture_load(struct tp_loader *loader, const char *path,
                                         struct tp_error *error)
{
    return load(loader, path, tp_is_cube_path(path) ? &cube : &upright, error);
}

const struct tp_picture *tp_picture_load_unturned(struct tp_loader *loader, const char *path,
                                                  struct tp_error *error)
{
    return load(loader, path, &unturned, error);
}
