#include "renderer/effects/water/sheet.h"

static const unsigned maps_in[] = {
    [TP_ZONE_SHALLOWS] = 1U << TP_MAP_FLOOR,
    [TP_ZONE_SHORE] = (1U << TP_MAP_COUNT) - 1,
    [TP_ZONE_HIDDEN] = 0,
};

struct builder {
    const struct tp_basin *basin;
    struct tp_zones zones;
    struct tp_sheet *sheet;
    TP_ARRAY(struct tp_block) blocks[TP_ZONE_COUNT];
    uint32_t *numbers;           /* for each crossing, 1 + that of its vertex; or 0 */
    TP_ARRAY(uint32_t) paths[2]; /* scratch */
};

/* Whether all of it is in one zone, and is either level or hidden. */
static bool is_uniform(const struct tp_zones *zones, struct tp_block block, enum tp_zone zone)
{
    size_t across = zones->grid.lines[0].count;
    TP_EACH_CELL(x, y, block)
    {
        size_t index = tp_grid_index(&zones->grid, x, y);
        const float *rise = &zones->rises[index];
        if (zones->cells[index] != zone ||
            (zone != TP_ZONE_HIDDEN &&
             (rise[0] != 0 || rise[1] != 0 || rise[across] != 0 || rise[across + 1] != 0)))
            return false;
    }
    return true;
}

static void add_vertex(struct builder *builder, size_t index)
{
    if (builder->numbers[index])
        return;
    struct tp_sheet_vertex vertex = {tp_grid_place(&builder->zones.grid, index),
                                     builder->zones.rises[index]};
    for (enum tp_sheet_map map = 0; map < TP_MAP_COUNT; map++)
        vertex.uv[map] = tp_atlas_map(tp_atlas_of(builder->basin, map), vertex.place);
    TP_PUSH(builder->sheet->vertices, vertex);
    builder->numbers[index] = (uint32_t)builder->sheet->vertices.count;
}

/* Of the lines inside a block, the nearest to its middle; or 0. Unless `any`, it has to be a knot
 * of one of `maps`. */
static size_t line_within(const struct tp_grid *grid, struct tp_block block, int axis, bool any,
                          unsigned maps)
{
    const struct tp_grid_line *lines = grid->lines[axis].items;
    float middle = (lines[block.first[axis]].at + lines[block.last[axis]].at) / 2;
    size_t best = 0;
    for (size_t i = block.first[axis] + 1; i < block.last[axis]; i++) {
        if ((any || lines[i].knots & maps) &&
            (!best || fabsf(lines[i].at - middle) < fabsf(lines[best].at - middle)))
            best = i;
    }
    return best;
}

/* Halves a block, across its length if it can, until each part can be drawn in one piece. */
static void divide(struct builder *builder, struct tp_block block)
{
    const struct tp_grid *grid = &builder->zones.grid;
    size_t first = tp_grid_index(grid, block.first[0], block.first[1]);
    size_t last = tp_grid_index(grid, block.last[0], block.last[1]);
    enum tp_zone zone = builder->zones.cells[first];
    bool uniform = is_uniform(&builder->zones, block, zone);
    vec2s size = glms_vec2_sub(tp_grid_place(grid, last), tp_grid_place(grid, first));
    for (int turn = 0; turn < 2; turn++) {
        int axis = turn ^ (size.y > size.x);
        size_t line = line_within(grid, block, axis, !uniform, maps_in[zone]);
        if (!line)
            continue;
        struct tp_block rest = block;
        block.last[axis] = rest.first[axis] = line;
        divide(builder, block);
        divide(builder, rest);
        return;
    }
    if (zone == TP_ZONE_HIDDEN)
        return;
    size_t width = block.last[0] - block.first[0];
    const size_t corners[] = {first, first + width, last - width, last};
    for (size_t i = 0; i < TP_COUNT(corners); i++)
        add_vertex(builder, corners[i]);
    TP_PUSH(builder->blocks[zone], block);
}

/* The vertices on the way from a block's first corner to its last, setting out along `axis`. */
static void walk(struct builder *builder, struct tp_block block, int axis)
{
    size_t at[] = {block.first[0], block.first[1]};
    builder->paths[axis].count = 0;
    while (at[!axis] <= block.last[!axis]) {
        uint32_t number = builder->numbers[tp_grid_index(&builder->zones.grid, at[0], at[1])];
        if (number)
            TP_PUSH(builder->paths[axis], number - 1);
        at[at[axis] < block.last[axis] ? axis : !axis]++;
    }
}

static void add_triangle(struct tp_sheet *sheet, uint32_t a, uint32_t b, uint32_t c)
{
    TP_PUSH(sheet->indices, a);
    TP_PUSH(sheet->indices, b);
    TP_PUSH(sheet->indices, c);
}

static float gap_between(const struct tp_sheet *sheet, uint32_t a, uint32_t b)
{
    return glms_vec2_distance2(sheet->vertices.items[a].place, sheet->vertices.items[b].place);
}

/* Laces a block's two ways round together. It takes in its neighbours' corners, or cracks would
 * open beside them. */
static void add_block(struct builder *builder, struct tp_block block)
{
    struct tp_sheet *sheet = builder->sheet;
    walk(builder, block, 0);
    walk(builder, block, 1);
    const uint32_t *right = builder->paths[0].items;
    const uint32_t *left = builder->paths[1].items;
    const uint32_t *right_end = right + builder->paths[0].count - 1;
    const uint32_t *left_end = left + builder->paths[1].count - 1;
    /* A lone cell is split from its first corner, as tp_swell_rise has it. */
    if (right_end - right == 2 && left_end - left == 2) {
        add_triangle(sheet, left[0], left[1], left[2]);
        add_triangle(sheet, right[0], right[2], right[1]);
        return;
    }
    add_triangle(sheet, left[0], left[1], right[1]);
    for (left++, right++; left + 1 < left_end || right + 1 < right_end;) {
        bool on_left = right + 1 == right_end ||
                       (left + 1 < left_end && gap_between(sheet, left[1], right[0]) <
                                                   gap_between(sheet, left[0], right[1]));
        add_triangle(sheet, left[0], on_left ? left[1] : right[1], right[0]);
        left += on_left;
        right += !on_left;
    }
    add_triangle(sheet, *left, *left_end, *right);
}

const struct tp_sheet *tp_sheet_create(struct tp_arena *arena, const struct tp_basin *basin,
                                       const struct tp_viewport *viewport)
{
    struct tp_sheet *sheet = tp_arena_alloc(arena, 1, sizeof(*sheet));
    struct builder builder = {basin, .sheet = sheet};
    tp_zones_init(&builder.zones, basin, viewport);
    const struct tp_grid *grid = &builder.zones.grid;
    builder.numbers = tp_alloc(tp_grid_size(grid), sizeof(*builder.numbers));
    struct tp_block whole = {.last = {grid->lines[0].count - 1, grid->lines[1].count - 1}};
    if (whole.last[0] && whole.last[1])
        divide(&builder, whole);
    for (enum tp_zone zone = 0; zone < TP_ZONE_COUNT; zone++) {
        TP_EACH (block, builder.blocks[zone])
            add_block(&builder, *block);
        sheet->starts[zone + 1] = sheet->indices.count;
        free(builder.blocks[zone].items);
    }
    tp_arena_adopt(arena, sheet->vertices.items);
    tp_arena_adopt(arena, sheet->indices.items);
    free(builder.paths[0].items);
    free(builder.paths[1].items);
    free(builder.numbers);
    tp_zones_finish(&builder.zones);
    return sheet;
}
