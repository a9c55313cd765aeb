/* The results.json of a check, and the reports that are written from it. */
#include "harness/gate/results.h"
#include "harness/report/formats.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct tp_error error = {0};
    struct tp_buffer reports = {0};
    cJSON *results = tp_results_parse((struct tp_bytes){data, size}, &error);
    if (results) {
        tp_junit_format(results, &reports);
        tp_markdown_format(results, &reports);
    } else {
        tp_require_clear(&error);
    }
    tp_buffer_finish(&reports);
    cJSON_Delete(results);
    return 0;
}
