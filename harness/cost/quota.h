/* Budgets on what can be counted, each written "[TIER:][NAME.][GPU.]MEASURE=AMOUNT". */
#pragma once

#include "harness/cost/finding.h"

/* These go on from enum tp_count, and need a compiler. */
enum tp_measure {
    TP_MEASURE_WORK = TP_COUNT_KINDS,
    TP_MEASURE_CYCLES, /* this and the next two are of each program */
    TP_MEASURE_INSTRUCTIONS,
    TP_MEASURE_SPILLS,
};

struct tp_quota {
    char *text;  /* as it was given */
    char *scope; /* "[TIER:][NAME]", where the name is a pass's, an object's or a material's */
    const struct tp_phone *phone; /* NULL for each */
    int measure;
    double most;
};

/* Zero is empty. */
struct tp_quotas {
    struct tp_quota *items;
    size_t count, room;
};

/* Whether the rule names a measure. */
bool tp_is_quota(const char *text);
bool tp_quotas_add(struct tp_quotas *quotas, const char *text, struct tp_error *error);
void tp_quotas_finish(struct tp_quotas *quotas);

/* The value for `gpu` that the rules need, or NULL if they need no compiler. The caller frees it.
 */
char *tp_quotas_gpus(const struct tp_quotas *quotas);
/* Whether the rule has anything to judge in a sheet, which needs only its names. */
bool tp_quota_applies(const struct tp_quota *quota, const char *tier,
                      const struct tp_cost_sheet *sheet);
/* Adds what a rule could name in this sheet, in the form that this one has. */
void tp_quota_list_scopes(const struct tp_quota *quota, const char *tier,
                          const struct tp_cost_sheet *sheet, struct tp_strings *scopes);

/* A rule that names its tier wins over one that doesn't, and either over the tier's own budget,
 * which counts only `with_tiers`. */
void tp_quotas_judge(const struct tp_quotas *quotas, bool with_tiers, const char *tier,
                     const struct tp_cost_sheet *sheet, struct tp_findings *findings);
