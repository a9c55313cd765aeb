/* Finds the devices of this machine, and opens a GL context on one. */
#pragma once

#include "common/error.h"
#include "common/text.h"

/* Starts the id of each device that EGL lists as a GPU, though software may prove to be behind it.
 */
#define TP_GPU_ID_PREFIX "gpu-"

/* Adds the ids of GPUs, then of the software drivers that may be installed; whether one works
 * shows only when it is opened. This starts EGL. */
void tp_devices_list(struct tp_strings *ids);

struct tp_device {
    char id[64];
    bool software;
    char arithmetic[128]; /* of the processor, which draws a software device's pixels */
    bool honest_timers;   /* its timer queries can be believed, if it has them */
    bool desktop_gl;      /* the context is desktop GL, which runs the same shaders */
    void *(*get_function)(const char *name);
    void (*close)(struct tp_device *device);
    void *display;
    void *context;
    void *gbm; /* the device behind the display, where that is how it was reached */
};

/* Makes a context current on this thread. Software drivers are chosen through the environment, so
 * a process can open only one device. `id` may be NULL for the first that is listed. */
bool tp_device_open(struct tp_device *device, const char *id, struct tp_error *error);
void tp_device_close(struct tp_device *device);
