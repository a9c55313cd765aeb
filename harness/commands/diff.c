/* `tidepool diff`: the gate's verdict on any two images, or two folders of them. */
#include <string.h>
#include <sys/stat.h>

#include "common/json.h"
#include "harness/diff/limits.h"
#include "harness/diff/verdict_json.h"
#include "harness/gate/pictures.h"

enum {
    UNSET = -1
};

struct diff_options {
    bool json;
    const char *heat;
    bool other_driver;
    struct tp_limits limits;
    struct tp_strings masks;
    int jobs;
};

static const struct diff_options defaults = {.limits = {UNSET, UNSET, UNSET, UNSET, UNSET}};

#define AT(member) offsetof(struct diff_options, member)
static const struct tp_option options[] = {
    {"json", "", "Print the verdict as JSON", TP_OPTION_FLAG, AT(json)},
    {"heat", "PATH", "Write a heat map to this file, or for folders into this folder",
     TP_OPTION_TEXT, AT(heat), .letter = 'o'},
    {"other-driver", "", "Start from the limits for frames from different drivers", TP_OPTION_FLAG,
     AT(other_driver)},
    {"rounding", "LEVELS", "How far a channel may differ in an unchanged pixel", TP_OPTION_INTEGER,
     AT(limits.rounding), .max = UINT8_MAX},
    {"edges", "PIXELS", "How far an edge may move or be smoothed", TP_OPTION_INTEGER,
     AT(limits.edges), .max = TP_MAX_EDGE_SHIFT},
    {"local", "LIMIT", "The most error in any 16x16 window, from 0 to 1", TP_OPTION_NUMBER,
     AT(limits.local), .max = 1},
    {"mean", "LIMIT", "The most error over the whole image", TP_OPTION_NUMBER, AT(limits.mean),
     .max = 1},
    {"alpha", "LIMIT", "The most change of alpha in any 16x16 window", TP_OPTION_NUMBER,
     AT(limits.alpha), .max = 1},
    {"mask", "WxH+X+Y", "A rectangle not to judge; may be repeated", TP_OPTION_LIST, AT(masks)},
    {"jobs", "N", "Threads to use (default: one for each core)", TP_OPTION_INTEGER, AT(jobs),
     .min = 1, .max = 1024, .letter = 'j'},
    {0},
};

static struct tp_limits choose_limits(const struct diff_options *given)
{
    struct tp_tolerance tolerance = tp_tolerance_default();
    struct tp_limits usual = tp_tolerance_limits(&tolerance, given->other_driver);
    const struct tp_limits *own = &given->limits;
    return (struct tp_limits){
        .rounding = own->rounding < 0 ? usual.rounding : own->rounding,
        .edges = own->edges < 0 ? usual.edges : own->edges,
        .local = own->local < 0 ? usual.local : own->local,
        .mean = own->mean < 0 ? usual.mean : own->mean,
        .alpha = own->alpha < 0 ? usual.alpha : own->alpha,
    };
}

/* Reads a number of pixels and then the character `next`. */
static bool read_pixels(const char **text, char next, int *pixels)
{
    char *end = NULL;
    long number = strtol(*text, &end, 10);
    if (end == *text || (*end != next && !(next == 'x' && *end == 'X')) || number < 0 ||
        number > TP_MAX_IMAGE_SIDE)
        return false;
    *pixels = (int)number;
    *text = end + 1;
    return true;
}

static bool parse_masks(const struct tp_strings *texts, struct tp_masks *masks,
                        struct tp_error *error)
{
    TP_EACH (text, *texts) {
        const char *rest = *text;
        struct tp_rectangle mask;
        if (!read_pixels(&rest, 'x', &mask.width) || !read_pixels(&rest, '+', &mask.height) ||
            !read_pixels(&rest, '+', &mask.x) || !read_pixels(&rest, '\0', &mask.y) ||
            !mask.width || !mask.height) {
            return TP_REJECT(error, "--mask takes WxH+X+Y in pixels, as in 64x32+10+0, not \"%s\"",
                             *text);
        }
        TP_PUSH(*masks, mask);
    }
    return true;
}

static void print_verdict(const struct tp_frame_result *result, bool as_json)
{
    const struct tp_verdict *verdict = result->verdict;
    if (as_json) {
        cJSON *json = tp_verdict_to_json(verdict);
        tp_print_json(json);
        cJSON_Delete(json);
        return;
    }
    printf("%s: %s\n", result->pass ? "pass" : "FAIL", result->message);
    if (verdict->different_pixels) {
        printf("FLIP mean %.6f, max %.6f; changed pixels: %zu of %d\n", verdict->flip_mean,
               verdict->flip_max, verdict->changed_pixels,
               verdict->golden_size[0] * verdict->golden_size[1]);
    }
}

static enum tp_exit diff_files(const struct tp_picture_paths *files,
                               const struct tp_comparison *settings, bool as_json)
{
    struct tp_frame_result result = tp_frame_result_create("", "", "");
    tp_pictures_judge_files(&result, files, settings);
    if (result.verdict) {
        if (files->heat && !result.verdict->same_size)
            tp_warn("images of different sizes have no heat map");
        print_verdict(&result, as_json);
    } else {
        fprintf(stderr, "tidepool: %s\n", result.message);
    }
    enum tp_exit code = tp_frame_result_exit(&result);
    tp_arena_finish(&result.arena);
    return code;
}

static cJSON *file_to_json(const struct tp_frame_result *result)
{
    cJSON *json = result->verdict ? tp_verdict_to_json(result->verdict) : cJSON_CreateObject();
    if (!result->verdict) {
        cJSON_AddBoolToObject(json, "pass", result->pass);
        tp_json_add_text(json, "summary", result->message);
    }
    tp_json_add_text(json, "name", result->id);
    cJSON_AddStringToObject(json, "status", tp_status_names[result->status]);
    return json;
}

static void print_folders_json(const struct tp_results *results, const struct tp_totals *totals)
{
    cJSON *json = cJSON_CreateObject();
    cJSON_AddBoolToObject(json, "pass", totals->code == TP_EXIT_PASSED);
    cJSON *summary = cJSON_AddObjectToObject(json, "summary");
    for (int status = 0; status < TP_STATUS_COUNT; status++) {
        if (status != TP_STATUS_FLAKY)
            cJSON_AddNumberToObject(summary, tp_status_names[status],
                                    (double)totals->statuses[status]);
    }
    cJSON *files = cJSON_AddArrayToObject(json, "files");
    TP_EACH (result, results->frames)
        cJSON_AddItemToArray(files, file_to_json(result));
    tp_print_json(json);
    cJSON_Delete(json);
}

static void print_folders(const struct tp_results *results, const struct tp_totals *totals)
{
    TP_EACH (result, results->frames) {
        if (result->status != TP_STATUS_SAME)
            printf("%-9s %s: %s\n", tp_status_names[result->status], result->id, result->message);
    }
    const char *before = totals->code == TP_EXIT_PASSED ? "pass: " : "FAIL: ";
    for (int status = 0; status < TP_STATUS_COUNT; status++) {
        if (totals->statuses[status]) {
            printf("%s%zu %s", before, totals->statuses[status], tp_status_names[status]);
            before = ", ";
        }
    }
    putchar('\n');
}

static enum tp_exit diff_folders(const struct tp_picture_paths *folders,
                                 const struct tp_comparison *settings, bool as_json)
{
    struct tp_results results = {0};
    struct tp_error error;
    if (!tp_pictures_judge_folders(&results, folders, settings, &error))
        return tp_complain(&error);
    struct tp_totals totals = tp_results_totals(&results);
    (as_json ? print_folders_json : print_folders)(&results, &totals);
    tp_results_finish(&results);
    return totals.code;
}

static bool inspect(const char *path, bool *is_folder, struct tp_error *error)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return TP_REJECT(error, "cannot read %s: %m", path);
    *is_folder = S_ISDIR(status.st_mode);
    return true;
}

static bool check_kinds(const struct tp_picture_paths *pair, bool *are_folders,
                        struct tp_error *error)
{
    bool second_is_folder = false;
    return inspect(pair->golden, are_folders, error) &&
           inspect(pair->actual, &second_is_folder, error) &&
           (*are_folders == second_is_folder ||
            TP_REJECT(error, "only %s is a folder: give two images or two folders",
                      second_is_folder ? pair->actual : pair->golden));
}

static enum tp_exit run(const struct tp_invocation *call)
{
    const struct diff_options *given = call->options;
    struct tp_picture_paths pair = {call->operands.items[0], call->operands.items[1], given->heat,
                                    .heat_if_identical = true};
    struct tp_comparison settings = {.limits = choose_limits(given), .threads = given->jobs};
    struct tp_error error;
    bool are_folders = false;
    bool usable = parse_masks(&given->masks, &settings.masks, &error) &&
                  check_kinds(&pair, &are_folders, &error);
    enum tp_exit code =
        usable ? (are_folders ? diff_folders : diff_files)(&pair, &settings, given->json)
               : tp_complain(&error);
    free(settings.masks.items);
    return code;
}

const struct tp_command tp_diff_command = {
    .name = "diff",
    .usage = "GOLDEN ACTUAL",
    .summary = "Compare two images, or two folders of them",
    .description =
        "Judges as `check` does: by the FLIP error of the pixels that differ by more than\n"
        "rounding, both locally and over the image, and by alpha. The limits are the\n"
        "strict ones for frames from one driver, unless options change them.",
    .options = options,
    TP_DEFAULTS(defaults),
    .min_operands = 2,
    .max_operands = 2,
    .run = run,
};
