/* What a device is asked, and the right answers. A check returns false if a request failed. */
#include <math.h>
#include <string.h>

#include "common/json.h"
#include "harness/diff/limits.h"
#include "harness/diff/verdict.h"
#include "harness/doctor/exam.h"

enum {
    PATCH_PIXELS = 16,
    PATCH_TOLERANCE = 3, /* levels */
    REPEATS = 3,         /* one that leaves copies, one that uses them, and a cold one */
    HALF_BITS = 10,
    FLOAT_BITS = 23,
    TIMED_FRAMES = 9,
    FIRST_TIMED_SIDE = 64,
    LAST_TIMED_SIDE = 2048,
};

/* The `mean` rule's reading from which a picture is wrong, and not just another driver's. */
static const double gross_error = 0.005;
static const double long_enough_ms = 3; /* that a pass's fixed cost is lost in it */
static const double timer_tolerance = 0.25;

static const struct {
    const char *subject;
    uint8_t color[3];
} patches[] = {
    {"the depth test", {255, 0, 0}}, {"blending", {128, 128, 255}}, {"discard", {0, 0, 255}},
    {"culling", {0, 0, 255}},        {"a texture", {255, 255, 0}},  {"sunlight", {192, 128, 64}},
};

static cJSON *own_query(const struct tp_exam *exam, const char *tier)
{
    return tp_exam_query(tp_json_text(exam->device, "id"), tier);
}

/* A tier's precision and antialiasing play no part in the checks that have none. */
static const char *lowest_tier(const struct tp_exam *exam)
{
    return cJSON_GetStringValue(cJSON_GetArrayItem(tp_json_member(exam->device, "tiers"), 0));
}

static bool check_chart(struct tp_exam *exam, struct tp_error *error)
{
    struct tp_image image;
    if (!tp_exam_render(exam, "chart.json", own_query(exam, exam->tier), &image, error))
        return false;
    struct tp_buffer wrong = {0};
    for (int i = 0; i < (int)TP_COUNT(patches) && (i + 1) * PATCH_PIXELS <= image.width; i++) {
        const uint8_t *drawn =
            tp_image_at(&image, i * PATCH_PIXELS + PATCH_PIXELS / 2, image.height / 2);
        bool right = true;
        for (size_t c = 0; c < TP_COUNT(patches[i].color); c++)
            right &= abs(drawn[c] - patches[i].color[c]) <= PATCH_TOLERANCE;
        if (!right)
            tp_buffer_list(&wrong, patches[i].subject);
    }
    if (wrong.size) {
        tp_exam_note(exam, TP_FINDING_FAULT, "the wrong colour from %s", tp_buffer_text(&wrong));
        tp_exam_attach(exam, "picture", &image);
    } else {
        tp_exam_note(exam, TP_FINDING_GOOD, "%zu known colours are right", TP_COUNT(patches));
    }
    tp_buffer_finish(&wrong);
    tp_image_finish(&image);
    return true;
}

static struct tp_verdict compare(const struct tp_image *expected, const struct tp_image *actual)
{
    struct tp_tolerance tolerance = tp_tolerance_default();
    return tp_verdict_reach(
        &(struct tp_comparison){expected, actual, tp_tolerance_limits(&tolerance, true)});
}

static void note_pair(struct tp_exam *exam, enum tp_finding finding, const char *detail,
                      const struct tp_image images[2])
{
    tp_exam_note(exam, finding, "%s", detail);
    if (finding != TP_FINDING_GOOD) {
        tp_exam_attach(exam, "expected", &images[0]);
        tp_exam_attach(exam, "picture", &images[1]);
    }
}

static bool check_repeats(struct tp_exam *exam, struct tp_error *error)
{
    struct tp_image images[2] = {0};
    bool rendered =
        tp_exam_render(exam, "effects.json", own_query(exam, exam->tier), &images[0], error);
    bool same = true;
    for (int i = 0; rendered && same && i < REPEATS; i++) {
        tp_image_finish(&images[1]);
        cJSON *query = own_query(exam, exam->tier);
        cJSON_AddBoolToObject(query, "cold", i == REPEATS - 1);
        rendered = tp_exam_render(exam, "effects.json", query, &images[1], error);
        same = rendered && compare(&images[0], &images[1]).different_pixels == 0;
    }
    if (rendered)
        note_pair(exam, same ? TP_FINDING_GOOD : TP_FINDING_FAULT,
                  same ? "a frame has the same pixels each time, cached or not"
                       : "a frame differs from one render to the next",
                  images);
    tp_image_finish(&images[0]);
    tp_image_finish(&images[1]);
    return rendered;
}

static bool check_effects(struct tp_exam *exam, struct tp_error *error)
{
    if (!exam->reference)
        return true;
    struct tp_image images[2] = {0};
    bool rendered =
        tp_exam_render(exam, "effects.json", tp_exam_query(exam->reference, exam->tier), &images[0],
                       error) &&
        tp_exam_render(exam, "effects.json", own_query(exam, exam->tier), &images[1], error);
    if (rendered) {
        struct tp_verdict verdict = compare(&images[0], &images[1]);
        double mean = verdict.readings[TP_RULE_MEAN].value;
        enum tp_finding finding = mean < gross_error ? TP_FINDING_NOTE : TP_FINDING_FAULT;
        finding = verdict.pass ? TP_FINDING_GOOD : finding;
        const char *const relations[] = {"within the limits of", "needs other goldens than",
                                         "plainly differs from"};
        char *detail =
            tp_format("%s %s; mean error %.6f", relations[finding], exam->reference, mean);
        note_pair(exam, finding, detail, images);
        free(detail);
    }
    tp_image_finish(&images[0]);
    tp_image_finish(&images[1]);
    return rendered;
}

static bool check_precision(struct tp_exam *exam, struct tp_error *error)
{
    struct tp_image image;
    if (!tp_exam_render(exam, "precision.json", own_query(exam, lowest_tier(exam)), &image, error))
        return false;
    int medium = image.pixels[0];
    int high = image.pixels[1];
    tp_image_finish(&image);
    bool gles3 = tp_json_flag(tp_json_member(exam->device, "capabilities"), "gles3");
    enum tp_finding finding = TP_FINDING_NOTE;
    const char *meaning = "";
    if (medium < HALF_BITS || (gles3 && high < FLOAT_BITS)) {
        finding = TP_FINDING_FAULT;
        meaning = ", which is less than GLSL ES promises";
    } else if (high < FLOAT_BITS) {
        meaning = ", so large scenes will band";
    } else if (medium > HALF_BITS + 1) {
        meaning = ", so it hides the faults that a phone's mediump would show";
    } else {
        finding = TP_FINDING_GOOD;
    }
    tp_exam_note(exam, finding, "mediump has %d bits, and highp %d%s", medium, high, meaning);
    return true;
}

/* Its least time, which other load disturbs least. */
static double pass_ms(const cJSON *profile, const char *name)
{
    double least = INFINITY;
    const cJSON *pass = NULL;
    cJSON_ArrayForEach (pass, tp_json_member(profile, "passes")) {
        const cJSON *sample = NULL;
        cJSON_ArrayForEach (sample, tp_json_member(pass, "samples_ms")) {
            if (strcmp(tp_json_text(pass, "name"), name) == 0)
                least = fmin(least, sample->valuedouble);
        }
    }
    return least;
}

static cJSON *time_loops(struct tp_exam *exam, int side, struct tp_error *error)
{
    cJSON *query = own_query(exam, lowest_tier(exam));
    cJSON_AddNumberToObject(query, "width", side);
    cJSON_AddNumberToObject(query, "height", side);
    cJSON_AddNumberToObject(query, "frames", TIMED_FRAMES);
    cJSON_AddNumberToObject(query, "warmup", 1);
    cJSON_AddBoolToObject(query, "cpu_time", tp_json_flag(exam->device, "software"));
    return tp_exam_profile(exam, "timers.json", query, error);
}

static bool check_timers(struct tp_exam *exam, struct tp_error *error)
{
    int side = FIRST_TIMED_SIDE;
    cJSON *profile = time_loops(exam, side, error);
    while (profile && pass_ms(profile, "once") < long_enough_ms && side < LAST_TIMED_SIDE) {
        cJSON_Delete(profile);
        profile = time_loops(exam, side *= 2, error);
    }
    if (!profile)
        return false;
    double twice = pass_ms(profile, "twice") / pass_ms(profile, "once");
    double thrice = pass_ms(profile, "thrice") / pass_ms(profile, "once");
    bool right = fabs(twice / 2 - 1) < timer_tolerance && fabs(thrice / 3 - 1) < timer_tolerance;
    const char *clock = tp_json_text(profile, "clock");
    bool fenced = !tp_json_flag(exam->device, "software") && strcmp(clock, "gpu") != 0;
    tp_exam_note(exam, right ? (fenced ? TP_FINDING_NOTE : TP_FINDING_GOOD) : TP_FINDING_FAULT,
                 "the %s clock reads work of 1 : 2 : 3 as 1 : %.2f : %.2f%s", clock, twice, thrice,
                 fenced ? "; the GPU has no timers that add up" : "");
    cJSON_Delete(profile);
    return true;
}

static void run_check(struct tp_exam *exam, const char *name,
                      bool (*check)(struct tp_exam *exam, struct tp_error *error))
{
    struct tp_error error;
    exam->check = name;
    if (!check(exam, &error))
        tp_exam_note(exam, TP_FINDING_FAULT, "%s", error.detail);
}

/* The daemon's refusal says why. */
static void explain_unmet_tier(struct tp_exam *exam)
{
    struct tp_image image = {0};
    struct tp_error error;
    exam->check = "tier";
    if (!tp_exam_render(exam, "chart.json", own_query(exam, exam->tier), &image, &error))
        tp_exam_note(exam, lowest_tier(exam) ? TP_FINDING_NOTE : TP_FINDING_FAULT, "%s",
                     error.detail);
    tp_image_finish(&image);
}

void tp_exam_run(struct tp_exam *exam)
{
    for (const char *const *tier = TP_NAMES("low", "mid", "high"); *tier; tier++) {
        exam->tier = *tier;
        if (!tp_json_list_has(tp_json_member(exam->device, "tiers"), *tier)) {
            explain_unmet_tier(exam);
            continue;
        }
        run_check(exam, "chart", check_chart);
        run_check(exam, "repeats", check_repeats);
        run_check(exam, "effects", check_effects);
    }
    exam->tier = NULL;
    if (lowest_tier(exam)) {
        run_check(exam, "precision", check_precision);
        run_check(exam, "timers", check_timers);
    }
}
