/* Vector code that is picked at run time. */
#pragma once

/* Compiles a function once for each vector width, and lets the loader pick. Other architectures
 * have one width, which is in their baseline. */
#ifdef __x86_64__
#define TP_VECTORIZED __attribute__((target_clones("arch=x86-64-v4", "avx2", "default")))
#else
#define TP_VECTORIZED
#endif

/* For what a TP_VECTORIZED function calls, so that it is compiled at the caller's width. */
#define TP_LANEWISE static inline __attribute__((always_inline))
