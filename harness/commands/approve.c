/* `tidepool approve`: turns the frames of a stored run into goldens. It renders nothing. */
#include <string.h>

#include "harness/gate/approval.h"
#include "harness/gate/paths.h"
#include "harness/gate/run_folder.h"

struct approve_options {
    const char *run;
    struct tp_approval_request request;
};

static const struct approve_options defaults = {.request.out = TP_DEFAULT_OUT};

#define AT(member) offsetof(struct approve_options, request.member)
static const struct tp_option options[] = {
    {"golden", "DIR", "The approved frames (default: those that the run checked)", TP_OPTION_TEXT,
     AT(golden)},
    {"out", "DIR", "The stored run (default " TP_DEFAULT_OUT ")", TP_OPTION_TEXT, AT(out)},
    {"run", "ID", "Refuse any stored run but this one", TP_OPTION_TEXT,
     offsetof(struct approve_options, run)},
    {"all", "", "Approve every frame that changed or is new", TP_OPTION_FLAG, AT(all)},
    {"cause", "ID,...", "Approve the frames that the reports group under this cause",
     TP_OPTION_LIST, AT(causes)},
    {"for-device", "", "Store them as goldens for the run's device alone", TP_OPTION_FLAG,
     AT(for_device)},
    {"refresh", "", "Update the stale digests of frames that passed", TP_OPTION_FLAG, AT(refresh)},
    {"refresh-all", "", "Update them even where no pixel has moved", TP_OPTION_FLAG,
     AT(refresh_all)},
    {"prune", "", "Remove the goldens that no scene calls for", TP_OPTION_FLAG, AT(prune)},
    {"dry-run", "", "Say what would change, and change nothing", TP_OPTION_FLAG, AT(dry_run),
     .letter = 'n'},
    {0},
};

static bool check_usage(const struct tp_approval_request *request, struct tp_error *error)
{
    if (request->golden && !request->golden[0])
        return TP_REJECT(error, "--golden names no folder");
    if (request->all && (request->names->count || request->causes.count))
        return TP_REJECT(error, "give --all or names, not both");
    return request->all || request->names->count || request->causes.count || request->prune ||
           request->refresh || request->refresh_all ||
           TP_REJECT(error, "name the frames to approve, or give --all");
}

static bool check_run(const struct approve_options *given, const struct tp_results *results,
                      struct tp_error *error)
{
    if (results->kind == TP_RUN_BASE || results->kind == TP_RUN_REVIEW)
        return TP_REJECT(
            error,
            "the run in %s was held to a base revision, so it has no goldens to approve: "
            "run `tidepool check` without --base",
            given->request.out);
    return !given->run || (results->run && strcasecmp(given->run, results->run) == 0) ||
           TP_REJECT(error,
                     "%s holds another run than %s: unpack that run's results there, or name their "
                     "folder with --out",
                     given->request.out, given->run);
}

/* A run may come from anywhere, so it can't lead an approval out of the working folder. */
static bool choose_golden(struct tp_approval_request *request, const struct tp_results *results,
                          struct tp_error *error)
{
    if (request->golden)
        return true;
    request->golden = tp_path_from_here(results->golden);
    return (request->golden[0] && !tp_path_leads_away(request->golden)) ||
           TP_REJECT(error,
                     "the run checked the goldens in \"%s\", outside this folder: name them with "
                     "--golden",
                     results->golden);
}

static enum tp_exit run(const struct tp_invocation *call)
{
    const struct approve_options *given = call->options;
    struct tp_approval_request request = given->request;
    request.names = &call->operands;
    struct tp_results results = {0};
    struct tp_error error;
    bool done = check_usage(&request, &error) &&
                tp_run_folder_read(&results, request.out, &error) &&
                check_run(given, &results, &error) && choose_golden(&request, &results, &error) &&
                tp_approve(&request, &results, &error);
    tp_results_finish(&results);
    return done ? TP_EXIT_PASSED : tp_complain(&error);
}

const struct tp_command tp_approve_command = {
    .name = "approve",
    .usage = "(--all | --cause ID | NAME...)",
    .summary = "Make goldens of the frames that a check found changed or new",
    .description =
        "A NAME is a scene (pond), a frame (high/pond@2.5), a tier, a folder or a glob.\n"
        "It works from the stored run alone, which may have been downloaded from CI.",
    .options = options,
    TP_DEFAULTS(defaults),
    .max_operands = SIZE_MAX,
    .run = run,
};
