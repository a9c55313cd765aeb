#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <stdio.h>
#include <string.h>

#include "renderer/gpu/backend.h"
#include "renderer/gpu/gl.h"

enum {
    MAX_DEVICES = 64,
    UUID_BYTES = 16
};

struct found_device {
    EGLDeviceEXT handle;
    bool software;
    char id[sizeof(((struct tp_device *)0)->id)];
};

static void *get_function(const char *name)
{
    return (void *)eglGetProcAddress(name);
}

/* Indexes change between boots, so a GPU is named by its UUID, or else by its render node. */
static void identify(struct found_device *device, int index)
{
    PFNEGLQUERYDEVICESTRINGEXTPROC query_text = get_function("eglQueryDeviceStringEXT");
    PFNEGLQUERYDEVICEBINARYEXTPROC query_bytes = get_function("eglQueryDeviceBinaryEXT");
    const char *extensions = query_text(device->handle, EGL_EXTENSIONS);
    device->software = tp_has_word(extensions, "EGL_MESA_device_software");

    const char *node = NULL;
    if (tp_has_word(extensions, "EGL_EXT_device_drm_render_node"))
        node = query_text(device->handle, EGL_DRM_RENDER_NODE_FILE_EXT);
    uint8_t uuid[UUID_BYTES];
    EGLint size = 0;
    if (query_bytes && tp_has_word(extensions, "EGL_EXT_device_persistent_id") &&
        query_bytes(device->handle, EGL_DEVICE_UUID_EXT, sizeof(uuid), uuid, &size)) {
        snprintf(device->id, sizeof(device->id), "gpu-%02x%02x%02x%02x%02x%02x", uuid[0], uuid[1],
                 uuid[2], uuid[3], uuid[4], uuid[5]);
    } else if (node) {
        snprintf(device->id, sizeof(device->id), "gpu-%s", tp_path_name(node));
    } else {
        snprintf(device->id, sizeof(device->id), "gpu-%d", index);
    }
}

static int find_devices(struct found_device devices[MAX_DEVICES])
{
    PFNEGLQUERYDEVICESEXTPROC query = get_function("eglQueryDevicesEXT");
    EGLDeviceEXT handles[MAX_DEVICES];
    EGLint count = 0;
    if (!query || !query(MAX_DEVICES, handles, &count))
        return 0;
    for (int i = 0; i < count; i++) {
        devices[i].handle = handles[i];
        identify(&devices[i], i);
    }
    return count;
}

void tp_egl_list_gpus(struct tp_strings *ids)
{
    struct found_device devices[MAX_DEVICES];
    int count = find_devices(devices);
    for (int i = 0; i < count; i++) {
        if (!devices[i].software)
            tp_strings_add(ids, "%s", devices[i].id);
    }
}

static EGLDisplay find_display(const char *id, enum tp_egl_route route)
{
    if (route == TP_EGL_SURFACELESS)
        return eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
    struct found_device devices[MAX_DEVICES];
    int count = find_devices(devices);
    for (int i = 0; i < count; i++) {
        if (devices[i].software ? route == TP_EGL_SOFTWARE : strcmp(devices[i].id, id) == 0)
            return eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, devices[i].handle, NULL);
    }
    return EGL_NO_DISPLAY;
}

struct api {
    EGLenum name;
    EGLint config_bit;
    EGLint version;
};

/* `robust` asks to be told of a GPU reset, which not every driver can do. */
static EGLContext create_context(EGLDisplay display, const struct api *api, bool robust)
{
    EGLint wanted[] = {EGL_SURFACE_TYPE, 0, EGL_RENDERABLE_TYPE, api->config_bit, EGL_NONE};
    EGLConfig config = NULL;
    EGLint count = 0;
    if (!eglBindAPI(api->name) || !eglChooseConfig(display, wanted, &config, 1, &count) || !count)
        return EGL_NO_CONTEXT;
    EGLint attributes[] = {EGL_CONTEXT_MAJOR_VERSION, api->version,
                           robust ? EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY_EXT : EGL_NONE,
                           EGL_LOSE_CONTEXT_ON_RESET_EXT, EGL_NONE};
    return eglCreateContext(display, config, EGL_NO_CONTEXT, attributes);
}

static void close_egl(struct tp_device *device)
{
    eglMakeCurrent(device->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    if (device->context)
        eglDestroyContext(device->display, device->context);
    eglTerminate(device->display);
    eglReleaseThread();
}

bool tp_egl_open(struct tp_device *device, enum tp_egl_route route, struct tp_error *error)
{
    static const struct api apis[] = {
        {EGL_OPENGL_ES_API, EGL_OPENGL_ES3_BIT, 3},
        {EGL_OPENGL_ES_API, EGL_OPENGL_ES2_BIT, 2},
        {EGL_OPENGL_API, EGL_OPENGL_BIT, 2},
    };
    device->display = find_display(device->id, route);
    if (!device->display)
        return TP_FAIL(error, TP_FAULT_NO_DEVICE, "EGL has no such device");
    if (!eglInitialize(device->display, NULL, NULL)) {
        return TP_FAIL(error, TP_FAULT_NO_DEVICE, "its driver did not start (EGL error 0x%x)",
                       (unsigned)eglGetError());
    }
    device->get_function = get_function;
    device->close = close_egl;
    for (size_t i = 0; i < TP_COUNT(apis) && !device->context; i++) {
        device->desktop_gl = apis[i].name == EGL_OPENGL_API;
        device->context = create_context(device->display, &apis[i], true);
        if (!device->context)
            device->context = create_context(device->display, &apis[i], false);
    }
    if (!device->context ||
        !eglMakeCurrent(device->display, EGL_NO_SURFACE, EGL_NO_SURFACE, device->context)) {
        return TP_FAIL(error, TP_FAULT_NO_DEVICE,
                       "its driver gave no surfaceless context (EGL error 0x%x)",
                       (unsigned)eglGetError());
    }
    return true;
}
