#include "renderer/effects/water/sheet.h"

struct lines {
    float *items;
    size_t count, room;
};

static int by_value(const void *a, const void *b)
{
    return TP_ORDER(*(const float *)a, *(const float *)b);
}

static void find_lines(struct lines *lines, const struct tp_basin *basin,
                       const struct tp_atlas *const atlases[TP_MAP_COUNT], int axis)
{
    float start = basin->area.min.raw[axis];
    float end = basin->area.max.raw[axis];
    *lines = (struct lines){0};
    TP_PUSH(*lines, start);
    TP_PUSH(*lines, end);
    for (int map = 0; map < TP_MAP_COUNT; map++) {
        const struct tp_axis *cuts = &atlases[map]->axes[axis];
        for (int i = 0; i < cuts->count; i++)
            TP_PUSH(*lines, cuts->knots[i].world);
    }
    for (int i = 0; i < basin->swell.lines[axis]; i++)
        TP_PUSH(*lines, basin->swell.origin.raw[axis] + (float)i * basin->swell.step.raw[axis]);
    TP_SORT(*lines, by_value);
    size_t kept = 0;
    for (size_t i = 0; i < lines->count; i++) {
        float line = lines->items[i];
        if (line >= start && line <= end && (!kept || line > lines->items[kept - 1]))
            lines->items[kept++] = line;
    }
    lines->count = kept;
}

void tp_sheet_init(struct tp_sheet *sheet, const struct tp_basin *basin)
{
    const struct tp_atlas *const atlases[TP_MAP_COUNT] = {&basin->still.atlas, &basin->moving.atlas,
                                                          &basin->wake, &basin->floor};
    struct lines columns;
    struct lines rows;
    find_lines(&columns, basin, atlases, 0);
    find_lines(&rows, basin, atlases, 1);
    *sheet = (struct tp_sheet){0};
    for (size_t row = 0; row < rows.count; row++) {
        for (size_t column = 0; column < columns.count; column++) {
            vec2s place = tp_vec2(columns.items[column], rows.items[row]);
            struct tp_sheet_vertex vertex = {place, tp_swell_rise(&basin->swell, place)};
            for (int map = 0; map < TP_MAP_COUNT; map++)
                vertex.uv[map] = tp_atlas_map(atlases[map], place);
            size_t here = sheet->vertices.count;
            size_t above = here - columns.count;
            TP_PUSH(sheet->vertices, vertex);
            const size_t corners[] = {above - 1, here - 1, here, above - 1, here, above};
            for (size_t i = 0; i < TP_COUNT(corners) && row && column; i++)
                TP_PUSH(sheet->indices, (uint32_t)corners[i]);
        }
    }
    free(columns.items);
    free(rows.items);
}

void tp_sheet_finish(struct tp_sheet *sheet)
{
    free(sheet->vertices.items);
    free(sheet->indices.items);
}
