/* The checks that decide by content whether a file may be sent. */
#include "harness/farm/file_kinds.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    for (const struct tp_file_kind *kind = tp_file_kinds; kind->name; kind++) {
        struct tp_error error = {0};
        char *path = tp_format("absent.%s", kind->extensions ? kind->extensions[0] : "");
        if (!tp_file_kind_check(kind, path, (struct tp_bytes){data, size}, &error))
            tp_require_clear(&error);
        free(path);
    }
    return 0;
}
