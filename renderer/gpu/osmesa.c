/* OSMesa is opened at run time, since Mesa no longer ships it from 25.1 on. */
#include <dlfcn.h>

#include "renderer/gpu/backend.h"
#include "renderer/gpu/gl.h"

static void close_osmesa(struct tp_device *device)
{
    void (*destroy_context)(void *) = dlsym(device->display, "OSMesaDestroyContext");
    destroy_context(device->context);
}

bool tp_osmesa_open(struct tp_device *device, struct tp_error *error)
{
    /* OSMesa needs a window's worth of memory, but all drawing goes to framebuffer objects. */
    static uint32_t window;

    device->display = dlopen("libOSMesa.so.8", RTLD_NOW | RTLD_LOCAL);
    if (!device->display)
        return TP_FAIL(error, TP_FAULT_NO_DEVICE, "%s", dlerror());
    void *(*create_context)(GLenum, void *) = dlsym(device->display, "OSMesaCreateContext");
    GLboolean (*make_current)(void *, void *, GLenum, GLsizei, GLsizei) =
        dlsym(device->display, "OSMesaMakeCurrent");
    device->get_function = dlsym(device->display, "OSMesaGetProcAddress");
    device->desktop_gl = true;
    device->context = create_context(GL_RGBA, NULL);
    if (device->context)
        device->close = close_osmesa;
    return (device->context && make_current(device->context, &window, GL_UNSIGNED_BYTE, 1, 1)) ||
           TP_FAIL(error, TP_FAULT_NO_DEVICE, "OSMesa gave no context");
}
