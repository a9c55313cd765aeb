/* The text beside a golden. Whatever is accepted can be printed and read again. */
#include <string.h>

#include "harness/gate/provenance.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct tp_error error = {0};
    struct tp_provenance read = {0};
    struct tp_provenance again = {0};
    if (tp_provenance_parse(&read, (struct tp_bytes){data, size}, &error)) {
        char *text = tp_provenance_print(&read);
        if (!tp_provenance_parse(&again, (struct tp_bytes){text, strlen(text)}, &error) ||
            !tp_driver_equal(&read.driver, &again.driver))
            abort();
        free(tp_driver_name(&read.driver));
        free(text);
    } else {
        tp_require_clear(&error);
    }
    tp_provenance_finish(&again);
    tp_provenance_finish(&read);
    return 0;
}
