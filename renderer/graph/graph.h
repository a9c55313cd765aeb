/* A frame as a graph of passes. A pass is a value: a target, how that starts, and draws. It can
 * sample another pass only through tp_draw_read, so its draws declare all that it depends on, and
 * the graph works out the rest: order, culling, clearing, invalidation, keys, timers and counters.
 * Adding passes calls no GL. */
#pragma once

#include "renderer/gpu/draw.h"

enum tp_start {
    TP_START_CLEARED,
    /* Its draws write every pixel. The graph takes that on trust only from built-in shaders. */
    TP_START_OVERWRITTEN,
    TP_START_LOADED, /* see tp_graph_draw_over, and `separable` */
};

struct tp_pass;

enum {
    TP_MILESTONES = 5
};

/* The steps at which a history's target is worth a checkpoint, in order. 0 is none. */
struct tp_milestones {
    size_t steps[TP_MILESTONES];
};

/* Makes a kept target the outcome of many steps, of which a frame draws only those that are new. */
struct tp_history {
    struct tp_digest key; /* of all that the steps depend on, besides the pass's draws */
    size_t steps;
    /* Draws the steps from `first` up to `end`, with the pass's draws as patterns. Without it, each
     * step has a frame of its own, whose draws differ: `key` alone then names the history. */
    void (*advance)(const struct tp_pass *pass, struct tp_gpu *gpu, size_t first, size_t end);
    void *context;
    struct tp_milestones milestones; /* these need `advance`, and a plain RGBA8 target */
};

struct tp_pass_spec {
    struct tp_target_spec target;
    enum tp_start start;
    struct tp_color clear;
    bool keep; /* for later frames: worth it where the camera plays no part */
    /* It is kept, holds only depth, and so takes its draws in any order. Those that are still may
     * become a pass of their own, which this one starts as a copy of. */
    bool separable;
    bool aside; /* no game would draw it, so it is neither timed nor listed */
    /* It is a scene's own. Of what its draws are given, and of the draws that are given it, only
     * those count whose programs really read it. */
    const char *pointer;
    struct tp_sampling sampling; /* for a reader with no wish of its own */
    struct tp_history history;
};

struct tp_passes {
    struct tp_pass **items;
    size_t count, room;
};

struct tp_pass {
    struct tp_promise output;
    const char *name; /* passes that share one are accounted together */
    size_t index;     /* in order of making */
    struct tp_pass_spec spec;
    TP_ARRAY(struct tp_draw) draws;
    struct tp_pass *base;     /* whose target it draws over */
    struct tp_pass *first;    /* of those that share its target so */
    struct tp_pass *resolves; /* multisampled, and copied with no draw */
    /* Its draws test against the depth of this pass, which they also read, and write none. */
    struct tp_pass *depth_from;

    /* Filled by tp_graph_schedule, for the passes that something needs. */
    bool live;
    const struct tp_pass *entered_from; /* while its sources are being visited */
    bool wanted;                        /* it is read after the frame */
    size_t order;
    struct tp_passes reads;
    struct tp_passes readers;
    struct tp_pass *over;
    struct tp_pass *underlay;    /* what was still in a separable pass */
    bool underlies;              /* it is that */
    const struct tp_pass *asked; /* the last question that `needs` was asked, and its answer */
    bool answer;

    /* Filled by tp_graph_run. */
    bool keyed;
    bool uses_checkpoints; /* no game would, so a frame that is measured does not */
    bool moves;            /* something that it draws from changes with time */
    bool scratch;          /* it serves only to make kept passes */
    bool cached;
    bool steady;               /* see hold.h */
    struct tp_target *held;    /* its copy, which it fills unless it is cached */
    struct tp_target *depth;   /* whose depth it draws with, if that is not its target's own */
    double spared_ms;          /* what a steady pass took when it was last drawn */
    struct tp_digest contents; /* its key, but for a history's number of steps */
    const struct tp_pass *last_user;
    double ms;
    struct tp_tally tally;
    struct tp_shader_mask shaders;
    struct tp_digest digest; /* of its pixels, if the run asked for those */
};

/* Set the first two members, and zero the rest. */
struct tp_graph {
    struct tp_arena *arena;
    const struct tp_capabilities *capabilities;
    bool separates; /* see `separable` */
    struct tp_passes passes;
    struct tp_passes wanted;
    struct tp_passes schedule;
};

void tp_graph_finish(struct tp_graph *graph);

struct tp_pass *tp_graph_add(struct tp_graph *graph, const char *name, struct tp_pass_spec spec);
/* A pass that goes on with the target of `base`, which is not kept. What reads `base` runs first.
 */
struct tp_pass *tp_graph_draw_over(struct tp_graph *graph, const char *name, struct tp_pass *base);
/* The same, for a pass that was added before its base. */
void tp_pass_go_on_from(struct tp_pass *pass, struct tp_pass *base);
/* A pass whose one draw covers its target. */
struct tp_pass *tp_graph_filter(struct tp_graph *graph, const char *name,
                                struct tp_target_spec target, const struct tp_draw *draw);
/* The colour of `source` with one sample a pixel, in a format of its own. */
struct tp_pass *tp_graph_copy(struct tp_graph *graph, const char *name, struct tp_pass *source,
                              enum tp_color_format format);

void tp_pass_draw(struct tp_pass *pass, const struct tp_draw *draw);
/* Gives the draw what `source` leaves, if that is not NULL, and returns whether it is not. */
bool tp_draw_read(struct tp_draw *draw, const char *uniform, struct tp_pass *source,
                  struct tp_sampling sampling);

/* Only these passes run, with those that they need, and their targets outlast the run. */
void tp_graph_want(struct tp_graph *graph, struct tp_pass *pass);
/* Finds the programs of the passes that are needed, and orders those. Refuses a loop. */
bool tp_graph_schedule(struct tp_graph *graph, struct tp_gpu *gpu, struct tp_error *error);
/* Draws that have a `place`, and are otherwise equal, become one where the first of them was. */
void tp_pass_merge_instances(struct tp_pass *pass, struct tp_gpu *gpu);
/* Gives a separable pass its `underlay`, if only some of its draws move. They have programs. */
void tp_pass_split_still(struct tp_graph *graph, struct tp_pass *pass);
/* Makes its bound target a copy of the underlay's. Mostly that takes only what it drew last. */
void tp_pass_lay_under(const struct tp_pass *pass);
bool tp_pass_find_programs(struct tp_pass *pass, struct tp_gpu *gpu, struct tp_error *error);
