/* Stamps dabs on the bodies' paint maps. The maps are kept between frames, so playing forward draws
 * only the new dabs; going back starts them afresh. */
#include "renderer/passes/paint/paint.h"

enum {
    PAINTED_LEVEL = 128 /* of the mask: where paint.glsl draws the edge */
};

static const float FINEST_BRUSH = 1.5F; /* texels of radius, under which a dab may leave no mark */

/* A canvas on the device. */
struct sheet {
    struct tp_target *target;
    double *row_shares; /* of the body's surface that is painted */
    int stale_from;     /* the rows that have changed since those were measured */
    int stale_to;
};

struct tp_painter {
    struct tp_registry registry;
    TP_ARRAY(struct sheet) sheets; /* one for each canvas */
    struct tp_shader_mask shaders;
    bool sound; /* false if it is new, or a frame failed part way */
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

static void empty_painter(struct tp_painter *painter)
{
    TP_EACH (sheet, painter->sheets) {
        tp_target_destroy(sheet->target);
        free(sheet->row_shares);
    }
    free(painter->sheets.items);
    tp_registry_finish(&painter->registry);
    *painter = (struct tp_painter){0};
}

static void destroy_painter(void *painter)
{
    empty_painter(painter);
    free(painter);
}

static struct tp_painter *find_painter(const struct tp_frame *frame)
{
    const struct tp_paint *paint = &frame->scene->paint;
    struct tp_hasher hasher = tp_hasher_start("painter");
    int settings[] = {(int)frame->tier->api, (int)frame->tier->precision, frame->tier->map_size,
                      paint->memory_mb};
    TP_HASH(&hasher, settings);
    TP_HASH(&hasher, paint->resolution);
    TP_HASH(&hasher, frame->paint->moment.key);
    TP_HASH(&hasher, frame->paint->pictures.splats->key);
    TP_HASH(&hasher, frame->gpu->shaders->key);
    TP_EACH (body, frame->world.bodies)
        TP_HASH(&hasher, body->paintable);
    struct tp_digest key = tp_hasher_end(&hasher);
    struct tp_painter *painter = tp_cache_find(frame->gpu->cache, &key);
    if (painter)
        return painter;

    /* The cache is told the most that the maps may come to. */
    struct tp_target_spec largest = {frame->tier->map_size, frame->tier->map_size};
    size_t bytes = frame->paint->paintables.count * tp_target_bytes(&largest);
    size_t budget = (size_t)paint->memory_mb << 20;
    return tp_cache_add(frame->gpu->cache, &key,
                        (struct tp_cache_item){TP_NEW(struct tp_painter),
                                               bytes < budget ? bytes : budget, destroy_painter});
}

static void add_sheet(struct tp_gpu *gpu, struct tp_painter *painter, int size)
{
    struct sheet sheet = {tp_target_create(gpu, (struct tp_target_spec){size, size}),
                          tp_alloc((size_t)size, sizeof(double)), .stale_from = size};
    tp_target_bind(sheet.target);
    tp_target_clear((struct tp_color){0, 0, 0, 1});
    TP_PUSH(painter->sheets, sheet);
}

/* GLES 2.0 cannot blend by maximum or minimum, but its targets clamp: taking a value away and
 * adding it back leaves the greater, and the other way round leaves the lesser. So a dab that is
 * repeated changes nothing, edges keep their soft field, and cleaning never stalls. */
static void draw_run(struct tp_gpu *gpu, struct tp_draw *draw, enum tp_tool tool)
{
    bool cleans = tool == TP_TOOL_CLEAN;
    for (int second = 0; second < 2; second++) {
        struct tp_draw half = *draw;
        half.blend = cleans == second ? TP_BLEND_SUBTRACT : TP_BLEND_ADD;
        TP_FLOATS(&half, "u_step", (float)cleans, (float)second);
        tp_gpu_draw(gpu, &half);
    }
}

static void draw_stamps(const struct tp_frame *frame, struct tp_canvas *canvas, struct sheet *sheet)
{
    static const int quad[] = {0, 1, 2, 2, 1, 3};
    struct tp_gpu *gpu = frame->gpu;
    struct tp_draw draw = {.program = {"stamp.vert", "stamp.frag"}, .masked = TP_ALPHA};
    tp_draw_texture(&draw, "u_surface", tp_texture_of(gpu, &canvas->atlas->surface),
                    (struct tp_sampling){.nearest = true});
    tp_draw_texture(&draw, "u_splats", tp_texture_of(gpu, frame->paint->pictures.splats),
                    (struct tp_sampling){0});
    tp_target_bind(sheet->target);

    TP_ARRAY(struct tp_stamp_corner) corners = {0};
    for (size_t first = 0, end = 0; first < canvas->stamps.count; first = end) {
        end = first + tp_stamps_run(&canvas->stamps, first);
        corners.count = 0;
        for (const struct tp_paint_stamp *stamp = &canvas->stamps.items[first];
             stamp < &canvas->stamps.items[end]; stamp++) {
            for (size_t i = 0; i < TP_COUNT(quad); i++)
                TP_PUSH(corners, stamp->corners[quad[i]]);
            sheet->stale_from =
                stamp->min[1] < sheet->stale_from ? stamp->min[1] : sheet->stale_from;
            sheet->stale_to = stamp->max[1] > sheet->stale_to ? stamp->max[1] : sheet->stale_to;
        }
        draw.geometry = (struct tp_geometry){&stamp_layout, .vertices = corners.items,
                                             .vertex_count = corners.count};
        draw_run(gpu, &draw, canvas->stamps.items[first].tool);
    }
    free(corners.items);
    free(canvas->stamps.items);
    canvas->stamps = (struct tp_stamps){0};
}

/* Each cause gets one warning, however many bodies it touches. */
static void warn_of_lost_paint(struct tp_frame *frame, const struct tp_registry *registry)
{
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
                       frame->scene->paint.memory_mb, registry->refused);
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

static void draw_paint(struct tp_step *step)
{
    struct tp_frame *frame = step->frame;
    struct tp_paint_state *state = frame->paint;
    struct tp_painter *painter = state->painter = find_painter(frame);
    struct tp_registry *registry = &painter->registry;
    if (!painter->sound || frame->cold || tp_registry_is_past(registry, &state->moment)) {
        empty_painter(painter);
        tp_registry_init(registry, &frame->world, frame->tier->map_size);
    }
    tp_registry_refresh(registry, &frame->world, frame->loader->cache);

    step->cached = true;
    while (tp_registry_advance(registry, &frame->world, &state->space, &state->moment)) {
        step->cached = false;
        for (size_t i = 0; i < registry->canvases.count; i++) {
            struct tp_canvas *canvas = &registry->canvases.items[i];
            if (i == painter->sheets.count)
                add_sheet(frame->gpu, painter, canvas->size);
            if (canvas->stamps.count)
                draw_stamps(frame, canvas, &painter->sheets.items[i]);
        }
    }
    painter->sound = !frame->gpu->failed;
    tp_shader_mask_merge(&painter->shaders, &frame->gpu->tally.shaders);
    frame->gpu->tally.shaders = painter->shaders;
    warn_of_lost_paint(frame, registry);
    TP_EACH (sheet, painter->sheets)
        tp_step_digest(step, sheet->target);
}

static bool has_dabs(const struct tp_step *step)
{
    const struct tp_paint_state *state = step->frame->paint;
    return state && state->paintables.count &&
           state->moment.stroke_dabs.count + state->moment.simulated_dabs.count;
}

const struct tp_pass tp_paint_pass = {
    .name = "paint",
    .stage = TP_STAGE_MAPS,
    .needed = has_dabs,
    .draw = draw_paint,
};

/* The index of a body's canvas and sheet, or a negative number. */
static int place_of(const struct tp_frame *frame, const struct tp_body *body)
{
    if (!body->paintable || !frame->paint->painter)
        return -1;
    return frame->paint->painter->registry.places[body - frame->world.bodies.items];
}

bool tp_paint_map_of(const struct tp_frame *frame, const struct tp_body *body,
                     struct tp_paint_map *map)
{
    int place = place_of(frame, body);
    if (place < 0)
        return false;
    const struct tp_painter *painter = frame->paint->painter;
    *map = (struct tp_paint_map){painter->sheets.items[place].target,
                                 painter->registry.canvases.items[place].atlas};
    return true;
}

static void measure(struct sheet *sheet, const struct tp_paint_atlas *atlas)
{
    struct tp_image rows;
    tp_image_init(&rows, atlas->size, sheet->stale_to - sheet->stale_from);
    tp_target_bind(sheet->target);
    tp_gl.ReadPixels(0, sheet->stale_from, rows.width, rows.height, GL_RGBA, GL_UNSIGNED_BYTE,
                     rows.pixels);
    for (int y = sheet->stale_from; y < sheet->stale_to; y++) {
        const uint8_t *texels = tp_image_at(&rows, 0, y - sheet->stale_from);
        const float *shares = atlas->shares + y * atlas->size;
        double sum = 0;
        for (int x = 0; x < atlas->size; x++)
            sum += texels[4 * x] >= PAINTED_LEVEL ? (double)shares[x] : 0;
        sheet->row_shares[y] = sum;
    }
    tp_image_finish(&rows);
    sheet->stale_from = atlas->size;
    sheet->stale_to = 0;
}

double tp_paint_coverage(const struct tp_frame *frame, const struct tp_body *body)
{
    int place = place_of(frame, body);
    if (place < 0)
        return 0;
    struct sheet *sheet = &frame->paint->painter->sheets.items[place];
    const struct tp_paint_atlas *atlas =
        frame->paint->painter->registry.canvases.items[place].atlas;
    if (sheet->stale_from < sheet->stale_to)
        measure(sheet, atlas);
    double share = 0;
    for (int y = 0; y < atlas->size; y++)
        share += sheet->row_shares[y];
    return fmin(share, 1);
}

static size_t count_paintables(const struct tp_frame *frame)
{
    return frame->paint ? frame->paint->paintables.count : 0;
}

static const char *label_output(const struct tp_step *step)
{
    const char *label = step->frame->paint->paintables.items[step->index].label;
    return tp_arena_adopt(&step->frame->arena, tp_format("paint:%s", label));
}

static void show_map(struct tp_step *step)
{
    struct tp_paint_map map;
    if (tp_paint_map_of(step->frame, step->frame->paint->paintables.items[step->index].body, &map))
        tp_target_copy(step->frame->gpu, map.target, step->target);
    else
        tp_target_clear((struct tp_color){0, 0, 0, 1});
}

const struct tp_pass tp_paint_output = {
    .name = "paint",
    .stage = TP_STAGE_OUTPUT,
    .writes = TP_TARGET_COLOR,
    .count = count_paintables,
    .label = label_output,
    .describe = tp_describe_flat,
    .draw = show_map,
};
