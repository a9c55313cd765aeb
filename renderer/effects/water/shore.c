/* A shore's two maps.
 *
 * The slice is white where a body crosses the surface, seen from above. Solids are white in every
 * channel. The lines of open meshes, which enclose nothing, are left out of blue.
 *
 * The ripple field is the signed distance to the nearest waterline. Each segment is drawn as a roof
 * that slopes away from it, with a cone at each corner, and the depth test keeps the nearest. That
 * is exact between texels, and takes one draw where a jump flood takes ten passes. */
#include "renderer/effects/water/plot.h"
#include "renderer/effects/water/water.h"

static const float widest_wedge = TP_TAU_F / 24;
/* Cones overlap the roofs beside them by this angle, so that rounding leaves no crack. */
static const float wedge_overlap = 0.03F;

/* The blurred shapes are grown and spread so that beside a straight shore the field falls from 0.97
 * to 0.6 over one reach, as the distance field does. Both are in reaches. */
static const float blur_growth = 1.15F;
static const float blur_deviation = 0.61F;
static const float blur_texels_a_reach = 8;

/* As strips a texel wide: drivers differ in which texels a line covers. */
static void add_lines(const void *source, struct tp_batch *batch)
{
    const struct tp_plot *plot = source;
    const struct tp_slice *slice = plot->subject;
    TP_EACH (segment, slice->segments) {
        if (segment->filled)
            continue;
        vec2s along = glms_vec2_scale_as(glms_vec2_sub(segment->to, segment->from),
                                         plot->atlas.texel * GLM_SQRT1_2f);
        vec2s left = tp_vec2(-along.y, along.x);
        struct tp_plot_vertex corners[4];
        for (int i = 0; i < 4; i++) {
            corners[i] = tp_plot_vertex(plot, i & 2 ? segment->to : segment->from,
                                        i & 1 ? left : glms_vec2_negate(left), 0, glms_vec3_zero());
        }
        tp_batch_add(batch, &corners[0]);
        tp_batch_add(batch, &corners[1]);
    }
}

static struct tp_pass *add_slice(struct tp_frame *frame, const char *name, struct tp_plot plot)
{
    struct tp_pass *pass = tp_graph_add(
        &frame->graph, name,
        (struct tp_pass_spec){tp_atlas_spec(&plot.atlas, true), .clear.a = 1, .keep = true});
    plot.generate = add_lines;
    struct tp_draw draw = tp_plot_draw(frame, "flat.frag", plot);
    TP_FLOATS(&draw, "u_color", 1, 1, 0, 1);
    tp_pass_draw(pass, &draw);
    tp_plot_fill(frame, pass, plot, draw.state.region, (struct tp_color){1, 1, 1, 1});
    return pass;
}

/* How far a roof extends. */
static float span_of(const struct tp_plot *plot)
{
    return plot->range.y / cosf(widest_wedge / 2);
}

static struct tp_plot_vertex ridge(const struct tp_plot *plot, vec2s point)
{
    return tp_plot_vertex(plot, point, glms_vec2_zero(), -1, glms_vec3_zero());
}

static struct tp_plot_vertex eave(const struct tp_plot *plot, vec2s point, float angle)
{
    vec2s offset = glms_vec2_scale(tp_vec2(cosf(angle), sinf(angle)), span_of(plot));
    return tp_plot_vertex(plot, point, offset, 0, tp_vec3(offset.x, offset.y, 0));
}

static void add_cone(const struct tp_plot *plot, struct tp_batch *batch, vec2s point, float start,
                     float turn)
{
    start -= copysignf(wedge_overlap, turn);
    turn += copysignf(2 * wedge_overlap, turn);
    int wedges = (int)ceilf(fabsf(turn) / widest_wedge);
    for (int i = 0; i < wedges; i++) {
        TP_TRIANGLE(batch, ridge(plot, point),
                    eave(plot, point, start + turn * (float)i / (float)wedges),
                    eave(plot, point, start + turn * (float)(i + 1) / (float)wedges));
    }
}

static void add_roofs(const void *source, struct tp_batch *batch)
{
    const struct tp_plot *plot = source;
    const struct tp_slice *slice = plot->subject;
    TP_EACH (segment, slice->segments) {
        vec2s from = segment->from;
        vec2s to = segment->to;
        float heading = atan2f(to.y - from.y, to.x - from.x);
        for (int side = -1; side <= 1; side += 2) {
            float outward = heading + (float)side * GLM_PI_2f;
            TP_TRIANGLE(batch, ridge(plot, from), ridge(plot, to), eave(plot, to, outward));
            TP_TRIANGLE(batch, ridge(plot, from), eave(plot, to, outward),
                        eave(plot, from, outward));
        }
        /* A turn opens a gap between two roofs only on its outer side. */
        add_cone(plot, batch, to, heading - copysignf(GLM_PI_2f, segment->turn), segment->turn);
        if (!segment->follows)
            add_cone(plot, batch, from, 0, TP_TAU_F);
    }
    tp_plot_background(batch, tp_vec3(span_of(plot) - plot->range.x, 0, 0));
}

/* The field with the blurred slice, and the sharp one on top, in its last two channels. */
static struct tp_pass *add_blur(struct tp_frame *frame, struct tp_shore_maps maps,
                                const struct tp_plot *plot, float reach)
{
    const char *name = maps.field->name;
    struct tp_target_spec whole = tp_atlas_spec(&plot->atlas, false);
    int shrink = (int)glm_clamp(reach / blur_texels_a_reach / plot->atlas.texel, 1, 8);
    struct tp_target_spec small = {whole.width / shrink, whole.height / shrink};
    float texel = plot->atlas.texel * (float)shrink;
    float deviation = blur_deviation * reach / texel;

    struct tp_draw draw = tp_screen_draw(&frame->arena, "grow.frag");
    tp_draw_read(&draw, "u_source", maps.field, TP_BILINEAR);
    TP_UNIFORM(&draw, "u_range", plot->range);
    TP_FLOATS(&draw, "u_growth", blur_growth * reach, texel);
    struct tp_pass *grown = tp_graph_filter(&frame->graph, name, small, &draw);

    draw = tp_blur_draw(frame, "blur.frag", grown, 0, deviation);
    tp_draw_define(&draw, "WIDE_BLUR", true);
    struct tp_pass *across = tp_graph_filter(&frame->graph, name, small, &draw);

    draw = tp_blur_draw(frame, "blurred-field.frag", across, 1, deviation);
    tp_draw_define(&draw, "WIDE_BLUR", true);
    tp_draw_read(&draw, "u_slice", maps.slice, TP_NEAREST);
    tp_draw_read(&draw, "u_field", maps.field, TP_NEAREST);
    return tp_graph_filter(&frame->graph, name, whole, &draw);
}

struct tp_shore_maps tp_add_shore(struct tp_frame *frame, const struct tp_basin *basin, bool moving)
{
    const struct tp_shore *shore = moving ? &basin->moving : &basin->still;
    if (!tp_atlas_exists(&shore->atlas))
        return (struct tp_shore_maps){0};
    struct tp_plot plot = tp_plot_of_shore(shore);
    struct tp_target_spec target = tp_atlas_spec(&shore->atlas, true);
    struct tp_shore_maps maps = {add_slice(frame, moving ? "slice-moving" : "slice", plot)};
    if (shore->lines->traced.count)
        tp_trace(frame, maps.slice, basin, shore);
    maps.field = tp_graph_add(&frame->graph, moving ? "ripple-field-moving" : "ripple-field",
                              (struct tp_pass_spec){target});

    plot.generate = add_roofs;
    struct tp_draw draw = tp_plot_draw(frame, "field.frag", plot);
    draw.state.depth = TP_DEPTH_WRITE;
    bool blurred = tp_draw_define(&draw, "BLUR_FIELD", tp_water_uses_blur(basin->water));
    tp_draw_read(&draw, "u_slice", maps.slice, TP_NEAREST);
    TP_UNIFORM(&draw, "u_range", shore->range);
    tp_pass_draw(maps.field, &draw);
    if (shore->lines->traced.count)
        maps.field = tp_add_flood(frame, maps, shore, blurred);
    if (blurred)
        maps.field = add_blur(frame, maps, &plot, basin->water->ripples.reach);
    maps.field->spec.keep = true;
    return maps;
}
