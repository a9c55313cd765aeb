/* The results file of a sweep. */
#include "harness/lab/results_file.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct tp_error error = {0};
    struct tp_sweep_results results = {0};
    if (!tp_sweep_results_parse((struct tp_bytes){data, size}, &results, &error))
        tp_require_clear(&error);
    TP_EACH (cell, results.cells) {
        free(tp_cell_title(cell));
        cJSON_Delete(tp_cell_describe(cell));
        tp_cell_load(cell);
        tp_cell_temperature(cell);
    }
    tp_sweep_results_finish(&results);
    return 0;
}
