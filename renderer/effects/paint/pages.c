#include "renderer/effects/paint/pages.h"

static size_t count_slots(int side)
{
    return (size_t)(side / TP_PAGE_SIDE) * (size_t)(side / TP_PAGE_SIDE) - 1;
}

void tp_pages_init(struct tp_pages *pages, int atlas_size, int largest_side)
{
    int across = atlas_size / TP_PAGE_STEP + 1;
    *pages = (struct tp_pages){across, tp_alloc((size_t)across * (size_t)across, sizeof(uint32_t)),
                               .most = count_slots(largest_side)};
}

void tp_pages_finish(struct tp_pages *pages)
{
    free(pages->slots);
    free(pages->held.items);
    tp_bed_finish(&pages->bed);
    tp_image_finish(&pages->table.image);
    *pages = (struct tp_pages){0};
}

struct tp_texels tp_pages_over(const struct tp_pages *pages, struct tp_texels texels)
{
    texels = tp_texels_grow(texels, TP_PAGE_BORDER);
    for (int axis = 0; axis < 2; axis++) {
        texels.min[axis] = MAX(texels.min[axis], 0) / TP_PAGE_STEP;
        texels.max[axis] = MIN((texels.max[axis] - 1) / TP_PAGE_STEP + 1, pages->across);
    }
    return texels;
}

bool tp_pages_claim(struct tp_pages *pages, struct tp_texels texels)
{
    struct tp_texels over = tp_pages_over(pages, texels);
    for (int row = over.min[1]; row < over.max[1]; row++) {
        for (int column = over.min[0]; column < over.max[0]; column++) {
            uint32_t page = (uint32_t)(row * pages->across + column);
            if (pages->slots[page])
                continue;
            if (pages->held.count == pages->most)
                return false;
            TP_PUSH(pages->held, page);
            pages->slots[page] = (uint32_t)pages->held.count;
        }
    }
    return true;
}

bool tp_pages_find(const struct tp_pages *pages, int column, int row, struct tp_window *window)
{
    int slot = (int)pages->slots[row * pages->across + column];
    int slots_across = pages->side / TP_PAGE_SIDE;
    int x = column * TP_PAGE_STEP - TP_PAGE_BORDER;
    int y = row * TP_PAGE_STEP - TP_PAGE_BORDER;
    *window = (struct tp_window){
        {{x, y}, {x + TP_PAGE_SIDE, y + TP_PAGE_SIDE}},
        {slot % slots_across * TP_PAGE_SIDE - x, slot / slots_across * TP_PAGE_SIDE - y}};
    return slot;
}

void tp_pages_bake(struct tp_pages *pages, struct tp_cache *cache,
                   const struct tp_paint_atlas *atlas, const struct tp_charts *charts)
{
    int side = TP_SMALLEST_PAGED_MAP;
    while (count_slots(side) < pages->held.count)
        side *= 2;
    if (side == pages->side && pages->baked == pages->held.count)
        return;
    if (!pages->side)
        tp_image_init(&pages->table.image, pages->across, pages->across);
    if (side != pages->side) {
        tp_bed_finish(&pages->bed);
        tp_bed_init(&pages->bed, charts, side);
        pages->side = side;
        pages->baked = 0;
    }
    for (; pages->baked < pages->held.count; pages->baked++) {
        int column = (int)pages->held.items[pages->baked] % pages->across;
        int row = (int)pages->held.items[pages->baked] / pages->across;
        struct tp_window window;
        tp_pages_find(pages, column, row, &window);
        tp_bed_bake_window(&pages->bed, cache, atlas, charts, &window, TP_PAGE_BORDER);
        for (int axis = 0; axis < 2; axis++) {
            tp_image_at(&pages->table.image, column, row)[axis] =
                (uint8_t)((window.texels.min[axis] + window.shift[axis]) / TP_PAGE_SIDE);
        }
    }
    struct tp_hasher hasher = tp_hasher_start("pages");
    TP_HASH(&hasher, atlas->key);
    TP_EACH (page, pages->held)
        TP_HASH(&hasher, *page);
    pages->table.key = tp_hasher_end(&hasher);
    pages->bed.surface.key = tp_digest_derive("bed", &pages->table.key, sizeof(pages->table.key));
}
