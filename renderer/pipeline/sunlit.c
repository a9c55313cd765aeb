/* Shadows fall on little of a floor, and looking them up is a third of its shading. So what casts
 * none, and can't shade itself, is drawn without them wherever none can reach. */
#include "renderer/pipeline/passes.h"

enum {
    /* A smaller picture is shaded whole in less time than a further program takes to load. */
    FEWEST_PARTED_PIXELS = 1 << 17,
    MOST_CASTERS = 256,
    MOST_TRIANGLES = 12, /* since each part draws them all */
    FILTER_TEXELS = 5,   /* past which neither a surface's lift nor the filter carries a shadow */
};

/* The sine of the lowest sun whose shadows' reach is worked out. */
static const float lowest_sine = 0.02F;
/* Of the scene's size. A smaller surface is not worth more draws. */
static const float least_size = 1.0F / 2;

static float size_of(const struct tp_box *box)
{
    return glms_vec3_distance(box->min, box->max);
}

static bool is_displaced(const struct tp_item *item)
{
    return item->spatial && item->spatial->traits->displaces;
}

static bool may_part(const struct tp_viewport *viewport, const struct tp_item *item,
                     const struct tp_draw *draw)
{
    const struct tp_frame *frame = viewport->frame;
    return draw->shared == viewport->shadowed && frame->lighting.shadow.pass &&
           !frame->lighting.spot_shadows.pass && item->body && !is_displaced(item) &&
           !tp_casts_shadow(frame, item->body) &&
           draw->geometry.primitive == TP_PRIMITIVE_TRIANGLES && draw->geometry.indices &&
           draw->geometry.index_count <= 3 * (size_t)MOST_TRIANGLES &&
           viewport->target.width * viewport->target.height >= FEWEST_PARTED_PIXELS &&
           size_of(&item->bounds) >= least_size * size_of(&frame->world.bounds);
}

/* The pixels in which shadows may fall within `bounds`. */
static struct tp_pixel_box find_shaded(const struct tp_viewport *viewport,
                                       const struct tp_box *bounds)
{
    const struct tp_frame *frame = viewport->frame;
    vec3s way = glms_vec3_normalize(frame->scene->sun.direction);
    mat4s to_clip = tp_view_to_clip(&viewport->view);
    struct tp_pixel_box shaded = {0};
    size_t casters = 0;
    TP_EACH (item, frame->items) {
        if (!item->casts_shadow)
            continue;
        if (way.y > -lowest_sine || is_displaced(item) || ++casters > MOST_CASTERS)
            return tp_whole_target(&viewport->target);
        struct tp_box shade = item->bounds;
        tp_box_grow(&shade, FILTER_TEXELS * frame->lighting.shadow.texel);
        vec3s fall = glms_vec3_scale(way, fmaxf(shade.max.y - bounds->min.y, 0) / -way.y);
        shade.min =
            glms_vec3_maxv(glms_vec3_minv(shade.min, glms_vec3_add(shade.min, fall)), bounds->min);
        shade.max =
            glms_vec3_minv(glms_vec3_maxv(shade.max, glms_vec3_add(shade.max, fall)), bounds->max);
        if (glms_vec3_min(glms_vec3_sub(shade.max, shade.min)) >= 0)
            shaded =
                tp_pixel_box_union(shaded, tp_box_in_pixels(&shade, &to_clip, &viewport->target));
    }
    return shaded;
}

static void draw_within(struct tp_viewport *viewport, const char *name, struct tp_draw draw,
                        struct tp_pixel_box box)
{
    tp_draw_scissor(&draw, box);
    if (tp_pixel_box_area(box))
        tp_viewport_draw(viewport, name, &draw);
}

/* In the rectangle that holds the shadows, and then round it. */
bool tp_draw_partly_sunlit(struct tp_viewport *viewport, const char *name,
                           const struct tp_item *item, struct tp_draw draw)
{
    if (!may_part(viewport, item, &draw))
        return false;
    int width = viewport->target.width;
    int height = viewport->target.height;
    struct tp_pixel_box in = find_shaded(viewport, &item->bounds);
    if (tp_pixel_box_area(in) > width * height / 2)
        return false;
    draw_within(viewport, name, draw, in);
    draw.shared = viewport->lit;
    const struct tp_pixel_box round[] = {
        {{0, 0}, {width, in.min[1]}},
        {{0, in.min[1]}, {in.min[0], in.max[1]}},
        {{in.max[0], in.min[1]}, {width, in.max[1]}},
        {{0, in.max[1]}, {width, height}},
    };
    for (size_t i = 0; i < TP_COUNT(round); i++)
        draw_within(viewport, name, draw, round[i]);
    return true;
}
