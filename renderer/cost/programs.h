/* The programs that a frame draws with, and what phones make of each. */
#pragma once

#include "renderer/cost/compiler.h"
#include "renderer/cost/sheet.h"
#include "renderer/graph/graph.h"

struct tp_frame_programs {
    TP_ARRAY(const struct tp_draw *) draws; /* the first with each program */
    struct tp_compile_job *jobs;            /* one for each */
    struct tp_source *sources;              /* two for each */
};

/* Whether the pass only averages another's samples, which a phone does with no program. */
bool tp_pass_is_resolve(const struct tp_pass *pass);

/* The graph must be scheduled. Finish the programs whatever the result. */
bool tp_frame_programs_compile(struct tp_frame_programs *programs, const struct tp_graph *graph,
                               const struct tp_gpu *gpu, struct tp_compilers *compilers,
                               const struct tp_phone_list *phones, struct tp_error *error);
void tp_frame_programs_finish(struct tp_frame_programs *programs);

/* The number of a draw's program. */
size_t tp_frame_programs_find(const struct tp_frame_programs *programs, const struct tp_draw *draw);
/* All but its pass and its share of the frame. The texts belong to `arena`. */
struct tp_program_cost tp_frame_programs_describe(const struct tp_frame_programs *programs,
                                                  size_t number, const struct tp_phone *phone,
                                                  struct tp_arena *arena);
