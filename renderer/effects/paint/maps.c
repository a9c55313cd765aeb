/* Stamps dabs on the bodies' paint maps. Each map is a history, so playing forward draws only the
 * new dabs; going back starts from a checkpoint. */
#include <sys/param.h>

#include "renderer/effects/paint/batch.h"
#include "renderer/effects/paint/milestones.h"
#include "renderer/effects/paint/paint.h"

enum {
    PAINTED_LEVEL = 128, /* of the mask: where paint.glsl draws the edge */
    STAMPS_AT_ONCE = 4096,
    BATCHES_IN_FLIGHT = 256, /* a driver holds memory for each draw that it has yet to do */
    FEWEST_TO_SIFT = 32,     /* dabs; fewer are drawn sooner than they are sifted */
};

static const float FINEST_BRUSH = 1.5F; /* texels of radius, under which a dab may leave no mark */

/* How much of a map is painted. */
struct coverage {
    size_t steps;   /* of the map, when it was last drawn */
    int stale_from; /* the rows that have changed since they were measured */
    int stale_to;
    double row_shares[]; /* of the body's surface */
};

static const struct tp_layout stamp_layout = {
    sizeof(struct tp_stamp_corner),
    {
        {"a_uv", 2, offsetof(struct tp_stamp_corner, uv)},
        {"a_floor", 3, offsetof(struct tp_stamp_corner, floor)},
        {"a_rise", 3, offsetof(struct tp_stamp_corner, rise)},
        {"a_travel", 4, offsetof(struct tp_stamp_corner, travel)},
        {"a_ink", 4, offsetof(struct tp_stamp_corner, ink)},
        {"a_cell", 4, offsetof(struct tp_stamp_corner, cell)},
    },
};

static struct coverage *coverage_of(const struct tp_paint_map *map)
{
    struct tp_cache *cache = map->state->space.cache;
    struct tp_digest key =
        tp_digest_derive("coverage", &map->pass->contents, sizeof(map->pass->contents));
    struct coverage *coverage = tp_cache_find(cache, &key);
    if (coverage)
        return coverage;
    size_t bytes = sizeof(*coverage) + (size_t)tp_canvas_side(map->canvas) * sizeof(double);
    coverage = tp_alloc(1, bytes);
    coverage->stale_to = tp_canvas_side(map->canvas);
    return tp_cache_add(cache, &key, (struct tp_cache_item){coverage, bytes, free});
}

/* In the space of the wash's dab. */
static void give_liquid(struct tp_draw *draw, const struct tp_liquid *liquid,
                        const struct tp_dab *dab)
{
    vec3s center = glms_vec3_sub(liquid->center, dab->position);
    vec4s sines[TP_SWELL_SINES] = {0};
    for (int i = 0; i < TP_SWELL_SINES && liquid->height > 0; i++) {
        const struct tp_sine *sine = &liquid->swell[i];
        float phase = tp_phase((double)glms_vec2_dot(sine->cycles, tp_plan(dab->position)) -
                               dab->time / (double)sine->period);
        sines[i] = (vec4s){{sine->cycles.x, sine->cycles.y, phase, sine->share * liquid->height}};
    }
    TP_UNIFORM(draw, "u_sines", sines);
    TP_FLOATS(draw, "u_liquid", center.x, center.z, liquid->half_size.x, liquid->half_size.y);
    TP_FLOATS(draw, "u_wash", center.y, dab->strength, dab->radius);
}

static size_t draws_per_tool(const struct tp_frame *frame)
{
    bool fetches =
        frame->is_picture_only && frame->capabilities->fetches && frame->tier->api != TP_API_GLES2;
    return fetches ? 1 : 2;
}

struct easel {
    const struct tp_pass *pass;
    struct tp_gpu *gpu;
    size_t batches;
};

static void draw_batch(void *context, const struct tp_stamp_batch *batch)
{
    struct easel *easel = context;
    const struct tp_paint_map *map = easel->pass->spec.history.context;
    const struct tp_dab *dab = batch->first->dab;
    const struct tp_texels *texels = &batch->first->texels;
    size_t draws = draws_per_tool(map->state->frame);
    for (size_t i = 0; i < (dab->tool == TP_TOOL_WASH ? 1 : draws); i++) {
        struct tp_draw draw = easel->pass->draws.items[draws * dab->tool + i];
        draw.geometry = (struct tp_geometry){&stamp_layout, .vertices = batch->corners.items,
                                             .vertex_count = batch->corners.count};
        for (int axis = 0; axis < 2 && batch->first->is_cropped; axis++) {
            draw.state.scissor[axis] = texels->min[axis];
            draw.state.scissor[2 + axis] = texels->max[axis] - texels->min[axis];
        }
        /* A bed grows with its pages, which must not start the history afresh. */
        tp_draw_picture(&draw, "u_surface", &map->canvas->bed->surface, TP_NEAREST);
        if (dab->tool == TP_TOOL_WASH)
            give_liquid(&draw, &map->state->frame->world.liquids.items[dab->liquid], dab);
        tp_gpu_draw(easel->gpu, &draw);
    }
    if (++easel->batches % BATCHES_IN_FLIGHT == 0)
        tp_gpu_wait();
}

/* The map now holds `steps`, whatever it held when it was last drawn. */
static void rebase(struct coverage *coverage, int side, size_t steps)
{
    if (!steps) {
        *coverage = (struct coverage){.stale_from = side};
        for (int y = 0; y < side; y++)
            coverage->row_shares[y] = 0;
    } else if (steps != coverage->steps) {
        *coverage = (struct coverage){.stale_to = side};
    }
}

static void advance(const struct tp_pass *pass, struct tp_gpu *gpu, size_t first, size_t end)
{
    const struct tp_paint_map *map = pass->spec.history.context;
    const struct tp_canvas *canvas = map->canvas;
    struct tp_paint_state *state = map->state;
    const struct tp_dab *dabs = state->registry->dabs.items;
    struct coverage *coverage = coverage_of(map);
    rebase(coverage, tp_canvas_side(canvas), first);
    coverage->steps = end;
    struct easel easel = {pass, gpu};
    struct tp_stamper stamper = {
        canvas,
        &state->scene,
        state->palette,
        &state->space,
        {&state->frame->world.bodies.items[canvas->body], canvas->charts, canvas->atlas}};
    if (end - first >= FEWEST_TO_SIFT && !canvas->charts->deforms)
        tp_stamper_sift(&stamper, &state->registry->dabs, first, end, state->pictures.splats);
    for (size_t i = first; i < end; i++) {
        tp_stamper_add(&stamper, &dabs[canvas->deliveries.items[i]]);
        if (stamper.stamps.count < STAMPS_AT_ONCE && i + 1 < end)
            continue;
        TP_EACH (stamp, stamper.stamps) {
            coverage->stale_from = MIN(coverage->stale_from, stamp->texels.min[1]);
            coverage->stale_to = MAX(coverage->stale_to, stamp->texels.max[1]);
        }
        tp_each_stamp_batch(&stamper, draw_batch, &easel);
        stamper.stamps.count = 0;
    }
    tp_stamper_finish(&stamper);
}

/* GLES 2.0 cannot blend by maximum or minimum, but its targets clamp: taking a value away and
 * adding it back leaves the greater, and the other way round leaves the lesser. So each tool has
 * two draws. A dab that is repeated changes nothing, edges keep their soft field, and cleaning
 * never stalls. A shader that can read its target does both at once. */
static void add_patterns(const struct tp_paint_map *map, struct tp_frame *frame)
{
    struct tp_draw stamp = {&frame->arena, "stamp.vert", "stamp.frag",
                            .state.masked = map->state->palette ? 0 : TP_ALPHA};
    tp_draw_picture(&stamp, "u_splats", map->state->pictures.splats, TP_BILINEAR);
    size_t draws = draws_per_tool(frame);
    bool fetches = tp_draw_define(&stamp, "FETCHES", draws == 1);
    for (enum tp_tool tool = TP_TOOL_PAINT; tool <= TP_TOOL_CLEAN; tool++) {
        for (size_t second = 0; second < draws; second++) {
            bool cleans = tool == TP_TOOL_CLEAN;
            struct tp_draw draw = stamp;
            if (!fetches)
                draw.state.blend = cleans == second ? TP_BLEND_SUBTRACT : TP_BLEND_ADD;
            TP_FLOATS(&draw, "u_step", (float)cleans, (float)second);
            tp_pass_draw(map->pass, &draw);
        }
    }
    bool washes = false;
    TP_EACH (liquid, frame->world.liquids)
        washes |= liquid->washing > 0;
    if (washes) {
        struct tp_draw wash = {&frame->arena, "stamp.vert", "wash.frag",
                               .state.blend = TP_BLEND_SUBTRACT};
        tp_draw_picture(&wash, "u_slime", map->state->pictures.slime,
                        (struct tp_sampling){TP_TILED});
        tp_pass_draw(map->pass, &wash);
    }
}

/* Each cause gets one warning, however many bodies it touches. */
static void warn_of_lost_paint(const struct tp_paint_state *state,
                               const struct tp_registry *registry)
{
    const struct tp_frame *frame = state->frame;
    struct tp_strings *warnings = &frame->loader->warnings;
    if (registry->progress.strokes_taken && !registry->canvases.count)
        tp_strings_add(warnings, "/strokes: none has painted yet; a stroke needs a `paintable` "
                                 "surface within its `radius`");
    TP_EACH (canvas, registry->canvases) {
        if (canvas->least_radius * canvas->atlas->density >= FINEST_BRUSH)
            continue;
        tp_strings_add(warnings,
                       "%s: its paint map has %.2g texels a metre, too few for a brush of radius "
                       "%g; raise `paint.memory_mb` or the tier's `map_size`",
                       frame->world.bodies.items[canvas->body].pointer,
                       (double)canvas->atlas->density, (double)canvas->least_radius);
        break;
    }
    TP_EACH (canvas, registry->canvases) {
        if (!canvas->atlas->homeless)
            continue;
        tp_strings_add(warnings,
                       "%s: its %dx%d paint map has no room for %zu small patches, which show the "
                       "paint of their neighbours",
                       frame->world.bodies.items[canvas->body].pointer, canvas->atlas->size,
                       canvas->atlas->size, canvas->atlas->homeless);
        break;
    }
}

bool tp_add_paint_maps(struct tp_paint_state *state, struct tp_frame *frame, struct tp_error *error)
{
    const struct tp_paint_moment *moment = &state->moment;
    state->maps = tp_arena_alloc(&frame->arena, frame->world.bodies.count, sizeof(*state->maps));
    if (!state->paintables.count || !(moment->stroke_dabs.count + moment->simulated_dabs.count))
        return true;
    const struct tp_registry *registry = state->registry = tp_registry_at(
        &state->scene, &frame->world, &state->space, moment, frame->tier->map_size, error);
    if (!registry ||
        !tp_palette_of(&state->scene, state->space.cache, &moment->key, &state->palette, error))
        return false;
    TP_EACH (canvas, registry->canvases) {
        struct tp_paint_map *map = &state->maps[canvas->body];
        struct tp_hasher hasher = tp_hasher_start("paint map");
        TP_HASH(&hasher, registry->key);
        TP_HASH(&hasher, canvas->body);
        TP_HASH(&hasher, canvas->atlas->key);
        TP_HASH(&hasher, canvas->is_paged);
        int side = tp_canvas_side(canvas);
        TP_HASH(&hasher, side);
        struct tp_pass_spec spec = {
            {side, side},
            .clear.a = state->palette ? 0 : 1,
            .keep = true,
            .history = {tp_hasher_end(&hasher), canvas->deliveries.count, advance, map,
                        tp_canvas_milestones(registry, canvas, moment->time)}};
        *map = (struct tp_paint_map){tp_graph_add(&frame->graph, "paint", spec), canvas, state};
        add_patterns(map, frame);
        tp_graph_want(&frame->graph, map->pass);
    }
    warn_of_lost_paint(state, registry);
    return true;
}

static void measure(struct coverage *coverage, const struct tp_paint_map *map)
{
    int side = tp_canvas_side(map->canvas);
    struct tp_image rows;
    tp_target_read(map->pass->output.target, coverage->stale_from,
                   coverage->stale_to - coverage->stale_from, &rows);
    for (int y = coverage->stale_from; y < coverage->stale_to; y++) {
        const uint8_t *texels = tp_image_at(&rows, 0, y - coverage->stale_from);
        const float *shares = map->canvas->bed->shares + y * side;
        double sum = 0;
        for (int x = 0; x < side; x++)
            sum += texels[4 * x] >= PAINTED_LEVEL ? (double)shares[x] : 0;
        coverage->row_shares[y] = sum;
    }
    tp_image_finish(&rows);
    *coverage = (struct coverage){coverage->steps, .stale_from = side};
}

double tp_paint_coverage(const struct tp_paint_map *map)
{
    if (!map->pass)
        return 0;
    struct coverage *coverage = coverage_of(map);
    if (coverage->stale_from < coverage->stale_to)
        measure(coverage, map);
    double share = 0;
    for (int y = 0; y < tp_canvas_side(map->canvas); y++)
        share += coverage->row_shares[y];
    return fmin(share, 1);
}
