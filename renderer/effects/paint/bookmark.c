#include "renderer/effects/paint/bookmark.h"

enum {
    /* Dabs and steps between bookmarks: this many, and more for each thing that one must hold, so
     * that they stay small beside the dabs. */
    LEAST_GAP = 256,
    GAP_PER_ITEM = 4
};

struct canvas_mark {
    size_t deliveries;
    float least_radius;
    struct tp_box painted;
    double last_painted;
};

struct tp_bookmark {
    struct tp_progress progress;
    size_t dabs;
    TP_ARRAY(struct canvas_mark) canvases;
    struct tp_trickles runs;
};

static size_t work_of(const struct tp_progress *progress)
{
    return progress->strokes_taken + progress->simulated_taken + progress->effort;
}

static struct tp_bookmark *last_of(const struct tp_registry *registry)
{
    return &registry->bookmarks.items[registry->bookmarks.count - 1];
}

static void drop_last(struct tp_registry *registry)
{
    free(last_of(registry)->canvases.items);
    free(last_of(registry)->runs.items);
    registry->bookmarks.count--;
}

void tp_bookmark_if_due(struct tp_registry *registry)
{
    size_t gap = LEAST_GAP + GAP_PER_ITEM * (registry->canvases.count + registry->runs.count);
    if (registry->bookmarks.count &&
        work_of(&registry->progress) < work_of(&last_of(registry)->progress) + gap)
        return;
    struct tp_bookmark mark = {registry->progress, registry->dabs.count};
    TP_EACH (canvas, registry->canvases) {
        TP_PUSH(mark.canvases, (struct canvas_mark){canvas->deliveries.count, canvas->least_radius,
                                                    canvas->painted, canvas->last_painted});
    }
    TP_EACH (run, registry->runs)
        TP_PUSH(mark.runs, *run);
    TP_PUSH(registry->bookmarks, mark);
}

/* Its pages follow from all its deliveries, so they are claimed again. */
static void rewind_canvas(struct tp_canvas *canvas, const struct canvas_mark *mark)
{
    tp_pages_finish(&canvas->pages);
    *canvas = (struct tp_canvas){canvas->body, canvas->deliveries, mark->least_radius,
                                 mark->painted, mark->last_painted};
    canvas->deliveries.count = mark->deliveries;
}

void tp_bookmark_go_back(struct tp_registry *registry, double time)
{
    while (last_of(registry)->progress.time > time)
        drop_last(registry);
    const struct tp_bookmark *mark = last_of(registry);
    registry->progress = mark->progress;
    registry->dabs.count = mark->dabs;
    registry->runs.count = 0;
    TP_EACH (run, mark->runs)
        TP_PUSH(registry->runs, *run);
    while (registry->canvases.count > mark->canvases.count) {
        struct tp_canvas *canvas = &registry->canvases.items[--registry->canvases.count];
        registry->places[canvas->body] = 0;
        tp_canvas_finish(canvas);
    }
    for (size_t i = 0; i < mark->canvases.count; i++)
        rewind_canvas(&registry->canvases.items[i], &mark->canvases.items[i]);
}

void tp_bookmarks_finish(struct tp_registry *registry)
{
    while (registry->bookmarks.count)
        drop_last(registry);
    free(registry->bookmarks.items);
}
