/* PNG for replies: one fixed row filter, deflated by ISA-L. Strips of the image go to different
 * cores, and each is filtered a band at a time so that its rows never leave the CPU's cache. */
#include <string.h>
#include <sys/param.h>

#include <isa-l/igzip_lib.h>
#include <zlib.h>

#include "common/image/image.h"
#include "common/image/png_chunk.h"
#include "common/parallel.h"

enum {
    FILTER_UP = 2,
    COLOR_TYPE_RGBA = 6,
    BAND_ROWS = 16,
    STRIP_ROWS = 12 * BAND_ROWS,
    OUTPUT_CHUNK = 1 << 17
};

static void filter_row(const struct tp_image *image, int y, uint8_t *restrict into)
{
    size_t size = 4 * (size_t)image->width;
    const uint8_t *restrict row = tp_image_at(image, 0, y);
    *into++ = FILTER_UP;
    if (y == 0) {
        memcpy(into, row, size);
        return;
    }
    const uint8_t *restrict above = row - size;
    for (size_t i = 0; i < size; i++)
        into[i] = (uint8_t)(row[i] - above[i]);
}

static bool drain(struct isal_zstream *stream, uint8_t *bytes, size_t size, uint16_t flush,
                  struct tp_buffer *file)
{
    stream->next_in = bytes;
    stream->avail_in = (uint32_t)size;
    stream->flush = flush;
    do {
        stream->next_out = (uint8_t *)tp_buffer_extend(file, OUTPUT_CHUNK);
        stream->avail_out = OUTPUT_CHUNK;
        if (isal_deflate(stream) != COMP_OK)
            return false;
        tp_buffer_truncate(file, file->size - stream->avail_out);
    } while (stream->avail_out == 0);
    return true;
}

/* Deflate blocks that end on a byte, so that strips can be joined. */
struct strip {
    const struct tp_image *image;
    struct tp_buffer blocks;
    size_t raw_size;
    uint32_t checksum;
    bool deflated;
};

static void deflate_strip(void *strips, int index)
{
    struct strip *strip = (struct strip *)strips + index;
    const struct tp_image *image = strip->image;
    size_t stride = 1 + 4 * (size_t)image->width;
    uint8_t *band = tp_alloc(BAND_ROWS, stride);
    struct isal_zstream *stream = TP_NEW(struct isal_zstream);
    isal_deflate_init(stream);
    stream->level = 1;
    stream->level_buf_size = ISAL_DEF_LVL1_DEFAULT;
    stream->level_buf = tp_alloc(stream->level_buf_size, 1);

    int end = MIN((index + 1) * STRIP_ROWS, image->height);
    for (int top = index * STRIP_ROWS; strip->deflated && top < end; top += BAND_ROWS) {
        int rows = MIN(BAND_ROWS, end - top);
        for (int row = 0; row < rows; row++)
            filter_row(image, top + row, band + (size_t)row * stride);
        size_t size = (size_t)rows * stride;
        strip->checksum = isal_adler32(strip->checksum, band, size);
        strip->raw_size += size;
        /* If a stream starts with a long input, ISA-L's output now and then depends on the address
         * of its state. A first pixel on its own gives equal frames equal files. */
        size_t lead = stream->total_in ? 0 : 1 + 4;
        strip->deflated = !lead || drain(stream, band, lead, SYNC_FLUSH, &strip->blocks);
        stream->end_of_stream = top + rows == image->height;
        uint16_t flush = top + rows == end && !stream->end_of_stream ? SYNC_FLUSH : NO_FLUSH;
        strip->deflated &= drain(stream, band + lead, size - lead, flush, &strip->blocks);
    }
    free(stream->level_buf);
    free(stream);
    free(band);
}

static bool deflate_rows(const struct tp_image *image, struct tp_buffer *file)
{
    static const uint8_t zlib_header[] = {0x78, 0x01};
    int count = howmany(image->height, STRIP_ROWS);
    struct strip *strips = tp_alloc((size_t)count, sizeof(*strips));
    for (int i = 0; i < count; i++)
        strips[i] = (struct strip){image, .checksum = 1, .deflated = true};
    tp_parallel_for(count, 0, deflate_strip, strips);

    tp_buffer_append(file, zlib_header, sizeof(zlib_header));
    uLong checksum = 1;
    bool deflated = true;
    for (struct strip *strip = strips; strip < strips + count; strip++) {
        tp_buffer_append(file, strip->blocks.data, strip->blocks.size);
        checksum = adler32_combine(checksum, strip->checksum, (z_off_t)strip->raw_size);
        deflated &= strip->deflated;
        tp_buffer_finish(&strip->blocks);
    }
    tp_png_append_word(file, checksum);
    free(strips);
    return deflated;
}

bool tp_png_encode_fast(const struct tp_image *image, struct tp_buffer *file,
                        struct tp_error *error)
{
    tp_buffer_append(file, TP_PNG_SIGNATURE, TP_PNG_SIGNATURE_BYTES);
    size_t chunk = tp_png_begin_chunk(file, "IHDR");
    tp_png_append_word(file, (size_t)image->width);
    tp_png_append_word(file, (size_t)image->height);
    tp_buffer_append(file, (const uint8_t[]){8, COLOR_TYPE_RGBA, 0, 0, 0}, 5);
    tp_png_end_chunk(file, chunk);

    chunk = tp_png_begin_chunk(file, "IDAT");
    if (!deflate_rows(image, file))
        return TP_FAIL(error, TP_FAULT_INTERNAL, "cannot deflate the frame");
    tp_png_end_chunk(file, chunk);
    tp_png_end_chunk(file, tp_png_begin_chunk(file, "IEND"));
    return true;
}
