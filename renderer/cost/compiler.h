/* Runs the compilers that deploy/compilers/install has put in a folder. Each is a child process,
 * so it is confined as its parent is, and ends with it. */
#pragma once

#include "renderer/cost/figures.h"
#include "renderer/cost/probe.h"

/* Set the first two members, and zero the rest. */
struct tp_compilers {
    const char *folder;
    const char *cache; /* a folder for their figures, or NULL */
    char version[128]; /* filled by tp_compilers_find */
    struct tp_probe probes[TP_PHONE_COUNT];
};

/* $TIDEPOOL_COMPILERS, or the usual place. */
const char *tp_compilers_folder(void);
/* Fails with TP_FAULT_NO_DEVICE, and says how to install them. */
bool tp_compilers_find(struct tp_compilers *compilers, struct tp_error *error);
void tp_compilers_finish(struct tp_compilers *compilers);

struct tp_compile_job {
    const char *name;
    const char *vertex; /* whole GLSL */
    const char *fragment;
    struct tp_figures figures[TP_PHONE_COUNT];
};

/* Fills each job's figures for those phones, whose compilers run side by side. A program that does
 * not compile is no error. */
bool tp_compile(struct tp_compilers *compilers, const struct tp_phone_list *phones,
                struct tp_compile_job *jobs, size_t count, struct tp_error *error);
