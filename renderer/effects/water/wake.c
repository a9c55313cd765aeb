/* The wake map. Each stretch of a body's trail is drawn with a skirt that has spread with its age,
 * and the depth test merges them into one V. */
#include "renderer/effects/water/plot.h"
#include "renderer/effects/water/water.h"

/* Just under 1, so that a fresh wake shows through where it crosses an old one. */
static const float age_preference = 0.9F;

static struct tp_plot_vertex skirt_vertex(const struct tp_plot *plot, const struct tp_stamp *stamp,
                                          int side, bool hem)
{
    const struct tp_basin *basin = plot->subject;
    const struct tp_wake *wake = &basin->water->ripples.wake;
    float margin = basin->wake_width + plot->atlas.texel;
    float spread = wake->spread * stamp->age;
    float distance = hem ? spread + margin : 0;
    float depth =
        (distance - age_preference * spread) / (2 * (wake->spread * wake->duration + margin));
    float fade = stamp->strength * (1 - stamp->age / wake->duration);
    return tp_plot_vertex(plot, stamp->rim[side],
                          glms_vec2_scale(tp_stamp_direction(side), distance), depth,
                          tp_vec3(distance - spread, distance, fade));
}

/* The convex ring round two stamps takes each side from whichever reaches farther that way. */
static void add_stretch(const struct tp_plot *plot, struct tp_batch *batch,
                        const struct tp_stamp *older, const struct tp_stamp *newer)
{
    struct tp_plot_vertex rim[TP_STAMP_SIDES];
    struct tp_plot_vertex hem[TP_STAMP_SIDES];
    for (int side = 0; side < TP_STAMP_SIDES; side++) {
        vec2s advance = glms_vec2_sub(newer->rim[side], older->rim[side]);
        const struct tp_stamp *stamp =
            glms_vec2_dot(advance, tp_stamp_direction(side)) > 0 ? newer : older;
        rim[side] = skirt_vertex(plot, stamp, side, false);
        hem[side] = skirt_vertex(plot, stamp, side, true);
    }
    for (int side = 0; side < TP_STAMP_SIDES; side++) {
        int next = (side + 1) % TP_STAMP_SIDES;
        TP_TRIANGLE(batch, rim[0], rim[side], rim[next]);
        TP_TRIANGLE(batch, rim[side], hem[side], hem[next]);
        TP_TRIANGLE(batch, rim[side], hem[next], rim[next]);
    }
}

static void add_trail(const void *source, struct tp_batch *batch)
{
    const struct tp_plot *plot = source;
    const struct tp_basin *basin = plot->subject;
    TP_EACH (stamp, basin->trail.stamps)
        add_stretch(plot, batch, stamp, stamp->joined ? stamp - 1 : stamp);
}

static struct tp_digest trail_key(const struct tp_basin *basin)
{
    const struct tp_wake *wake = &basin->water->ripples.wake;
    struct tp_hasher hasher = tp_hasher_start("trail");
    vec3s settings = tp_vec3(wake->spread, wake->duration, basin->wake_width);
    TP_HASH(&hasher, settings);
    TP_EACH (stamp, basin->trail.stamps)
        tp_hasher_add(&hasher, stamp, offsetof(struct tp_stamp, joined) + sizeof(stamp->joined));
    return tp_hasher_end(&hasher);
}

struct tp_pass *tp_add_wake(struct tp_frame *frame, const struct tp_basin *basin)
{
    if (!tp_atlas_exists(&basin->wake))
        return NULL;
    struct tp_pass *pass = tp_graph_add(&frame->graph, "wake",
                                        (struct tp_pass_spec){tp_atlas_spec(&basin->wake, true),
                                                              .clear = {1, 1, 0, 1}, .keep = true});
    struct tp_draw draw =
        tp_plot_draw(frame, "wake.frag",
                     (struct tp_plot){add_trail, basin, trail_key(basin), true, basin->wake});
    draw.state.depth = TP_DEPTH_WRITE;
    TP_FLOATS(&draw, "u_width", basin->wake_width);
    tp_pass_draw(pass, &draw);
    return pass;
}
