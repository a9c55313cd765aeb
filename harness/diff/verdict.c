#include "harness/diff/verdict.h"

#include <sys/param.h>

#include "common/json.h"
#include "harness/diff/allowance.h"
#include "harness/diff/heat.h"
#include "harness/diff/survey.h"

enum {
    /* Windows overlap, so that a change counts in full wherever it falls on the grid. */
    WINDOW_CELLS = 2,
    DECIMALS = 8
};

static const char *const rule_names[TP_RULE_COUNT] = {
    [TP_RULE_LOCAL] = "local",
    [TP_RULE_MEAN] = "mean",
    [TP_RULE_ALPHA] = "alpha",
};

static bool holds(const struct tp_reading *reading)
{
    return reading->value <= reading->limit;
}

static double pixel_count(const struct tp_image *image)
{
    return (double)image->width * image->height;
}

static void read_plain_metric(const struct tp_survey *survey, const struct tp_image *image,
                              struct tp_verdict *verdict)
{
    double sum = 0;
    for (int i = 0; i < survey->columns * survey->rows; i++) {
        sum += (double)survey->cells[i].flip;
        verdict->flip_max = MAX(verdict->flip_max, (double)survey->cells[i].flip_max);
        verdict->different_pixels += survey->cells[i].different;
    }
    verdict->flip_mean = sum / pixel_count(image);
}

/* The mean's place is the box round all the changes. */
static void read_mean(const struct tp_survey *survey, const struct tp_image *image,
                      struct tp_verdict *verdict)
{
    struct tp_reading *mean = &verdict->readings[TP_RULE_MEAN];
    int left = image->width;
    int top = image->height;
    int right = 0;
    int bottom = 0;
    for (int row = 0; row < survey->rows; row++) {
        for (int column = 0; column < survey->columns; column++) {
            const struct tp_survey_cell *cell = tp_survey_at(survey, column, row);
            if (!cell->changed)
                continue;
            mean->value += (double)cell->color;
            verdict->changed_pixels += cell->changed;
            left = MIN(left, column * TP_CELL);
            top = MIN(top, row * TP_CELL);
            right = MAX(right, (column + 1) * TP_CELL);
            bottom = (row + 1) * TP_CELL;
        }
    }
    mean->value /= pixel_count(image);
    if (verdict->changed_pixels)
        mean->where =
            tp_rectangle_clip((struct tp_rectangle){left, top, right - left, bottom - top}, image);
}

static void keep_worst(struct tp_reading *reading, double value, struct tp_rectangle where)
{
    if (value > reading->value) {
        reading->value = value;
        reading->where = where;
    }
}

static void read_window(const struct tp_survey *survey, const struct tp_image *image, int column,
                        int row, struct tp_verdict *verdict)
{
    double color = 0;
    double alpha = 0;
    for (int y = row; y < MIN(row + WINDOW_CELLS, survey->rows); y++) {
        for (int x = column; x < MIN(column + WINDOW_CELLS, survey->columns); x++) {
            color += (double)tp_survey_at(survey, x, y)->color;
            alpha += (double)tp_survey_at(survey, x, y)->alpha;
        }
    }
    const int side = WINDOW_CELLS * TP_CELL;
    struct tp_rectangle where = tp_rectangle_clip(
        (struct tp_rectangle){column * TP_CELL, row * TP_CELL, side, side}, image);
    /* A window that the frame's side cuts short is no more sensitive than a whole one. */
    double area = MIN(side, image->width) * MIN(side, image->height);
    keep_worst(&verdict->readings[TP_RULE_LOCAL], color / area, where);
    keep_worst(&verdict->readings[TP_RULE_ALPHA], alpha / area, where);
}

static void read_rules(const struct tp_survey *survey, const struct tp_image *image,
                       struct tp_verdict *verdict)
{
    read_mean(survey, image, verdict);
    for (int row = 0; verdict->changed_pixels && row < survey->rows; row++) {
        for (int column = 0; column < survey->columns; column++)
            read_window(survey, image, column, row, verdict);
    }
}

/* FLIP's filters would carry a masked change out past the mask, so the rules get a survey of their
 * own, of a frame without it. */
static void measure(const struct tp_comparison *comparison, struct tp_verdict *verdict)
{
    struct tp_comparison plain = *comparison;
    if (comparison->masks.count)
        plain.heat = NULL;
    struct tp_survey survey;
    tp_survey_init(&survey, &plain);
    read_plain_metric(&survey, comparison->golden, verdict);

    if (comparison->masks.count) {
        struct tp_image unmasked;
        tp_masks_apply(comparison, &unmasked);
        struct tp_comparison judged = *comparison;
        judged.actual = &unmasked;
        tp_survey_finish(&survey);
        tp_survey_init(&survey, &judged);
        tp_image_finish(&unmasked);
    }
    read_rules(&survey, comparison->golden, verdict);
    tp_survey_finish(&survey);
}

struct tp_verdict tp_verdict_reach(const struct tp_comparison *comparison)
{
    const struct tp_image *golden = comparison->golden;
    const struct tp_image *actual = comparison->actual;
    struct tp_verdict verdict = {
        .same_size = golden->width == actual->width && golden->height == actual->height,
        .golden_size = {golden->width, golden->height},
        .actual_size = {actual->width, actual->height},
        .readings[TP_RULE_LOCAL].limit = comparison->limits.local,
        .readings[TP_RULE_MEAN].limit = comparison->limits.mean,
        .readings[TP_RULE_ALPHA].limit = comparison->limits.alpha,
    };
    if (comparison->heat)
        *comparison->heat = (struct tp_image){0};
    if (!verdict.same_size)
        return verdict;

    if (comparison->heat)
        tp_heat_init(comparison->heat, golden, comparison->masks);
    measure(comparison, &verdict);
    verdict.pass = true;
    for (int rule = 0; rule < TP_RULE_COUNT; rule++)
        verdict.pass &= holds(&verdict.readings[rule]);
    return verdict;
}

char *tp_verdict_describe(const struct tp_verdict *verdict)
{
    if (!verdict->same_size) {
        return tp_format("size is %dx%d, not %dx%d", verdict->actual_size[0],
                         verdict->actual_size[1], verdict->golden_size[0], verdict->golden_size[1]);
    }
    if (tp_verdict_is_identical(verdict))
        return tp_format("identical");
    if (verdict->pass) {
        return tp_format("%zu %s, within tolerance", verdict->different_pixels,
                         verdict->different_pixels == 1 ? "pixel differs" : "pixels differ");
    }
    struct tp_buffer text = {0};
    for (int rule = 0; rule < TP_RULE_COUNT; rule++) {
        const struct tp_reading *reading = &verdict->readings[rule];
        if (holds(reading))
            continue;
        tp_buffer_printf(&text, "%s%s error %.3g (limit %g) in %dx%d at (%d, %d)",
                         text.size ? "; " : "", rule_names[rule], reading->value, reading->limit,
                         reading->where.width, reading->where.height, reading->where.x,
                         reading->where.y);
    }
    return text.data;
}

static cJSON *rectangle_to_json(struct tp_rectangle rectangle)
{
    cJSON *json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "x", rectangle.x);
    cJSON_AddNumberToObject(json, "y", rectangle.y);
    cJSON_AddNumberToObject(json, "width", rectangle.width);
    cJSON_AddNumberToObject(json, "height", rectangle.height);
    return json;
}

static void add_measurements(cJSON *json, const struct tp_verdict *verdict, cJSON *failed)
{
    cJSON *flip = cJSON_AddObjectToObject(json, "flip");
    tp_json_add_rounded(flip, "mean", verdict->flip_mean, DECIMALS);
    tp_json_add_rounded(flip, "max", verdict->flip_max, DECIMALS);
    cJSON_AddNumberToObject(json, "different_pixels", (double)verdict->different_pixels);
    cJSON_AddNumberToObject(json, "changed_pixels", (double)verdict->changed_pixels);

    cJSON *rules = cJSON_AddObjectToObject(json, "rules");
    for (int rule = 0; rule < TP_RULE_COUNT; rule++) {
        const struct tp_reading *reading = &verdict->readings[rule];
        cJSON *entry = cJSON_AddObjectToObject(rules, rule_names[rule]);
        cJSON_AddBoolToObject(entry, "pass", holds(reading));
        tp_json_add_rounded(entry, "value", reading->value, DECIMALS);
        cJSON_AddNumberToObject(entry, "limit", reading->limit);
        if (reading->where.width)
            cJSON_AddItemToObject(entry, "where", rectangle_to_json(reading->where));
        if (!holds(reading))
            cJSON_AddItemToArray(failed, cJSON_CreateString(rule_names[rule]));
    }
}

cJSON *tp_verdict_to_json(const struct tp_verdict *verdict, const struct tp_comparison *comparison)
{
    cJSON *json = cJSON_CreateObject();
    cJSON_AddBoolToObject(json, "pass", verdict->pass);
    cJSON_AddBoolToObject(json, "identical", tp_verdict_is_identical(verdict));
    char *summary = tp_verdict_describe(verdict);
    cJSON_AddStringToObject(json, "summary", summary);
    free(summary);
    cJSON *failed = cJSON_AddArrayToObject(json, "failed");
    cJSON_AddItemToObject(json, "golden_size", cJSON_CreateIntArray(verdict->golden_size, 2));
    cJSON_AddItemToObject(json, "actual_size", cJSON_CreateIntArray(verdict->actual_size, 2));
    if (verdict->same_size)
        add_measurements(json, verdict, failed);
    else
        cJSON_AddItemToArray(failed, cJSON_CreateString("size"));

    cJSON_AddNumberToObject(json, "rounding", comparison->limits.rounding);
    cJSON_AddNumberToObject(json, "edges", comparison->limits.edges);
    cJSON *masks = cJSON_AddArrayToObject(json, "masks");
    TP_EACH (mask, comparison->masks)
        cJSON_AddItemToArray(masks, rectangle_to_json(*mask));
    return json;
}
