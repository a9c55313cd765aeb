#include "renderer/assets/cube.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "common/math.h"
#include "common/text.h"

enum {
    MAX_CURVE_SIZE = 65536,
    CURVE_STRIP_SIZE = 64
};

struct cube {
    int size;
    bool is_curve; /* one table for each channel alone */
    vec3s low;     /* the inputs that its ends stand for */
    vec3s high;
    TP_ARRAY(vec3s) rows;
};

static size_t row_count(const struct cube *cube)
{
    size_t size = (size_t)cube->size;
    return cube->is_curve ? size : size * size * size;
}

static bool read_numbers(const char *text, int count, float *numbers, struct tp_error *error)
{
    const char *at = text;
    bool read = true;
    for (int i = 0; read && i < count; i++) {
        char *end = NULL;
        numbers[i] = strtof(at, &end);
        read = end != at && fabsf(numbers[i]) < 1e30F;
        at = end;
    }
    at += strspn(at, " \t");
    return (read && (!*at || *at == '#')) ||
           TP_REJECT(error, "expected %d number%s, but found \"%.40s\"", count,
                     count > 1 ? "s" : "", text);
}

static bool read_size(struct cube *cube, const char *text, bool is_curve, struct tp_error *error)
{
    float size = 0;
    int limit = is_curve ? MAX_CURVE_SIZE : TP_MAX_CUBE_SIZE;
    if (cube->size)
        return TP_REJECT(error, "a second size: a file may hold only one table");
    if (!read_numbers(text, 1, &size, error))
        return false;
    if (size < 2 || size > (float)limit || size != floorf(size))
        return TP_REJECT(error, "expected a size from 2 to %d, but found %g", limit, (double)size);
    cube->size = (int)size;
    cube->is_curve = is_curve;
    return true;
}

static bool read_line(struct cube *cube, char *line, struct tp_error *error)
{
    enum keyword {
        TITLE,
        CURVE_SIZE,
        CUBE_SIZE,
        LOW,
        HIGH,
        CURVE_RANGE,
        CUBE_RANGE
    };
    const char *const *keywords =
        TP_NAMES("TITLE", "LUT_1D_SIZE", "LUT_3D_SIZE", "DOMAIN_MIN", "DOMAIN_MAX",
                 "LUT_1D_INPUT_RANGE", "LUT_3D_INPUT_RANGE");
    vec3s values = {0};
    line += strspn(line, " \t");
    if (!*line || *line == '#')
        return true;
    if (!isalpha((unsigned char)*line)) {
        if (cube->rows.count == row_count(cube))
            return TP_REJECT(error, cube->size ? "more rows than its size calls for"
                                               : "a row before LUT_3D_SIZE");
        bool read = read_numbers(line, 3, values.raw, error);
        TP_PUSH(cube->rows, values);
        return read;
    }
    const char *word = strsep(&line, " \t");
    const char *rest = line ? line : "";
    int keyword = tp_name_index(keywords, word);
    if (keyword < 0)
        tp_reject_name(error, "keyword", word, keywords);
    if (keyword <= TITLE)
        return keyword == TITLE;
    if (keyword <= CUBE_SIZE)
        return read_size(cube, rest, keyword == CURVE_SIZE, error);
    if (keyword <= HIGH)
        return read_numbers(rest, 3, keyword == LOW ? cube->low.raw : cube->high.raw, error);
    bool read = read_numbers(rest, 2, values.raw, error);
    cube->low = glms_vec3_broadcast(values.x);
    cube->high = glms_vec3_broadcast(values.y);
    return read;
}

static vec3s look_up(const struct cube *cube, vec3s color)
{
    int cell[3];
    vec3s share;
    for (int i = 0; i < 3; i++) {
        float place = glm_percentc(cube->low.raw[i], cube->high.raw[i], color.raw[i]) *
                      (float)(cube->size - 1);
        cell[i] = (int)fminf(place, (float)(cube->size - 2));
        share.raw[i] = place - (float)cell[i];
    }
    vec3s sum = {0};
    for (int corner = 0; corner < 8; corner++) {
        int at[3];
        float weight = 1;
        for (int i = 0; i < 3; i++) {
            at[i] = cell[i] + (corner >> i & 1);
            weight *= corner >> i & 1 ? share.raw[i] : 1 - share.raw[i];
        }
        const vec3s *rows = cube->rows.items;
        sum = tp_vec3_step(sum,
                           cube->is_curve ? tp_vec3(rows[at[0]].r, rows[at[1]].g, rows[at[2]].b)
                                          : rows[(at[2] * cube->size + at[1]) * cube->size + at[0]],
                           weight);
    }
    return sum;
}

static bool draw_strip(const struct cube *cube, struct tp_image *strip, struct tp_error *error)
{
    if (!cube->size || cube->rows.count < row_count(cube))
        return cube->size ? TP_REJECT(error, "it has %zu rows, and its size calls for %zu",
                                      cube->rows.count, row_count(cube))
                          : TP_REJECT(error, "it has no LUT_3D_SIZE");
    if (glms_vec3_min(glms_vec3_sub(cube->high, cube->low)) < 1e-6F)
        return TP_REJECT(error, "its DOMAIN_MAX must lie above its DOMAIN_MIN");
    int size = cube->is_curve ? CURVE_STRIP_SIZE : cube->size;
    tp_image_init(strip, size * size, size);
    for (int i = 0; i < size * size * size; i++) {
        int cell[] = {i % size, i / (size * size), i / size % size};
        vec3s graded =
            look_up(cube, glms_vec3_divs(tp_vec3((float)cell[0], (float)cell[1], (float)cell[2]),
                                         (float)(size - 1)));
        for (int channel = 0; channel < 4; channel++)
            strip->pixels[4 * i + channel] = tp_to_byte(channel < 3 ? graded.raw[channel] : 1);
    }
    return true;
}

bool tp_cube_decode(struct tp_bytes file, struct tp_image *strip, struct tp_error *error)
{
    struct cube cube = {.high = glms_vec3_one()};
    struct tp_buffer text = {0};
    file = tp_skip_bom(file);
    tp_buffer_append(&text, file.data, file.size);
    bool read = true;
    int number = 1;
    for (char *line = text.data; read && line && *line; number++) {
        size_t length = strcspn(line, "\r\n");
        char *next = line + length + (line[length] != '\0') +
                     (line[length] == '\r' && line[length + 1] == '\n');
        line[length] = '\0';
        read = read_line(&cube, line, error);
        line = next;
    }
    if (!read)
        tp_error_prefix(error, "line %d", number - 1);
    read = read && draw_strip(&cube, strip, error);
    free(cube.rows.items);
    tp_buffer_finish(&text);
    return read;
}
