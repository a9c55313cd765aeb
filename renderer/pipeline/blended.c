/* One list of all that is blended, whoever made it. Dividers are level planes, which can't cross:
 * what lies beyond one is behind it, and behind all that lies on the eye's side. So items are cut
 * at the dividers, and sorted by depth only between two of them. */
#include "renderer/pipeline/passes.h"

/* Rays that are parallel come from as far above or below as there is. */
static float eye_level(const struct tp_view *view)
{
    return view->fov > 0 ? view->position.y : copysignf(FLT_MAX, view->position.y - view->target.y);
}

static bool is_between(float eye, float level, float height)
{
    return eye > level ? height < level : height > level;
}

/* From the farthest. Those on opposite sides of the eye never overlap, so any order serves them. */
static void sort_dividers(struct tp_viewport *viewport, float eye)
{
    struct tp_divider *dividers = viewport->dividers.items;
    for (size_t i = 1; i < viewport->dividers.count; i++) {
        struct tp_divider divider = dividers[i];
        size_t place = i;
        for (size_t earlier = i; earlier-- > 0;) {
            if (is_between(eye, dividers[earlier].level, divider.level))
                place = earlier;
        }
        for (size_t later = i; later > place; later--)
            dividers[later] = dividers[later - 1];
        dividers[place] = divider;
    }
}

static void cut(const struct tp_viewport *viewport, struct tp_sighting seen, float eye,
                struct tp_sightings *pieces)
{
    const struct tp_box *bounds = &seen.item->bounds;
    float low = bounds->min.y;
    do {
        float high = bounds->max.y;
        TP_EACH (divider, viewport->dividers) {
            if (low < divider->level && divider->level < high)
                high = divider->level;
        }
        for (seen.layer = 0; seen.layer < viewport->dividers.count; seen.layer++) {
            if (is_between(eye, viewport->dividers.items[seen.layer].level, (low + high) / 2))
                break;
        }
        if (low > bounds->min.y || high < bounds->max.y)
            seen.heights = tp_vec2(low > bounds->min.y ? low : -FLT_MAX,
                                   high < bounds->max.y ? high : FLT_MAX);
        TP_PUSH(*pieces, seen);
        low = high;
    } while (low < bounds->max.y);
}

static void draw_piece(struct tp_viewport *viewport, const struct tp_sighting *piece)
{
    /* A name on both sides of a divider would have one digest, and take the divider's blame. */
    const char *name = piece->item->pass_name ? piece->item->pass_name : "transparent";
    if (piece->layer < viewport->dividers.count)
        name = "submerged";
    struct tp_draw draw = tp_viewport_shade(viewport, piece->item);
    if (tp_draw_define(&draw, "CUT", piece->heights.x < piece->heights.y))
        TP_UNIFORM(&draw, "u_kept_heights", piece->heights);
    /* Back faces first, which sorts a convex shape. */
    if (draw.state.cull == TP_CULL_NONE && draw.geometry.primitive == TP_PRIMITIVE_TRIANGLES) {
        draw.state.cull = TP_CULL_FRONT;
        tp_viewport_draw(viewport, name, &draw);
        draw.state.cull = TP_CULL_BACK;
    }
    tp_viewport_draw(viewport, name, &draw);
}

static void freeze(struct tp_viewport *viewport)
{
    if (viewport->frozen != viewport->color)
        viewport->backdrop = NULL;
    viewport->frozen = viewport->color;
}

void tp_add_blended(struct tp_viewport *viewport, const struct tp_sightings *whole)
{
    float eye = eye_level(&viewport->view);
    sort_dividers(viewport, eye);
    struct tp_sightings pieces = {0};
    TP_EACH (seen, *whole)
        cut(viewport, *seen, eye, &pieces);
    tp_sightings_sort(&pieces);

    for (size_t layer = 0, i = 0; layer <= viewport->dividers.count; layer++) {
        freeze(viewport);
        for (; i < pieces.count && pieces.items[i].layer == layer; i++)
            draw_piece(viewport, &pieces.items[i]);
        freeze(viewport);
        if (layer < viewport->dividers.count)
            viewport->dividers.items[layer].draw(viewport, viewport->dividers.items[layer].context);
    }
    free(pieces.items);
}
