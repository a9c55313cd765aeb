/* One thing that a report says of a cell. */
#pragma once

#include "renderer/cost/sheet.h"

/* In the order that they need attention. */
enum tp_finding_kind {
    TP_FINDING_UNCOMPILED,
    TP_FINDING_OVER_BUDGET,
    TP_FINDING_DEARER, /* past the threshold */
    TP_FINDING_MOVED,  /* this and those after it fail nothing */
    TP_FINDING_ADVICE,
    TP_FINDING_KINDS,
};

struct tp_finding_names {
    const char *id; /* in JSON */
    const char *label;
};

extern const struct tp_finding_names tp_finding_names[TP_FINDING_KINDS];

/* It reads "SUBJECT, GPU: TEXT (DETAIL)". `text` holds nothing of a user's. It owns all three. */
struct tp_finding {
    enum tp_finding_kind kind;
    char *subject;
    const struct tp_phone *phone; /* or NULL */
    char *text;
    char *detail;  /* or NULL */
    double weight; /* the greatest of a kind comes first */
};

struct tp_findings {
    struct tp_finding *items;
    size_t count, room;
};

static inline bool tp_finding_fails(const struct tp_finding *finding)
{
    return finding->kind < TP_FINDING_MOVED;
}

/* The caller frees it. */
char *tp_finding_line(const struct tp_finding *finding);
/* Adds the programs that do not compile or that spill, and the textures that are too large. */
void tp_findings_add_faults(struct tp_findings *findings, const struct tp_cost_sheet *sheet);
void tp_findings_sort(struct tp_findings *findings);
void tp_findings_finish(struct tp_findings *findings);

/* "in water, with FOAM". The caller frees it. */
char *tp_program_place(const struct tp_program_cost *program);

struct tp_amount {
    char text[48];
};

/* In full, as "1,234,567" or "6.5". */
struct tp_amount tp_amount_exact(double value);
/* As "1.23M", or for bytes, "1.18 MiB". */
struct tp_amount tp_amount_rough(double value, bool bytes);
bool tp_count_is_bytes(enum tp_count count);
