#include "renderer/gpu/target.h"

static void attach_renderbuffer(struct tp_target *target, bool depth)
{
    const struct tp_target_spec *spec = &target->spec;
    GLenum format = depth ? GL_DEPTH24_STENCIL8 : GL_RGBA8;
    GLuint *name = &target->renderbuffers[depth];
    tp_gl.GenRenderbuffers(1, name);
    tp_gl.BindRenderbuffer(GL_RENDERBUFFER, *name);
    if (spec->samples > 1) {
        tp_gl.RenderbufferStorageMultisample(GL_RENDERBUFFER, spec->samples, format, spec->width,
                                             spec->height);
    } else {
        tp_gl.RenderbufferStorage(GL_RENDERBUFFER, format, spec->width, spec->height);
    }
    tp_gl.FramebufferRenderbuffer(
        GL_FRAMEBUFFER, depth ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, *name);
    if (depth)
        tp_gl.FramebufferRenderbuffer(GL_FRAMEBUFFER, GL_STENCIL_ATTACHMENT, GL_RENDERBUFFER,
                                      *name);
}

static void attach_texture(struct tp_target *target, bool sized)
{
    static const struct {
        GLint sized;
        GLenum format;
        GLenum type;
        GLenum attachment;
    } formats[] = {
        [TP_COLOR_RGBA8] = {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, GL_COLOR_ATTACHMENT0},
        [TP_COLOR_HALF] = {GL_RGBA16F, GL_RGBA, GL_HALF_FLOAT, GL_COLOR_ATTACHMENT0},
        [TP_COLOR_NONE] = {GL_DEPTH_COMPONENT24, GL_DEPTH_COMPONENT, GL_UNSIGNED_INT,
                           GL_DEPTH_ATTACHMENT},
    };
    const struct tp_target_spec *spec = &target->spec;
    __typeof__(formats[0]) *format = &formats[spec->color];
    target->texture = (struct tp_texture){.width = spec->width, .height = spec->height};
    tp_gl.GenTextures(1, &target->texture.name);
    tp_texture_bind(&target->texture, &(struct tp_sampling){.nearest = true});
    tp_gl.TexImage2D(GL_TEXTURE_2D, 0, sized ? format->sized : (GLint)format->format, spec->width,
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
    tp_gl.TexStorage2DMultisample(GL_TEXTURE_2D_MULTISAMPLE, spec->samples, GL_RGBA8, spec->width,
                                  spec->height, true);
    tp_gl.FramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D_MULTISAMPLE,
                               target->texture.name, 0);
}

struct tp_target *tp_target_create(struct tp_gpu *gpu, struct tp_target_spec spec)
{
    GLuint bound = (GLuint)tp_gl_integer(GL_FRAMEBUFFER_BINDING);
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
    if (tp_gl.CheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
        struct tp_error error;
        tp_error_set(&error, TP_FAULT_TOO_LARGE, "the device cannot make a %dx%d target",
                     spec.width, spec.height);
        tp_gpu_fail(gpu, &error);
        gpu->lost = true;
    }
    tp_gl.BindFramebuffer(GL_FRAMEBUFFER, bound);
    return target;
}

void tp_target_destroy(struct tp_target *target)
{
    if (!target)
        return;
    tp_gl.DeleteFramebuffers(1, &target->framebuffer);
    tp_gl.DeleteRenderbuffers(TP_COUNT(target->renderbuffers), target->renderbuffers);
    tp_gl.DeleteTextures(1, &target->texture.name);
    free(target);
}

static void destroy_cached(void *target)
{
    tp_target_destroy(target);
}

size_t tp_target_bytes(const struct tp_target_spec *spec)
{
    size_t per_sample = (spec->color == TP_COLOR_HALF ? 8U : 4U) + (spec->depth ? 4U : 0U);
    size_t samples = spec->samples > 1 ? (size_t)spec->samples : 1;
    return (size_t)spec->width * (size_t)spec->height * samples * per_sample;
}

static struct tp_target *find_or_create(struct tp_gpu *gpu, struct tp_target_spec spec,
                                        struct tp_hasher *hasher)
{
    int shape[] = {spec.width, spec.height, (int)spec.color, spec.samples, spec.depth};
    TP_HASH(hasher, shape);
    struct tp_digest key = tp_hasher_end(hasher);
    struct tp_target *target = tp_cache_find(gpu->cache, &key);
    if (target)
        return target;
    return tp_cache_add(gpu->cache, &key,
                        (struct tp_cache_item){tp_target_create(gpu, spec), tp_target_bytes(&spec),
                                               destroy_cached});
}

struct tp_target *tp_target_borrow(struct tp_gpu *gpu, struct tp_target_spec spec)
{
    for (size_t slot = 0;; slot++) {
        struct tp_hasher hasher = tp_hasher_start("pooled target");
        TP_HASH(&hasher, slot);
        struct tp_target *target = find_or_create(gpu, spec, &hasher);
        if (!target->lent) {
            target->lent = true;
            TP_PUSH(gpu->lent_targets, target);
            return target;
        }
    }
}

void tp_target_return(struct tp_target *target)
{
    target->lent = false;
}

struct tp_target *tp_target_keep(struct tp_gpu *gpu, struct tp_target_spec spec,
                                 const struct tp_digest *key)
{
    struct tp_hasher hasher = tp_hasher_start("kept target");
    TP_HASH(&hasher, *key);
    TP_HASH(&hasher, gpu->shaders->key);
    TP_HASH(&hasher, gpu->tier->api);
    TP_HASH(&hasher, gpu->tier->precision);
    return find_or_create(gpu, spec, &hasher);
}

void tp_target_bind(const struct tp_target *target)
{
    tp_gl.BindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    tp_gl.Viewport(0, 0, target->spec.width, target->spec.height);
    tp_gl.Disable(GL_SCISSOR_TEST);
}

void tp_target_clear(struct tp_color color)
{
    tp_gl.ColorMask(true, true, true, true);
    tp_gl.DepthMask(true);
    tp_gl.ClearColor(color.r, color.g, color.b, color.a);
    tp_gl.Clear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
}

void tp_target_resolve(const struct tp_target *source, const struct tp_target *destination)
{
    int width = source->spec.width;
    int height = source->spec.height;
    tp_target_bind(destination);
    tp_gl.BindFramebuffer(GL_READ_FRAMEBUFFER, source->framebuffer);
    tp_gl.BlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT,
                          GL_NEAREST);
    tp_target_bind(destination);
}

void tp_target_read(const struct tp_target *target, struct tp_image *image)
{
    tp_image_init(image, target->spec.width, target->spec.height);
    tp_target_bind(target);
    tp_gl.ReadPixels(0, 0, image->width, image->height, GL_RGBA, GL_UNSIGNED_BYTE, image->pixels);
}
