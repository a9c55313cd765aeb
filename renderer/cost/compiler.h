/* Runs the compilers that deploy/compilers/install has put in a folder. Each is a child process,
 * so it is confined as its parent is, and ends with it. */
#pragma once

#include "renderer/cost/figures.h"
#include "renderer/scene/phone.h"

struct tp_compilers {
    const char *folder;
    const char *cache; /* a folder for their figures, or NULL */
    char version[128]; /* filled by tp_compilers_find */
};

/* $TIDEPOOL_COMPILERS, or the usual place. */
const char *tp_compilers_folder(void);
/* Fails with TP_FAULT_NO_DEVICE, and says how to install them. */
bool tp_compilers_find(struct tp_compilers *compilers, struct tp_error *error);

struct tp_compile_job {
    const char *name;
    const char *vertex; /* whole GLSL */
    const char *fragment;
    struct tp_figures figures;
};

/* Fills the figures of each job. A program that does not compile is no error. Threads may call it
 * at the same time. */
bool tp_compile(const struct tp_compilers *compilers, const struct tp_phone *phone,
                struct tp_compile_job *jobs, size_t count, struct tp_error *error);
