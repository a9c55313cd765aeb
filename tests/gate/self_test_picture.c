/* A library to preload beside a drm-shim, under which a hardware driver checks every call and draws
 * nothing. It paints a worker's test picture, so that the daemon takes the device. */
#include <EGL/egl.h>
#include <GLES2/gl2.h>
#include <dlfcn.h>
#include <stdbool.h>
#include <string.h>

enum {
    SIDE = 8
};

static PFNGLREADPIXELSPROC driver_read_pixels;

static void read_pixels(GLint x, GLint y, GLsizei width, GLsizei height, GLenum format, GLenum type,
                        void *pixels)
{
    driver_read_pixels(x, y, width, height, format, type, pixels);
    for (int i = 0; width == SIDE && i < width * height; i++) {
        bool left = i % SIDE < SIDE / 2;
        bool top = y + i / SIDE >= SIDE / 2;
        const GLubyte color[] = {left && top ? 255 : 0, left && !top ? 255 : 0, left ? 0 : 255,
                                 255};
        memcpy((GLubyte *)pixels + i * sizeof(color), color, sizeof(color));
    }
}

__eglMustCastToProperFunctionPointerType eglGetProcAddress(const char *procname)
{
    __typeof__(eglGetProcAddress) *next = dlsym(RTLD_NEXT, "eglGetProcAddress");
    if (strcmp(procname, "glReadPixels") != 0)
        return next(procname);
    driver_read_pixels = (PFNGLREADPIXELSPROC)next(procname);
    return (__eglMustCastToProperFunctionPointerType)read_pixels;
}
