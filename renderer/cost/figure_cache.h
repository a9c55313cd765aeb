/* The compilers' figures on disk: a file for each program and GPU, in `compilers->cache`. Many
 * processes may share the folder, and any fault in it is only a miss. */
#pragma once

#include "renderer/cost/compiler.h"

bool tp_figure_cache_recall(const struct tp_compilers *compilers, const struct tp_phone *phone,
                            struct tp_compile_job *job);
void tp_figure_cache_add(const struct tp_compilers *compilers, const struct tp_phone *phone,
                         const struct tp_compile_job *job);
/* If the folder is full, removes the least recently used until a tenth is free. */
void tp_figure_cache_trim(const char *folder);
