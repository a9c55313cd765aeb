/* Adds up what draws cost, into the rows and programs of a sheet. */
#pragma once

#include "common/name_table.h"
#include "renderer/cost/programs.h"
#include "renderer/pipeline/frame.h"

/* What one draw asks for, or one instance of it. */
struct tp_charge {
    const struct tp_pass *pass;
    const struct tp_draw *draw;
    struct tp_subject subject;
    double counts[TP_OBJECT_COUNTS];
};

struct tp_ledger {
    const struct tp_frame *frame;
    const struct tp_frame_programs *programs;
    struct tp_cost_sheet *sheet;
    struct tp_name_table materials;
    struct tp_name_table uses; /* of a program by a pass: its place in each phone's list */
};

/* Gives the sheet an empty row for each object and material, seen or not. */
void tp_ledger_init(struct tp_ledger *ledger, const struct tp_frame *frame,
                    const struct tp_frame_programs *programs, struct tp_cost_sheet *sheet);
/* Adds it to its program and to `pass`, and unless that is cached, to its object and material. */
void tp_ledger_charge(struct tp_ledger *ledger, const struct tp_charge *charge,
                      struct tp_cost_row *pass);
/* Passes that share a name become one row, which is `cached` only if all of them are. */
void tp_ledger_add_pass(struct tp_ledger *ledger, const struct tp_cost_row *pass);
/* Puts the sheet's programs in order. */
void tp_ledger_finish(struct tp_ledger *ledger);
