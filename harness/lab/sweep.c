#include "harness/lab/sweep.h"

#include <math.h>
#include <unistd.h>

#include "common/clock.h"
#include "harness/command.h"
#include "harness/lab/columns.h"
#include "harness/lab/results_file.h"
#include "harness/lab/resume.h"
#include "harness/progress.h"

enum {
    MAX_COOLING_MS = 600000,
    /* The least time between saves. It grows with the file, or saving would outlast measuring. */
    SAVE_INTERVAL_MS_PER_CELL = 5,
};

static const double thermometer_interval = 0.5; /* seconds */

struct sweep_progress {
    const struct tp_sweep *sweep;
    size_t done; /* profiles */
    size_t total;
    double next_save_ms;
    bool has_measured;
    bool lacks_thermometer;
};

char *tp_timestamp_create(void)
{
    char text[sizeof("2031-04-05T06:07:08Z")] = "";
    time_t now = time(NULL);
    strftime(text, sizeof(text), "%FT%TZ", gmtime_r(&now, &(struct tm){0}));
    return tp_format("%s", text);
}

static void rest(double seconds)
{
    nanosleep(&(struct timespec){(time_t)seconds, (long)(fmod(seconds, 1) * 1e9)}, NULL);
}

static int rounds_of(const struct tp_cell *cell)
{
    return (int)cell->rounds.count;
}

static bool needs_round(const struct tp_cell *cell, int round)
{
    return !cell->error && rounds_of(cell) < round;
}

static void cool_down(struct sweep_progress *run, const struct tp_cell *cell)
{
    const struct tp_sweep *sweep = run->sweep;
    if (run->has_measured)
        rest(sweep->cooldown);
    double deadline_ms = tp_clock_ms() + MAX_COOLING_MS;
    while (sweep->cool_to > 0) {
        double celsius = tp_read_thermometer(sweep->client, cell->conditions.device.id);
        if (isnan(celsius) && !run->lacks_thermometer)
            tp_warn("--cool-to has no effect: %s gives no temperature", cell->conditions.device.id);
        run->lacks_thermometer |= isnan(celsius);
        if (!(celsius > sweep->cool_to))
            return;
        if (tp_clock_ms() > deadline_ms) {
            tp_warn("going on at %.0f \u00b0C, since the machine will not cool further", celsius);
            return;
        }
        char *label = tp_format("cooling from %.0f \u00b0C", celsius);
        tp_progress_show(run->done, run->total, label);
        free(label);
        rest(thermometer_interval);
    }
}

/* Takes over the profile. */
static void add_round(struct tp_cell *cell, struct tp_timed_profile *profile)
{
    if (cell->rounds.count && !tp_same_machine(&cell->conditions, &profile->conditions)) {
        tp_warn("the farm moved from %s to %s, so this cell starts again", cell->conditions.machine,
                profile->conditions.machine);
        tp_cell_forget_samples(cell);
    }
    tp_conditions_finish(&cell->conditions);
    cell->conditions = profile->conditions;
    tp_strings_finish(&cell->frame.warnings);
    cell->frame = profile->frame;
    TP_PUSH(cell->rounds,
            (struct tp_round){tp_timestamp_create(), profile->dropped, profile->host});
    tp_timings_append(&cell->timings, &profile->timings);
    tp_timings_finish(&profile->timings);
}

static bool measure_round(const struct tp_sweep *sweep, struct tp_cell *cell,
                          struct tp_scene_file *scene, struct tp_error *error)
{
    const struct tp_sweep_settings *settings = &sweep->plan->results.settings;
    struct tp_profile_request request = {
        .tier = cell->conditions.tier,
        .device = cell->conditions.device.id,
        .width = cell->width,
        .height = cell->height,
        .frames = settings->frames,
        .warmup = settings->warmup,
        .step = settings->step,
        .cold = settings->cold,
        .cpu_time = settings->cpu_time,
    };
    struct tp_timed_profile profile = {0};
    bool measured = tp_profile_take(sweep->client, scene, &request, &profile, error);
    if (measured)
        add_round(cell, &profile);
    return measured;
}

/* Brings a cell up to `round` rounds, all from one machine. */
static bool measure(struct sweep_progress *run, size_t index, int round, struct tp_error *error)
{
    struct tp_cell *cell = &run->sweep->plan->results.cells.items[index];
    struct tp_scene_file *scene = tp_sweep_plan_scene(run->sweep->plan, index, error);
    char *title = tp_printable(tp_cell_title(cell));
    bool measured = scene != NULL;
    for (int profiles = 0; measured && rounds_of(cell) < round; profiles++) {
        cool_down(run, cell);
        tp_progress_show(run->done, run->total, title);
        measured = (profiles <= TP_MAX_RESTARTS * round ||
                    TP_FAIL(error, TP_FAULT_INTERNAL, "the farm keeps changing machines")) &&
                   measure_round(run->sweep, cell, scene, error);
        run->has_measured = true;
    }
    if (measured)
        tp_resume_note_files(cell, &scene->files);
    tp_scene_file_destroy(scene);
    free(title);
    return measured;
}

static bool farm_has_gone(struct tp_client *client, const struct tp_error *error)
{
    struct tp_buffer reply = {0};
    struct tp_error ignored;
    bool gone =
        error->fault == TP_FAULT_UNAVAILABLE &&
        !tp_client_call(client, &(struct tp_api_call){"GET", "/v1/devices"}, &reply, &ignored);
    tp_buffer_finish(&reply);
    return gone;
}

static bool save(struct sweep_progress *run, struct tp_error *error)
{
    struct tp_sweep_results *results = &run->sweep->plan->results;
    results->complete = true;
    TP_EACH (cell, results->cells) {
        results->complete = results->complete && !needs_round(cell, results->settings.rounds);
        tp_budgets_apply(run->sweep->budgets, cell);
    }
    bool saved = tp_sweep_results_write(run->sweep->out, results, error);
    run->next_save_ms = tp_clock_ms() + SAVE_INTERVAL_MS_PER_CELL * (double)results->cells.count;
    return saved;
}

/* A log has no progress bar, so it gets a line for each profile. */
static void log_progress(const struct sweep_progress *run, const struct tp_cell *cell)
{
    if (isatty(STDERR_FILENO))
        return;
    char *title = tp_printable(tp_cell_title(cell));
    fprintf(stderr, "[%zu/%zu] %s: ", run->done, run->total, title);
    if (tp_cell_is_measured(cell))
        fprintf(stderr, "%.2f ms\n", tp_median(&cell->timings.frame.ms));
    else
        fputs("failed\n", stderr);
    free(title);
}

static bool visit(struct sweep_progress *run, size_t index, int round, struct tp_error *error)
{
    struct tp_cell *cell = &run->sweep->plan->results.cells.items[index];
    if (!measure(run, index, round, error)) {
        if (farm_has_gone(run->sweep->client, error)) {
            struct tp_error unsaved;
            if (save(run, &unsaved))
                tp_error_prefix(error, "stopped; --resume goes on from %s", run->sweep->out);
            return false;
        }
        tp_cell_fail(cell, error);
        run->total -= (size_t)(run->sweep->plan->results.settings.rounds - round);
    }
    run->done++;
    bool saved = tp_clock_ms() < run->next_save_ms || save(run, error);
    log_progress(run, cell);
    return saved;
}

bool tp_sweep_run(const struct tp_sweep *sweep, struct tp_error *error)
{
    const struct tp_sweep_results *results = &sweep->plan->results;
    int rounds = results->settings.rounds;
    struct sweep_progress run = {sweep};
    TP_EACH (cell, results->cells) {
        if (needs_round(cell, rounds))
            run.total += (size_t)(rounds - rounds_of(cell));
    }
    for (int round = 1; round <= rounds; round++) {
        for (size_t i = 0; i < results->cells.count; i++) {
            if (needs_round(&results->cells.items[i], round) && !visit(&run, i, round, error))
                return false;
        }
    }
    tp_progress_clear();
    return save(&run, error);
}
