#include "harness/lab/export.h"

#include "common/file.h"
#include "common/json.h"
#include "harness/lab/results_file.h"

static const struct tp_output_kind csv_kind = {"a sweep's CSV", TP_NAMES("scene,tier,device,")};
static const struct tp_output_kind trace_kind = {"a trace", TP_NAMES("{"), "\"traceEvents\""};
static const struct tp_output_kind benchmark_kind = {"a list of benchmark results",
                                                     TP_NAMES("[]", "[{\"name\":")};
static const struct tp_output_kind html_kind = {"a sweep's report", TP_NAMES("<!"),
                                                "<title>tidepool sweep</title>"};

bool tp_export_check(const struct tp_export_paths *paths, const char *results,
                     struct tp_error *error)
{
    const struct tp_output outputs[] = {
        {results, &tp_sweep_output},         {paths->csv, &csv_kind},   {paths->trace, &trace_kind},
        {paths->benchmark, &benchmark_kind}, {paths->html, &html_kind},
    };
    return tp_outputs_check(outputs, TP_COUNT(outputs), error);
}

static bool write_csv(const char *path, const struct tp_sweep_results *results,
                      struct tp_error *error)
{
    struct tp_buffer text = {0};
    tp_export_csv(results, &text);
    bool written = tp_file_write(path, tp_buffer_bytes(&text), error);
    tp_buffer_finish(&text);
    return written;
}

/* Takes over `json`. */
static bool write_json(const char *path, cJSON *json, struct tp_error *error)
{
    bool written = tp_json_write_file(path, json, error);
    cJSON_Delete(json);
    return written;
}

bool tp_export(const struct tp_sweep_history *history, const struct tp_export_paths *paths,
               struct tp_error *error)
{
    const struct tp_sweep_results *last = &history->items[history->count - 1];
    return tp_export_check(paths, NULL, error) &&
           (!paths->csv || write_csv(paths->csv, last, error)) &&
           (!paths->trace || write_json(paths->trace, tp_export_trace(last), error)) &&
           (!paths->benchmark || write_json(paths->benchmark, tp_export_benchmark(last), error)) &&
           (!paths->html || tp_export_html(history, paths->html, error));
}
