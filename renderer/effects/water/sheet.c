#include "renderer/effects/water/sheet.h"

enum {
    LINES_PER_WAVE = 6,
    MAX_WAVE_LINES = 64,
    MAX_LINES = 2 + TP_MAP_COUNT * 2 * TP_MAX_SPANS + MAX_WAVE_LINES + 1,
};

struct lines {
    float items[MAX_LINES];
    size_t count;
    float swell_start;
    float swell_end;
    float swell_step; /* 0 where there is no swell */
};

static int by_value(const void *a, const void *b)
{
    return TP_ORDER(*(const float *)a, *(const float *)b);
}

/* A rise and fall shows only against what stands in the water, so only there is the grid fine. */
static void add_wave_lines(struct lines *lines, const struct tp_basin *basin, int axis)
{
    const struct tp_waves *waves = &basin->water->waves;
    const struct tp_shore *shores[] = {&basin->still, &basin->moving};
    struct tp_rect busy = tp_rect_empty();
    for (size_t i = 0; i < TP_COUNT(shores); i++) {
        if (shores[i]->slice) {
            TP_EACH (rect, shores[i]->slice->bounds)
                busy = tp_rect_union(busy, *rect);
        }
    }
    busy = tp_rect_is_empty(busy) ? basin->area : tp_rect_grow(busy, waves->length);
    busy = tp_rect_overlap(busy, tp_rect_grow(basin->area, waves->length));
    float step = waves->length / LINES_PER_WAVE;
    float extent = tp_rect_size(busy).raw[axis];
    step *= fmaxf(ceilf(extent / step / (MAX_WAVE_LINES - 2)), 1);
    if (2 * step >= waves->length || !(extent > 0))
        return;
    /* On a fixed lattice, so that the facets hold still while a boat moves. */
    float first = floorf(busy.min.raw[axis] / step);
    int count = (int)ceilf(extent / step) + 2;
    for (int i = 0; i < count; i++)
        lines->items[lines->count++] = (first + (float)i) * step;
    lines->swell_start = first * step;
    lines->swell_end = lines->items[lines->count - 1];
    lines->swell_step = step;
}

static void find_lines(struct lines *lines, const struct tp_basin *basin,
                       const struct tp_atlas *const atlases[TP_MAP_COUNT], int axis)
{
    float start = basin->area.min.raw[axis];
    float end = basin->area.max.raw[axis];
    *lines = (struct lines){{start, end}, 2};
    for (int map = 0; map < TP_MAP_COUNT; map++) {
        const struct tp_axis *cuts = &atlases[map]->axes[axis];
        for (int i = 0; i < cuts->count; i++)
            lines->items[lines->count++] = cuts->knots[i].world;
    }
    if (basin->water->waves.enabled && basin->water->waves.height > 0)
        add_wave_lines(lines, basin, axis);
    TP_SORT(*lines, by_value);
    size_t kept = 0;
    for (size_t i = 0; i < lines->count; i++) {
        float line = lines->items[i];
        if (line >= start && line <= end && (!kept || line > lines->items[kept - 1]))
            lines->items[kept++] = line;
    }
    lines->count = kept;
}

static float swell_at(const struct lines *lines, float place)
{
    float inside = fminf(place - lines->swell_start, lines->swell_end - place);
    return lines->swell_step > 0 ? glm_clamp_zo(inside / (2 * lines->swell_step)) : 0;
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
            struct tp_sheet_vertex vertex = {place, swell_at(&columns, place.x) *
                                                        swell_at(&rows, place.y)};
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
}

void tp_sheet_finish(struct tp_sheet *sheet)
{
    free(sheet->vertices.items);
    free(sheet->indices.items);
}
