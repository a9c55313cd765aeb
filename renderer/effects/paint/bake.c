#include "renderer/effects/paint/bake.h"

#include "renderer/effects/paint/raster.h"

/* How a texel came by its surface. Each ring of padding takes the next number. */
enum source {
    EMPTY,
    INSIDE, /* its centre lies in a face */
    GRAZED, /* an edge passes through it */
};

/* Normals lean less than this from their chart's, so zero bytes are no normal at all. */
static const float GREATEST_LEAN = 0.99F;

struct texel {
    float height;
    vec2s lean;  /* the normal, across and along the chart */
    vec2s slope; /* metres of height for each texel */
    int source;
    uint32_t face;
};

struct baker {
    struct tp_bed *bed;
    const struct tp_paint_atlas *atlas;
    const struct tp_charts *charts;
    const struct tp_island *island;
    struct tp_texels area; /* of the island */
    struct texel *texels;  /* of that area */
};

/* A face as it lies on the map. */
struct flat_face {
    vec2s corners[3];
    float height; /* at the first corner */
    vec2s slope;
    vec2s leans[3];
    uint32_t index;
};

static struct texel *texel_at(const struct baker *baker, int x, int y)
{
    const int *min = baker->area.min;
    const int *max = baker->area.max;
    bool inside = x >= min[0] && y >= min[1] && x < max[0] && y < max[1];
    return inside ? &baker->texels[(y - min[1]) * (max[0] - min[0]) + x - min[0]] : NULL;
}

static struct flat_face flatten(const struct baker *baker, uint32_t index)
{
    const struct tp_chart_face *face = &baker->charts->faces.items[index];
    const struct tp_chart *chart = &baker->charts->list.items[face->chart];
    struct flat_face flat = {.index = index};
    for (int i = 2; i >= 0; i--) {
        vec3s point =
            tp_island_locate(baker->atlas, baker->charts, baker->island, face->triangle.corners[i]);
        flat.corners[i] = glms_vec2(point);
        flat.height = point.z;
        flat.leans[i] = glms_vec2(tp_chart_project(chart, face->normals[i]));
    }
    vec3s normal = tp_chart_project(chart, face->normal);
    flat.slope = glms_vec2_scale(glms_vec2(normal), -1 / (normal.z * baker->atlas->density));

    return flat;
}

static void plot(const struct baker *baker, const struct flat_face *face, int x, int y, int source)
{
    struct texel *texel = texel_at(baker, x, y);
    if (!texel || (texel->source && source != INSIDE))
        return;
    vec2s center = tp_vec2((float)x + 0.5F, (float)y + 0.5F);
    vec2s lean = {0};
    float total = 0;
    for (int i = 0; i < 3; i++) {
        float weight = glms_vec2_cross(glms_vec2_sub(face->corners[(i + 1) % 3], center),
                                       glms_vec2_sub(face->corners[(i + 2) % 3], center));
        weight = glm_max(weight, FLT_EPSILON);
        lean = glms_vec2_add(lean, glms_vec2_scale(face->leans[i], weight));
        total += weight;
    }
    float climb = glms_vec2_dot(face->slope, glms_vec2_sub(center, face->corners[0]));
    *texel = (struct texel){face->height + climb, glms_vec2_divs(lean, total), face->slope, source,
                            face->index};
}

static void trace_edge(const struct baker *baker, const struct flat_face *face, vec2s from,
                       vec2s to)
{
    int steps = 1 + (int)(2 * glms_vec2_distance(from, to));
    float enter = 0;
    float leave = 1;
    for (int axis = 0; axis < 2; axis++) {
        float run = to.raw[axis] - from.raw[axis];
        if (fabsf(run) < 1)
            continue;
        float low = ((float)baker->area.min[axis] - 1 - from.raw[axis]) / run;
        float high = ((float)baker->area.max[axis] + 1 - from.raw[axis]) / run;
        enter = glm_max(enter, glm_min(low, high));
        leave = glm_min(leave, glm_max(low, high));
    }
    for (int step = (int)(enter * (float)steps); (float)step < leave * (float)steps; step++) {
        vec2s point = glms_vec2_lerp(from, to, (float)step / (float)steps);
        plot(baker, face, (int)point.x, (int)point.y, GRAZED);
    }
}

/* Edges are traced too, or a face thinner than a texel would have none. */
static void draw_face(const struct baker *baker, const struct flat_face *face)
{
    const struct tp_texels *area = &baker->area;
    struct tp_raster row = tp_raster_start(face->corners);
    for (row.y = MAX(row.y, area->min[1] - 1); tp_raster_next(&row) && row.y < area->max[1];) {
        for (int x = MAX(row.start, area->min[0]); x < MIN(row.end, area->max[0]); x++)
            plot(baker, face, x, row.y, INSIDE);
    }
    for (int i = 0; i < 3; i++)
        trace_edge(baker, face, face->corners[i], face->corners[(i + 1) % 3]);
}

/* Divides a face's share of the body among its texels. */
static void share_out(const struct baker *baker, const struct flat_face *face, float share)
{
    float *shares = baker->bed->shares;
    int size = baker->atlas->size;
    int count = 0;
    for (struct tp_raster row = tp_raster_start(face->corners); tp_raster_next(&row);)
        count += row.end - row.start;
    if (!count)
        shares[(int)face->corners[0].y * size + (int)face->corners[0].x] += share;
    for (struct tp_raster row = tp_raster_start(face->corners); tp_raster_next(&row);) {
        for (int x = row.start; x < row.end; x++)
            shares[row.y * size + x] += share / (float)count;
    }
}

/* Gives an empty texel the surface of a neighbour, continued in its plane. */
static void pad_texel(const struct baker *baker, int x, int y, int ring)
{
    static const int steps[][2] = {{1, 0}, {-1, 0}, {0, 1},  {0, -1},
                                   {1, 1}, {1, -1}, {-1, 1}, {-1, -1}};
    struct texel *texel = texel_at(baker, x, y);
    for (size_t i = 0; i < TP_COUNT(steps) && !texel->source; i++) {
        const struct texel *other = texel_at(baker, x + steps[i][0], y + steps[i][1]);
        if (other && other->source && other->source < ring) {
            *texel = *other;
            texel->height -=
                glms_vec2_dot(other->slope, tp_vec2((float)steps[i][0], (float)steps[i][1]));
            texel->source = ring;
        }
    }
}

static void store_texel(const struct baker *baker, int x, int y, const int shift[2])
{
    const struct texel *texel = texel_at(baker, x, y);
    if (!texel->source)
        return;
    struct tp_bed *bed = baker->bed;
    if (bed->faces)
        bed->faces[(y + shift[1]) * bed->surface.image.width + x + shift[0]] = texel->face;
    uint8_t *bytes = tp_image_at(&bed->surface.image, x + shift[0], y + shift[1]);
    unsigned height =
        (unsigned)(glm_clamp_zo(texel->height / baker->island->rise) * UINT16_MAX + 0.5F);
    bytes[0] = (uint8_t)(height >> 8);
    bytes[1] = (uint8_t)height;
    for (int i = 0; i < 2; i++) {
        float lean = glm_clamp(texel->lean.raw[i], -GREATEST_LEAN, GREATEST_LEAN);
        bytes[2 + i] = (uint8_t)(128.5F + 127 * lean);
    }
}

static void start_area(struct baker *baker, struct tp_texels area)
{
    baker->area = area;
    baker->texels =
        tp_alloc((size_t)(area.max[0] - area.min[0]) * (size_t)(area.max[1] - area.min[1]),
                 sizeof(*baker->texels));
}

/* Pads the area, and stores what lies in the window. */
static void finish_area(struct baker *baker, struct tp_window window)
{
    const struct tp_texels *area = &baker->area;
    for (int ring = GRAZED + 1; ring <= GRAZED + TP_ISLAND_PADDING; ring++) {
        for (int y = area->min[1]; y < area->max[1]; y++) {
            for (int x = area->min[0]; x < area->max[0]; x++)
                pad_texel(baker, x, y, ring);
        }
    }
    tp_texels_clip(&window.texels, *area);
    for (int y = window.texels.min[1]; y < window.texels.max[1]; y++) {
        for (int x = window.texels.min[0]; x < window.texels.max[0]; x++)
            store_texel(baker, x, y, window.shift);
    }
    free(baker->texels);
}

static void bake_island(struct baker *baker)
{
    const struct tp_charts *charts = baker->charts;
    const struct tp_chart *chart = &charts->list.items[baker->island->chart];
    start_area(baker, tp_island_texels(baker->island));
    for (uint32_t i = 0; i < chart->count; i++) {
        struct flat_face flat = flatten(baker, charts->members.items[chart->first + i]);
        draw_face(baker, &flat);
        share_out(baker, &flat, charts->faces.items[flat.index].area / charts->area);
    }
    finish_area(baker, (struct tp_window){baker->area});
}

void tp_bed_init(struct tp_bed *bed, const struct tp_charts *charts, int side)
{
    size_t texels = (size_t)side * (size_t)side;
    *bed = (struct tp_bed){.shares = tp_alloc(texels, sizeof(float)),
                           .faces = charts->deforms ? tp_alloc(texels, sizeof(uint32_t)) : NULL};
    tp_image_init(&bed->surface.image, side, side);
}

void tp_bed_finish(struct tp_bed *bed)
{
    tp_image_finish(&bed->surface.image);
    free(bed->shares);
    free(bed->faces);
    *bed = (struct tp_bed){0};
}

static void destroy_bed(void *bed)
{
    tp_bed_finish(bed);
    free(bed);
}

const struct tp_bed *tp_bed_of(struct tp_cache *cache, const struct tp_paint_atlas *atlas,
                               const struct tp_charts *charts)
{
    struct tp_digest key = tp_digest_derive("bed", &atlas->key, sizeof(atlas->key));
    struct tp_bed *bed = tp_cache_find(cache, &key);
    if (bed)
        return bed;
    bed = TP_NEW(struct tp_bed);
    tp_bed_init(bed, charts, atlas->size);
    bed->surface.key = key;
    TP_EACH (island, atlas->islands)
        bake_island(&(struct baker){bed, atlas, charts, island});

    /* A homeless face counts with the texel that it shows. */
    for (size_t i = 0; i < charts->faces.count && atlas->homeless; i++) {
        const vec4s *uvs = &atlas->uvs[3 * i];
        if (glms_vec4_eqv(uvs[0], uvs[1]) && glms_vec4_eqv(uvs[0], uvs[2])) {
            vec4s texel = glms_vec4_scale(uvs[0], (float)atlas->size);
            bed->shares[(int)texel.y * atlas->size + (int)texel.x] +=
                charts->faces.items[i].area / charts->area;
        }
    }
    size_t bytes = (bed->faces ? 3 : 2) * tp_image_bytes(&bed->surface.image);
    return tp_cache_add(cache, &key, (struct tp_cache_item){bed, bytes, destroy_bed});
}

/* One face in one island. */
struct tenant {
    uint32_t island;
    uint32_t face;
};

/* Finds the faces that lie in a window. */
struct directory {
    TP_ARRAY(struct tenant) tenants; /* by island */
    struct tp_tree tree;             /* in texels */
};

static void destroy_directory(void *value)
{
    struct directory *directory = value;
    free(directory->tenants.items);
    tp_tree_finish(&directory->tree);
    free(directory);
}

static const struct directory *directory_of(struct tp_cache *cache,
                                            const struct tp_paint_atlas *atlas,
                                            const struct tp_charts *charts)
{
    struct tp_digest key = tp_digest_derive("directory", &atlas->key, sizeof(atlas->key));
    struct directory *directory = tp_cache_find(cache, &key);
    if (directory)
        return directory;
    directory = TP_NEW(struct directory);
    TP_ARRAY(struct tp_box) boxes = {0};
    TP_EACH (island, atlas->islands) {
        const struct tp_chart *chart = &charts->list.items[island->chart];
        for (uint32_t i = 0; i < chart->count; i++) {
            uint32_t face = charts->members.items[chart->first + i];
            TP_PUSH(directory->tenants,
                    (struct tenant){(uint32_t)(island - atlas->islands.items), face});
            TP_PUSH(boxes, tp_face_on_island(atlas, island, face));
        }
    }
    tp_tree_init(&directory->tree, boxes.items, boxes.count);
    free(boxes.items);
    size_t bytes = boxes.count * (sizeof(struct tenant) + sizeof(struct tp_tree_node));
    return tp_cache_add(cache, &key, (struct tp_cache_item){directory, bytes, destroy_directory});
}

struct numbers {
    uint32_t *items;
    size_t count, room;
};

static void note(void *context, uint32_t item)
{
    struct numbers *found = context;
    TP_PUSH(*found, item);
}

static int ascending(const void *first, const void *second)
{
    return TP_ORDER(*(const uint32_t *)first, *(const uint32_t *)second);
}

/* A window sees only a part of a face, so each texel takes the area that lies over it. */
static void share_window(const struct baker *baker, struct tp_window window)
{
    float flat_share = 1 / (baker->atlas->density * baker->atlas->density * baker->charts->area);
    int side = baker->bed->surface.image.width;
    tp_texels_clip(&window.texels, baker->area);
    for (int y = window.texels.min[1]; y < window.texels.max[1]; y++) {
        for (int x = window.texels.min[0]; x < window.texels.max[0]; x++) {
            const struct texel *texel = texel_at(baker, x, y);
            vec2s climb = glms_vec2_scale(texel->slope, baker->atlas->density);
            baker->bed->shares[(y + window.shift[1]) * side + x + window.shift[0]] =
                texel->source == INSIDE ? flat_share * sqrtf(1 + glms_vec2_norm2(climb)) : 0;
        }
    }
}

void tp_bed_bake_window(struct tp_bed *bed, struct tp_cache *cache,
                        const struct tp_paint_atlas *atlas, const struct tp_charts *charts,
                        const struct tp_window *window, int border)
{
    if (!atlas->islands.items)
        return;
    const struct directory *directory = directory_of(cache, atlas, charts);
    struct tp_texels wide = tp_texels_grow(window->texels, TP_ISLAND_PADDING);
    vec3s min = tp_vec3((float)wide.min[0], (float)wide.min[1], 0);
    vec3s max = tp_vec3((float)wide.max[0], (float)wide.max[1], 0);
    struct tp_probe probe = {glms_vec3_center(min, max), .limit = glms_vec3_distance(min, max) / 2};
    struct numbers found = {0};
    tp_tree_search(&directory->tree, &(struct tp_search){&probe, NULL, note, &found});
    TP_SORT(found, ascending);

    const struct tenant *tenants = directory->tenants.items;
    struct tp_window inner = *window;
    inner.texels = tp_texels_grow(inner.texels, -border);
    for (size_t first = 0, end = 0; first < found.count; first = end) {
        uint32_t island = tenants[found.items[first]].island;
        while (end < found.count && tenants[found.items[end]].island == island)
            end++;
        struct baker baker = {bed, atlas, charts, &atlas->islands.items[island]};
        struct tp_texels area = wide;
        if (!tp_texels_clip(&area, tp_island_texels(baker.island)))
            continue;
        start_area(&baker, area);
        for (size_t i = first; i < end; i++) {
            struct flat_face flat = flatten(&baker, tenants[found.items[i]].face);
            draw_face(&baker, &flat);
        }
        share_window(&baker, inner);
        finish_area(&baker, *window);
    }
    free(found.items);
}
