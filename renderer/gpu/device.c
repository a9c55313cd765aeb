#include "renderer/gpu/device.h"

#include <stdio.h>
#include <string.h>

#include "common/host.h"
#include "renderer/gpu/backend.h"
#include "renderer/gpu/gl.h"

static const struct software_driver {
    const char *id;
    const char *gallium_driver; /* also how GL_RENDERER starts */
    bool through_osmesa;
    bool through_vulkan;
} software_drivers[] = {
    {"llvmpipe", "llvmpipe"},
    {"softpipe", "softpipe"},
    {"zink", "zink", .through_vulkan = true},
    {"osmesa", "llvmpipe", .through_osmesa = true},
};

/* What GL_RENDERER holds when a processor draws, even behind a render node, Vulkan or a virtual
 * machine's GPU. */
static const char *const rasterizers[] = {"llvmpipe", "softpipe", "SwiftShader",
                                          "Microsoft Basic Render Driver"};

void tp_devices_list(struct tp_strings *ids)
{
    tp_egl_list_gpus(ids);
    for (size_t i = 0; i < TP_COUNT(software_drivers); i++)
        tp_strings_add(ids, "%s", software_drivers[i].id);
}

static const char *renderer_name(const struct tp_device *device)
{
    __typeof__(glGetString) *get_string = device->get_function("glGetString");
    const char *name = (const char *)get_string(GL_RENDERER);
    return name ? name : "";
}

static bool open_software(struct tp_device *device, const struct software_driver *driver,
                          struct tp_error *error)
{
    device->software = true;
    setenv("GALLIUM_DRIVER", driver->gallium_driver, true);
    setenv("LIBGL_ALWAYS_SOFTWARE", "1", true);
    if (driver->through_vulkan)
        setenv("MESA_LOADER_DRIVER_OVERRIDE", driver->gallium_driver, true);
    bool opened =
        driver->through_osmesa
            ? tp_osmesa_open(device, error)
            : tp_egl_open(device, driver->through_vulkan ? TP_EGL_SURFACELESS : TP_EGL_SOFTWARE,
                          error);
    if (!opened)
        return false;
    /* Mesa falls back to another driver without a word. */
    const char *renderer = renderer_name(device);
    return tp_starts_with(renderer, driver->gallium_driver) ||
           TP_FAIL(error, TP_FAULT_NO_DEVICE, "Mesa offered %s in its place", renderer);
}

static bool open_by_id(struct tp_device *device, struct tp_error *error)
{
    for (size_t i = 0; i < TP_COUNT(software_drivers); i++) {
        if (strcmp(software_drivers[i].id, device->id) == 0)
            return open_software(device, &software_drivers[i], error);
    }
    return tp_egl_open(device, TP_EGL_GPU, error);
}

static void classify(struct tp_device *device)
{
    const char *renderer = renderer_name(device);
    for (size_t i = 0; i < TP_COUNT(rasterizers); i++)
        device->software |= strcasestr(renderer, rasterizers[i]) != NULL;
    /* Mesa's own rasterizers charge a pass's work to whichever query ends a batch. */
    device->honest_timers = !device->software || tp_starts_with(renderer, "zink");
    if (device->software) {
        char *arithmetic = tp_host_arithmetic("");
        snprintf(device->arithmetic, sizeof(device->arithmetic), "%s", arithmetic);
        free(arithmetic);
    }
}

bool tp_device_open(struct tp_device *device, const char *id, struct tp_error *error)
{
    struct tp_strings ids = {0};
    if (!id)
        tp_devices_list(&ids);
    *device = (struct tp_device){0};
    snprintf(device->id, sizeof(device->id), "%s", id ? id : ids.items[0]);
    tp_strings_finish(&ids);
    if (open_by_id(device, error)) {
        classify(device);
        return true;
    }
    tp_error_prefix(error, "cannot use the device %s", device->id);
    tp_device_close(device);
    return false;
}

void tp_device_close(struct tp_device *device)
{
    if (device->close)
        device->close(device);
    device->close = NULL;
}
