/* The ways to a context, for device.c. Each sets the device's functions and handles. */
#pragma once

#include "renderer/gpu/device.h"

enum tp_egl_route {
    TP_EGL_GPU,         /* the GPU that has the device's id */
    TP_EGL_SOFTWARE,    /* Mesa's software device */
    TP_EGL_SURFACELESS, /* whichever driver the environment names */
};

void tp_egl_list_gpus(struct tp_strings *ids);
bool tp_egl_open(struct tp_device *device, enum tp_egl_route route, struct tp_error *error);
bool tp_osmesa_open(struct tp_device *device, struct tp_error *error);
