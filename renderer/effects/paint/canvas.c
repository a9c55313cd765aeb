#include "renderer/effects/paint/canvas.h"

#include "renderer/effects/paint/print.h"

enum {
    TEXEL_BYTES = 8,  /* the paint map and its bed's surface */
    USUAL_SIZE = 256, /* the least that a canvas wishes for */
    TEXELS_PER_CHART = 100,
    LARGEST_ATLAS = 16384,
    /* A map of pages may be this many times the tier's `map_size`, up to what every GPU can hold.
     */
    PAGED_GROWTH = 4,
    SAFE_SIDE = 2048,
    PAGED_METRES = 8 /* pages aim for the density at which `map_size` spans this */
};

static const float PACKING = 0.6F; /* the share of a map that islands are expected to fill */

/* A whole map gives way to pages under either of these. */
static const float LEAST_DENSITY = 8;
static const float LEAST_BRUSH = 2; /* texels of radius */
static const float GOOD_BRUSH = 4;

struct plan {
    int whole_size;
    int paged_size; /* 0 if the whole map will do */
    int largest_side;
};

static int power_of_two_within(int most)
{
    int size = TP_SMALLEST_ATLAS;
    while (2 * size <= most)
        size *= 2;
    return size;
}

/* No map's side may pass `cap`. */
static struct plan make_plan(const struct tp_canvas *canvas, const struct tp_allotment *allotment,
                             int cap)
{
    const struct tp_charts *charts = canvas->charts;
    float resolution = allotment->paint->resolution;
    float wanted = charts->area * resolution * resolution / PACKING +
                   (float)(charts->list.count * TEXELS_PER_CHART);
    int size = power_of_two_within(MIN(allotment->map_size, cap));
    while (size / 2 >= USUAL_SIZE && (float)(size * size) / 4 >= wanted)
        size /= 2;

    float density = tp_paint_atlas_of(allotment->cache, charts, size)->density;
    if (cap < TP_SMALLEST_PAGED_MAP || density == 0 ||
        (density >= glm_min(LEAST_DENSITY, resolution) &&
         canvas->least_radius * density >= LEAST_BRUSH))
        return (struct plan){size, 0, size};
    float aim = glm_max(glm_min(resolution, (float)allotment->map_size / PAGED_METRES),
                        GOOD_BRUSH / canvas->least_radius);
    int paged_size = 2 * size;
    while (paged_size < LARGEST_ATLAS && density * (float)paged_size < aim * (float)size)
        paged_size *= 2;
    return (struct plan){size, paged_size, MIN(cap, 2 * paged_size)};
}

static size_t count_bytes(const struct tp_canvases *canvases, const struct tp_allotment *allotment,
                          int cap)
{
    size_t bytes = 0;
    TP_EACH (canvas, *canvases) {
        size_t side = (size_t)make_plan(canvas, allotment, cap).largest_side;
        bytes += side * side * TEXEL_BYTES;
    }
    return bytes;
}

/* Gives pages to the new deliveries; false if they run out. */
static bool claim_pages(struct tp_canvas *canvas, const struct tp_allotment *allotment)
{
    struct tp_printer printer = {&allotment->world->bodies.items[canvas->body], canvas->charts,
                                 canvas->atlas};
    bool fits = true;
    while (fits && canvas->claimed < canvas->deliveries.count) {
        const struct tp_dab *dab =
            &allotment->dabs->items[canvas->deliveries.items[canvas->claimed++]];
        if (dab->tool != TP_TOOL_PAINT)
            continue;
        tp_printer_take(&printer, dab);
        TP_EACH (print, printer.prints)
            fits = fits && tp_pages_claim(&canvas->pages, print->texels);
    }
    tp_printer_finish(&printer);
    return fits;
}

static void follow_plan(struct tp_canvas *canvas, const struct tp_allotment *allotment,
                        struct plan plan)
{
    if (plan.paged_size != canvas->wanted_size || plan.largest_side != canvas->largest_side) {
        tp_pages_finish(&canvas->pages);
        canvas->wanted_size = canvas->paged_size = plan.paged_size;
        canvas->largest_side = plan.largest_side;
    }
    for (; canvas->paged_size > plan.whole_size; canvas->paged_size /= 2) {
        if (!canvas->pages.slots) {
            tp_pages_init(&canvas->pages, canvas->paged_size, plan.largest_side);
            canvas->claimed = 0;
        }
        canvas->atlas = tp_paint_atlas_of(allotment->cache, canvas->charts, canvas->paged_size);
        if (claim_pages(canvas, allotment))
            break;
        tp_pages_finish(&canvas->pages);
    }
    canvas->is_paged = canvas->paged_size > plan.whole_size;
    if (canvas->is_paged) {
        tp_pages_bake(&canvas->pages, allotment->cache, canvas->atlas, canvas->charts);
        canvas->bed = &canvas->pages.bed;
    } else {
        canvas->atlas = tp_paint_atlas_of(allotment->cache, canvas->charts, plan.whole_size);
        canvas->bed = tp_bed_of(allotment->cache, canvas->atlas, canvas->charts);
    }
}

bool tp_canvases_allot(struct tp_canvases *canvases, const struct tp_allotment *allotment,
                       struct tp_error *error)
{
    TP_EACH (canvas, *canvases)
        canvas->charts =
            tp_charts_of(allotment->cache, &allotment->world->bodies.items[canvas->body]);
    int map_size = allotment->map_size;
    int cap = power_of_two_within(MAX(map_size, MIN(PAGED_GROWTH * map_size, SAFE_SIDE)));
    size_t budget = (size_t)allotment->paint->memory_mb << 20;
    for (size_t bytes; (bytes = count_bytes(canvases, allotment, cap)) > budget; cap /= 2) {
        if (cap == TP_SMALLEST_ATLAS) {
            return TP_REJECT_AT(error, "/paint/memory_mb",
                                "paint has hit %zu objects, which need at least %zu MB; it is %d",
                                canvases->count, ((bytes - 1) >> 20) + 1,
                                allotment->paint->memory_mb);
        }
    }
    TP_EACH (canvas, *canvases)
        follow_plan(canvas, allotment, make_plan(canvas, allotment, cap));
    return true;
}

void tp_canvas_finish(struct tp_canvas *canvas)
{
    free(canvas->deliveries.items);
    tp_pages_finish(&canvas->pages);
}

void tp_canvases_finish(struct tp_canvases *canvases)
{
    TP_EACH (canvas, *canvases)
        tp_canvas_finish(canvas);
    free(canvases->items);
}
