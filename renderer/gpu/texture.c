#include "renderer/gpu/texture.h"

static void destroy_texture(void *value)
{
    struct tp_texture *texture = value;
    tp_gl.DeleteTextures(1, &texture->name);
    free(texture);
}

/* GLES 2.0 can neither repeat nor mipmap a side that is not a power of two. */
static int fit_side(const struct tp_gpu *gpu, int side, const struct tp_sampling *sampling)
{
    bool is_plain = !sampling->mipmaps && !sampling->edges[0] && !sampling->edges[1];
    int fitted = gpu->tier->api == TP_API_GLES2 && !is_plain ? 1 : side;
    while (fitted < side)
        fitted *= 2;
    int limit = tp_tier_texture_side(gpu->tier, gpu->capabilities.max_size);
    while (fitted > limit && gpu->tier->api == TP_API_GLES2 && !is_plain)
        fitted /= 2;
    return fitted < limit ? fitted : limit;
}

struct tp_texture *tp_texture_of(struct tp_gpu *gpu, const struct tp_picture *picture,
                                 const struct tp_sampling *sampling)
{
    int width = fit_side(gpu, picture->image.width, sampling);
    int height = fit_side(gpu, picture->image.height, sampling);
    GLint format = sampling->srgb && gpu->tier->api != TP_API_GLES2 ? GL_SRGB8_ALPHA8 : GL_RGBA;
    struct tp_hasher hasher = tp_hasher_start("texture");
    TP_HASH(&hasher, format);
    TP_HASH(&hasher, picture->key);
    TP_HASH(&hasher, width);
    TP_HASH(&hasher, height);
    struct tp_digest key = tp_hasher_end(&hasher);
    struct tp_texture *texture = tp_cache_find(gpu->cache, &key);
    if (texture)
        return texture;

    struct tp_image fitted = {0};
    if (width != picture->image.width || height != picture->image.height) {
        tp_image_init(&fitted, width, height);
        tp_image_resample(&picture->image, &fitted);
    }
    texture = TP_NEW(struct tp_texture);
    *texture = (struct tp_texture){.width = width, .height = height};
    tp_gl.GenTextures(1, &texture->name);
    tp_gl.BindTexture(GL_TEXTURE_2D, texture->name);
    tp_gl.TexImage2D(GL_TEXTURE_2D, 0, format, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                     fitted.pixels ? fitted.pixels : picture->image.pixels);
    tp_image_finish(&fitted);
    size_t bytes_with_mipmaps = (size_t)width * (size_t)height * 16 / 3;
    return tp_cache_add(gpu->cache, &key,
                        (struct tp_cache_item){texture, bytes_with_mipmaps, destroy_texture});
}

static void set(GLenum parameter, GLenum value)
{
    tp_gl.TexParameteri(GL_TEXTURE_2D, parameter, (GLint)value);
}

void tp_texture_bind(struct tp_texture *texture, const struct tp_sampling *sampling)
{
    static const GLenum wraps[] = {GL_CLAMP_TO_EDGE, GL_REPEAT, GL_MIRRORED_REPEAT};
    tp_gl.BindTexture(texture->multisampled ? GL_TEXTURE_2D_MULTISAMPLE : GL_TEXTURE_2D,
                      texture->name);
    if (texture->multisampled)
        return;
    if (sampling->mipmaps && !texture->has_mipmaps) {
        tp_gl.GenerateMipmap(GL_TEXTURE_2D);
        texture->has_mipmaps = true;
    }
    GLenum filter = sampling->nearest ? GL_NEAREST : GL_LINEAR;
    GLenum mipmap_filter = sampling->nearest ? GL_NEAREST_MIPMAP_LINEAR : GL_LINEAR_MIPMAP_LINEAR;
    if (sampling->one_level)
        mipmap_filter = sampling->nearest ? GL_NEAREST_MIPMAP_NEAREST : GL_LINEAR_MIPMAP_NEAREST;
    set(GL_TEXTURE_MAG_FILTER, filter);
    set(GL_TEXTURE_MIN_FILTER, sampling->mipmaps ? mipmap_filter : filter);
    set(GL_TEXTURE_WRAP_S, wraps[sampling->edges[0]]);
    set(GL_TEXTURE_WRAP_T, wraps[sampling->edges[1]]);
    if (sampling->compare != texture->compares) {
        set(GL_TEXTURE_COMPARE_MODE, sampling->compare ? GL_COMPARE_REF_TO_TEXTURE : GL_NONE);
        texture->compares = sampling->compare;
    }
}
