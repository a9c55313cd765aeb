#include "renderer/effects/paint/milestones.h"

static const double INTERVAL = 4; /* seconds */

/* Intervals back from the last. Playing forward passes every one. A leap stops at only these,
 * since paint that it would bury must be drawn for each stop. */
static const int lags[TP_MILESTONES] = {7, 3, 2, 1, 0};

/* Paint that has not yet covered this share of its map is soon drawn again. */
static const float LEAST_COATS = 0.125F;

static size_t delivered_by(const struct tp_registry *registry, const struct tp_canvas *canvas,
                           double time)
{
    size_t dabs = tp_dabs_until(&registry->dabs, time);
    size_t low = 0;
    for (size_t high = canvas->deliveries.count; low < high;) {
        size_t middle = (low + high) / 2;
        if (canvas->deliveries.items[middle] < dabs)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool is_worth_keeping(const struct tp_registry *registry, const struct tp_canvas *canvas,
                             size_t deliveries)
{
    float map = (float)tp_canvas_side(canvas) * (float)tp_canvas_side(canvas);
    float coats = 0;
    for (size_t i = 0; i < deliveries && coats < LEAST_COATS; i++) {
        const struct tp_dab *dab = &registry->dabs.items[canvas->deliveries.items[i]];
        float across = 2 * dab->radius * canvas->atlas->density;
        coats += glm_min(across * across / map, 1);
    }
    return coats >= LEAST_COATS;
}

struct tp_milestones tp_canvas_milestones(const struct tp_registry *registry,
                                          const struct tp_canvas *canvas, double time)
{
    struct tp_milestones milestones = {0};
    /* No move back changes paint that was all there from the start. */
    if (delivered_by(registry, canvas, 0) == canvas->deliveries.count)
        return milestones;
    for (size_t i = 0; i < TP_MILESTONES; i++) {
        size_t steps =
            delivered_by(registry, canvas, INTERVAL * (floor(time / INTERVAL) - lags[i]));
        milestones.steps[i] = is_worth_keeping(registry, canvas, steps) ? steps : 0;
    }
    return milestones;
}
