#include "renderer/effects/paint/batch.h"

enum {
    SQUARE_SIDE = 8 /* stamps that meet one square of the map are taken to share a texel */
};

/* A stamp's layer is one above the highest that it falls on. */
struct layered {
    uint32_t layer;
    const struct tp_paint_stamp *stamp;
};

struct pile {
    int across;
    uint32_t *layers; /* the highest in each square */
};

/* Raises the squares under the stamp to at least `layer`, and returns the highest of them. */
static uint32_t pile_up(const struct pile *pile, const struct tp_paint_stamp *stamp, uint32_t layer)
{
    const struct tp_texels *texels = &stamp->texels;
    uint32_t highest = 0;
    for (int row = texels->min[1] / SQUARE_SIDE; row * SQUARE_SIDE < texels->max[1]; row++) {
        for (int column = texels->min[0] / SQUARE_SIDE; column * SQUARE_SIDE < texels->max[0];
             column++) {
            uint32_t *square = &pile->layers[row * pile->across + column];
            *square = MAX(*square, layer);
            highest = MAX(highest, *square);
        }
    }
    return highest;
}

/* The stamps of one dab share no texel, and so can share a layer. */
static void find_layers(const struct tp_stamper *stamper, struct layered *list)
{
    const struct tp_paint_stamp *stamps = stamper->stamps.items;
    int across = tp_canvas_side(stamper->canvas) / SQUARE_SIDE;
    struct pile pile = {across, tp_alloc((size_t)across * (size_t)across, sizeof(uint32_t))};
    for (size_t first = 0, end = 0; first < stamper->stamps.count;) {
        uint32_t beneath = 0;
        for (; end < stamper->stamps.count && stamps[end].dab == stamps[first].dab; end++) {
            uint32_t highest = pile_up(&pile, &stamps[end], 0);
            beneath = MAX(beneath, highest);
        }
        for (; first < end; first++)
            list[first] =
                (struct layered){pile_up(&pile, &stamps[first], beneath + 1), &stamps[first]};
    }
    free(pile.layers);
}

static int by_batch(const struct layered *a, const struct layered *b)
{
    if (a->layer != b->layer)
        return TP_ORDER(a->layer, b->layer);
    if (a->stamp->tool != b->stamp->tool)
        return TP_ORDER(a->stamp->tool, b->stamp->tool);
    if (a->stamp->is_cropped != b->stamp->is_cropped)
        return TP_ORDER(a->stamp->is_cropped, b->stamp->is_cropped);
    if (a->stamp->is_cropped)
        return TP_ORDER(a->stamp, b->stamp);
    return a->stamp->tool == TP_TOOL_WASH ? TP_ORDER(a->stamp->dab, b->stamp->dab) : 0;
}

static int by_batch_then_place(const void *first, const void *second)
{
    const struct layered *a = first;
    const struct layered *b = second;
    int order = by_batch(a, b);
    return order ? order : TP_ORDER(a->stamp, b->stamp);
}

void tp_each_stamp_batch(const struct tp_stamper *stamper,
                         void (*draw)(void *context, const struct tp_stamp_batch *batch),
                         void *context)
{
    static const int quad[] = {0, 1, 2, 2, 1, 3};
    size_t count = stamper->stamps.count;
    if (!count)
        return;
    struct layered *list = tp_alloc(count, sizeof(*list));
    find_layers(stamper, list);
    qsort(list, count, sizeof(*list), by_batch_then_place);
    struct tp_stamp_batch batch = {0};
    for (size_t first = 0, end = 0; first < count; first = end) {
        batch.first = list[first].stamp;
        batch.corners.count = 0;
        for (; end < count && by_batch(&list[first], &list[end]) == 0; end++) {
            for (size_t i = 0; i < TP_COUNT(quad); i++)
                TP_PUSH(batch.corners, list[end].stamp->corners[quad[i]]);
        }
        draw(context, &batch);
    }
    free(batch.corners.items);
    free(list);
}
