/* What one frame costs. A worker fills it and writes it as JSON, and the CLI reads it back. */
#pragma once

#include "renderer/cost/figures.h"
#include "renderer/scene/count.h"
#include "renderer/scene/phone.h"

/* The frame, a pass, an object or a material. */
struct tp_cost_row {
    const char *name;
    const char *pointer;    /* of an object; otherwise NULL */
    struct tp_names groups; /* the named ones above an object, or a material's model */
    bool cached;            /* a game would draw this pass once, so the frame's row leaves it out */
    double counts[TP_COUNT_KINDS];
    double work[TP_PHONE_COUNT];
    bool loops[TP_PHONE_COUNT]; /* some of that work is in loops, which are counted once */
};

struct tp_cost_rows {
    struct tp_cost_row *items;
    size_t count, room;
};

/* A texture, a mesh or a target. */
struct tp_resource {
    const char *name;
    double bytes;
    int width; /* 0 for a mesh */
    int height;
    int excess; /* a texture's sides are this many times what the frame shows of it; or 0 */
};

/* The largest first. */
struct tp_resources {
    struct tp_resource *items;
    size_t count, room;
};

/* A program in one pass, on one GPU. */
struct tp_program_cost {
    const char *pass;
    const char *name;
    const char *variant;
    bool cached;
    const char *reason; /* why it does not compile; NULL if it does */
    int line;           /* of that, in the user's own file; or 0 */
    struct tp_stage_figures vertex;
    struct tp_stage_figures fragment;
    double vertices;
    double fragments;
    double work;
};

struct tp_program_costs {
    struct tp_program_cost *items;
    size_t count, room;
};

/* Zero is empty. */
struct tp_cost_sheet {
    struct tp_arena arena; /* owns its texts */
    struct tp_cost_row frame;
    struct tp_cost_rows passes; /* in the order of drawing */
    struct tp_cost_rows objects;
    struct tp_cost_rows materials;
    struct tp_resources textures;
    struct tp_resources meshes;
    struct tp_resources targets;
    struct tp_phone_list phones;
    struct tp_program_costs programs[TP_PHONE_COUNT]; /* the dearest first */
    const char *compilers;                            /* their version, or NULL */
    double budgets[TP_COUNT_KINDS];                   /* the tier's; 0 for none */
};

enum {
    TP_OVERSIZED = 4 /* the `excess` that is worth telling */
};

void tp_cost_sheet_finish(struct tp_cost_sheet *sheet);
/* Adds its members to a JSON object. */
void tp_cost_sheet_write(const struct tp_cost_sheet *sheet, cJSON *json);
/* Fills an empty sheet. What is absent, or of another type, reads as zero. */
void tp_cost_sheet_read(struct tp_cost_sheet *sheet, const cJSON *json);

/* For one vertex or one fragment, in the phone's unit. */
static inline double tp_stage_cost(const struct tp_stage_figures *stage,
                                   const struct tp_phone *phone)
{
    return phone->reports_cycles ? stage->cycles : stage->instructions;
}

static inline double tp_program_spills(const struct tp_program_cost *program)
{
    return program->vertex.spills + program->fragment.spills;
}

static inline bool tp_program_loops(const struct tp_program_cost *program)
{
    return program->vertex.loops || program->fragment.loops;
}
