/* `tidepool compare`: whether a stored sweep is slower than an earlier one. */
#include <math.h>
#include <string.h>

#include "harness/command.h"
#include "harness/lab/comparison.h"
#include "harness/lab/folders.h"
#include "harness/lab/results_file.h"
#include "harness/lab/verdict_output.h"

struct compare_options {
    struct tp_sweep_comparison_rules rules;
    bool passes;
    bool json;
};

static const struct compare_options defaults = {
    .rules.thresholds = {.alpha = 0.05, .min_effect = 10, .min_ms = 0.05}};

/* Past these differences between the sweeps, the machine may explain a change. */
static const double notable_load = 1;
static const double notable_celsius = 10;

#define AT(member) offsetof(struct compare_options, member)
static const struct tp_option options[] = {
    {"across-devices", "", "Compare even if the devices or drivers differ", TP_OPTION_FLAG,
     AT(rules.across_devices)},
    TP_THRESHOLD_OPTIONS(AT(rules.thresholds), "10"),
    {"passes", "", "List the passes that are the same too", TP_OPTION_FLAG, AT(passes)},
    {"json", "", "Print the verdicts as JSON", TP_OPTION_FLAG, AT(json)},
    {0},
};

static void print_json(const struct compare_options *given,
                       const struct tp_sweep_comparison *comparison)
{
    cJSON *json = cJSON_CreateObject();
    cJSON_AddStringToObject(json, "verdict", tp_speed_name(comparison->verdict));
    tp_thresholds_write(&given->rules.thresholds, json);
    cJSON *cells = cJSON_AddArrayToObject(json, "cells");
    cJSON *added = cJSON_AddArrayToObject(json, "added");
    cJSON *missing = cJSON_AddArrayToObject(json, "missing");
    TP_EACH (match, comparison->matches) {
        if (!match->before || !match->after) {
            cJSON_AddItemToArray(match->after ? added : missing, cJSON_CreateString(match->title));
            continue;
        }
        cJSON *cell = cJSON_CreateObject();
        cJSON_AddStringToObject(cell, "name", match->title);
        tp_cell_identity_write(match->after, cell);
        tp_judgement_write(&match->judgement, cell);
        cJSON_AddItemToArray(cells, cell);
    }
    tp_print_json(json);
    cJSON_Delete(json);
}

static void print_text(const struct compare_options *given,
                       const struct tp_sweep_comparison *comparison)
{
    size_t counts[TP_SPEED_SLOWER + 1] = {0};
    struct tp_columns columns = tp_verdict_table_start("old ms", "new ms");
    TP_EACH (match, comparison->matches) {
        if (match->before && match->after) {
            tp_verdict_table_add(&columns, match->title, &match->judgement, given->passes);
            counts[match->judgement.verdict]++;
        } else {
            tp_columns_add_row(&columns, TP_NAMES(match->title, "", "", "", "",
                                                  match->after ? "added" : "missing"));
        }
    }
    tp_columns_flush(&columns, stdout);
    printf("\nVerdict: %s. Cells: %zu slower, %zu faster, %zu the same, %zu inconclusive.\n",
           tp_speed_name(comparison->verdict), counts[TP_SPEED_SLOWER], counts[TP_SPEED_FASTER],
           counts[TP_SPEED_SAME], counts[TP_SPEED_INCONCLUSIVE]);
}

static void warn_of_doubts(const struct tp_sweep_comparison *comparison)
{
    size_t missing = 0;
    size_t undecided = 0;
    size_t moved = 0;
    size_t disturbed = 0;
    TP_EACH (match, comparison->matches) {
        const struct tp_cell *before = match->before;
        const struct tp_cell *after = match->after;
        missing += !after;
        if (!before || !after)
            continue;
        undecided += tp_count_undecided(&match->judgement);
        if (match->judgement.verdict < TP_SPEED_FASTER)
            continue;
        moved += strcmp(before->conditions.machine, after->conditions.machine) != 0;
        disturbed +=
            fabs(tp_cell_load(before) - tp_cell_load(after)) > notable_load ||
            fabs(tp_cell_temperature(before) - tp_cell_temperature(after)) > notable_celsius;
    }
    if (missing)
        tp_warn("cells that the new sweep lacks, or in which it failed: %zu", missing);
    if (undecided)
        tp_warn("inconclusive timings: %zu; more --frames or --rounds may settle them", undecided);
    if (moved)
        tp_warn("cells that differ, but ran on different machines: %zu", moved);
    if (disturbed)
        tp_warn("cells that differ, but so did the load or the temperature: %zu", disturbed);
}

/* A cell with no samples may have become anything, and so may one with too few. */
static enum tp_exit check_measured(const struct tp_sweep_results *after,
                                   const struct tp_sweep_comparison *comparison)
{
    enum tp_exit code = TP_EXIT_PASSED;
    TP_EACH (cell, after->cells) {
        if (tp_cell_is_measured(cell))
            continue;
        char *title = tp_cell_title(cell);
        struct tp_error error;
        const char *cause = cell->error ? cell->error : "the sweep is unfinished";
        tp_error_set(&error, cell->farm_failed ? TP_FAULT_UNAVAILABLE : TP_FAULT_INPUT,
                     "the new sweep has no timings of %s: %s", title, cause);
        tp_printable(error.detail);
        enum tp_exit own = tp_complain(&error);
        code = own > code ? own : code;
        free(title);
    }
    size_t vague = 0;
    TP_EACH (match, comparison->matches)
        vague += match->judgement.says_too_little;
    if (code != TP_EXIT_PASSED || !vague || comparison->verdict == TP_SPEED_SLOWER)
        return code;
    struct tp_error error;
    tp_error_set(&error, TP_FAULT_INPUT,
                 "cells with too few steady samples to rule out a much slower frame: %zu; sweep "
                 "with more --frames or --rounds",
                 vague);
    return tp_complain(&error);
}

static enum tp_exit conclude(const struct compare_options *given,
                             const struct tp_sweep_results *after,
                             const struct tp_sweep_comparison *comparison)
{
    if (given->json)
        print_json(given, comparison);
    else
        print_text(given, comparison);
    warn_of_doubts(comparison);
    enum tp_exit code = check_measured(after, comparison);
    return code == TP_EXIT_PASSED && comparison->verdict == TP_SPEED_SLOWER ? TP_EXIT_DIFFERENT
                                                                            : code;
}

static bool read_sweeps(const struct tp_strings *paths, struct tp_sweep_results *before,
                        struct tp_sweep_results *after, struct tp_error *error)
{
    if (!tp_sweep_results_read(paths->items[0], before, error) ||
        !tp_sweep_results_read(paths->items[1], after, error))
        return false;
    tp_sweeps_infer_folders((struct tp_sweep_results[]){*before, *after}, 2);
    struct tp_strings moves = {0};
    tp_sweep_follow_moves(before, after, &moves);
    TP_EACH (move, moves)
        tp_warn("comparing %s, which is in another folder", tp_printable(*move));
    tp_strings_finish(&moves);
    return true;
}

static enum tp_exit run(const struct tp_invocation *call)
{
    const struct compare_options *given = call->options;
    struct tp_sweep_results before = {0};
    struct tp_sweep_results after = {0};
    struct tp_sweep_comparison comparison = {0};
    struct tp_error error;
    bool compared = read_sweeps(&call->operands, &before, &after, &error) &&
                    tp_compare_sweeps(&before, &after, &given->rules, &comparison, &error);
    enum tp_exit code = compared ? conclude(given, &after, &comparison) : tp_complain(&error);
    tp_sweep_comparison_finish(&comparison);
    tp_sweep_results_finish(&before);
    tp_sweep_results_finish(&after);
    return code;
}

const struct tp_command tp_compare_command = {
    .name = "compare",
    .usage = "OLD.json NEW.json",
    .summary = "Say which cells and passes of a sweep are slower than in an earlier one",
    .description = "A machine's speed drifts between two sweeps, and no statistic can tell that "
                   "from a change.\nFor small changes use `tidepool ab`, which cancels the drift.",
    .options = options,
    TP_DEFAULTS(defaults),
    .min_operands = 2,
    .max_operands = 2,
    .run = run,
};
