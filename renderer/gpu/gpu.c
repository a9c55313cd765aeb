#include "renderer/gpu/gpu.h"

#include <string.h>

enum {
    DESKTOP_PROGRAM_POINT_SIZE = 0x8642,
};

static const char *first_missing(const char *extensions, const char *const *needed)
{
    while (*needed && tp_has_word(extensions, *needed))
        needed++;
    return *needed;
}

static void probe_desktop(struct tp_capabilities *can, const char *extensions, bool *timers)
{
    can->missing_extension = first_missing(
        extensions, TP_NAMES("GL_ARB_ES2_compatibility", "GL_ARB_framebuffer_object"));
    can->gles3 = tp_has_word(extensions, "GL_ARB_ES3_compatibility");
    can->half_targets = can->float_targets = can->gles3;
    can->copies_images = can->gles3 && tp_has_word(extensions, "GL_ARB_copy_image");
    can->invalidates = tp_has_word(extensions, "GL_ARB_invalidate_subdata");
    *timers = tp_has_word(extensions, "GL_ARB_timer_query");
    tp_gl.Enable(DESKTOP_PROGRAM_POINT_SIZE);
}

static void probe_embedded(struct tp_capabilities *can, const char *extensions, bool *timers)
{
    can->gles3 = !tp_starts_with((const char *)tp_gl.GetString(GL_VERSION), "OpenGL ES 2");
    if (!can->gles3) {
        can->missing_extension = first_missing(extensions, TP_NAMES("GL_OES_depth_texture",
                                                                    "GL_OES_packed_depth_stencil",
                                                                    "GL_OES_element_index_uint"));
    }
    can->half_targets = can->gles3 && (tp_has_word(extensions, "GL_EXT_color_buffer_half_float") ||
                                       tp_has_word(extensions, "GL_EXT_color_buffer_float"));
    can->float_targets =
        can->gles3 && !first_missing(extensions, TP_NAMES("GL_EXT_color_buffer_float",
                                                          "GL_OES_texture_float_linear"));
    can->copies_images = can->gles3 && tp_has_word(extensions, "GL_EXT_copy_image");
    can->invalidates = can->gles3;
    can->discards = tp_has_word(extensions, "GL_EXT_discard_framebuffer");
    can->reset_status = tp_has_word(extensions, "GL_EXT_robustness");
    can->disjoint_flag = tp_has_word(extensions, "GL_EXT_disjoint_timer_query");
    *timers = can->disjoint_flag;
}

static void probe(struct tp_capabilities *can, const struct tp_device *device)
{
    const char *extensions = (const char *)tp_gl.GetString(GL_EXTENSIONS);
    bool timers = false;
    (device->desktop_gl ? probe_desktop : probe_embedded)(can, extensions, &timers);
    can->debug_groups = tp_has_word(extensions, "GL_KHR_debug");
    if (timers && device->honest_timers)
        tp_gl.GetQueryiv(GL_TIME_ELAPSED_EXT, GL_QUERY_COUNTER_BITS_EXT, &can->timer_bits);
    can->max_samples = can->gles3 ? tp_gl_integer(GL_MAX_SAMPLES) : 0;
    bool llvmpipe_es31 = strcmp(device->id, "llvmpipe") == 0 && can->gles3 && !device->desktop_gl &&
                         tp_gl_integer(GL_MINOR_VERSION) >= 1;
    can->resolves_by_shader = llvmpipe_es31 && can->max_samples == 4;
    can->fetches = llvmpipe_es31 && tp_has_word(extensions, "GL_EXT_shader_framebuffer_fetch");
    can->relays_uniforms =
        llvmpipe_es31 && strstr((const char *)tp_gl.GetString(GL_VERSION), "Mesa 22.");
    int renderbuffer_size = tp_gl_integer(GL_MAX_RENDERBUFFER_SIZE);
    can->max_size = tp_gl_integer(GL_MAX_TEXTURE_SIZE);
    if (renderbuffer_size < can->max_size)
        can->max_size = renderbuffer_size;
}

bool tp_gpu_init(struct tp_gpu *gpu, const char *device_id, size_t cache_bytes,
                 struct tp_error *error)
{
    *gpu = (struct tp_gpu){0};
    if (!tp_device_open(&gpu->device, device_id, error))
        return false;
    tp_gl_load(gpu->device.get_function, gpu->device.desktop_gl);
    gpu->renderer = (const char *)tp_gl.GetString(GL_RENDERER);
    gpu->vendor = (const char *)tp_gl.GetString(GL_VENDOR);
    gpu->version = (const char *)tp_gl.GetString(GL_VERSION);
    probe(&gpu->capabilities, &gpu->device);
    tp_gl.Disable(GL_DITHER);
    tp_gl.GenBuffers(TP_COUNT(gpu->stream_buffers), gpu->stream_buffers);
    tp_gl.GenBuffers(1, &gpu->instance_buffer);
    gpu->cache = tp_cache_create(cache_bytes);
    return true;
}

void tp_gpu_finish(struct tp_gpu *gpu)
{
    tp_cache_destroy(gpu->cache);
    tp_gl.DeleteBuffers(TP_COUNT(gpu->stream_buffers), gpu->stream_buffers);
    tp_gl.DeleteBuffers(1, &gpu->instance_buffer);
    tp_device_close(&gpu->device);
}

static const char *shortfall(const struct tp_capabilities *can, const struct tp_tier *tier)
{
    if (can->missing_extension)
        return can->missing_extension;
    if (tier->api == TP_API_GLES3 && !can->gles3)
        return "GLES 3.0";
    if (tier->targets != TP_TARGETS_8BIT && !can->half_targets)
        return "half-float targets";
    if (tier->antialiasing == TP_ANTIALIASING_MSAA && can->max_samples < tier->samples)
        return "MSAA with that many samples";
    if (tier->map_size > can->max_size ||
        (tier->shadows != TP_SHADOWS_NONE && tier->shadow_map_size > can->max_size))
        return "textures as large as its maps";
    return NULL;
}

bool tp_gpu_meets(const struct tp_gpu *gpu, const struct tp_tier *tier, struct tp_error *error)
{
    const char *lack = shortfall(&gpu->capabilities, tier);
    return !lack ||
           TP_FAIL(error, TP_FAULT_NO_DEVICE, "the device %s cannot meet the tier %s: it lacks %s",
                   gpu->device.id, tier->name, lack);
}

void tp_gpu_begin(struct tp_gpu *gpu, const struct tp_tier *tier, const struct tp_shaders *shaders,
                  bool is_brief)
{
    gpu->is_brief = is_brief;
    gpu->tier = tier;
    gpu->shaders = shaders;
    gpu->frame++;
}

void tp_gpu_label(const struct tp_gpu *gpu, const char *name)
{
    if (!gpu->capabilities.debug_groups)
        return;
    if (name)
        tp_gl.PushDebugGroup(GL_DEBUG_SOURCE_APPLICATION_KHR, 0, -1, name);
    else
        tp_gl.PopDebugGroup();
}

void tp_gpu_wait(void)
{
    tp_gl.Finish();
}

bool tp_gpu_check(struct tp_gpu *gpu, struct tp_error *error)
{
    GLenum code = tp_gl.GetError();
    bool reset = code == GL_CONTEXT_LOST_KHR ||
                 (gpu->capabilities.reset_status && tp_gl.GetGraphicsResetStatus());
    /* Either leaves every object in doubt, so nothing cached may be used again. */
    gpu->lost |= reset || code == GL_OUT_OF_MEMORY;
    if (reset)
        return TP_FAIL(error, TP_FAULT_CRASH, "the GPU was reset, and the frame is lost");
    if (code == GL_OUT_OF_MEMORY)
        return TP_FAIL(error, TP_FAULT_TOO_LARGE, "the device ran out of memory");
    return code == GL_NO_ERROR || TP_FAIL(error, TP_FAULT_INTERNAL, "GL error 0x%x", code);
}
