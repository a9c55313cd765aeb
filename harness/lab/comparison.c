#include "harness/lab/comparison.h"

#include <string.h>
#include <sys/param.h>

enum {
    BATCHES = 16,
    /* From this many rounds, a batch is a round. Fewer could not reach significance. */
    ENOUGH_ROUNDS = 10,
};

/* A measured cell, with what it is matched by. */
struct measured_cell {
    const struct tp_cell *cell;
    char *subject;
    const struct tp_cell *partner;
};

struct measured_cells {
    struct measured_cell *items;
    size_t count, room;
};

static struct measured_cells list_entries(const struct tp_sweep_results *results)
{
    struct measured_cells entries = {0};
    TP_EACH (cell, results->cells) {
        if (tp_cell_is_measured(cell))
            TP_PUSH(entries, (struct measured_cell){cell, tp_cell_subject(cell)});
    }
    return entries;
}

static void finish_entries(struct measured_cells *entries)
{
    TP_EACH (entry, *entries)
        free(entry->subject);
    free(entries->items);
}

static void pair_up(struct measured_cells *before, struct measured_cells *after, bool by_device)
{
    TP_EACH (late, *after) {
        for (size_t i = 0; !late->partner && i < before->count; i++) {
            struct measured_cell *early = &before->items[i];
            if (!early->partner && strcmp(early->subject, late->subject) == 0 &&
                (!by_device || strcmp(early->cell->conditions.device.id,
                                      late->cell->conditions.device.id) == 0)) {
                early->partner = late->cell;
                late->partner = early->cell;
            }
        }
    }
}

/* Cells pair on the same device first. What is left pairs by subject alone. */
static void match_cells(const struct tp_sweep_results *before, const struct tp_sweep_results *after,
                        struct tp_sweep_comparison *comparison)
{
    struct measured_cells early = list_entries(before);
    struct measured_cells late = list_entries(after);
    pair_up(&early, &late, true);
    pair_up(&early, &late, false);
    TP_EACH (entry, late) {
        TP_PUSH(comparison->matches,
                (struct tp_match){tp_cell_title(entry->cell), entry->partner, entry->cell});
    }
    TP_EACH (entry, early) {
        if (!entry->partner)
            TP_PUSH(comparison->matches,
                    (struct tp_match){tp_cell_title(entry->cell), entry->cell});
    }
    finish_entries(&early);
    finish_entries(&late);
}

static char *describe_device(const struct tp_cell *cell)
{
    return tp_format("%s (%s; %s; %s clock)", cell->conditions.device.id,
                     cell->conditions.device.renderer, cell->conditions.device.version,
                     cell->conditions.clock);
}

static bool check_devices(const struct tp_match *match, struct tp_error *error)
{
    char *before = describe_device(match->before);
    char *after = describe_device(match->after);
    bool same = strcmp(before, after) == 0 ||
                TP_REJECT(error,
                          "the sweeps ran on different devices or drivers; --across-devices "
                          "compares them anyway\n  old: %s\n  new: %s",
                          before, after);
    free(before);
    free(after);
    return same;
}

static bool check_settings(const struct tp_sweep_settings *before,
                           const struct tp_sweep_settings *after, struct tp_error *error)
{
    const char *option = NULL;
    if (before->cold != after->cold)
        option = "--cold";
    else if (before->step != after->step)
        option = "--step";
    else if (before->cpu_time != after->cpu_time)
        option = "--cpu-time";
    return !option ||
           TP_REJECT(error, "the sweeps differ in %s, so they time different things", option);
}

static size_t count_batches(const struct tp_match *match)
{
    size_t rounds = MIN(match->before->rounds.count, match->after->rounds.count);
    return rounds >= ENOUGH_ROUNDS ? rounds : BATCHES;
}

bool tp_compare_sweeps(const struct tp_sweep_results *before, const struct tp_sweep_results *after,
                       const struct tp_sweep_comparison_rules *rules,
                       struct tp_sweep_comparison *comparison, struct tp_error *error)
{
    if (!check_settings(&before->settings, &after->settings, error))
        return false;
    match_cells(before, after, comparison);
    size_t tests = 0;
    TP_EACH (match, comparison->matches) {
        if (!match->before || !match->after)
            continue;
        if (!rules->across_devices && !check_devices(match, error))
            return false;
        tests += tp_count_tests(&match->before->timings, &match->after->timings);
    }
    if (!tests) {
        return TP_REJECT(error, "the sweeps have no measured cell in common; cells match by the "
                                "scene's file name, tier, size and values");
    }
    TP_EACH (match, comparison->matches) {
        if (match->before && match->after) {
            struct tp_samples_to_compare samples = {&match->before->timings, &match->after->timings,
                                                    .batches = count_batches(match),
                                                    .tests = tests};
            match->judgement = tp_judge(&samples, &rules->thresholds);
        } else if (match->before) {
            /* What is no longer measured may have become anything. */
            match->judgement.verdict = TP_SPEED_INCONCLUSIVE;
        }
        comparison->verdict = MAX(comparison->verdict, match->judgement.verdict);
    }
    TP_EACH (cell, after->cells) {
        if (!tp_cell_is_measured(cell))
            comparison->verdict = MAX(comparison->verdict, TP_SPEED_INCONCLUSIVE);
    }
    return true;
}

void tp_sweep_comparison_finish(struct tp_sweep_comparison *comparison)
{
    TP_EACH (match, comparison->matches) {
        free(match->title);
        tp_judgement_finish(&match->judgement);
    }
    free(comparison->matches.items);
    *comparison = (struct tp_sweep_comparison){0};
}
