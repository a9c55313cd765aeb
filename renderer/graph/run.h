/* Draws a graph, and accounts for it pass by pass. */
#pragma once

#include "renderer/gpu/timer.h"
#include "renderer/graph/keys.h"

/* The passes that share a name, together. */
struct tp_pass_cost {
    const char *name;
    double ms;
    bool cached;
    struct tp_tally tally;
    struct tp_shader_mask shaders;
    struct tp_digest digest;
    double spared_ms; /* what those that were held took when they were last drawn */
};

/* Adds its time and its tally. */
void tp_pass_cost_add(struct tp_pass_cost *sum, const struct tp_pass_cost *cost);

/* Sees each pass of the frame, cached or not, just before its turn. It may draw into targets of its
 * own, which spoils the frame's time. */
struct tp_onlooker {
    bool (*see)(struct tp_onlooker *onlooker, const struct tp_pass *pass, struct tp_error *error);
};

/* Set the first five members, and zero the rest. */
struct tp_run {
    enum tp_clock clock; /* which becomes the one that served */
    enum tp_reuse reuse;
    bool digests;                    /* hash each pass's pixels */
    bool dry;                        /* only find `shaders` */
    struct tp_recent_passes *recent; /* NULL to hold no passes */

    TP_ARRAY(struct tp_pass_cost) passes;
    double prepare_ms; /* to order the passes, compile their programs and make their keys */
    double frame_ms;
    bool trusted; /* false if something upset the GPU's clock */
    size_t target_bytes;
    struct tp_shader_mask shaders;

    struct tp_onlooker *onlooker; /* optional, and given by the caller */
};

/* Finish the run whatever the result. */
bool tp_graph_run(struct tp_graph *graph, struct tp_gpu *gpu, struct tp_run *run,
                  struct tp_error *error);
void tp_run_finish(struct tp_run *run);

/* The passes of a graph that has run, in order: [{"name", "ms", "cached", "draws", "start",
 * "target":
 * {"id", "width", "height", "format", "samples", "bytes"}, "reads": [index], "over": index}] */
cJSON *tp_graph_to_json(const struct tp_graph *graph);
/* Fills the run's `passes`, `shaders` and `target_bytes`. */
void tp_graph_account(const struct tp_graph *graph, struct tp_run *run);
