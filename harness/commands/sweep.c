/* `tidepool sweep`: what each pass costs, over a grid of scenes, devices, tiers and values. */
#include <string.h>

#include "common/file.h"
#include "common/json.h"
#include "common/version.h"
#include "harness/command.h"
#include "harness/lab/count_budgets.h"
#include "harness/lab/export.h"
#include "harness/lab/results_file.h"
#include "harness/lab/resume.h"
#include "harness/lab/sweep.h"

struct sweep_options {
    const char *out;
    struct tp_strings sizes;
    struct tp_strings variations;
    struct tp_sweep_settings settings;
    double cooldown;
    double cool_to;
    struct tp_strings budgets;
    const char *tier_budgets;
    bool resume;
    const char *label;
    bool passes;
    struct tp_export_paths exports;
};

static const struct sweep_options defaults = {
    .settings = {.frames = 32, .warmup = 3, .rounds = 1}, .tier_budgets = "hardware", .label = ""};

#define AT(member) offsetof(struct sweep_options, member)
static const struct tp_option options[] = {
    {"out", "FILE", "Where the results go, as JSON", TP_OPTION_TEXT, AT(out), .letter = 'o'},
    {"size", "WxH,...", "The resolutions (default: each scene's own)", TP_OPTION_LIST, AT(sizes)},
    {"vary", "POINTER=A,B", "A scene field and its values; may repeat", TP_OPTION_REPEATED,
     AT(variations)},
    {"frames", "N", "Frames to time in each round (default 32)", TP_OPTION_INTEGER,
     AT(settings.frames), 1, 1000},
    {"warmup", "N", "Frames to render before those (default 3)", TP_OPTION_INTEGER,
     AT(settings.warmup), 0, 100},
    {"rounds", "N", "Trips through the cells, to spread each over time (default 1)",
     TP_OPTION_INTEGER, AT(settings.rounds), 1, 100},
    {"step", "S", "Seconds that the scene advances in each frame", TP_OPTION_NUMBER,
     AT(settings.step), 0, 60},
    {"cold", "", "Run cached passes in every frame", TP_OPTION_FLAG, AT(settings.cold)},
    {"cpu-time", "", "On software devices count CPU time, which load hardly changes",
     TP_OPTION_FLAG, AT(settings.cpu_time)},
    {"cooldown", "S", "Seconds to rest between cells", TP_OPTION_NUMBER, AT(cooldown), 0, 3600},
    {"cool-to", "CELSIUS", "Before each cell, wait until no sensor is hotter", TP_OPTION_NUMBER,
     AT(cool_to), 1, 150},
    {"budget", "PASS=MS,...",
     "Fail if a pass or `frame` takes longer, or past COUNT=N; TIER: may lead", TP_OPTION_LIST,
     AT(budgets)},
    {"tier-budgets", "WHERE", "Enforce tiers' own budgets on hardware (default), all or none",
     TP_OPTION_TEXT, AT(tier_budgets)},
    {"resume", "", "Keep the cells that --out already holds", TP_OPTION_FLAG, AT(resume)},
    {"label", "TEXT", "A name for this run in reports, such as a commit", TP_OPTION_TEXT,
     AT(label)},
    {"passes", "", "List every pass in the table", TP_OPTION_FLAG, AT(passes)},
    TP_EXPORT_OPTIONS(AT(exports)),
    {0},
};

static bool check_out(const char *out, struct tp_error *error)
{
    if (!out)
        return TP_REJECT(error, "say where the results go, with --out FILE");
    if (tp_name_index(TP_NAMES("csv", "html"), tp_path_extension(out)) >= 0)
        return TP_REJECT(error, "--out is always JSON; add --csv FILE or --html FILE for those");
    return true;
}

static bool parse_budgets(const struct sweep_options *given, struct tp_budgets *budgets,
                          struct tp_error *error)
{
    const char *const *places = TP_NAMES("hardware", "all", "none");
    int place = tp_name_index(places, given->tier_budgets);
    if (place < 0) {
        tp_reject_name(error, "value for --tier-budgets", given->tier_budgets, places);
        return false;
    }
    budgets->of_tiers = (enum tp_tier_budget_use)place;
    TP_EACH (rule, given->budgets) {
        if (!tp_budgets_add(budgets, *rule, error))
            return false;
    }
    return true;
}

/* Those given, where "all" stands for every one that the daemon has; or else its default. */
static bool list_devices(struct tp_client *client, const struct tp_strings *given,
                         struct tp_strings *ids, struct tp_error *error)
{
    cJSON *reply = tp_client_get(client, "/v1/devices", NULL, error);
    if (!reply)
        return false;
    bool all = false;
    TP_EACH (id, *given) {
        if (strcmp(*id, "all") == 0)
            all = true;
        else if (**id)
            tp_strings_add(ids, "%s", *id);
    }
    const cJSON *devices = tp_json_member(reply, "devices");
    const cJSON *device = NULL;
    cJSON_ArrayForEach (device, devices) {
        if (all || (!given->count && tp_json_flag(device, "default")))
            tp_strings_add(ids, "%s", tp_json_text(device, "id"));
    }
    cJSON_Delete(reply);
    return ids->count || TP_FAIL(error, TP_FAULT_NO_DEVICE, "there is no device to sweep");
}

static bool make_plan(const struct tp_invocation *call, const struct tp_sweep *sweep,
                      struct tp_error *error)
{
    const struct sweep_options *given = call->options;
    struct tp_strings devices = {0};
    struct tp_strings tiers = {0};
    TP_EACH (tier, call->shared.tiers) {
        if (**tier)
            tp_strings_add(&tiers, "%s", *tier);
    }
    if (!tiers.count)
        tp_farm_list_tiers(call->farm, &tiers);
    struct tp_axes axes = {&call->operands, &devices, &tiers, &given->sizes, &given->variations};
    bool planned = list_devices(sweep->client, &call->shared.devices, &devices, error) &&
                   tp_sweep_plan_fill(sweep->plan, call->farm, &axes, error);
    tp_strings_finish(&devices);
    tp_strings_finish(&tiers);
    return planned;
}

/* A forgotten --resume must not cost a night's work, nor a slip in --out a scene. */
static bool clear_the_way(const char *out, struct tp_error *error)
{
    struct tp_sweep_results old = {0};
    struct tp_buffer text = {0};
    bool clear = tp_file_read(out, &text, error);
    if (clear && text.size) {
        clear = tp_sweep_results_parse(tp_buffer_bytes(&text), &old, error);
        if (!clear)
            tp_error_prefix(error, "will not overwrite %s", out);
    }
    if (clear && text.size && !old.complete) {
        char *copy = tp_format("%s.unfinished", out);
        clear = tp_output_write(copy, &tp_sweep_output, tp_buffer_bytes(&text), error);
        if (clear)
            tp_warn("starting afresh without --resume; the unfinished sweep is now %s", copy);
        free(copy);
    }
    tp_sweep_results_finish(&old);
    tp_buffer_finish(&text);
    return clear;
}

static bool take_over_file(const struct sweep_options *given, struct tp_sweep_results *results,
                           struct tp_error *error)
{
    if (!tp_file_exists(given->out))
        return true;
    if (!given->resume)
        return clear_the_way(given->out, error);
    size_t kept = 0;
    if (!tp_resume(results, given->out, &kept, error))
        return false;
    fprintf(stderr, "resuming with %zu of %zu cells\n", kept, results->cells.count);
    return true;
}

static enum tp_exit exit_for_cell(const struct tp_cell *cell)
{
    if (cell->error)
        return cell->farm_failed ? TP_EXIT_FARM : TP_EXIT_USAGE;
    return tp_cell_is_over_budget(cell) ? TP_EXIT_DIFFERENT : TP_EXIT_PASSED;
}

static enum tp_exit conclude(const struct sweep_options *given, const struct tp_sweep *sweep)
{
    struct tp_sweep_results *results = &sweep->plan->results;
    tp_export_table(results, given->passes, stdout);
    enum tp_exit code = TP_EXIT_PASSED;
    size_t failed = 0;
    TP_EACH (cell, results->cells) {
        enum tp_exit own = exit_for_cell(cell);
        code = own > code ? own : code;
        failed += own >= TP_EXIT_USAGE;
    }
    struct tp_error error;
    if (!tp_export(&(struct tp_sweep_history){results, 1}, &given->exports, &error))
        return tp_complain(&error);
    if (failed) {
        fflush(stdout);
        fprintf(stderr, "tidepool: %zu of %zu cells failed; --resume tries them again\n", failed,
                results->cells.count);
    } else if (!tp_budgets_check_used(sweep->budgets, results, &error)) {
        return tp_complain(&error);
    }
    return code;
}

static enum tp_exit run(const struct tp_invocation *call)
{
    const struct sweep_options *given = call->options;
    struct tp_sweep_plan plan = {.results = {.release = tp_format(TP_VERSION),
                                             .label = tp_format("%s", given->label),
                                             .started = tp_timestamp_create(),
                                             .settings = given->settings}};
    struct tp_budgets budgets = {0};
    struct tp_sweep sweep = {
        .client = tp_client_create(call->farm),
        .plan = &plan,
        .budgets = &budgets,
        .out = given->out,
        .cooldown = given->cooldown,
        .cool_to = given->cool_to,
    };
    struct tp_error error;
    bool swept = check_out(given->out, &error) && parse_budgets(given, &budgets, &error) &&
                 make_plan(call, &sweep, &error) &&
                 tp_export_check(&given->exports, given->out, &error) &&
                 take_over_file(given, &plan.results, &error) &&
                 tp_sweep_check_counts(&sweep, &error) && tp_sweep_run(&sweep, &error);
    enum tp_exit code = swept ? conclude(given, &sweep) : tp_complain(&error);
    tp_client_destroy(sweep.client);
    tp_budgets_finish(&budgets);
    tp_sweep_plan_finish(&plan);
    return code;
}

const struct tp_command tp_sweep_command = {
    .name = "sweep",
    .usage = "SCENE... --out FILE",
    .summary = "Time each pass over scenes, tiers, devices, sizes and field values",
    .description = "A SCENE may be a folder of scenes. By default a sweep covers every tier on the "
                   "default device;\n`--device all` covers every device. For example:\n\n"
                   "  tidepool sweep pond.json --size 640x360,1280x720 --vary "
                   "/water/0/ripples=true,false \\\n"
                   "      --budget low:water=4 --out pond-sweep.json --html pond.html",
    .options = options,
    TP_DEFAULTS(defaults),
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .shared = TP_TAKES_SERVER | TP_TAKES_SCENES | TP_TAKES_DEVICES | TP_TAKES_TIERS,
    .run = run,
};
