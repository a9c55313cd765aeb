/* A pass declares what it reads and writes. The runner orders the passes, leaves out those whose
 * work nothing uses, finds their targets, and times and checks them. */
#pragma once

#include "renderer/gpu/target.h"
#include "renderer/passes/frame.h"

enum tp_stage {
    TP_STAGE_MAPS, /* whatever the frame's shading samples */
    TP_STAGE_OPAQUE,
    TP_STAGE_SKY,
    TP_STAGE_SUBMERGED,
    TP_STAGE_WATER,
    TP_STAGE_TRANSPARENT,
    TP_STAGE_RESOLVE,
    TP_STAGE_POST,
    TP_STAGE_OUTPUT, /* runs only when `output=` gives its name, and replaces the frame */
    TP_STAGE_COUNT,
};

/* Premultiplied until the resolve stage ends. It has depth until that stage starts. */
#define TP_TARGET_COLOR "color"

enum {
    TP_MAX_READS = 10
};

/* A read is dropped if no earlier pass that is needed writes the target. */
struct tp_read {
    const char *target;
    bool (*when)(const struct tp_step *step); /* NULL is always */
    bool same_index;                          /* take it from the step with this step's index */
};

struct tp_pass {
    const char *name;
    enum tp_stage stage;
    struct tp_read reads[TP_MAX_READS];
    /* NULL for a pass that keeps and binds its own targets. Such a pass is never culled. */
    const char *writes;
    /* How many steps it has, such as one for each body of water. NULL is 1. */
    size_t (*count)(const struct tp_frame *frame);
    /* NULL is always. */
    bool (*needed)(const struct tp_step *step);
    /* A step's name, where that is not the pass's. */
    const char *(*label)(const struct tp_step *step);
    /* The new target that it fills. With NULL, it draws over the last that had the name. */
    struct tp_target_spec (*describe)(const struct tp_step *step);
    /* Adds all that its output depends on, besides the shaders and the tier, so that the runner can
     * keep it. It returns false for output that is not worth keeping. */
    bool (*key)(const struct tp_step *step, struct tp_hasher *hasher);
    void (*draw)(struct tp_step *step);
};

/* One run of a pass. */
struct tp_step {
    const struct tp_pass *pass;
    struct tp_frame *frame;
    size_t index;
    const char *name;
    struct tp_target *target;
    bool cached; /* a pass with its own targets sets this itself */

    /* The runner's. */
    struct tp_step *sources[TP_MAX_READS];
    struct tp_step *base; /* the step whose target it draws over */
    struct tp_step *last_user;
    bool live;
    bool borrowed;
    struct tp_hasher hasher;
    struct tp_tally tally;
};

/* A target that the step's pass reads, or NULL where that read was dropped. */
struct tp_target *tp_step_input(const struct tp_step *step, const char *name);
/* Gives the draw that input as a texture, if there is one, and returns whether there is. */
bool tp_draw_input(struct tp_draw *draw, const char *uniform, const struct tp_step *step,
                   const char *name, struct tp_sampling sampling);
/* Adds a target to the step's digest, if the frame wants digests. The runner does it for `target`,
 * so this is for a pass with targets of its own. It changes which target is bound. */
void tp_step_digest(struct tp_step *step, struct tp_target *target);

/* A `describe` for one sample of RGBA8 at the frame's size, and the same with depth. */
struct tp_target_spec tp_describe_flat(const struct tp_step *step);
struct tp_target_spec tp_describe_deep(const struct tp_step *step);
/* Copies colour between targets of one size, and leaves `destination` bound. */
void tp_target_copy(struct tp_gpu *gpu, struct tp_target *source,
                    const struct tp_target *destination);
