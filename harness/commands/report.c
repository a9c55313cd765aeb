/* `tidepool report`: stored sweeps in other forms, and their trends. */
#include <string.h>

#include "harness/command.h"
#include "harness/lab/export.h"
#include "harness/lab/folders.h"
#include "harness/lab/results_file.h"

struct report_options {
    bool passes;
    struct tp_export_paths exports;
};

static const struct report_options defaults = {0};

static const struct tp_option options[] = {
    {"passes", "", "List every pass in the table", TP_OPTION_FLAG,
     offsetof(struct report_options, passes)},
    TP_EXPORT_OPTIONS(offsetof(struct report_options, exports)),
    {0},
};

/* Keeps the history in order of time. Runs of the same second stay in the order given. */
static void insert(struct tp_sweep_history *history, struct tp_sweep_results results)
{
    TP_PUSH(*history, results);
    size_t at = history->count - 1;
    for (; at && strcmp(history->items[at - 1].started, results.started) > 0; at--)
        history->items[at] = history->items[at - 1];
    history->items[at] = results;
}

static bool read_history(const struct tp_strings *paths, struct tp_sweep_history *history,
                         struct tp_error *error)
{
    TP_EACH (path, *paths) {
        struct tp_sweep_results results = {0};
        if (!tp_sweep_results_read(*path, &results, error))
            return false;
        if (!*results.label) {
            free(results.label);
            results.label = tp_format("%s", tp_path_name(*path));
        }
        if (!results.complete)
            tp_warn("%s is an unfinished sweep", *path);
        insert(history, results);
    }
    tp_sweeps_infer_folders(history->items, history->count);
    return true;
}

static enum tp_exit run(const struct tp_invocation *call)
{
    const struct report_options *given = call->options;
    struct tp_sweep_history history = {0};
    struct tp_error error;
    bool done = read_history(&call->operands, &history, &error) &&
                tp_export(&history, &given->exports, &error);
    if (done)
        tp_export_table(&history.items[history.count - 1], given->passes, stdout);
    TP_EACH (results, history)
        tp_sweep_results_finish(results);
    free(history.items);
    return done ? TP_EXIT_PASSED : tp_complain(&error);
}

const struct tp_command tp_report_command = {
    .name = "report",
    .usage = "SWEEP.json...",
    .summary = "Turn stored sweeps into a table, a report with trends, CSV or a trace",
    .description = "Each form shows the sweep that started last. The HTML report adds trends over "
                   "them all.",
    .options = options,
    TP_DEFAULTS(defaults),
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .run = run,
};
