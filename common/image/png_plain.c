#include "common/image/png_plain.h"

#include <arpa/inet.h>
#include <ctype.h>
#include <string.h>
#include <sys/param.h>

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>

#include "common/vectorized.h"

enum {
    SIGNATURE_SIZE = 8,
    CHUNK_OVERHEAD = 12, /* length, type and CRC */
    HEADER_SIZE = 13,
    COLOR_TYPE_RGB = 2,
    COLOR_TYPE_RGBA = 6,
    BAND_ROWS = 64
};

enum filter {
    FILTER_NONE,
    FILTER_LEFT,
    FILTER_UP,
    FILTER_AVERAGE,
    FILTER_PAETH,
};

struct chunk {
    const uint8_t *type;
    const uint8_t *data;
    uint32_t size;
};

struct reader {
    struct tp_bytes rest;
    struct chunk chunk;
    struct inflate_state *stream;
    int channels;
};

struct row {
    const uint8_t *filtered;
    int channels;
    int width;
    const uint8_t *above;
    uint8_t *pixels;
};

/* A pixel depends on the one to its left, so only its channels can share a vector. These are three
 * views of one register, whose first four lanes hold them. */
typedef uint8_t byte_lanes __attribute__((vector_size(16)));
typedef int16_t levels __attribute__((vector_size(16)));
typedef uint32_t pixel_lanes __attribute__((vector_size(16)));
/* As many levels as there are byte lanes, for converting between the two. */
typedef int16_t all_levels __attribute__((vector_size(32)));

static uint32_t get_u32(const uint8_t *bytes)
{
    uint32_t big_endian = 0;
    memcpy(&big_endian, bytes, sizeof(big_endian));
    return ntohl(big_endian);
}

static bool next_chunk(struct reader *reader)
{
    const uint8_t *start = reader->rest.data;
    if (reader->rest.size < CHUNK_OVERHEAD || get_u32(start) > reader->rest.size - CHUNK_OVERHEAD)
        return false;
    struct chunk chunk = {start + 4, start + 8, get_u32(start)};
    size_t whole = (size_t)chunk.size + CHUNK_OVERHEAD;
    reader->rest = (struct tp_bytes){start + whole, reader->rest.size - whole};
    reader->chunk = chunk;
    return crc32_gzip_refl(0, chunk.type, (size_t)chunk.size + 4) ==
           get_u32(chunk.data + chunk.size);
}

static bool chunk_is(const struct reader *reader, const char *type)
{
    return memcmp(reader->chunk.type, type, 4) == 0;
}

/* Reads up to the first chunk of pixels, and makes room for them. */
static bool read_header(struct reader *reader, struct tp_image *image)
{
    if (!next_chunk(reader) || !chunk_is(reader, "IHDR") || reader->chunk.size != HEADER_SIZE)
        return false;
    const uint8_t *header = reader->chunk.data;
    uint8_t color_type = header[9];
    if ((color_type != COLOR_TYPE_RGB && color_type != COLOR_TYPE_RGBA) ||
        memcmp(header + 8, (const uint8_t[]){8, color_type, 0, 0, 0}, 5) != 0)
        return false;
    reader->channels = color_type == COLOR_TYPE_RGB ? 3 : 4;

    while (next_chunk(reader)) {
        if (chunk_is(reader, "IDAT")) {
            struct tp_error ignored;
            return get_u32(header) && get_u32(header + 4) &&
                   tp_image_init_checked(image, get_u32(header), get_u32(header + 4), &ignored);
        }
        bool is_ancillary = islower(reader->chunk.type[0]);
        if (!is_ancillary || chunk_is(reader, "tRNS"))
            break;
    }
    return false;
}

static void feed(struct reader *reader)
{
    reader->stream->next_in = (uint8_t *)reader->chunk.data;
    reader->stream->avail_in = reader->chunk.size;
}

/* Inflates until `size` bytes are out or the stream ends. Returns how many are out, or -1. */
static long inflate_into(struct reader *reader, uint8_t *into, size_t size)
{
    struct inflate_state *stream = reader->stream;
    stream->next_out = into;
    stream->avail_out = (uint32_t)size;
    while (isal_inflate(stream) == ISAL_DECOMP_OK) {
        if (!stream->avail_out || stream->block_state == ISAL_BLOCK_FINISH)
            return (long)(size - stream->avail_out);
        if (stream->avail_in || !next_chunk(reader) || !chunk_is(reader, "IDAT"))
            break;
        feed(reader);
    }
    return -1;
}

TP_LANEWISE byte_lanes load(const uint8_t *pixel)
{
    uint32_t bits = 0;
    memcpy(&bits, pixel, sizeof(bits));
    return (byte_lanes)(pixel_lanes){bits};
}

TP_LANEWISE levels widen(byte_lanes bytes)
{
    all_levels all = __builtin_convertvector(bytes, all_levels);
    return __builtin_shufflevector(all, all, 0, 1, 2, 3, 4, 5, 6, 7);
}

TP_LANEWISE uint32_t narrow(levels pixel)
{
    all_levels all =
        __builtin_shufflevector(pixel, pixel, 0, 1, 2, 3, 4, 5, 6, 7, 0, 1, 2, 3, 4, 5, 6, 7);
    return ((pixel_lanes) __builtin_convertvector(all, byte_lanes))[0];
}

TP_LANEWISE levels least(levels a, levels b)
{
    for (size_t lane = 0; lane < sizeof(a) / sizeof(a[0]); lane++)
        a[lane] = MIN(a[lane], b[lane]);
    return a;
}

TP_LANEWISE levels greatest(levels a, levels b)
{
    for (size_t lane = 0; lane < sizeof(a) / sizeof(a[0]); lane++)
        a[lane] = MAX(a[lane], b[lane]);
    return a;
}

TP_LANEWISE levels choose(levels condition, levels if_true, levels if_false)
{
    return (if_true & condition) | (if_false & ~condition);
}

TP_LANEWISE levels predict(enum filter filter, levels left, levels up, levels corner)
{
    if (filter == FILTER_NONE)
        return (levels){0};
    if (filter == FILTER_LEFT)
        return left;
    if (filter == FILTER_UP)
        return up;
    if (filter == FILTER_AVERAGE)
        return (left + up) >> 1;
    /* Paeth's rule, rearranged so that few steps wait for `left`. */
    levels pivot = (3 * corner - up) - left;
    levels low = least(left, up);
    levels high = greatest(left, up);
    return choose(pivot > low, choose(high > pivot, corner, low), high);
}

/* In RGB, the fourth lane holds the next pixel's red, and is overwritten. */
TP_LANEWISE void unfilter_as(enum filter filter, struct row row)
{
    const uint32_t opaque = row.channels == 3 ? htonl(UINT8_MAX) : 0;
    levels left = {0};
    levels corner = {0};
    for (int x = 0; x < row.width; x++) {
        levels up = widen(load(row.above + 4 * x));
        levels residual = widen(load(row.filtered + row.channels * x));
        left = (residual + predict(filter, left, up, corner)) & UINT8_MAX;
        corner = up;
        uint32_t pixel = narrow(left) | opaque;
        memcpy(row.pixels + 4 * x, &pixel, sizeof(pixel));
    }
}

/* Needs no neighbour in its row, so whole bytes will do. */
TP_LANEWISE void unfilter_up(struct row row)
{
    const uint32_t opaque = row.channels == 3 ? htonl(UINT8_MAX) : 0;
    for (int x = 0; x < row.width; x++) {
        byte_lanes sum = load(row.above + 4 * x) + load(row.filtered + row.channels * x);
        uint32_t pixel = ((pixel_lanes)sum)[0] | opaque;
        memcpy(row.pixels + 4 * x, &pixel, sizeof(pixel));
    }
}

/* Each case is a loop of its own, with no test of the filter inside. */
TP_VECTORIZED static bool unfilter(enum filter filter, struct row row)
{
    switch (filter) {
    case FILTER_NONE:
        unfilter_as(FILTER_NONE, row);
        return true;
    case FILTER_LEFT:
        unfilter_as(FILTER_LEFT, row);
        return true;
    case FILTER_UP:
        unfilter_up(row);
        return true;
    case FILTER_AVERAGE:
        unfilter_as(FILTER_AVERAGE, row);
        return true;
    case FILTER_PAETH:
        unfilter_as(FILTER_PAETH, row);
        return true;
    }
    return false;
}

static bool read_rows(struct reader *reader, struct tp_image *image)
{
    size_t stride = 1 + (size_t)reader->channels * (size_t)image->width;
    uint8_t *band = tp_alloc(BAND_ROWS * stride + 1, 1);
    uint8_t *zeros = tp_alloc((size_t)image->width, 4);
    bool sound = true;
    for (int y = 0; sound && y < image->height; y++) {
        if (y % BAND_ROWS == 0) {
            size_t size = (size_t)MIN(BAND_ROWS, image->height - y) * stride;
            sound = inflate_into(reader, band, size) == (long)size;
        }
        const uint8_t *line = band + (size_t)(y % BAND_ROWS) * stride;
        struct row row = {line + 1, reader->channels, image->width,
                          y ? tp_image_at(image, 0, y - 1) : zeros, tp_image_at(image, 0, y)};
        sound = sound && unfilter(line[0], row);
    }
    /* Reaching the stream's end checks its checksum. */
    sound = sound && inflate_into(reader, band, 1) == 0;
    free(zeros);
    free(band);
    return sound;
}

bool tp_png_decode_plain(struct tp_bytes file, struct tp_image *image)
{
    *image = (struct tp_image){0};
    if (file.size < SIGNATURE_SIZE || memcmp(file.data, "\x89PNG\r\n\x1a\n", SIGNATURE_SIZE) != 0)
        return false;
    struct reader reader = {
        .rest = {(const uint8_t *)file.data + SIGNATURE_SIZE, file.size - SIGNATURE_SIZE}};
    if (!read_header(&reader, image))
        return false;

    reader.stream = TP_NEW(struct inflate_state);
    isal_inflate_init(reader.stream);
    reader.stream->crc_flag = ISAL_ZLIB;
    feed(&reader);
    bool decoded = read_rows(&reader, image);
    free(reader.stream);
    if (!decoded)
        tp_image_finish(image);
    return decoded;
}
