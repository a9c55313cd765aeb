/* Stamps dabs on the bodies' paint maps. Each map is a history, so playing forward draws only the
 * new dabs; going back starts it afresh. */
#include <sys/param.h>

#include "renderer/effects/paint/paint.h"

enum {
    PAINTED_LEVEL = 128, /* of the mask: where paint.glsl draws the edge */
    STAMPS_AT_ONCE = 4096,
};

static const float FINEST_BRUSH = 1.5F; /* texels of radius, under which a dab may leave no mark */

/* How much of a map is painted. */
struct coverage {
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
        {"a_cell", 2, offsetof(struct tp_stamp_corner, cell)},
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
    size_t bytes = sizeof(*coverage) + (size_t)map->canvas->size * sizeof(double);
    coverage = tp_alloc(1, bytes);
    coverage->stale_to = map->canvas->size;
    return tp_cache_add(cache, &key, (struct tp_cache_item){coverage, bytes, free});
}

static void draw_stamps(const struct tp_pass *pass, struct tp_gpu *gpu,
                        const struct tp_stamps *stamps)
{
    static const int quad[] = {0, 1, 2, 2, 1, 3};
    TP_ARRAY(struct tp_stamp_corner) corners = {0};
    for (size_t first = 0, end = 0; first < stamps->count; first = end) {
        end = first + tp_stamps_run(stamps, first);
        corners.count = 0;
        for (size_t stamp = first; stamp < end; stamp++) {
            for (size_t i = 0; i < TP_COUNT(quad); i++)
                TP_PUSH(corners, stamps->items[stamp].corners[quad[i]]);
        }
        for (size_t half = 0; half < 2; half++) {
            struct tp_draw draw = pass->draws.items[2 * stamps->items[first].tool + half];
            draw.geometry = (struct tp_geometry){&stamp_layout, .vertices = corners.items,
                                                 .vertex_count = corners.count};
            tp_gpu_draw(gpu, &draw);
        }
    }
    free(corners.items);
}

static void advance(const struct tp_pass *pass, struct tp_gpu *gpu, size_t first)
{
    const struct tp_paint_map *map = pass->spec.history.context;
    const struct tp_canvas *canvas = map->canvas;
    const struct tp_moment *moment = &map->state->moment;
    struct coverage *coverage = coverage_of(map);
    if (!first) {
        *coverage = (struct coverage){.stale_from = canvas->size};
        for (int y = 0; y < canvas->size; y++)
            coverage->row_shares[y] = 0;
    }
    struct tp_stamps stamps = {0};
    for (size_t i = first; i < canvas->deliveries.count; i++) {
        const struct tp_delivery *delivery = &canvas->deliveries.items[i];
        struct tp_dab dab = (delivery->simulated ? moment->simulated_dabs : moment->stroke_dabs)
                                .items[delivery->index];
        dab.direction = delivery->direction;
        mat4s matrix =
            tp_body_matrix_at(&map->state->frame->world.bodies.items[canvas->body], dab.time);
        tp_stamps_add(&stamps, &(struct tp_stamping){&dab, canvas->charts, canvas->atlas, &matrix});
        if (stamps.count < STAMPS_AT_ONCE && i + 1 < canvas->deliveries.count)
            continue;
        TP_EACH (stamp, stamps) {
            coverage->stale_from = MIN(coverage->stale_from, stamp->min[1]);
            coverage->stale_to = MAX(coverage->stale_to, stamp->max[1]);
        }
        draw_stamps(pass, gpu, &stamps);
        stamps.count = 0;
    }
    free(stamps.items);
}

/* GLES 2.0 cannot blend by maximum or minimum, but its targets clamp: taking a value away and
 * adding it back leaves the greater, and the other way round leaves the lesser. So each tool has
 * two draws. A dab that is repeated changes nothing, edges keep their soft field, and cleaning
 * never stalls. */
static void add_patterns(const struct tp_paint_map *map, struct tp_frame *frame)
{
    struct tp_draw stamp = {&frame->arena, "stamp.vert", "stamp.frag", .state.masked = TP_ALPHA};
    tp_draw_picture(&stamp, "u_surface", &map->canvas->atlas->surface, TP_NEAREST);
    tp_draw_picture(&stamp, "u_splats", map->state->pictures.splats, TP_BILINEAR);
    for (enum tp_tool tool = TP_TOOL_PAINT; tool <= TP_TOOL_CLEAN; tool++) {
        for (int second = 0; second < 2; second++) {
            bool cleans = tool == TP_TOOL_CLEAN;
            struct tp_draw draw = stamp;
            draw.state.blend = cleans == second ? TP_BLEND_SUBTRACT : TP_BLEND_ADD;
            TP_FLOATS(&draw, "u_step", (float)cleans, (float)second);
            tp_pass_draw(map->pass, &draw);
        }
    }
}

/* Each cause gets one warning, however many bodies it touches. */
static void warn_of_lost_paint(const struct tp_paint_state *state,
                               const struct tp_registry *registry)
{
    const struct tp_frame *frame = state->frame;
    struct tp_strings *warnings = &frame->loader->warnings;
    if (registry->strokes_taken && !registry->canvases.count)
        tp_strings_add(warnings, "/strokes: none has painted yet; a stroke needs a `paintable` "
                                 "surface within its `radius`");
    TP_EACH (canvas, registry->canvases) {
        if (canvas->least_radius * canvas->atlas->density >= FINEST_BRUSH)
            continue;
        tp_strings_add(warnings,
                       "%s: its paint map has %.2g texels a metre, too few for a brush of radius "
                       "%g; split the object, or raise `paint.resolution` or the tier's `map_size`",
                       frame->world.bodies.items[canvas->body].pointer,
                       (double)canvas->atlas->density, (double)canvas->least_radius);
        break;
    }
    if (registry->refused) {
        tp_strings_add(warnings, "/paint/memory_mb: %d MB is spent, so %zu objects take no paint",
                       state->scene.paint.memory_mb, registry->refused);
    }
    TP_EACH (canvas, registry->canvases) {
        if (!canvas->atlas->homeless)
            continue;
        tp_strings_add(warnings,
                       "%s: its %dx%d paint map has no room for %zu small patches, which show the "
                       "paint of their neighbours",
                       frame->world.bodies.items[canvas->body].pointer, canvas->size, canvas->size,
                       canvas->atlas->homeless);
        break;
    }
}

void tp_add_paint_maps(struct tp_paint_state *state, struct tp_frame *frame)
{
    const struct tp_moment *moment = &state->moment;
    state->maps = tp_arena_alloc(&frame->arena, frame->world.bodies.count, sizeof(*state->maps));
    if (!state->paintables.count || !(moment->stroke_dabs.count + moment->simulated_dabs.count))
        return;
    const struct tp_registry *registry = tp_registry_at(
        &state->scene.paint, &frame->world, &state->space, moment, frame->tier->map_size);
    TP_EACH (canvas, registry->canvases) {
        struct tp_paint_map *map = &state->maps[canvas->body];
        struct tp_hasher hasher = tp_hasher_start("paint map");
        TP_HASH(&hasher, registry->key);
        TP_HASH(&hasher, canvas->body);
        struct tp_pass_spec spec = {
            {canvas->size, canvas->size},
            .clear.a = 1,
            .keep = true,
            .history = {tp_hasher_end(&hasher), canvas->deliveries.count, advance, map}};
        *map = (struct tp_paint_map){tp_graph_add(&frame->graph, "paint", spec), canvas, state};
        add_patterns(map, frame);
        tp_graph_want(&frame->graph, map->pass);
    }
    warn_of_lost_paint(state, registry);
}

static void measure(struct coverage *coverage, const struct tp_paint_map *map)
{
    const struct tp_paint_atlas *atlas = map->canvas->atlas;
    struct tp_image rows;
    tp_target_read(map->pass->output.target, coverage->stale_from,
                   coverage->stale_to - coverage->stale_from, &rows);
    for (int y = coverage->stale_from; y < coverage->stale_to; y++) {
        const uint8_t *texels = tp_image_at(&rows, 0, y - coverage->stale_from);
        const float *shares = atlas->shares + y * atlas->size;
        double sum = 0;
        for (int x = 0; x < atlas->size; x++)
            sum += texels[4 * x] >= PAINTED_LEVEL ? (double)shares[x] : 0;
        coverage->row_shares[y] = sum;
    }
    tp_image_finish(&rows);
    *coverage = (struct coverage){.stale_from = atlas->size};
}

double tp_paint_coverage(const struct tp_paint_map *map)
{
    if (!map->pass)
        return 0;
    struct coverage *coverage = coverage_of(map);
    if (coverage->stale_from < coverage->stale_to)
        measure(coverage, map);
    double share = 0;
    for (int y = 0; y < map->canvas->size; y++)
        share += coverage->row_shares[y];
    return fmin(share, 1);
}
