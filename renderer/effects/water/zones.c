#include "renderer/effects/water/zones.h"

enum {
    /* A smaller picture is shaded whole in less time than a further program takes to load. */
    FEWEST_ZONED_PIXELS = 1 << 17,
    CALM_LINES = 32,
    FILTER_TEXELS = 4, /* past which a map's filtering carries nothing */
};

/* As in water.frag: refraction has its full strength this far from a waterline. */
static const float refraction_onset = 1.0F / 3;
static const float farthest_refraction = 6; /* in its `strength`s */
/* The sine of the lowest light or line of sight whose reach is worked out. */
static const float lowest_sine = 0.02F;
/* Waves whose height is less than this share of their length have no outline to speak of. */
static const float gentle_steepness = 0.02F;

const struct tp_atlas *tp_atlas_of(const struct tp_basin *basin, enum tp_sheet_map map)
{
    return (const struct tp_atlas *[]){&basin->still.atlas, &basin->moving.atlas, &basin->wake,
                                       &basin->floor}[map];
}

/* `rect`, and all that it passes over as it falls `metres` along `way`. */
static struct tp_rect swept(struct tp_rect rect, vec3s way, float metres)
{
    vec2s shift = glms_vec2_scale(tp_plan(way), metres / -way.y);
    return tp_rect_union(
        rect, (struct tp_rect){glms_vec2_add(rect.min, shift), glms_vec2_add(rect.max, shift)});
}

static bool is_unbounded(const struct tp_item *item)
{
    return item->spatial && item->spatial->traits->displaces;
}

static void list_shadows(struct tp_rects *rects, const struct tp_basin *basin,
                         const struct tp_frame *frame)
{
    vec3s way = glms_vec3_normalize(frame->scene->sun.direction);
    float trough = basin->cut.level - basin->swell.height;
    if (frame->lighting.spot_shadows.pass || (frame->lighting.shadow.pass && way.y > -lowest_sine))
        TP_PUSH(*rects, basin->area);
    if (!frame->lighting.shadow.pass || way.y > -lowest_sine)
        return;
    float blur = FILTER_TEXELS * frame->lighting.shadow.texel / -way.y;
    TP_EACH (item, frame->items) {
        float height = item->bounds.max.y - trough;
        if (item->casts_shadow && is_unbounded(item))
            TP_PUSH(*rects, basin->area);
        else if (item->casts_shadow && height > 0)
            TP_PUSH(*rects, tp_rect_grow(swept(tp_rect_of(&item->bounds), way, height), blur));
    }
}

/* Where lines of sight cross the surface on their way to something. */
static void list_sights(struct tp_rects *rects, const struct tp_basin *basin,
                        const struct tp_viewport *viewport)
{
    const struct tp_water *water = basin->water;
    const struct tp_view *view = &viewport->view;
    float crest = basin->cut.level + basin->swell.height;
    vec3s back = glms_vec3_normalize(glms_vec3_sub(view->position, view->target));
    /* Refraction shifts the sky too, and other waters, unless the abyss is all that lies beyond. */
    bool shifts_all = water->refraction.enabled &&
                      (water->visibility == 0 || viewport->frame->world.liquids.count > 1);
    if (shifts_all || view->position.y <= crest || (view->fov == 0 && back.y < lowest_sine)) {
        TP_PUSH(*rects, basin->area);
        return;
    }
    float margin = water->refraction.enabled ? farthest_refraction * water->refraction.strength : 0;
    vec2s eye = tp_plan(view->position);
    TP_EACH (item, *viewport->items) {
        float depth = crest - item->bounds.min.y;
        if (is_unbounded(item))
            TP_PUSH(*rects, basin->area);
        if (depth < 0)
            continue;
        struct tp_rect rect = tp_rect_of(&item->bounds);
        float share = depth / (view->position.y - item->bounds.min.y);
        struct tp_rect nearest = {glms_vec2_lerp(rect.min, eye, share),
                                  glms_vec2_lerp(rect.max, eye, share)};
        rect = view->fov > 0 ? tp_rect_union(rect, nearest) : swept(rect, back, -depth);
        TP_PUSH(*rects, tp_rect_grow(rect, margin));
    }
}

static struct tp_rects list_shallows(const struct tp_basin *basin,
                                     const struct tp_viewport *viewport)
{
    const struct tp_water *water = basin->water;
    const struct tp_axis *axes = basin->floor.axes;
    struct tp_rects rects = {0};
    if (tp_atlas_exists(&basin->floor)) {
        TP_PUSH(rects, (struct tp_rect){tp_vec2(axes[0].knots[0].world, axes[1].knots[0].world),
                                        tp_vec2(axes[0].knots[axes[0].count - 1].world,
                                                axes[1].knots[axes[1].count - 1].world)});
    }
    if (water->shadow > 0)
        list_shadows(&rects, basin, viewport->frame);
    if (water->refraction.enabled || water->depth_mode == TP_DEPTH_VIEW)
        list_sights(&rects, basin, viewport);
    return rects;
}

/* The farthest from a waterline that its field shows. */
static float reach_of(const struct tp_basin *basin, const struct tp_shore *shore)
{
    const struct tp_water *water = basin->water;
    const struct tp_ripples *ripples = &water->ripples;
    if (tp_water_uses_blur(water))
        return shore->range.y + FILTER_TEXELS * shore->atlas.texel;
    float reach = fmaxf(water->foam.width, water->refraction.enabled ? refraction_onset : 0);
    reach = fmaxf(reach, ripples->enabled ? fmaxf(ripples->reach, ripples->outline) : 0);
    return fminf(reach, shore->range.y) + shore->atlas.texel;
}

static struct tp_rect bounds_of(const struct tp_rects *rects, struct tp_rect area)
{
    struct tp_rect bounds = tp_rect_empty();
    TP_EACH (rect, *rects) {
        if (tp_rects_meet(*rect, area))
            bounds = tp_rect_union(bounds, tp_rect_overlap(*rect, area));
    }
    return bounds;
}

/* The waves' own lines, or in a calm some round the waterlines, to tell the zones apart by. */
static void add_lines(struct tp_grid *grid, const struct tp_basin *basin, struct tp_rect shallows)
{
    const struct tp_swell *swell = &basin->swell;
    struct tp_rect shores =
        tp_rect_union(bounds_of(&basin->still.lines->slice.bounds, basin->area),
                      bounds_of(&basin->moving.lines->slice.bounds, basin->area));
    shores = tp_rect_grow(shores, fmaxf(basin->still.range.y, basin->moving.range.y));
    bool has_calm_shores =
        !swell->rises && tp_water_uses_field(basin->water) && !tp_rect_is_empty(shores);
    for (int axis = 0; axis < 2; axis++) {
        for (enum tp_sheet_map map = 0; map < TP_MAP_COUNT; map++) {
            const struct tp_axis *cuts = &tp_atlas_of(basin, map)->axes[axis];
            for (int i = 0; i < cuts->count; i++)
                tp_grid_add(grid, axis, cuts->knots[i].world, 1U << map);
        }
        for (int i = 0; i < swell->lines[axis]; i++)
            tp_grid_add(grid, axis, swell->origin.raw[axis] + (float)i * swell->step.raw[axis], 0);
        for (int i = 0; i <= CALM_LINES && has_calm_shores; i++)
            tp_grid_add(grid, axis,
                        glm_lerp(shores.min.raw[axis], shores.max.raw[axis], (float)i / CALM_LINES),
                        0);
        tp_grid_add(grid, axis, shallows.min.raw[axis], 0);
        tp_grid_add(grid, axis, shallows.max.raw[axis], 0);
    }
    tp_grid_end(grid, basin->area);
}

static void raise_cell(struct tp_zones *zones, size_t index, enum tp_zone zone)
{
    if (zones->cells[index] < zone)
        zones->cells[index] = (uint8_t)zone;
}

static void mark(struct tp_zones *zones, struct tp_rect rect, enum tp_zone zone)
{
    struct tp_block block = tp_grid_block(&zones->grid, rect);
    TP_EACH_CELL(x, y, block)
    raise_cell(zones, tp_grid_index(&zones->grid, x, y), zone);
}

static struct tp_rect rect_of_segment(const struct tp_segment *segment)
{
    return (struct tp_rect){glms_vec2_minv(segment->from, segment->to),
                            glms_vec2_maxv(segment->from, segment->to)};
}

/* Scratch for a cell, which is zero between uses. */
struct tally {
    int turns; /* the change in the winding number from the cell before */
    bool crossed;
};

/* Marks the cells that lie wholly inside one body's loops. */
static void fill(struct tp_zones *zones, struct tally *tallies, const struct tp_segment *segments,
                 size_t count, enum tp_zone zone)
{
    const struct tp_grid *grid = &zones->grid;
    struct tp_rect bounds = tp_rect_empty();
    for (const struct tp_segment *segment = segments; segment < segments + count; segment++) {
        struct tp_rect rect = rect_of_segment(segment);
        struct tp_block block = tp_grid_block(grid, rect);
        bounds = tp_rect_union(bounds, rect);
        TP_EACH_CELL(x, y, block)
        tallies[tp_grid_index(grid, x, y)].crossed = true;
        /* No cell that it leaves alone lies between where it crosses a row and where it ends. */
        for (size_t y = block.first[1]; y < block.last[1] && segment->filled; y++) {
            float middle = (grid->lines[1].items[y].at + grid->lines[1].items[y + 1].at) / 2;
            tallies[tp_grid_index(grid, block.last[0], y)].turns +=
                (segment->from.y > middle) - (segment->to.y > middle);
        }
    }
    struct tp_block block = tp_grid_block(grid, bounds);
    for (size_t y = block.first[1]; y < block.last[1]; y++) {
        int winding = 0;
        for (size_t x = block.first[0]; x <= block.last[0]; x++) {
            struct tally *tally = &tallies[tp_grid_index(grid, x, y)];
            winding += tally->turns;
            if (winding && !tally->crossed && x < block.last[0])
                raise_cell(zones, tp_grid_index(grid, x, y),
                           winding < 0 && zone == TP_ZONE_HIDDEN ? TP_ZONE_SHORE : zone);
            *tally = (struct tally){0};
        }
    }
}

/* Whether it is closed, with no holes. */
static bool is_solid(const struct tp_item *item)
{
    const struct tp_object *object = item->body ? item->body->object : NULL;
    return object && object->has_shape && object->shape != TP_SHAPE_PLANE && !item->spatial &&
           !item->draws.color.state.blend && item->part->surface.alpha_mode == TP_ALPHA_OPAQUE;
}

/* The part of the near plane that is in view. It lets the eye into what it cuts. */
static struct tp_box lens_of(const struct tp_view *view)
{
    float scale = view->fov > 0 ? view->near : 1;
    vec2s half = tp_vec2(scale / view->projection.m00, scale / view->projection.m11);
    mat4s to_world = glms_mat4_inv(view->to_view);
    return tp_box_transform(&(struct tp_box){tp_vec3(-half.x, -half.y, -view->near),
                                             tp_vec3(half.x, half.y, -view->near)},
                            &to_world);
}

static bool boxes_meet(const struct tp_box *a, const struct tp_box *b)
{
    return !tp_box_is_empty(
        &(struct tp_box){glms_vec3_maxv(a->min, b->min), glms_vec3_minv(a->max, b->max)});
}

/* For each of the world's bodies, whether it shuts in all the water within its waterline. */
static bool *find_sealed(const struct tp_basin *basin, const struct tp_viewport *viewport)
{
    const struct tp_world *world = &viewport->frame->world;
    bool *sealed = tp_alloc(world->bodies.count, sizeof(*sealed));
    if (glms_vec3_norm2(glms_vec3(viewport->clip)) > 0)
        return sealed;
    struct tp_box lens = lens_of(&viewport->view);
    TP_EACH (item, *viewport->items) {
        if (is_solid(item) && tp_cut_meets(&basin->cut, &item->bounds) &&
            !boxes_meet(&lens, &item->bounds))
            sealed[item->body - world->bodies.items] = true;
    }
    return sealed;
}

static void mark_shores(struct tp_zones *zones, const struct tp_basin *basin,
                        const struct tp_viewport *viewport)
{
    const struct tp_shore *shores[] = {&basin->still, &basin->moving};
    bool has_field = tp_water_uses_field(basin->water);
    bool *sealed = find_sealed(basin, viewport);
    struct tally *tallies = tp_alloc(tp_grid_size(&zones->grid), sizeof(*tallies));
    for (size_t i = 0; i < TP_COUNT(shores); i++) {
        const struct tp_waterlines *lines = shores[i]->lines;
        float reach = reach_of(basin, shores[i]);
        for (size_t j = 0; j < lines->slice.segments.count && has_field; j++)
            mark(zones, tp_rect_grow(rect_of_segment(&lines->slice.segments.items[j]), reach),
                 TP_ZONE_SHORE);
        TP_EACH (outline, lines->outlines) {
            if (!outline->count && has_field)
                mark(zones, tp_rect_grow(outline->bounds, reach), TP_ZONE_SHORE);
            else if (outline->count && (has_field || sealed[outline->body]))
                fill(zones, tallies, &lines->slice.segments.items[outline->first], outline->count,
                     sealed[outline->body] ? TP_ZONE_HIDDEN : TP_ZONE_SHORE);
        }
    }
    TP_EACH (rect, basin->trail.bounds)
        mark(zones, tp_rect_grow(*rect, basin->wake_width + FILTER_TEXELS * basin->wake.texel),
             TP_ZONE_SHORE);
    free(tallies);
    free(sealed);
}

/* Gives the swell its full height at the corners of the cells that `rect` touches, and none from
 * one cell farther. It fades so that nothing jumps as a waterline moves. */
static void stir(const struct tp_grid *grid, float *shares, struct tp_rect rect, vec2s step)
{
    struct tp_block block = tp_grid_block(grid, tp_rect_grow(rect, 2 * fmaxf(step.x, step.y)));
    block.last[0]++;
    block.last[1]++;
    TP_EACH_CELL(x, y, block)
    {
        vec2s place = tp_vec2(grid->lines[0].items[x].at, grid->lines[1].items[y].at);
        vec2s steps = glms_vec2_div(
            glms_vec2_maxv(glms_vec2_sub(rect.min, place), glms_vec2_sub(place, rect.max)), step);
        float *share = &shares[tp_grid_index(grid, x, y)];
        *share = glm_max(*share, glm_clamp_zo(2 - glm_max(steps.x, steps.y)));
    }
}

/* The rise of gentle waves shows only against what stands in them, or on a lens. Elsewhere they are
 * left level, since a pixel on the edge of a triangle costs more than one inside. */
static void find_rises(struct tp_zones *zones, const struct tp_basin *basin,
                       const struct tp_viewport *viewport)
{
    const struct tp_swell *swell = &basin->swell;
    const struct tp_grid *grid = &zones->grid;
    bool whole = !viewport || swell->height > gentle_steepness * basin->water->waves.length ||
                 fabsf(viewport->view.position.y - basin->cut.level) <
                     4 * (viewport->view.near / 2 + swell->height);
    const struct tp_waterlines *sets[] = {basin->still.lines, basin->moving.lines};
    for (size_t i = 0; i < TP_COUNT(sets) && !whole; i++) {
        TP_EACH (segment, sets[i]->slice.segments)
            stir(grid, zones->rises, rect_of_segment(segment), swell->step);
        TP_EACH (outline, sets[i]->outlines) {
            if (!outline->count)
                stir(grid, zones->rises, outline->bounds, swell->step);
        }
    }
    for (size_t i = 0; !whole && i < viewport->items->count; i++) {
        const struct tp_item *item = &viewport->items->items[i];
        if (!item->body && tp_cut_meets(&basin->cut, &item->bounds))
            stir(grid, zones->rises, tp_rect_of(&item->bounds), swell->step);
    }
    for (size_t i = 0; i < tp_grid_size(grid); i++)
        zones->rises[i] =
            (whole ? 1 : zones->rises[i]) * tp_swell_rise(swell, tp_grid_place(grid, i));
}

void tp_zones_init(struct tp_zones *zones, const struct tp_basin *basin,
                   const struct tp_viewport *viewport)
{
    bool zoned =
        viewport && viewport->target.width * viewport->target.height >= FEWEST_ZONED_PIXELS;
    struct tp_rects shallows = zoned ? list_shallows(basin, viewport) : (struct tp_rects){0};
    *zones = (struct tp_zones){0};
    add_lines(&zones->grid, basin, bounds_of(&shallows, basin->area));
    zones->cells = tp_alloc(tp_grid_size(&zones->grid), sizeof(*zones->cells));
    zones->rises = tp_alloc(tp_grid_size(&zones->grid), sizeof(*zones->rises));
    if (!zoned)
        mark(zones, basin->area, TP_ZONE_SHORE);
    TP_EACH (rect, shallows) {
        mark(zones, *rect, TP_ZONE_SHALLOWS);
        if (tp_rect_contains(*rect, basin->area))
            break;
    }
    free(shallows.items);
    if (viewport)
        mark_shores(zones, basin, viewport);
    if (basin->swell.rises)
        find_rises(zones, basin, viewport);
}

void tp_zones_finish(struct tp_zones *zones)
{
    tp_grid_finish(&zones->grid);
    free(zones->cells);
    free(zones->rises);
}
