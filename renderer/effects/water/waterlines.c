#include "renderer/effects/water/waterlines.h"

#include "renderer/world/motion.h"

static bool needs_tracing(const struct tp_item *item)
{
    const struct tp_surface *surface = &item->part->surface;
    if (item->spatial)
        return item->spatial->traits->displaces || item->spatial->traits->discards;
    return surface->alpha_mode != TP_ALPHA_OPAQUE && surface->picture && !surface->picture->opaque;
}

struct tp_traceables tp_traceables_of(const struct tp_frame *frame)
{
    struct tp_traceables traceables = {frame};
    TP_EACH (item, frame->items) {
        if (item->body && needs_tracing(item))
            TP_PUSH(traceables.items, item);
    }
    return traceables;
}

/* For each of the world's bodies, whether the cut crosses a part that must be traced. */
static bool *find_traced(const struct tp_traceables *traceables, const struct tp_cut *cut)
{
    const struct tp_world *world = &traceables->frame->world;
    bool *traced = tp_alloc(world->bodies.count, sizeof(*traced));
    TP_EACH (item, traceables->items)
        traced[(*item)->body - world->bodies.items] |= tp_cut_meets(cut, &(*item)->bounds);
    return traced;
}

void tp_waterlines_init(struct tp_waterlines *lines, const struct tp_traceables *traceables,
                        bool moving, const struct tp_cut *cut)
{
    const struct tp_frame *frame = traceables->frame;
    *lines = (struct tp_waterlines){0};
    struct tp_slice *slice = &lines->slice;
    bool *traced = find_traced(traceables, cut);
    for (size_t i = 0; i < frame->world.bodies.count; i++) {
        const struct tp_body *body = &frame->world.bodies.items[i];
        if (body->moves != moving)
            continue;
        size_t first = slice->segments.count;
        tp_slice_add(slice, body, &body->matrix, cut);
        size_t count = slice->segments.count - first;
        tp_hollows_add(&lines->hollows, body, count ? &slice->segments.items[first] : NULL, count,
                       cut);
        if (traced[i]) {
            slice->segments.count = first;
            TP_PUSH(
                slice->bounds,
                tp_rect_overlap(tp_rect_grow(tp_rect_of(&body->bounds), body->margin), cut->area));
            TP_PUSH(lines->traced, i);
        }
        if (count || traced[i])
            TP_PUSH(lines->outlines,
                    (struct tp_outline){i, first, slice->segments.count - first,
                                        slice->bounds.items[slice->bounds.count - 1]});
    }
    free(traced);
    tp_hollows_end(&lines->hollows);
    tp_slice_end(slice);
}

void tp_waterlines_finish(struct tp_waterlines *lines)
{
    tp_slice_finish(&lines->slice);
    tp_hollows_finish(&lines->hollows);
    free(lines->outlines.items);
    free(lines->traced.items);
}

static void destroy(void *lines)
{
    tp_waterlines_finish(lines);
    free(lines);
}

static struct tp_digest key_of(const struct tp_traceables *traceables, const struct tp_cut *cut)
{
    const struct tp_frame *frame = traceables->frame;
    struct tp_hasher hasher = tp_hasher_start("calm waterlines");
    TP_HASH(&hasher, frame->world.still_key);
    TP_HASH(&hasher, cut->level);
    TP_HASH(&hasher, cut->area);
    TP_HASH(&hasher, cut->water);
    bool *traced = find_traced(traceables, cut);
    const struct tp_node *last_owner = NULL;
    for (size_t i = 0; i < frame->world.bodies.count; i++) {
        const struct tp_body *body = &frame->world.bodies.items[i];
        /* The lines know the still bodies by their numbers among these. */
        if (body->moves) {
            TP_HASH(&hasher, i);
            continue;
        }
        const struct tp_node *owner = tp_node_with_dryness(body->node);
        bool dry = owner && owner->object->dry;
        size_t facts[] = {i, traced[i], dry, owner != NULL, owner == last_owner};
        if (owner || traced[i]) {
            TP_HASH(&hasher, facts);
            TP_HASH(&hasher, body->margin);
        }
        last_owner = owner;
    }
    free(traced);
    return tp_hasher_end(&hasher);
}

const struct tp_waterlines *tp_calm_waterlines(const struct tp_traceables *traceables,
                                               const struct tp_cut *cut)
{
    struct tp_cache *cache = traceables->frame->loader->cache;
    struct tp_digest key = key_of(traceables, cut);
    struct tp_waterlines *lines = tp_cache_find(cache, &key);
    if (lines)
        return lines;
    lines = TP_NEW(struct tp_waterlines);
    tp_waterlines_init(lines, traceables, false, cut);
    size_t bytes =
        (lines->slice.segments.room + lines->hollows.rims.room) * sizeof(struct tp_segment) +
        lines->slice.bounds.room * sizeof(struct tp_rect) +
        lines->outlines.room * sizeof(struct tp_outline);
    return tp_cache_add(cache, &key, (struct tp_cache_item){lines, bytes, destroy});
}
