#include "renderer/effects/water/basin.h"

#include "renderer/world/motion.h"

/* How far a field extends, in reaches: past the last ring, or past the blur's tail. */
static const float distance_extent = 1.2F;
static const float blur_extent = 2.4F;
/* A map has no use for more texels than this share of its size within one reach. */
static const float reach_share = 1.0F / 16;
/* One that is drawn in each frame makes do with fewer. A field is exact between texels, but for
 * corners. */
static const float moving_texels_a_reach = 24;
static const float wake_width_share = 0.25F;

/* In metres: between these, the defaults hold as they are written. */
static const float smallest_plain_water = 4;
static const float largest_plain_shore = 50;

static const float finest_floor_texel = 0.04F;
static const float floor_blur_texels = 4;
enum {
    LARGEST_FLOOR_MAP = 512 /* it is blurred, so more would show nothing */
};

bool tp_water_uses_field(const struct tp_water *water)
{
    return water->ripples.enabled || (water->foam.enabled && water->depth_mode == TP_DEPTH_WORLD);
}

bool tp_water_uses_blur(const struct tp_water *water)
{
    return water->ripples.enabled && water->ripples.field == TP_RIPPLES_BLUR;
}

/* The farthest from a waterline that anything shows. */
static float field_extent(const struct tp_water *water)
{
    const struct tp_ripples *ripples = &water->ripples;
    float rings = ripples->reach * (tp_water_uses_blur(water) ? blur_extent : distance_extent);
    return distance_extent * water->foam.width +
           (ripples->enabled ? fmaxf(rings, ripples->outline * distance_extent) : 0);
}

/* Fits a map twice: its margin must also hold a few texels, whose size the first fit tells. */
static struct tp_atlas fit(const struct tp_rects *rects, struct tp_rect area, float *extent,
                           struct tp_atlas_limits limits)
{
    float texel = tp_atlas_squeeze(rects, area, *extent, limits).texel;
    *extent += texel;
    return tp_atlas_squeeze(rects, area, *extent + 2 * texel, limits);
}

static struct tp_shore plan_shore(const struct tp_basin *basin, const struct tp_waterlines *lines,
                                  bool moves, int map_size)
{
    float extent = field_extent(basin->water);
    float reach = basin->water->ripples.enabled ? basin->water->ripples.reach : 2 * extent;
    struct tp_atlas_limits limits = {map_size, reach / (reach_share * (float)map_size)};
    if (lines->traced.count)
        limits.finest = fmaxf(limits.finest, extent / (TP_FLOOD_TEXELS - 1));
    else if (moves && !tp_water_uses_blur(basin->water))
        limits.finest = fmaxf(limits.finest, reach / moving_texels_a_reach);
    struct tp_atlas atlas = fit(&lines->slice.bounds, basin->area, &extent, limits);
    /* The distance runs on inside solids, so that filtering finds the waterline exactly. */
    return (struct tp_shore){lines, moves, atlas, tp_vec2(-2 * atlas.texel, extent)};
}

static void plan_wake(struct tp_basin *basin, const struct tp_basin_spec *spec)
{
    const struct tp_wake *wake = &basin->water->ripples.wake;
    basin->wake_width = basin->water->ripples.reach * wake_width_share;
    float extent = basin->wake_width;
    tp_trail_init(&basin->trail, &spec->frame->world, wake, basin->liquid,
                  tp_rect_grow(basin->area, wake->spread * wake->duration + extent));
    float finest = basin->water->ripples.reach / (reach_share / 2 * (float)spec->map_size);
    basin->wake = fit(&basin->trail.bounds, basin->area, &extent,
                      (struct tp_atlas_limits){spec->map_size, finest});
}

bool tp_basin_has_on_floor(const struct tp_basin *basin, const struct tp_body *body)
{
    float level = basin->water->position.y;
    return !body->moves && body->bounds.min.y < level &&
           body->bounds.max.y > level - basin->floor_range &&
           tp_rects_meet(tp_rect_of(&body->bounds), basin->area);
}

static void plan_floor(struct tp_basin *basin, const struct tp_basin_spec *spec)
{
    const struct tp_water *water = basin->water;
    basin->floor_range = fmaxf(water->max_depth, water->foam.min_reach);
    struct tp_rect whole = tp_rect_empty();
    struct tp_rect core = tp_rect_empty();
    TP_EACH (body, spec->frame->world.bodies) {
        if (!tp_basin_has_on_floor(basin, body))
            continue;
        struct tp_rect rect = tp_rect_of(&body->bounds);
        whole = tp_rect_union(whole, rect);
        /* A level bed under all of the water has no detail to spend texels on. */
        bool is_bed =
            body->object->has_shape && body->bounds.max.y < water->position.y &&
            (body->object->shape == TP_SHAPE_PLANE || body->object->shape == TP_SHAPE_BOX) &&
            2 * glms_vec2_norm(tp_rect_size(rect)) > glms_vec2_norm(water->size);
        if (!is_bed)
            core = tp_rect_union(core, rect);
    }
    if (tp_rect_is_empty(whole))
        return;
    struct tp_atlas_limits limits = {
        spec->map_size < LARGEST_FLOOR_MAP ? spec->map_size : LARGEST_FLOOR_MAP,
        fmaxf(finest_floor_texel, water->depth_blur / floor_blur_texels),
    };
    vec2s extent = tp_rect_size(tp_rect_overlap(whole, basin->area));
    float margin = 2 * water->depth_blur +
                   4 * fmaxf(limits.finest, fmaxf(extent.x, extent.y) / (float)limits.size);
    basin->floor = tp_atlas_focus(tp_rect_overlap(tp_rect_grow(whole, margin), basin->area),
                                  tp_rect_grow(core, 2 * water->depth_blur + 1), limits);
}

static void warn_if_coarse(const struct tp_basin *basin, struct tp_loader *loader)
{
    float texel = fmaxf(basin->still.atlas.texel, basin->moving.atlas.texel);
    if (basin->water->ripples.enabled && texel > basin->water->ripples.reach) {
        tp_strings_add(&loader->warnings,
                       "a water's ripple map has texels of %.1f m on this tier, more than the "
                       "ripples' reach, so small objects lose their rings",
                       (double)texel);
    }
}

static void plan_swell(struct tp_basin *basin, const struct tp_world *world)
{
    float level = basin->cut.level;
    float height = basin->liquid->height;
    struct tp_rect busy = tp_rect_empty();
    bool ridden = false;
    TP_EACH (rect, basin->calm->slice.bounds)
        busy = tp_rect_union(busy, *rect);
    TP_EACH (body, world->bodies) {
        const struct tp_box *box = &body->bounds;
        if (box->min.y > level + height || box->max.y < level - height ||
            (!body->moves && box->min.y <= level && box->max.y > level) ||
            !tp_rects_meet(tp_rect_of(box), basin->area))
            continue;
        busy = tp_rect_union(busy, tp_rect_of(box));
        for (const struct tp_node *node = body->node; node; node = node->parent)
            ridden |= node->object->floating.enabled;
    }
    busy = tp_rect_is_empty(busy) ? basin->area : tp_rect_overlap(busy, basin->area);
    tp_swell_init(&basin->swell, basin->liquid, busy, ridden, world->time);
    basin->cut.swell = basin->swell.rises ? &basin->swell : NULL;
}

static void plan_shores(struct tp_basin *basin, const struct tp_basin_spec *spec, bool mapped)
{
    basin->calm = tp_calm_waterlines(spec->traceables, &basin->cut);
    if (basin->liquid->height > 0)
        plan_swell(basin, &spec->frame->world);
    if (basin->cut.swell)
        tp_waterlines_init(&basin->own_lines[0], spec->traceables, false, &basin->cut);
    tp_waterlines_init(&basin->own_lines[1], spec->traceables, true, &basin->cut);
    basin->still.lines = basin->cut.swell ? &basin->own_lines[0] : basin->calm;
    basin->moving.lines = &basin->own_lines[1];
    if (!mapped)
        return;
    basin->still = plan_shore(basin, basin->still.lines, basin->cut.swell, spec->map_size);
    basin->moving = plan_shore(basin, basin->moving.lines, true, spec->map_size);
    warn_if_coarse(basin, spec->frame->loader);
}

static bool has_large_land(const struct tp_basin *basin, const struct tp_world *world)
{
    TP_EACH (body, world->bodies) {
        vec2s span = tp_rect_size(tp_rect_of(&body->bounds));
        if (fminf(span.x, span.y) > largest_plain_shore && tp_cut_meets(&basin->cut, &body->bounds))
            return true;
    }
    return false;
}

/* A small water's lengths shrink with it, and a large one's grow with its largest island. A shore
 * that runs out of the water says nothing of the scene's size. */
static float natural_scale(const struct tp_basin *basin, const struct tp_basin_spec *spec)
{
    float largest = largest_plain_shore;
    if (has_large_land(basin, &spec->frame->world)) {
        const struct tp_slice *slice = &tp_calm_waterlines(spec->traceables, &basin->cut)->slice;
        TP_EACH (rect, slice->bounds) {
            if (tp_rect_contains(basin->area, *rect))
                largest = fmaxf(largest, fminf(tp_rect_size(*rect).x, tp_rect_size(*rect).y));
        }
    }
    return fminf(fmaxf(basin->water->size.x, basin->water->size.y) / smallest_plain_water,
                 largest / largest_plain_shore);
}

bool tp_basin_init(struct tp_basin *basin, const struct tp_basin_spec *spec, struct tp_error *error)
{
    struct tp_water *water = tp_arena_alloc(&spec->frame->arena, 1, sizeof(*water));
    *water = *spec->water;
    struct tp_rect area = {glms_vec2_sub(tp_plan(water->position), spec->liquid->half_size),
                           glms_vec2_add(tp_plan(water->position), spec->liquid->half_size)};
    *basin = (struct tp_basin){water, spec->liquid, area, .cut = {water->position.y, area, area}};
    tp_water_scale_defaults(water, water->has_scale ? water->scale : natural_scale(basin, spec));
    basin->cut.area = tp_rect_grow(area, field_extent(water));
    if (!tp_water_textures_load(&basin->textures, water, spec->frame->loader, error))
        return false;

    bool has_floor = spec->all_maps || water->depth_mode == TP_DEPTH_WORLD;
    plan_shores(basin, spec, has_floor || tp_water_uses_field(water));
    if (water->ripples.enabled && water->ripples.wake.enabled)
        plan_wake(basin, spec);
    if (has_floor)
        plan_floor(basin, spec);
    return true;
}

void tp_basin_finish(struct tp_basin *basin)
{
    tp_waterlines_finish(&basin->own_lines[0]);
    tp_waterlines_finish(&basin->own_lines[1]);
    tp_swell_finish(&basin->swell);
    tp_trail_finish(&basin->trail);
}
