#include "harness/lab/sweep.h"

#include <math.h>
#include <unistd.h>

#include "common/clock.h"
#include "common/json.h"
#include "harness/command.h"
#include "harness/lab/columns.h"
#include "harness/lab/profile.h"
#include "harness/lab/resume.h"
#include "harness/progress.h"

enum {
    MAX_COOLING_MS = 600000,
    /* The least time between saves. It grows with the file, or saving would outlast measuring. */
    SAVE_INTERVAL_MS_PER_CELL = 5,
};

static const double thermometer_interval = 0.5; /* seconds */

struct run {
    const struct tp_sweep *sweep;
    size_t done; /* profiles */
    size_t total;
    double next_save_ms;
    bool has_measured;
    bool lacks_thermometer;
};

cJSON *tp_timestamp_create(void)
{
    char text[sizeof("2031-04-05T06:07:08Z")] = "";
    time_t now = time(NULL);
    strftime(text, sizeof(text), "%FT%TZ", gmtime_r(&now, &(struct tm){0}));
    return cJSON_CreateString(text);
}

static void rest(double seconds)
{
    nanosleep(&(struct timespec){(time_t)seconds, (long)(fmod(seconds, 1) * 1e9)}, NULL);
}

static int rounds_of(const struct tp_cell *cell)
{
    return cJSON_GetArraySize(tp_json_member(cell->facts, "rounds"));
}

static bool needs_round(const struct tp_cell *cell, int round)
{
    return !tp_json_member(cell->facts, "error") && rounds_of(cell) < round;
}

/* The sensors are on the machine that renders, so this asks it for the smallest profile there is.
 * NAN if it has none. */
static double read_thermometer(struct tp_client *client, const struct tp_cell *cell)
{
    static const char scene[] = "{\"size\": [1, 1]}";
    cJSON *query = cJSON_Parse("{\"frames\": 1, \"warmup\": 0, \"tier\": \"low\"}");
    tp_query_set_text(query, "device", tp_cell_device(cell, "id"));
    struct tp_api_call call = {"POST", "/v1/profile", query, {scene, sizeof(scene) - 1}};
    struct tp_buffer text = {0};
    struct tp_error ignored;
    cJSON *reply = tp_client_call(client, &call, &text, &ignored) ? cJSON_Parse(text.data) : NULL;
    double celsius = tp_host_temperature(tp_json_member(reply, "host"));
    cJSON_Delete(reply);
    tp_buffer_finish(&text);
    cJSON_Delete(query);
    return celsius;
}

static void cool_down(struct run *run, const struct tp_cell *cell)
{
    const struct tp_sweep *sweep = run->sweep;
    if (run->has_measured)
        rest(sweep->cooldown);
    double deadline_ms = tp_clock_ms() + MAX_COOLING_MS;
    while (sweep->cool_to > 0) {
        double celsius = read_thermometer(sweep->client, cell);
        if (isnan(celsius) && !run->lacks_thermometer)
            tp_warn("--cool-to has no effect: %s gives no temperature", tp_cell_device(cell, "id"));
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

static void add_round(struct tp_cell *cell, const cJSON *reply, const struct tp_timings *timings)
{
    if (rounds_of(cell) && !tp_same_origin(cell->facts, reply)) {
        tp_warn("the farm moved from %s to %s, so this cell starts again",
                tp_json_text(cell->facts, "machine"), tp_json_text(reply, "machine"));
        tp_cell_forget_samples(cell);
    }
    tp_copy_members(reply,
                    TP_NAMES("tier", "device", "machine", "clock", "time", "budget_ms",
                             "target_bytes", "warnings"),
                    cell->facts);
    if (!rounds_of(cell))
        tp_json_set(cell->facts, "rounds", cJSON_CreateArray());
    cJSON *round = cJSON_CreateObject();
    cJSON_AddItemToObject(round, "ended", tp_timestamp_create());
    tp_copy_members(reply, TP_NAMES("dropped", "host"), round);
    cJSON_AddItemToArray(tp_json_member(cell->facts, "rounds"), round);
    tp_timings_append(&cell->timings, timings);
}

static bool measure_round(const struct tp_sweep *sweep, struct tp_cell *cell,
                          struct tp_scene_file *scene, struct tp_error *error)
{
    cJSON *query = cJSON_Duplicate(sweep->query, true);
    tp_copy_members(cell->facts, TP_NAMES("tier", "width", "height"), query);
    tp_query_set_text(query, "device", tp_cell_device(cell, "id"));
    struct tp_timings timings = {0};
    cJSON *reply = tp_profile_take(sweep->client, scene, query, &timings, error);
    bool measured = reply != NULL;
    if (measured)
        add_round(cell, reply, &timings);
    tp_timings_finish(&timings);
    cJSON_Delete(reply);
    cJSON_Delete(query);
    return measured;
}

/* Brings a cell up to `round` rounds, all from one machine. */
static bool measure(struct run *run, size_t index, int round, struct tp_error *error)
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

static bool save(struct run *run, struct tp_error *error)
{
    struct tp_sweep_results *results = &run->sweep->plan->results;
    bool complete = true;
    TP_EACH (cell, results->cells) {
        complete = complete && !needs_round(cell, run->sweep->rounds);
        tp_budgets_apply(run->sweep->budgets, cell);
    }
    tp_json_set(results->facts, "complete", cJSON_CreateBool(complete));
    bool saved = tp_sweep_results_write(run->sweep->out, results, error);
    run->next_save_ms = tp_clock_ms() + SAVE_INTERVAL_MS_PER_CELL * (double)results->cells.count;
    return saved;
}

/* A log has no progress bar, so it gets a line for each profile. */
static void log_progress(const struct run *run, const struct tp_cell *cell)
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

static bool visit(struct run *run, size_t index, int round, struct tp_error *error)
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
        run->total -= (size_t)(run->sweep->rounds - round);
    }
    run->done++;
    bool saved = tp_clock_ms() < run->next_save_ms || save(run, error);
    log_progress(run, cell);
    return saved;
}

bool tp_sweep_run(const struct tp_sweep *sweep, struct tp_error *error)
{
    const struct tp_sweep_results *results = &sweep->plan->results;
    struct run run = {sweep};
    TP_EACH (cell, results->cells) {
        if (needs_round(cell, sweep->rounds))
            run.total += (size_t)(sweep->rounds - rounds_of(cell));
    }
    for (int round = 1; round <= sweep->rounds; round++) {
        for (size_t i = 0; i < results->cells.count; i++) {
            if (needs_round(&results->cells.items[i], round) && !visit(&run, i, round, error))
                return false;
        }
    }
    tp_progress_clear();
    return save(&run, error);
}
