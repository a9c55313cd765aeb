/* Spreads independent pieces of work over threads. */
#pragma once

/* Those that the process may use. */
int tp_core_count(void);

/* Calls `work` once for each index below `count`, and returns when all are done. `threads`
 * includes the caller's, and 0 is one for each core. */
void tp_parallel_for(int count, int threads, void (*work)(void *context, int index), void *context);
