/* The fast PNG reader. Each chunk's CRC is mended first, or no change would get past it. */
#include <arpa/inet.h>
#include <string.h>

#include <isa-l/crc.h>

#include "common/image/png_plain.h"
#include "tests/fuzz/fuzz.h"

enum {
    SIGNATURE_SIZE = 8,
    CHUNK_OVERHEAD = 12, /* length, type and CRC */
};

static void mend_chunks(uint8_t *file, size_t size)
{
    for (size_t at = SIGNATURE_SIZE; at + CHUNK_OVERHEAD <= size;) {
        uint32_t word = 0;
        memcpy(&word, file + at, sizeof(word));
        size_t length = ntohl(word);
        if (length > size - at - CHUNK_OVERHEAD)
            return;
        word = htonl(crc32_gzip_refl(0, file + at + sizeof(word), length + sizeof(word)));
        at += length + CHUNK_OVERHEAD;
        memcpy(file + at - sizeof(word), &word, sizeof(word));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    uint8_t *file = memcpy(tp_alloc(size, 1), data, size);
    mend_chunks(file, size);
    struct tp_image image;
    if (tp_png_decode_plain((struct tp_bytes){file, size}, &image) != (image.pixels != NULL))
        abort();
    tp_image_finish(&image);
    free(file);
    return 0;
}
