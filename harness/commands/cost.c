/* `tidepool cost`: what a frame asks of a GPU, and what phones' compilers make of its shaders. */
#include <math.h>
#include <string.h>
#include <sys/stat.h>

#include "common/field.h"
#include "harness/cost/gate.h"
#include "harness/gate/suite_settings.h"

struct cost_options {
    struct tp_strings gpus;
    const char *base;
    double threshold;
    struct tp_strings budgets;
    bool no_tier_budgets;
    struct tp_strings sizes;
    struct tp_strings variations;
    double time; /* NAN if not given */
    const char *camera;
    bool cold;
    bool compile_only;
    int rows;
    bool json;
    struct tp_cost_paths paths;
};

static const struct cost_options defaults = {.threshold = 5, .time = (double)NAN, .rows = 5};

#define AT(member) offsetof(struct cost_options, member)
static const struct tp_option options[] = {
    {"gpu", "ID,...", "The phone GPUs to compile for, all or none (default: each tier's own)",
     TP_OPTION_LIST, AT(gpus)},
    {"base", "REV", "Say what moved since a git revision, or a folder with another checkout",
     TP_OPTION_TEXT, AT(base)},
    {"threshold", "PERCENT", "The rise since --base that fails (default 5)", TP_OPTION_NUMBER,
     AT(threshold), 0, 1e6},
    {"budget", "COUNT=N,...", "Fail past a count; in full, [TIER:][NAME.][GPU.]COUNT=N",
     TP_OPTION_LIST, AT(budgets)},
    {"no-tier-budgets", "", "Leave out the budgets that tiers carry", TP_OPTION_FLAG,
     AT(no_tier_budgets)},
    {"size", "WxH,...", "The resolutions (default: each scene's own)", TP_OPTION_LIST, AT(sizes)},
    {"vary", "POINTER=A,B", "A scene field and its values; may repeat", TP_OPTION_REPEATED,
     AT(variations)},
    {"time", "S", "The moment to count, in place of the scene's", TP_OPTION_NUMBER, AT(time),
     TP_SECONDS},
    {"camera", "NAME", "Look through one of the scene's cameras, or one inside a model",
     TP_OPTION_TEXT, AT(camera)},
    {"cold", "", "Count the cached passes in the frame's totals too", TP_OPTION_FLAG, AT(cold)},
    {"compile-only", "", "Draw and count nothing: only compile the programs", TP_OPTION_FLAG,
     AT(compile_only)},
    {"rows", "N", "How many objects, materials and programs to print (default 5)",
     TP_OPTION_INTEGER, AT(rows), 1, 1e6},
    {"json", "", "Print it all as JSON", TP_OPTION_FLAG, AT(json)},
    {"html", "FILE", "Also write a page", TP_OPTION_TEXT, AT(paths.html)},
    {"markdown", "FILE", "Also write a summary for a pull request", TP_OPTION_TEXT,
     AT(paths.markdown)},
    {"junit", "FILE", "Also write JUnit XML", TP_OPTION_TEXT, AT(paths.junit)},
    {0},
};

struct session {
    const struct cost_options *given;
    struct tp_phone_list named; /* by their ids */
    struct tp_buffer gpus;
    struct tp_suite_settings suite;
    struct tp_farm_options farm_options;
    struct tp_farm *farm;
    struct tp_revision *revision;
    struct tp_farm *base;
    struct tp_sweep_plan plan;
    struct tp_cost_gate gate;
};

/* A budget on a compiler's figure brings its GPU with it, unless --gpu has settled that. */
static bool read_gpus_and_budgets(struct session *session, struct tp_error *error)
{
    TP_EACH (rule, session->given->budgets) {
        if (!tp_quotas_add(&session->gate.quotas, *rule, error))
            return false;
    }
    TP_EACH (quota, session->gate.quotas) {
        if (session->given->compile_only && quota->measure <= TP_MEASURE_WORK)
            return TP_REJECT(error, "--budget %s needs counts, which --compile-only leaves out",
                             quota->text);
    }
    TP_EACH (word, session->given->gpus) {
        if (strcasecmp(*word, "all") != 0 &&
            !tp_phone_list_parse(&session->named, *word, &(struct tp_phone_list){0}, error))
            return false;
        tp_buffer_printf(&session->gpus, "%s%s", session->gpus.size ? "," : "", *word);
    }
    char *needed = tp_quotas_gpus(&session->gate.quotas);
    if ((needed || session->given->compile_only) && !session->gpus.size)
        tp_buffer_printf(&session->gpus, "tier,%s", needed ? needed : "");
    free(needed);
    return !session->given->compile_only ||
           !(session->given->paths.html || session->given->paths.markdown) ||
           TP_REJECT(error,
                     "--html and --markdown rank by counts, which --compile-only leaves out");
}

/* As for `check`, the suite that the first scene lies in may name shaders and tiers. */
static bool open_farms(struct session *session, const struct tp_invocation *call,
                       struct tp_error *error)
{
    const char *first = call->operands.items[0];
    struct stat status;
    bool is_folder = stat(first, &status) == 0 && S_ISDIR(status.st_mode);
    char *folder = is_folder ? tp_format("%s", first) : tp_path_beside(first, ".");
    struct tp_suite_paths given = {folder, NULL, call->shared.shaders, call->shared.tiers_file};
    bool loaded = tp_suite_settings_load(&session->suite, &given, error);
    free(folder);
    if (!loaded)
        return false;
    const struct tp_suite_paths *paths = &session->suite.paths;
    session->farm_options = call->shared;
    session->farm_options.shaders = paths->shaders;
    session->farm_options.tiers_file = paths->tiers;
    session->farm = tp_farm_open(&session->farm_options, error);
    if (!session->farm || !session->given->base)
        return session->farm;
    session->revision = tp_revision_open(session->given->base, TP_UNVERSIONED_SHARED, error);
    if (session->revision)
        session->base = tp_farm_open_base(session->farm, session->revision, paths->shaders,
                                          paths->tiers, error);
    return session->base;
}

static bool make_plan(struct session *session, const struct tp_invocation *call,
                      struct tp_error *error)
{
    struct tp_strings devices = {0};
    struct tp_strings tiers = {0};
    tp_strings_add(&devices, "%s", call->shared.device ? call->shared.device : "");
    TP_EACH (tier, call->shared.tiers) {
        if (**tier)
            tp_strings_add(&tiers, "%s", *tier);
    }
    if (!tiers.count)
        tp_farm_list_tiers(session->farm, &tiers);
    struct tp_axes axes = {&call->operands, &devices, &tiers, &session->given->sizes,
                           &session->given->variations};
    bool planned = tp_sweep_plan_fill(&session->plan, session->farm, &axes, error);
    tp_strings_finish(&devices);
    tp_strings_finish(&tiers);
    return planned;
}

/* A GPU is passed over on the tiers that it can't run, but it must not be on all. */
static bool check_gpus_used(const struct session *session, const struct tp_cost_report *report,
                            struct tp_error *error)
{
    TP_EACH_PHONE (phone, session->named) {
        bool used = false;
        TP_EACH (cell, report->cells)
            used |= cell->planned->error || tp_phone_list_has(&cell->costing.sheet.phones, *phone);
        if (!used)
            return TP_REJECT(error,
                             "%s has only GLES 2.0, and no tier here is for that; try "
                             "--tier low",
                             (*phone)->title);
    }
    return true;
}

static enum tp_exit conclude(const struct cost_options *given, const struct tp_cost_report *report)
{
    if (given->json) {
        cJSON *json = tp_cost_report_to_json(report);
        tp_print_json(json);
        cJSON_Delete(json);
    } else {
        tp_cost_report_print(report, (size_t)given->rows, stdout);
    }
    fflush(stdout);
    struct tp_strings errors = {0};
    TP_EACH (cell, report->cells) {
        size_t shown = errors.count;
        if (cell->planned->error)
            tp_strings_add(&errors, "%s", cell->planned->error);
        if (errors.count > shown) {
            struct tp_error error;
            tp_error_set(&error, TP_FAULT_INPUT, "%s: %s", cell->title, cell->planned->error);
            tp_complain(&error);
        }
    }
    tp_strings_finish(&errors);
    struct tp_error error;
    return tp_cost_report_write(report, &given->paths, &error) ? tp_cost_report_exit(report)
                                                               : tp_complain(&error);
}

static bool cost_all(struct session *session, struct tp_cost_report *report, struct tp_error *error)
{
    const struct cost_options *given = session->given;
    struct tp_cost_gate *gate = &session->gate;
    gate->plan = &session->plan;
    gate->request = (struct tp_cost_request){
        tp_client_create(session->farm),          session->gpus.data, given->camera,
        isnan(given->time) ? NULL : &given->time, given->cold,        given->compile_only};
    gate->with_tier_budgets = !given->no_tier_budgets;
    gate->base = session->base;
    bool costed = tp_cost_gate_run(gate, report, error) && check_gpus_used(session, report, error);
    tp_client_destroy(gate->request.client);
    return costed;
}

static enum tp_exit run(const struct tp_invocation *call)
{
    const struct cost_options *given = call->options;
    struct session session = {given};
    struct tp_cost_report report = {.base = given->base, given->threshold, given->compile_only};
    struct tp_error error;
    bool costed = read_gpus_and_budgets(&session, &error) && open_farms(&session, call, &error) &&
                  make_plan(&session, call, &error) && tp_cost_paths_check(&given->paths, &error) &&
                  cost_all(&session, &report, &error);
    enum tp_exit code = costed ? conclude(given, &report) : tp_complain(&error);
    tp_cost_report_finish(&report);
    tp_quotas_finish(&session.gate.quotas);
    tp_sweep_plan_finish(&session.plan);
    tp_farm_close(session.base);
    tp_revision_close(session.revision);
    tp_farm_close(session.farm);
    tp_suite_settings_finish(&session.suite);
    tp_buffer_finish(&session.gpus);
    return code;
}

const struct tp_command tp_cost_command = {
    .name = "cost",
    .usage = "SCENE...",
    .summary = "Count what a frame asks of a phone, and compile its shaders for phone GPUs",
    .description =
        "A SCENE may be a folder of scenes. By default it covers every tier, each on its own "
        "GPUs:\n"
        "mali-450, adreno-306 and videocore-4 for low; mali-g52, mali-g57, adreno-630 and\n"
        "videocore-6 for mid. It fails if a program does not compile, a count is over budget, or\n"
        "something is dearer than in --base.\n\n"
        "  tidepool cost pond.json --tier mid --gpu mali-g52 --html cost.html\n"
        "  tidepool cost scenes --base main --budget low:draws=50,boat.triangles=2k,spills=0",
    .options = options,
    TP_DEFAULTS(defaults),
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .shared = TP_TAKES_SERVER | TP_TAKES_SCENES | TP_TAKES_DEVICE | TP_TAKES_TIERS,
    .opens_farm = true,
    .run = run,
};
