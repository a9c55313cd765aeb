/* A way round a slow path in llvmpipe of Mesa 22. Its fragment shaders fetch each float of a
 * uniform lane by lane, in 23 instructions, which is most of a long shader's time. A flat varying
 * takes two. So a program that has linked is written again, with a vertex stage that relays the
 * uniforms. The values, and so the pixels, are the same.
 *
 * Errors, limits and costs all come from the program as it was written. */
#pragma once

#include "renderer/gpu/program.h"

/* Swaps the program for one that relays, unless its text defeats the rewriting. `stages` are its
 * vertex and fragment sources, and its variables must be listed. Sampler units are left unset. */
void tp_program_relay(struct tp_program *program, const char *const stages[2]);
