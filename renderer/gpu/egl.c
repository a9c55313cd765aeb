#define EGL_NO_PLATFORM_SPECIFIC_TYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <ctype.h>
#include <fcntl.h>
#include <gbm.h>
#include <glob.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "common/file.h"
#include "renderer/gpu/backend.h"
#include "renderer/gpu/gl.h"

enum {
    MAX_DEVICES = 64,
    LONGEST_MODEL = 48, /* leaves room in an id for the prefix and a number */
};

struct found_device {
    EGLDeviceEXT handle; /* or NULL for one that is reached through GBM */
    char node[32];       /* of such a one */
    bool software;
    char model[LONGEST_MODEL + 1];
    char id[sizeof(((struct tp_device *)0)->id)];
};

static void *get_function(const char *name)
{
    return (void *)eglGetProcAddress(name);
}

/* The PCI vendor and device, or a board's name for its GPU. NULL if the kernel gives neither. */
static char *read_kernel_model(const char *node)
{
    char *path = tp_format("/sys/class/drm/%s/device/uevent", tp_path_name(node));
    struct tp_buffer facts = {0};
    struct tp_error ignored;
    tp_file_read(path, &facts, &ignored);
    char *model = NULL;
    for (const char *const *key = TP_NAMES("PCI_ID=", "OF_COMPATIBLE_0="); *key && !model; key++) {
        const char *line = strstr(tp_buffer_text(&facts), *key);
        if (line)
            model =
                tp_format("%.*s", (int)(strcspn(line, "\n") - strlen(*key)), line + strlen(*key));
    }
    tp_buffer_finish(&facts);
    free(path);
    return model;
}

/* An id goes into queries, folder names and HAProxy's configuration. */
static void set_model(struct found_device *device, const char *name)
{
    size_t length = 0;
    for (; *name && length < LONGEST_MODEL; name++) {
        if (isalnum((unsigned char)*name))
            device->model[length++] = (char)tolower((unsigned char)*name);
        else if (length && isalnum((unsigned char)name[1]))
            device->model[length++] = '-';
    }
    device->model[length] = '\0';
}

/* A GPU is named by its model, so that equal cards in different machines share a fleet's pool. A
 * UUID can't do that: NVIDIA's names one card, and Mesa's holds the slot. Both may be NULL. */
static void name_model(struct found_device *device, const char *node, const char *egl_name)
{
    char *kernel_model = node ? read_kernel_model(node) : NULL;
    const char *name = kernel_model ? kernel_model : egl_name;
    if (!name)
        name = node ? tp_path_name(node) : "unknown";
    set_model(device, name);
    free(kernel_model);
}

static void identify(struct found_device *device)
{
    PFNEGLQUERYDEVICESTRINGEXTPROC query = get_function("eglQueryDeviceStringEXT");
    const char *extensions = query(device->handle, EGL_EXTENSIONS);
    device->software = tp_has_word(extensions, "EGL_MESA_device_software");
    if (device->software)
        return;
    bool has_node = tp_has_word(extensions, "EGL_EXT_device_drm_render_node");
    bool has_name = tp_has_word(extensions, "EGL_EXT_device_query_name");
    name_model(device, has_node ? query(device->handle, EGL_DRM_RENDER_NODE_FILE_EXT) : NULL,
               has_name ? query(device->handle, EGL_RENDERER_EXT) : NULL);
}

/* The second card of a model in one machine gets ".2". */
static void assign_id(struct found_device *device, const struct found_device *first)
{
    int number = 1;
    for (const struct found_device *earlier = first; earlier < device; earlier++)
        number += strcmp(earlier->model, device->model) == 0;
    char *id = number > 1 ? tp_format("%s.%d", device->model, number) : NULL;
    snprintf(device->id, sizeof(device->id), TP_GPU_ID_PREFIX "%s", id ? id : device->model);
    free(id);
}

static int ask_egl(struct found_device devices[MAX_DEVICES])
{
    PFNEGLQUERYDEVICESEXTPROC query = get_function("eglQueryDevicesEXT");
    EGLDeviceEXT handles[MAX_DEVICES];
    EGLint count = 0;
    if (!query || !query(MAX_DEVICES, handles, &count))
        return 0;
    for (int i = 0; i < count; i++) {
        devices[i] = (struct found_device){.handle = handles[i]};
        identify(&devices[i]);
    }
    return count;
}

/* A board's own EGL may list no devices, and its kernel may have only a display's node. */
static int list_nodes(struct found_device devices[MAX_DEVICES])
{
    int count = 0;
    glob_t nodes = {0};
    if (glob("/dev/dri/renderD*", 0, NULL, &nodes) != 0)
        glob("/dev/dri/card*", GLOB_APPEND, NULL, &nodes);
    for (size_t i = 0; i < nodes.gl_pathc && count < MAX_DEVICES; i++) {
        struct found_device *device = &devices[count++];
        *device = (struct found_device){0};
        snprintf(device->node, sizeof(device->node), "%s", nodes.gl_pathv[i]);
        name_model(device, device->node, NULL);
    }
    globfree(&nodes);
    return count;
}

static int find_devices(struct found_device devices[MAX_DEVICES])
{
    int count = ask_egl(devices);
    if (!count)
        count = list_nodes(devices);
    for (int i = 0; i < count; i++)
        assign_id(&devices[i], devices);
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

/* Such drivers predate eglGetPlatformDisplay, and know a GBM device by sight. */
static EGLDisplay open_through_gbm(struct tp_device *device, const char *node,
                                   struct tp_error *error)
{
    int descriptor = open(node, O_RDWR | O_CLOEXEC);
    device->gbm = descriptor < 0 ? NULL : gbm_create_device(descriptor);
    if (device->gbm)
        return eglGetDisplay(device->gbm);
    tp_error_set(error, TP_FAULT_NO_DEVICE, "cannot open %s through GBM: %m", node);
    if (descriptor >= 0)
        close(descriptor);
    return EGL_NO_DISPLAY;
}

static EGLDisplay find_display(struct tp_device *device, enum tp_egl_route route,
                               struct tp_error *error)
{
    tp_error_set(error, TP_FAULT_NO_DEVICE, "EGL has no such device");
    PFNEGLGETPLATFORMDISPLAYEXTPROC get_display = get_function("eglGetPlatformDisplayEXT");
    if (route == TP_EGL_SURFACELESS)
        return get_display ? get_display(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL) : NULL;
    struct found_device devices[MAX_DEVICES];
    for (int i = 0, count = find_devices(devices); i < count; i++) {
        const struct found_device *found = &devices[i];
        if (found->software ? route == TP_EGL_SOFTWARE : strcasecmp(found->id, device->id) == 0)
            return found->handle ? get_display(EGL_PLATFORM_DEVICE_EXT, found->handle, NULL)
                                 : open_through_gbm(device, found->node, error);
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
    if (device->gbm) {
        int descriptor = gbm_device_get_fd(device->gbm);
        gbm_device_destroy(device->gbm);
        close(descriptor);
    }
}

bool tp_egl_open(struct tp_device *device, enum tp_egl_route route, struct tp_error *error)
{
    static const struct api apis[] = {
        {EGL_OPENGL_ES_API, EGL_OPENGL_ES3_BIT, 3},
        {EGL_OPENGL_ES_API, EGL_OPENGL_ES2_BIT, 2},
        {EGL_OPENGL_API, EGL_OPENGL_BIT, 2},
    };
    device->display = find_display(device, route, error);
    if (!device->display)
        return false;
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
