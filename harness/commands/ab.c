/* `tidepool ab`: whether one scene or shader tree is slower than another, pass by pass. */
#include "common/clock.h"
#include "common/json.h"
#include "harness/command.h"
#include "harness/lab/interleave.h"
#include "harness/lab/plan.h"
#include "harness/lab/verdict_output.h"

struct ab_options {
    const char *base;
    const char *base_shaders;
    const char *size;
    bool cold;
    bool elapsed;
    double max_seconds;
    struct tp_thresholds thresholds;
    bool json;
};

static const struct ab_options defaults = {
    .max_seconds = 12, .thresholds = {.alpha = 0.05, .min_effect = 5, .min_ms = 0.05}};

#define AT(member) offsetof(struct ab_options, member)
static const struct tp_option options[] = {
    {"base", "REV", "Take side A from a git revision, or a folder with another checkout",
     TP_OPTION_TEXT, AT(base)},
    {"base-shaders", "DIR", "The shaders of side A", TP_OPTION_TEXT, AT(base_shaders)},
    {"size", "WxH", "The resolution (default: each scene's own)", TP_OPTION_TEXT, AT(size)},
    {"cold", "", "Run cached passes in every frame", TP_OPTION_FLAG, AT(cold)},
    {"elapsed", "", "On software devices count elapsed time, not CPU time", TP_OPTION_FLAG,
     AT(elapsed)},
    {"max-seconds", "S", "When to stop, once a large change is ruled out (default 12)",
     TP_OPTION_NUMBER, AT(max_seconds), 0.01, 3600},
    TP_THRESHOLD_OPTIONS(AT(thresholds), "5"),
    {"json", "", "Print the verdicts as JSON", TP_OPTION_FLAG, AT(json)},
    {0},
};

/* What side A is read with. */
struct base_side {
    struct tp_revision *revision;
    struct tp_farm *farm;
};

/* With one scene and no revision, --shaders is the change under test, so A does not get it. */
static bool open_base(const struct tp_invocation *call, struct base_side *base,
                      struct tp_error *error)
{
    const struct ab_options *given = call->options;
    if (given->base) {
        base->revision = tp_revision_open(given->base, TP_UNVERSIONED_SHARED, error);
        if (!base->revision)
            return false;
    }
    bool shares_shaders = !given->base_shaders && (given->base || call->operands.count > 1);
    base->farm =
        tp_farm_open_base(call->farm, base->revision, shares_shaders ? call->shared.shaders : NULL,
                          call->shared.tiers_file, error);
    if (!base->farm || !given->base_shaders)
        return base->farm;
    base->farm->shaders = tp_shader_tree_load(NULL, given->base_shaders, error);
    return base->farm->shaders;
}

static bool load_sides(const struct tp_invocation *call, struct tp_ab_test *test,
                       struct base_side *base, struct tp_error *error)
{
    if (!open_base(call, base, error))
        return false;
    test->scenes[0] = tp_farm_load_scene(base->farm, call->operands.items[0], error);
    if (!test->scenes[0])
        return false;
    const char *last = call->operands.items[call->operands.count - 1];
    test->scenes[1] = tp_farm_load_scene(call->farm, last, error);
    return test->scenes[1] != NULL;
}

static void print_json(const struct tp_ab_test *test, const struct tp_ab_result *result,
                       double seconds)
{
    cJSON *json = cJSON_CreateObject();
    tp_judgement_write(&result->judgement, json);
    tp_thresholds_write(&test->thresholds, json);
    cJSON_AddNumberToObject(json, "pairs", (double)result->sides[0].frame.ms.count);
    cJSON_AddNumberToObject(json, "frames_per_block", result->frames_per_block);
    cJSON_AddNumberToObject(json, "restarts", result->restarts);
    tp_json_add_rounded(json, "seconds", seconds, 2);
    tp_conditions_write(&result->first.conditions, json);
    cJSON_AddItemToObject(json, "host", tp_host_state_to_json(&result->first.host));
    tp_print_json(json);
    cJSON_Delete(json);
}

static void print_text(const struct tp_ab_result *result, double seconds)
{
    static const char *const conclusions[] = {
        [TP_SPEED_SAME] = "B is the same as A",
        [TP_SPEED_INCONCLUSIVE] = "The comparison is inconclusive",
        [TP_SPEED_FASTER] = "B is faster than A",
        [TP_SPEED_SLOWER] = "B is slower than A",
    };
    struct tp_columns columns = tp_verdict_table_start("A ms", "B ms");
    tp_verdict_table_add(&columns, "frame", &result->judgement, true);
    tp_columns_flush(&columns, stdout);

    struct tp_buffer cached = {0};
    TP_EACH (pass, result->judgement.passes) {
        if (pass->cached)
            tp_buffer_list(&cached, pass->name);
    }
    if (cached.size)
        printf("Cached, and timed only with --cold: %s\n", cached.data);
    tp_buffer_finish(&cached);
    printf("\n%s, on %s at tier %s (%s clock, %zu pairs in %.1f s).\n",
           conclusions[result->judgement.verdict], result->first.conditions.device.id,
           result->first.conditions.tier, result->first.conditions.clock,
           result->sides[0].frame.ms.count, seconds);
}

static enum tp_exit conclude(const struct ab_options *given, const struct tp_ab_test *test,
                             const struct tp_ab_result *result, double seconds)
{
    if (given->json)
        print_json(test, result, seconds);
    else
        print_text(result, seconds);
    if (result->judgement.says_too_little) {
        struct tp_error error;
        tp_error_set(&error, TP_FAULT_DEADLINE,
                     "the timings are too noisy to rule out a much slower frame; raise "
                     "--max-seconds, or quieten the machine");
        return tp_complain(&error);
    }
    size_t undecided = tp_count_undecided(&result->judgement);
    if (undecided) {
        tp_warn(
            "time ran out with %zu of %zu timings inconclusive; raise --max-seconds, or quieten "
            "the machine",
            undecided, result->judgement.passes.count + 1);
    }
    return result->judgement.verdict == TP_SPEED_SLOWER ? TP_EXIT_DIFFERENT : TP_EXIT_PASSED;
}

static enum tp_exit run(const struct tp_invocation *call)
{
    const struct ab_options *given = call->options;
    double start_ms = tp_clock_ms();
    struct tp_error error;
    struct tp_frame_size size = {0};
    if (given->size && !tp_size_parse(given->size, &size, &error))
        return tp_complain(&error);
    struct tp_ab_test test = {
        .client = tp_client_create(call->farm),
        .request = {call->shared.tier, call->shared.device, size.width, size.height,
                    .cold = given->cold, .cpu_time = !given->elapsed},
        .thresholds = given->thresholds,
        .max_seconds = given->max_seconds,
    };
    struct base_side base = {0};
    struct tp_ab_result result = {0};
    bool judged = load_sides(call, &test, &base, &error) && tp_interleave(&test, &result, &error);
    enum tp_exit code = judged ? conclude(given, &test, &result, (tp_clock_ms() - start_ms) / 1e3)
                               : tp_complain(&error);
    tp_ab_result_finish(&result);
    tp_scene_file_destroy(test.scenes[0]);
    tp_scene_file_destroy(test.scenes[1]);
    tp_farm_close(base.farm);
    tp_revision_close(base.revision);
    tp_client_destroy(test.client);
    return code;
}

const struct tp_command tp_ab_command = {
    .name = "ab",
    .usage = "SCENE_A [SCENE_B]",
    .summary = "Say whether B is slower than A, pass by pass, by timing them turn about",
    .description =
        "  tidepool ab old.json new.json                  two scenes\n"
        "  tidepool ab pond.json --shaders new            the daemon's shaders against yours\n"
        "  tidepool ab pond.json --base main              the scene and its files, then and now\n"
        "  tidepool ab pond.json --base-shaders old --shaders new\n"
        "  tidepool ab pond.json                          a scene against itself, to see the noise",
    .options = options,
    TP_DEFAULTS(defaults),
    .min_operands = 1,
    .max_operands = 2,
    .shared = TP_RENDERS,
    .run = run,
};
