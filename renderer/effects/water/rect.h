/* Rectangles as seen from above: `y` is the world's Z. */
#pragma once

#include "common/math.h"

struct tp_rect {
    vec2s min;
    vec2s max;
};

struct tp_rects {
    struct tp_rect *items;
    size_t count, room;
};

static inline struct tp_rect tp_rect_empty(void)
{
    return (struct tp_rect){tp_vec2(FLT_MAX, FLT_MAX), tp_vec2(-FLT_MAX, -FLT_MAX)};
}

static inline bool tp_rect_is_empty(struct tp_rect rect)
{
    return rect.min.x > rect.max.x || rect.min.y > rect.max.y;
}

static inline struct tp_rect tp_rect_of(const struct tp_box *box)
{
    return (struct tp_rect){tp_plan(box->min), tp_plan(box->max)};
}

static inline struct tp_rect tp_rect_grow(struct tp_rect rect, float margin)
{
    return (struct tp_rect){glms_vec2_subs(rect.min, margin), glms_vec2_adds(rect.max, margin)};
}

static inline struct tp_rect tp_rect_union(struct tp_rect a, struct tp_rect b)
{
    return (struct tp_rect){glms_vec2_minv(a.min, b.min), glms_vec2_maxv(a.max, b.max)};
}

static inline struct tp_rect tp_rect_overlap(struct tp_rect a, struct tp_rect b)
{
    return (struct tp_rect){glms_vec2_maxv(a.min, b.min), glms_vec2_minv(a.max, b.max)};
}

static inline bool tp_rects_meet(struct tp_rect a, struct tp_rect b)
{
    return !tp_rect_is_empty(tp_rect_overlap(a, b));
}

static inline bool tp_rect_contains(struct tp_rect outer, struct tp_rect inner)
{
    return outer.min.x <= inner.min.x && outer.min.y <= inner.min.y && outer.max.x >= inner.max.x &&
           outer.max.y >= inner.max.y;
}

static inline void tp_rect_add(struct tp_rect *rect, vec2s point)
{
    *rect = tp_rect_union(*rect, (struct tp_rect){point, point});
}

static inline vec2s tp_rect_size(struct tp_rect rect)
{
    return glms_vec2_sub(rect.max, rect.min);
}
