/* Radiance .hdr files. */
#include "renderer/assets/radiance.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct tp_error error = {0};
    struct tp_radiance picture = {0};
    if (!tp_radiance_decode((struct tp_bytes){data, size}, 16, &picture, &error))
        tp_require_clear(&error);
    for (int i = 0; picture.texels && i < picture.width * picture.height; i++) {
        if (!glms_vec3_isvalid(picture.texels[i]))
            abort();
    }
    free(picture.texels);
    return 0;
}
