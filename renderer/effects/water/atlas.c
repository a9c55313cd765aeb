#include "renderer/effects/water/atlas.h"

#include "common/memory.h"

enum {
    SIZE_STEP = 32, /* so that a moving map can use the same pooled target from frame to frame */
    OUTSKIRTS_SHARE = 8,
};

struct span {
    float start;
    float end;
};

struct spans {
    struct span *items;
    size_t count, room;
};

static int by_start(const void *a, const void *b)
{
    return TP_ORDER(((const struct span *)a)->start, ((const struct span *)b)->start);
}

static void close_gaps(struct spans *spans, float widest)
{
    size_t kept = 0;
    TP_EACH (span, *spans) {
        if (kept && span->start - spans->items[kept - 1].end <= widest)
            spans->items[kept - 1].end = fmaxf(spans->items[kept - 1].end, span->end);
        else
            spans->items[kept++] = *span;
    }
    spans->count = kept;
}

/* Fills in the knots with metres in place of texels, and returns their total. */
static float squeeze_axis(struct tp_axis *axis, int index, const struct tp_rects *rects,
                          struct tp_rect area, float margin)
{
    struct spans spans = {0};
    TP_EACH (rect, *rects) {
        struct tp_rect part =
            tp_rect_overlap(tp_rect_grow(*rect, margin), tp_rect_grow(area, margin));
        if (!tp_rect_is_empty(part))
            TP_PUSH(spans, (struct span){part.min.raw[index], part.max.raw[index]});
    }
    TP_SORT(spans, by_start);
    close_gaps(&spans, 0);
    for (int doublings = 0; spans.count > TP_MAX_SPANS; doublings++)
        close_gaps(&spans, ldexpf(margin, doublings));

    float length = 0;
    TP_EACH (span, spans) {
        axis->knots[axis->count++] = (struct tp_knot){span->start, length};
        length += span->end - span->start;
        axis->knots[axis->count++] = (struct tp_knot){span->end, length};
    }
    free(spans.items);
    return length;
}

struct tp_atlas tp_atlas_squeeze(const struct tp_rects *rects, struct tp_rect area, float margin,
                                 struct tp_atlas_limits limits)
{
    struct tp_atlas atlas = {0};
    float lengths[2];
    for (int i = 0; i < 2; i++)
        lengths[i] = squeeze_axis(&atlas.axes[i], i, rects, area, margin);
    if (!(lengths[0] > 0 && lengths[1] > 0))
        return (struct tp_atlas){0};

    atlas.texel = fmaxf(fmaxf(lengths[0], lengths[1]) / (float)limits.size, limits.finest);
    for (int i = 0; i < 2; i++) {
        struct tp_axis *axis = &atlas.axes[i];
        int size = (int)ceilf(lengths[i] / atlas.texel / SIZE_STEP) * SIZE_STEP;
        axis->size = size < limits.size ? size : limits.size;
        for (int knot = 0; knot < axis->count; knot++)
            axis->knots[knot].texels /= atlas.texel;
    }
    return atlas;
}

static void add_span(struct tp_axis *axis, float end, int texels)
{
    axis->size += texels;
    axis->knots[axis->count++] = (struct tp_knot){end, (float)axis->size};
}

struct tp_atlas tp_atlas_focus(struct tp_rect whole, struct tp_rect core,
                               struct tp_atlas_limits limits)
{
    int outskirts = limits.size / OUTSKIRTS_SHARE;
    float core_texels = (float)(limits.size - 2 * outskirts);
    core = tp_rect_overlap(core, whole);
    if (tp_rect_is_empty(core))
        core = whole;
    vec2s extent = tp_rect_size(core);
    struct tp_atlas atlas = {.texel =
                                 fmaxf(fmaxf(extent.x, extent.y) / core_texels, limits.finest)};
    for (int i = 0; i < 2; i++) {
        struct tp_axis *axis = &atlas.axes[i];
        const float edges[] = {whole.min.raw[i], core.min.raw[i], core.max.raw[i],
                               whole.max.raw[i]};
        add_span(axis, edges[0], 0);
        for (int span = 0; span < 3; span++) {
            float wanted = ceilf((edges[span + 1] - edges[span]) / atlas.texel);
            if (wanted > 0)
                add_span(axis, edges[span + 1],
                         (int)fminf(wanted, span == 1 ? core_texels : (float)outskirts));
        }
        if (!axis->size)
            return (struct tp_atlas){0};
    }
    return atlas;
}

float tp_axis_map(const struct tp_axis *axis, float world)
{
    if (!axis->count)
        return 0;
    const struct tp_knot *knot = axis->knots;
    while (knot < &axis->knots[axis->count - 2] && world > knot[1].world)
        knot++;
    float share = (world - knot[0].world) / fmaxf(knot[1].world - knot[0].world, FLT_EPSILON);
    return glm_lerp(knot[0].texels, knot[1].texels, share) / (float)axis->size;
}

vec2s tp_atlas_map(const struct tp_atlas *atlas, vec2s point)
{
    return tp_vec2(tp_axis_map(&atlas->axes[0], point.x), tp_axis_map(&atlas->axes[1], point.y));
}
