/* What a phone's compiler says of one program. */
#pragma once

#include "common/buffer.h"

/* A figure that the compiler does not give is 0. */
struct tp_stage_figures {
    double instructions;
    double cycles;
    double spills;
    double threads;
    bool loops; /* it has some, and the figures count each once */
};

enum tp_compiler_verdict {
    TP_COMPILES,
    TP_BAD_VERTEX_SHADER,
    TP_BAD_FRAGMENT_SHADER,
    TP_BAD_PROGRAM,
};

/* It holds no pointers, so it is cached as it is. */
struct tp_figures {
    enum tp_compiler_verdict verdict;
    /* A tiled GPU runs a vertex shader twice, first for positions alone. This is both runs. */
    struct tp_stage_figures vertex;
    struct tp_stage_figures fragment;
    char reason[1024]; /* the compiler's own lines, unless it compiles */
};

/* From one record of deploy/compilers/probe.c, or as much of it as came before a crash. */
void tp_figures_parse(struct tp_bytes record, struct tp_figures *figures);
