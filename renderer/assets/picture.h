/* Images that surfaces and effects sample. They belong to the loader's cache. */
#pragma once

#include "common/image/image.h"
#include "renderer/assets/loader.h"

/* Row 0 lies at v = 0. */
struct tp_picture {
    struct tp_digest key; /* equal keys mean equal pixels */
    struct tp_image image;
    bool opaque;
};

static inline bool tp_is_cube_path(const char *path)
{
    return tp_name_index(TP_NAMES("cube"), tp_path_extension(path)) == 0;
}

/* An image of the request, or a .cube table as its strip. */
const struct tp_picture *tp_picture_load(struct tp_loader *loader, const char *path,
                                         struct tp_error *error);
/* A model's own texture. Its UVs were laid over the rows as stored, so EXIF does not turn it. */
const struct tp_picture *tp_picture_load_unturned(struct tp_loader *loader, const char *path,
                                                  struct tp_error *error);
/* The same from a file that is at hand, and has this hash. */
const struct tp_picture *tp_picture_decode(struct tp_cache *cache, struct tp_bytes file,
                                           const struct tp_digest *digest, struct tp_error *error);
/* The key of the picture that is another upside down. */
struct tp_digest tp_flipped_key(const struct tp_digest *key);
/* The one among `files` that it was decoded from, either way up; or NULL. */
const char *tp_picture_file(const struct tp_picture *picture, const struct tp_digest_map *files);
/* Takes over `image`, and keeps it under `key`, which must be new to the cache. */
const struct tp_picture *tp_picture_keep(struct tp_cache *cache, const struct tp_digest *key,
                                         struct tp_image image);
