/* A library to preload, which adds GPUs to those that EGL lists. Mesa's software device draws for
 * them all. STAND_IN_GPUS holds a word for each, such as "8086:56A0=blank", of its PCI id and how
 * it behaves: sound, locked, crashing, blank, unblended, software, overlapping or idle.
 * With STAND_IN_GBM, EGL lists nothing, as on some boards, and they are reached through GBM. */
#define EGL_NO_PLATFORM_SPECIFIC_TYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES2/gl2.h>

#include <GLES2/gl2ext.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <gbm.h>
#include <glob.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define NEXT(name) ((__typeof__(name) *)dlsym(RTLD_NEXT, #name))
#define DRIVER(type, name) ((type)NEXT(eglGetProcAddress)(name))

enum {
    MAX_GPUS = 8,
    MAX_QUERIES = 256,
    FIRST_NODE = 128,
    UUID_BYTES = 16,
};

static struct gpu {
    char model[16];
    char behaviour[16];
    char node[32];
} gpus[MAX_GPUS];
static int gpu_count;
static EGLDeviceEXT software_device;
static const struct gpu *opened;
static GLuint64 query_times[MAX_QUERIES];
static GLuint running_query;

static const struct gpu *as_gpu(const void *device)
{
    for (int i = 0; i < gpu_count; i++) {
        if (device == &gpus[i])
            return device;
    }
    return NULL;
}

static bool is(const char *behaviour)
{
    return opened && strcmp(opened->behaviour, behaviour) == 0;
}

static EGLBoolean query_devices(EGLint room, EGLDeviceEXT *devices, EGLint *count)
{
    const char *words = getenv("STAND_IN_GPUS");
    int length = 0;
    for (gpu_count = 0; words && gpu_count < MAX_GPUS; gpu_count++, words += length) {
        struct gpu *gpu = &gpus[gpu_count];
        if (sscanf(words, " %15[^=]=%15s%n", gpu->model, gpu->behaviour, &length) != 2)
            break;
        snprintf(gpu->node, sizeof(gpu->node), "/dev/dri/renderD%d", FIRST_NODE + gpu_count);
        devices[gpu_count] = gpu;
    }
    /* Mesa lists its software device last. */
    EGLDeviceEXT *real = devices + gpu_count;
    DRIVER(PFNEGLQUERYDEVICESEXTPROC, "eglQueryDevicesEXT")(room - gpu_count, real, count);
    software_device = real[0] = real[*count - 1];
    *count = gpu_count + 1;
    return EGL_TRUE;
}

static const char *query_device_text(EGLDeviceEXT device, EGLint name)
{
    const struct gpu *gpu = as_gpu(device);
    if (!gpu)
        return DRIVER(PFNEGLQUERYDEVICESTRINGEXTPROC, "eglQueryDeviceStringEXT")(device, name);
    return name == EGL_EXTENSIONS ? "EGL_EXT_device_drm_render_node EGL_EXT_device_persistent_id"
                                  : gpu->node;
}

/* As on Intel, equal cards differ only at the end. As on NVIDIA, no two machines agree. */
static EGLBoolean query_uuid(EGLDeviceEXT device, EGLint name, EGLint room, void *uuid,
                             EGLint *size)
{
    if (!as_gpu(device))
        return EGL_FALSE;
    pid_t daemon = getppid();
    memcpy(memset(uuid, 0, UUID_BYTES), &daemon, sizeof(daemon));
    ((char *)uuid)[UUID_BYTES - 1] = (char)(as_gpu(device) - gpus);
    *size = UUID_BYTES;
    return EGL_TRUE;
}

FILE *fopen(const char *filename, const char *modes)
{
    for (int i = 0; i < gpu_count; i++) {
        static char text[128];
        snprintf(text, sizeof(text), "/sys/class/drm/renderD%d/device/uevent", FIRST_NODE + i);
        if (strcmp(filename, text) == 0) {
            snprintf(text, sizeof(text), "PCI_ID=%.15s\nPCI_SLOT_NAME=%d\n", gpus[i].model, i);
            return fmemopen(text, strlen(text), "r");
        }
    }
    return NEXT(fopen)(filename, modes);
}

static EGLDisplay get_display(EGLenum platform, void *device, const EGLint *attributes)
{
    opened = as_gpu(device);
    return DRIVER(PFNEGLGETPLATFORMDISPLAYEXTPROC, "eglGetPlatformDisplayEXT")(
        platform, opened ? software_device : device, attributes);
}

int glob(const char *pattern, int flags, int (*errfunc)(const char *, int), glob_t *pglob)
{
    if (strcmp(pattern, "/dev/dri/renderD*") != 0)
        return NEXT(glob)(pattern, flags, errfunc, pglob);
    EGLDeviceEXT devices[2 * MAX_GPUS];
    query_devices(2 * MAX_GPUS, devices, &(EGLint){0});
    for (int i = 0; i < gpu_count; i++)
        NEXT(glob)(gpus[i].node, GLOB_NOCHECK | (i ? GLOB_APPEND : 0), NULL, pglob);
    return 0;
}

int open(const char *file, int oflag, ...)
{
    va_list rest;
    va_start(rest, oflag);
    mode_t mode = va_arg(rest, mode_t);
    va_end(rest);
    for (int i = 0; i < gpu_count; i++) {
        if (strcmp(file, gpus[i].node) == 0) {
            opened = &gpus[i];
            file = "/dev/null";
        }
    }
    return NEXT(open)(file, oflag, mode);
}

struct gbm_device *gbm_create_device(int fd)
{
    return (struct gbm_device *)opened;
}

int gbm_device_get_fd(struct gbm_device *gbm)
{
    return -1;
}

void gbm_device_destroy(struct gbm_device *gbm)
{
}

EGLDisplay eglGetDisplay(EGLNativeDisplayType display_id)
{
    return as_gpu(display_id) ? get_display(EGL_PLATFORM_DEVICE_EXT, display_id, NULL) : NULL;
}

EGLBoolean eglInitialize(EGLDisplay dpy, EGLint *major, EGLint *minor)
{
    if (is("crashing"))
        abort();
    return !is("locked") && NEXT(eglInitialize)(dpy, major, minor);
}

static const GLubyte *get_string(GLenum name)
{
    if (name == GL_RENDERER && !is("software"))
        return (const GLubyte *)"Stand-in";
    return DRIVER(PFNGLGETSTRINGPROC, "glGetString")(name);
}

static void draw_nothing(void)
{
}

static GLuint64 finish_and_read_clock(void)
{
    DRIVER(PFNGLFINISHPROC, "glFinish")();
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (GLuint64)now.tv_sec * 1000000000 + (GLuint64)now.tv_nsec;
}

static void begin_query(GLenum target, GLuint query)
{
    running_query = query % MAX_QUERIES;
    query_times[running_query] = finish_and_read_clock();
}

static void end_query(GLenum target)
{
    query_times[running_query] = finish_and_read_clock() - query_times[running_query];
}

static void read_query(GLuint query, GLenum name, GLuint64 *value)
{
    GLuint64 percent = is("overlapping") ? 10000 : 100;
    *value = is("idle") ? 0 : query_times[query % MAX_QUERIES] * percent / 100;
}

__eglMustCastToProperFunctionPointerType eglGetProcAddress(const char *procname)
{
    const struct {
        const char *name;
        void *function;
        bool replaced;
    } replacements[] = {
        {"eglQueryDevicesEXT", NULL, getenv("STAND_IN_GBM")},
        {"eglQueryDevicesEXT", query_devices, true},
        {"eglGetPlatformDisplayEXT", get_display, true},
        {"eglQueryDeviceStringEXT", query_device_text, true},
        {"eglQueryDeviceBinaryEXT", query_uuid, true},
        {"glGetString", get_string, opened},
        {"glBeginQueryEXT", begin_query, opened},
        {"glEndQueryEXT", end_query, opened},
        {"glGetQueryObjectui64vEXT", read_query, opened},
        {"glDrawArrays", draw_nothing, is("blank")},
        {"glDrawElements", draw_nothing, is("blank")},
        {"glBlendFunc", draw_nothing, is("unblended")},
    };
    for (size_t i = 0; i < sizeof(replacements) / sizeof(*replacements); i++) {
        if (replacements[i].replaced && strcmp(replacements[i].name, procname) == 0)
            return replacements[i].function;
    }
    return NEXT(eglGetProcAddress)(procname);
}
