/* Guns with their blobs of paint, streams of water, and the splashes of both. */
#include "renderer/passes/paint/paint.h"

/* The pace of the stream's other layers, against its first caustics. */
static const double FINE_FLOW = 2.9;
static const double WARP_FLOW = 0.37;

static void finish_gun(struct tp_draw *draw, const struct tp_frame *frame,
                       const struct tp_prop *prop)
{
    draw->program.fragment = "blob.frag";
}

static bool has_guns(const struct tp_step *step)
{
    return tp_props_have(step->frame, TP_PROP_GUN);
}

static void draw_guns(struct tp_step *step)
{
    tp_props_draw(step, TP_PROP_GUN, finish_gun);
}

const struct tp_pass tp_guns_pass = {
    .name = "guns",
    .stage = TP_STAGE_OPAQUE,
    .reads = {{TP_TARGET_SHADOW}},
    .writes = TP_TARGET_COLOR,
    .needed = has_guns,
    .draw = draw_guns,
};

static void finish_stream(struct tp_draw *draw, const struct tp_frame *frame,
                          const struct tp_prop *prop)
{
    double tiles = frame->time * (double)frame->scene->guns.items[prop->owner].stream.flow;
    draw->program.fragment = "stream.frag";
    draw->blend = TP_BLEND_OVER;
    tp_draw_texture(draw, "u_stream_caustics",
                    tp_texture_of(frame->gpu, frame->paint->pictures.caustics),
                    (struct tp_sampling){TP_TILED, .mipmaps = true});
    TP_FLOATS(draw, "u_stream_scroll", tp_phase(tiles), tp_phase(tiles * FINE_FLOW),
              tp_phase(tiles * WARP_FLOW));
}

static bool has_streams(const struct tp_step *step)
{
    return tp_props_have(step->frame, TP_PROP_STREAM);
}

static void draw_streams(struct tp_step *step)
{
    tp_props_draw(step, TP_PROP_STREAM, finish_stream);
}

const struct tp_pass tp_streams_pass = {
    .name = "streams",
    .stage = TP_STAGE_WATER,
    .writes = TP_TARGET_COLOR,
    .needed = has_streams,
    .draw = draw_streams,
};

static void finish_splashes(struct tp_draw *draw, const struct tp_frame *frame,
                            const struct tp_prop *prop)
{
    draw->program.fragment = "blob.frag";
    draw->blend = TP_BLEND_OVER;
    tp_draw_define(draw, "ERODING", true);
}

static bool has_splashes(const struct tp_step *step)
{
    return tp_props_have(step->frame, TP_PROP_SPLASHES);
}

static void draw_splashes(struct tp_step *step)
{
    tp_props_draw(step, TP_PROP_SPLASHES, finish_splashes);
}

const struct tp_pass tp_splashes_pass = {
    .name = "splashes",
    .stage = TP_STAGE_WATER,
    .writes = TP_TARGET_COLOR,
    .needed = has_splashes,
    .draw = draw_splashes,
};
