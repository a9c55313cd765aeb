#include "renderer/gpu/target.h"

static const struct {
    const char *name;
    size_t bytes;
    GLenum sized;
    GLenum format;
    GLenum type;
    GLenum attachment;
} formats[] = {
    [TP_COLOR_RGBA8] = {"8bit", 4, GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, GL_COLOR_ATTACHMENT0},
    [TP_COLOR_HALF] = {"half", 8, GL_RGBA16F, GL_RGBA, GL_HALF_FLOAT, GL_COLOR_ATTACHMENT0},
    [TP_COLOR_FLOAT] = {"float", 16, GL_RGBA32F, GL_RGBA, GL_FLOAT, GL_COLOR_ATTACHMENT0},
    [TP_COLOR_NONE] = {"depth", 4, GL_DEPTH_COMPONENT24, GL_DEPTH_COMPONENT, GL_UNSIGNED_INT,
                       GL_DEPTH_ATTACHMENT},
};

static void attach_renderbuffer(struct tp_target *target, bool depth)
{
    const struct tp_target_spec *spec = &target->spec;
    GLenum format = depth ? GL_DEPTH24_STENCIL8 : formats[spec->color].sized;
    GLuint *name = &target->renderbuffers[depth];
    tp_gl.GenRenderbuffers(1, name);
    tp_gl.BindRenderbuffer(GL_RENDERBUFFER, *name);
    if (spec->samples > 1) {
        tp_gl.RenderbufferStorageMultisample(GL_RENDERBUFFER, spec->samples, format, spec->width,
                                             spec->height);
    } else {
        tp_gl.RenderbufferStorage(GL_RENDERBUFFER, format, spec->width, spec->height);
    }
    if (depth)
        tp_target_use_depth(target);
    else
        tp_gl.FramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, *name);
}

static void attach_texture(struct tp_target *target, bool sized)
{
    const struct tp_target_spec *spec = &target->spec;
    __typeof__(formats[0]) *format = &formats[spec->color];
    target->texture = (struct tp_texture){.width = spec->width, .height = spec->height};
    tp_gl.GenTextures(1, &target->texture.name);
    tp_texture_bind(&target->texture, &TP_NEAREST);
    tp_gl.TexImage2D(GL_TEXTURE_2D, 0, (GLint)(sized ? format->sized : format->format), spec->width,
                     spec->height, 0, format->format, format->type, NULL);
    tp_gl.FramebufferTexture2D(GL_FRAMEBUFFER, format->attachment, GL_TEXTURE_2D,
                               target->texture.name, 0);
}

static void attach_samples(struct tp_target *target)
{
    const struct tp_target_spec *spec = &target->spec;
    target->texture = (struct tp_texture){.multisampled = true};
    tp_gl.GenTextures(1, &target->texture.name);
    tp_texture_bind(&target->texture, NULL);
    tp_gl.TexStorage2DMultisample(GL_TEXTURE_2D_MULTISAMPLE, spec->samples,
                                  formats[spec->color].sized, spec->width, spec->height, true);
    tp_gl.FramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D_MULTISAMPLE,
                               target->texture.name, 0);
}

static void destroy_target(void *value)
{
    struct tp_target *target = value;
    tp_gl.DeleteFramebuffers(1, &target->framebuffer);
    tp_gl.DeleteRenderbuffers(TP_COUNT(target->renderbuffers), target->renderbuffers);
    tp_gl.DeleteTextures(1, &target->texture.name);
    free(target);
}

static struct tp_target *create_target(struct tp_gpu *gpu, struct tp_target_spec spec,
                                       struct tp_error *error)
{
    struct tp_target *target = TP_NEW(struct tp_target);
    target->spec = spec;
    tp_gl.GenFramebuffers(1, &target->framebuffer);
    tp_gl.BindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    if (spec.samples > 1 && gpu->capabilities.resolves_by_shader)
        attach_samples(target);
    else if (spec.samples > 1)
        attach_renderbuffer(target, false);
    else
        attach_texture(target, gpu->capabilities.gles3);
    if (spec.depth)
        attach_renderbuffer(target, true);
    if (tp_gl.CheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE)
        return target;
    tp_error_set(error, TP_FAULT_TOO_LARGE, "the device cannot make a %dx%d target", spec.width,
                 spec.height);
    gpu->lost = true;
    destroy_target(target);
    return NULL;
}

void tp_target_hash(const struct tp_target_spec *spec, struct tp_hasher *hasher)
{
    int shape[] = {spec->width, spec->height, (int)spec->color, spec->samples, spec->depth};
    TP_HASH(hasher, shape);
}

static struct tp_digest key_of(const struct tp_target_spec *spec, struct tp_hasher name)
{
    tp_target_hash(spec, &name);
    return tp_hasher_end(&name);
}

struct tp_target *tp_target_peek(struct tp_gpu *gpu, struct tp_target_spec spec,
                                 struct tp_hasher name)
{
    struct tp_digest key = key_of(&spec, name);
    return tp_cache_find(gpu->cache, &key);
}

struct tp_target *tp_target_find(struct tp_gpu *gpu, struct tp_target_spec spec,
                                 struct tp_hasher name, struct tp_error *error)
{
    struct tp_digest key = key_of(&spec, name);
    struct tp_target *target = tp_cache_find(gpu->cache, &key);
    if (!target && (target = create_target(gpu, spec, error)))
        tp_cache_add(gpu->cache, &key,
                     (struct tp_cache_item){target, tp_target_bytes(&spec), destroy_target});
    return target;
}

struct tp_target *tp_target_borrow(struct tp_gpu *gpu, struct tp_target_spec spec, const char *pool,
                                   struct tp_error *error)
{
    for (size_t slot = 0;; slot++) {
        struct tp_hasher name = tp_hasher_start(pool);
        TP_HASH(&name, slot);
        struct tp_target *target = tp_target_find(gpu, spec, name, error);
        if (!target)
            return NULL;
        if (!target->taken) {
            target->taken = true;
            return target;
        }
    }
}

size_t tp_target_bytes(const struct tp_target_spec *spec)
{
    size_t per_sample = formats[spec->color].bytes + (spec->depth ? 4U : 0U);
    size_t samples = spec->samples > 1 ? (size_t)spec->samples : 1;
    return (size_t)spec->width * (size_t)spec->height * samples * per_sample;
}

const char *tp_color_format_name(enum tp_color_format format)
{
    return formats[format].name;
}

void tp_target_bind(struct tp_gpu *gpu, struct tp_target *target)
{
    tp_gl.BindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    target->texture.has_mipmaps = false;
    gpu->bound = target;
}

void tp_target_write(struct tp_target *target, const struct tp_image *image)
{
    tp_texture_bind(&target->texture, &TP_NEAREST);
    tp_gl.TexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, image->width, image->height, GL_RGBA,
                        GL_UNSIGNED_BYTE, image->pixels);
    target->texture.has_mipmaps = false;
}

static void clear(struct tp_color color, GLbitfield buffers)
{
    tp_gl.ColorMask(true, true, true, true);
    tp_gl.DepthMask(true);
    tp_gl.ClearColor(color.r, color.g, color.b, color.a);
    tp_gl.Clear(buffers);
}

void tp_target_clear(struct tp_color color)
{
    clear(color, GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
}

void tp_target_clear_color(struct tp_color color)
{
    clear(color, GL_COLOR_BUFFER_BIT);
}

void tp_target_invalidate(const struct tp_gpu *gpu, const struct tp_target *target, bool wholly)
{
    const GLenum attachments[] = {GL_DEPTH_ATTACHMENT, GL_STENCIL_ATTACHMENT,
                                  formats[target->spec.color].attachment};
    int first = target->spec.depth ? 0 : 2;
    int count = (wholly ? 3 : 2) - first;
    if (!count || !(gpu->capabilities.invalidates || gpu->capabilities.discards))
        return;
    tp_gl.BindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    (gpu->capabilities.invalidates ? tp_gl.InvalidateFramebuffer : tp_gl.DiscardFramebufferEXT)(
        GL_FRAMEBUFFER, count, &attachments[first]);
}

void tp_target_use_depth(const struct tp_target *owner)
{
    GLuint name = owner->renderbuffers[1];
    tp_gl.FramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, name);
    tp_gl.FramebufferRenderbuffer(GL_FRAMEBUFFER, GL_STENCIL_ATTACHMENT, GL_RENDERBUFFER, name);
}

void tp_target_blit(const struct tp_target *source, struct tp_pixel_box box)
{
    GLbitfield buffer =
        source->spec.color == TP_COLOR_NONE ? GL_DEPTH_BUFFER_BIT : GL_COLOR_BUFFER_BIT;
    tp_gl.BindFramebuffer(GL_READ_FRAMEBUFFER, source->framebuffer);
    tp_gl.BlitFramebuffer(box.min[0], box.min[1], box.max[0], box.max[1], box.min[0], box.min[1],
                          box.max[0], box.max[1], buffer, GL_NEAREST);
}

static void copy_image(GLuint to, GLuint from, GLenum kind, const struct tp_target_spec *spec)
{
    tp_gl.CopyImageSubData(from, kind, 0, 0, 0, 0, to, kind, 0, 0, 0, 0, spec->width, spec->height,
                           1);
}

void tp_target_copy_depth(struct tp_target *to, const struct tp_target *from)
{
    if (to->spec.depth && from->spec.depth)
        copy_image(to->renderbuffers[1], from->renderbuffers[1], GL_RENDERBUFFER, &to->spec);
}

void tp_target_copy(struct tp_target *to, struct tp_target *from)
{
    if (!to->texture.name) {
        copy_image(to->renderbuffers[0], from->renderbuffers[0], GL_RENDERBUFFER, &to->spec);
        return;
    }
    /* A texture is copied only if it could be sampled as it is set. */
    tp_texture_bind(&from->texture, &TP_NEAREST);
    tp_texture_bind(&to->texture, &TP_NEAREST);
    copy_image(to->texture.name, from->texture.name,
               to->texture.multisampled ? GL_TEXTURE_2D_MULTISAMPLE : GL_TEXTURE_2D, &to->spec);
    to->texture.has_mipmaps = false;
}

void tp_target_read(const struct tp_target *target, int first_row, int rows, struct tp_image *image)
{
    tp_target_read_box(target, (int[]){0, first_row}, (int[]){target->spec.width, first_row + rows},
                       image);
}

void tp_target_read_box(const struct tp_target *target, const int min[2], const int max[2],
                        struct tp_image *image)
{
    tp_image_init(image, max[0] - min[0], max[1] - min[1]);
    tp_gl.BindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    tp_gl.ReadPixels(min[0], min[1], image->width, image->height, GL_RGBA, GL_UNSIGNED_BYTE,
                     image->pixels);
}
