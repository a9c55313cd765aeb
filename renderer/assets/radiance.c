#include "renderer/assets/radiance.h"

#include <stdio.h>
#include <string.h>
#include <sys/param.h>

#include "common/text.h"

enum {
    LONGEST_LINE = 256,
    RUN_MARK = 128,
    EXPONENT_BIAS = 128 + 8,
};

/* Far above the sun, and low enough that sums stay finite. */
static const float brightest = 1e9F;

struct reader {
    const uint8_t *at;
    const uint8_t *end;
};

static bool read_line(struct reader *reader, char line[LONGEST_LINE])
{
    const uint8_t *stop = memchr(reader->at, '\n', (size_t)(reader->end - reader->at));
    if (!stop)
        return false;
    snprintf(line, LONGEST_LINE, "%.*s", (int)MIN(stop - reader->at, LONGEST_LINE), reader->at);
    line[strcspn(line, "\r")] = '\0';
    reader->at = stop + 1;
    return true;
}

/* `size` is the width and the height. */
static bool read_header(struct reader *reader, long size[2], bool *upside_down,
                        struct tp_error *error)
{
    char line[LONGEST_LINE];
    if (reader->at == reader->end || !read_line(reader, line) || !tp_starts_with(line, "#?"))
        return TP_REJECT(error, "not a Radiance .hdr file");
    while (line[0] && read_line(reader, line)) {
        if (tp_starts_with(line, "FORMAT=") && !strstr(line, "_rgbe"))
            return TP_REJECT(error, "its colours are %s, and only RGBE is read",
                             line + strlen("FORMAT="));
    }
    if (line[0] || !read_line(reader, line))
        return TP_REJECT(error, "the file ends in its header");
    *upside_down = line[0] == '+';
    char *rest = line;
    size[1] = tp_starts_with(line, *upside_down ? "+Y " : "-Y ") ? strtol(line + 3, &rest, 10) : 0;
    size[0] = tp_starts_with(rest, " +X ") ? strtol(rest + 4, NULL, 10) : 0;
    if (size[0] < 1 || size[1] < 1)
        return TP_REJECT(error, "expected a size such as \"-Y 512 +X 1024\", but found \"%.40s\"",
                         line);
    return MAX(size[0], size[1]) <= TP_MAX_RADIANCE_SIDE ||
           TP_FAIL(error, TP_FAULT_TOO_LARGE, "it is %ldx%ld, over the limit of %d a side", size[0],
                   size[1], TP_MAX_RADIANCE_SIDE);
}

static bool read_channel(struct reader *reader, uint8_t *channel, long width)
{
    for (long x = 0; x < width;) {
        int count = reader->at < reader->end ? *reader->at++ : 0;
        bool repeats = count > RUN_MARK;
        count -= repeats ? RUN_MARK : 0;
        int stored = repeats ? 1 : count;
        if (!count || x + count > width || stored > reader->end - reader->at)
            return false;
        for (int i = 0; i < count; i++)
            channel[4 * x++] = reader->at[repeats ? 0 : i];
        reader->at += stored;
    }
    return true;
}

/* A row is either plain, or each of its four channels in runs. */
static bool read_row(struct reader *reader, uint8_t *row, long width)
{
    const uint8_t mark[] = {2, 2, (uint8_t)(width >> 8), (uint8_t)width};
    long left = reader->end - reader->at;
    if (width >= 8 && left >= 4 && memcmp(reader->at, mark, sizeof(mark)) == 0) {
        reader->at += sizeof(mark);
        return read_channel(reader, row, width) && read_channel(reader, row + 1, width) &&
               read_channel(reader, row + 2, width) && read_channel(reader, row + 3, width);
    }
    if (left < 4 * width)
        return false;
    memcpy(row, reader->at, 4 * (size_t)width);
    reader->at += 4 * width;
    return true;
}

bool tp_radiance_decode(struct tp_bytes file, int longest, struct tp_radiance *picture,
                        struct tp_error *error)
{
    struct reader reader = {file.data,
                            file.size ? (const uint8_t *)file.data + file.size : file.data};
    long size[2];
    bool upside_down = false;
    if (!read_header(&reader, size, &upside_down, error))
        return false;
    *picture = (struct tp_radiance){(int)MIN(size[0], longest), (int)MIN(size[1], longest / 2)};
    size_t count = (size_t)picture->width * (size_t)picture->height;
    vec4s *sums = tp_alloc(count, sizeof(*sums));
    uint8_t *row = tp_alloc((size_t)size[0], 4);
    long y = 0;
    for (; y < size[1] && read_row(&reader, row, size[0]); y++) {
        vec4s *sum =
            &sums[(upside_down ? size[1] - 1 - y : y) * picture->height / size[1] * picture->width];
        for (long x = 0; x < size[0]; x++) {
            const uint8_t *texel = &row[4 * x];
            float unit = texel[3] ? fminf(ldexpf(1, texel[3] - EXPONENT_BIAS), brightest) : 0;
            vec4s *into = &sum[x * picture->width / size[0]];
            *into = glms_vec4_add(*into, (vec4s){{unit * (float)texel[0], unit * (float)texel[1],
                                                  unit * (float)texel[2], 1}});
        }
    }
    picture->texels = y == size[1] ? tp_alloc(count, sizeof(*picture->texels)) : NULL;
    for (size_t i = 0; picture->texels && i < count; i++)
        picture->texels[i] = glms_vec3_divs(glms_vec3(sums[i]), sums[i].w);
    free(row);
    free(sums);
    return picture->texels || TP_REJECT(error, "row %ld is damaged or cut short", y + 1);
}
