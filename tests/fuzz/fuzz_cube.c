/* .cube colour tables. */
#include "renderer/assets/cube.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct tp_error error = {0};
    struct tp_image strip = {0};
    if (!tp_cube_decode((struct tp_bytes){data, size}, &strip, &error))
        tp_require_clear(&error);
    tp_image_finish(&strip);
    return 0;
}
