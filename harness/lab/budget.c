#include "harness/lab/budget.h"

#include <math.h>
#include <string.h>
#include <strings.h>

bool tp_budgets_add(struct tp_budgets *budgets, const char *text, struct tp_error *error)
{
    if (tp_is_quota(text))
        return tp_quotas_add(&budgets->counts, text, error);
    const char *equals = strrchr(text, '=');
    char *unit = NULL;
    double ms = equals ? strtod(equals + 1, &unit) : 0;
    if (!(ms > 0 && isfinite(ms)) || tp_name_index(TP_NAMES("", "ms", " ms"), unit) < 0) {
        return TP_REJECT(error,
                         "--budget takes [TIER:]PASS=MS, such as frame=16.5 or "
                         "low:water=4, or a count, such as draws=50; not \"%s\"",
                         text);
    }
    const char *colon = memchr(text, ':', (size_t)(equals - text));
    const char *pass = colon ? colon + 1 : text;
    TP_PUSH(budgets->rules,
            (struct tp_budget){colon ? tp_format("%.*s", (int)(colon - text), text) : NULL,
                               tp_format("%.*s", (int)(equals - pass), pass), ms});
    return true;
}

void tp_budgets_finish(struct tp_budgets *budgets)
{
    TP_EACH (rule, budgets->rules) {
        free(rule->tier);
        free(rule->pass);
    }
    free(budgets->rules.items);
    tp_quotas_finish(&budgets->counts);
    *budgets = (struct tp_budgets){0};
}

/* The series of the cell that the rule limits, if any. */
static const struct tp_series *subject_of(const struct tp_budget *rule, const struct tp_cell *cell)
{
    if (rule->tier && strcasecmp(rule->tier, cell->conditions.tier) != 0)
        return NULL;
    if (strcasecmp(rule->pass, "frame") == 0)
        return &cell->timings.frame;
    return tp_timings_find(&cell->timings, rule->pass);
}

static void record_rules(const struct tp_budgets *budgets, struct tp_cell *cell, bool naming_a_tier)
{
    TP_EACH (rule, budgets->rules) {
        const struct tp_series *series = subject_of(rule, cell);
        if (!series || (rule->tier != NULL) != naming_a_tier)
            continue;
        if (series == &cell->timings.frame)
            cell->budgets.frame = rule->ms;
        else
            tp_named_numbers_set(&cell->budgets.passes, rule->pass, rule->ms);
    }
}

void tp_budgets_apply(const struct tp_budgets *budgets, struct tp_cell *cell)
{
    bool enforced =
        budgets->of_tiers == TP_TIER_BUDGETS_ALL ||
        (budgets->of_tiers == TP_TIER_BUDGETS_HARDWARE && !cell->conditions.device.software);
    cell->budgets.frame = enforced && cell->frame.budget_ms > 0 ? cell->frame.budget_ms : nan("");
    tp_named_numbers_finish(&cell->budgets.passes);
    record_rules(budgets, cell, false);
    record_rules(budgets, cell, true);
}

static void reject_unused(const struct tp_budget *rule, const struct tp_sweep_results *results,
                          struct tp_error *error)
{
    struct tp_strings names = {0};
    TP_EACH (cell, results->cells) {
        const char *tier = rule->tier ? cell->conditions.tier : "";
        tp_strings_add(&names, "%s%sframe", tier, rule->tier ? ":" : "");
        TP_EACH (pass, cell->timings.passes)
            tp_strings_add(&names, "%s%s%s", tier, rule->tier ? ":" : "", pass->name);
    }
    for (size_t i = 0; i < TP_COUNT_KINDS; i++)
        tp_strings_add(&names, "%s", tp_count_names[i]);
    TP_PUSH(names, NULL);
    char *name =
        tp_format("%s%s%s", rule->tier ? rule->tier : "", rule->tier ? ":" : "", rule->pass);
    tp_reject_name(error, "pass", name, (const char *const *)names.items);
    tp_error_prefix(error, "a --budget applies to nothing in this sweep");
    free(name);
    tp_strings_finish(&names);
}

bool tp_budgets_check_used(const struct tp_budgets *budgets, const struct tp_sweep_results *results,
                           struct tp_error *error)
{
    TP_EACH (rule, budgets->rules) {
        bool used = false;
        TP_EACH (cell, results->cells)
            used = used || subject_of(rule, cell);
        if (!used) {
            reject_unused(rule, results, error);
            return false;
        }
    }
    return true;
}

double tp_cell_budget(const struct tp_cell *cell, const struct tp_series *series)
{
    return series == &cell->timings.frame
               ? cell->budgets.frame
               : tp_named_numbers_find(&cell->budgets.passes, series->name);
}

bool tp_is_over_budget(const struct tp_cell *cell, const struct tp_series *series)
{
    return tp_median(&series->ms) > tp_cell_budget(cell, series);
}

bool tp_cell_is_over_budget(const struct tp_cell *cell)
{
    bool over = cell->budgets.excesses.count || tp_is_over_budget(cell, &cell->timings.frame);
    TP_EACH (pass, cell->timings.passes)
        over = over || tp_is_over_budget(cell, pass);
    return over;
}
