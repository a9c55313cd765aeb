/* The results.json of a check, and the reports that are written from it. */
#include "harness/gate/results_json.h"
#include "harness/report/formats.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct tp_error error = {0};
    struct tp_buffer reports = {0};
    struct tp_results results;
    if (tp_results_parse(&results, (struct tp_bytes){data, size}, &error)) {
        tp_junit_format(&results, &reports);
        tp_markdown_format(&results, &reports);
        cJSON_Delete(tp_results_to_json(&results));
    } else {
        tp_require_clear(&error);
    }
    tp_buffer_finish(&reports);
    tp_results_finish(&results);
    return 0;
}
