#include "renderer/effects/water/basin.h"

/* How far a field extends, in reaches: past the last ring, or past the blur's tail. */
static const float distance_extent = 1.2F;
static const float blur_extent = 2.4F;
/* A map has no use for more texels than this share of its size within one reach. */
static const float reach_share = 1.0F / 16;
static const float wake_width_share = 0.25F;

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

static void slice_bodies(struct tp_slice *slice, const struct tp_world *world, bool moving,
                         const struct tp_cut *cut)
{
    TP_EACH (body, world->bodies) {
        if (body->moves == moving)
            tp_slice_add(slice, body, &body->matrix, cut);
    }
    tp_slice_end(slice);
}

static void destroy_slice(void *slice)
{
    tp_slice_finish(slice);
    free(slice);
}

static const struct tp_slice *still_slice(const struct tp_world *world, const struct tp_cut *cut,
                                          struct tp_cache *cache)
{
    struct tp_hasher hasher = tp_hasher_start("still slice");
    TP_HASH(&hasher, world->still_key);
    TP_HASH(&hasher, *cut);
    struct tp_digest key = tp_hasher_end(&hasher);
    struct tp_slice *slice = tp_cache_find(cache, &key);
    if (slice)
        return slice;
    slice = TP_NEW(struct tp_slice);
    slice_bodies(slice, world, false, cut);
    size_t bytes = slice->segments.room * sizeof(struct tp_segment) +
                   slice->bounds.room * sizeof(struct tp_rect);
    return tp_cache_add(cache, &key, (struct tp_cache_item){slice, bytes, destroy_slice});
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

static struct tp_shore plan_shore(const struct tp_basin *basin, const struct tp_slice *slice,
                                  int map_size)
{
    float extent = field_extent(basin->water);
    float reach = basin->water->ripples.enabled ? basin->water->ripples.reach : 2 * extent;
    struct tp_atlas atlas =
        fit(&slice->bounds, basin->area, &extent,
            (struct tp_atlas_limits){map_size, reach / (reach_share * (float)map_size)});
    /* The distance runs on inside solids, so that filtering finds the waterline exactly. */
    return (struct tp_shore){slice, atlas, tp_vec2(-2 * atlas.texel, extent)};
}

static void plan_wake(struct tp_basin *basin, const struct tp_basin_spec *spec)
{
    const struct tp_wake *wake = &basin->water->ripples.wake;
    basin->wake_width = basin->water->ripples.reach * wake_width_share;
    float extent = basin->wake_width;
    struct tp_cut cut = {basin->water->position.y,
                         tp_rect_grow(basin->area, wake->spread * wake->duration + extent)};
    tp_trail_init(&basin->trail, spec->world, wake, &cut);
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
    TP_EACH (body, spec->world->bodies) {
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

bool tp_basin_init(struct tp_basin *basin, const struct tp_basin_spec *spec,
                   struct tp_loader *loader, struct tp_error *error)
{
    const struct tp_water *water = spec->water;
    vec2s half = glms_vec2_scale(water->size, 0.5F);
    *basin = (struct tp_basin){
        .water = water,
        .area = {glms_vec2_sub(tp_plan(water->position), half),
                 glms_vec2_add(tp_plan(water->position), half)},
    };
    if (!tp_water_textures_load(&basin->textures, water, loader, error))
        return false;

    bool has_floor = spec->all_maps || water->depth_mode == TP_DEPTH_WORLD;
    if (has_floor || tp_water_uses_field(water)) {
        struct tp_cut cut = {water->position.y, tp_rect_grow(basin->area, field_extent(water))};
        slice_bodies(&basin->moving_slice, spec->world, true, &cut);
        basin->still =
            plan_shore(basin, still_slice(spec->world, &cut, loader->cache), spec->map_size);
        basin->moving = plan_shore(basin, &basin->moving_slice, spec->map_size);
        warn_if_coarse(basin, loader);
    }
    if (water->ripples.enabled && water->ripples.wake.enabled)
        plan_wake(basin, spec);
    if (has_floor)
        plan_floor(basin, spec);
    return true;
}

void tp_basin_finish(struct tp_basin *basin)
{
    tp_slice_finish(&basin->moving_slice);
    tp_trail_finish(&basin->trail);
}
