#include "renderer/effects/paint/bake.h"

#include <string.h>

#include "common/vectorized.h"
#include "renderer/effects/paint/raster.h"

/* How a texel came by its surface. Each ring of padding takes the next number. */
enum source {
    EMPTY,
    INSIDE, /* its centre lies in a face */
    GRAZED, /* an edge passes through it */
};

/* Normals lean less than this from their chart's, so zero bytes are no normal at all. */
static const float GREATEST_LEAN = 0.99F;

/* A face as it lies on the map. */
struct flat_face {
    vec2s corners[3];
    float height;   /* at the first corner */
    vec2s slope;    /* metres of height for each texel */
    vec2s leans[3]; /* the normals, across and along the chart */
    uint32_t index;
};

/* It first gives each texel a face, and then works out the surface for runs of one face. */
struct baker {
    struct tp_bed *bed;
    const struct tp_paint_atlas *atlas;
    const struct tp_charts *charts;
    const struct tp_island *island;
    struct tp_texels area; /* of the island */
    TP_ARRAY(struct flat_face) faces;
    /* For that area, and an empty texel all round it. */
    int stride;
    uint8_t *sources;
    uint32_t *owners; /* in `faces` */
    uint8_t (*surface)[4];
};

static int place_of(const struct baker *baker, int x, int y)
{
    return (y - baker->area.min[1] + 1) * baker->stride + x - baker->area.min[0] + 1;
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

static void graze(const struct baker *baker, uint32_t owner, int x, int y)
{
    const struct tp_texels *area = &baker->area;
    if (x < area->min[0] || y < area->min[1] || x >= area->max[0] || y >= area->max[1])
        return;
    int place = place_of(baker, x, y);
    if (baker->sources[place])
        return;
    baker->sources[place] = GRAZED;
    baker->owners[place] = owner;
}

static void trace_edge(const struct baker *baker, uint32_t owner, vec2s from, vec2s to)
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
        graze(baker, owner, (int)point.x, (int)point.y);
    }
}

/* Edges are traced too, or a face thinner than a texel would have none. */
static const struct flat_face *draw_face(struct baker *baker, uint32_t index)
{
    uint32_t owner = (uint32_t)baker->faces.count;
    TP_PUSH(baker->faces, flatten(baker, index));
    const struct flat_face *face = &baker->faces.items[owner];
    const struct tp_texels *area = &baker->area;
    struct tp_raster row = tp_raster_start(face->corners);
    for (row.y = MAX(row.y, area->min[1] - 1); tp_raster_next(&row) && row.y < area->max[1];) {
        int start = MAX(row.start, area->min[0]);
        int count = MIN(row.end, area->max[0]) - start;
        if (count <= 0)
            continue;
        memset(baker->sources + place_of(baker, start, row.y), INSIDE, (size_t)count);
        uint32_t *owners = baker->owners + place_of(baker, start, row.y);
        for (int i = 0; i < count; i++)
            owners[i] = owner;
    }
    for (int i = 0; i < 3; i++)
        trace_edge(baker, owner, face->corners[i], face->corners[(i + 1) % 3]);
    return face;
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

/* The face's share of a point, by the edge that lies across from its corner. */
TP_LANEWISE float weigh(vec2s first, vec2s second, float x, float y)
{
    return glm_max((first.x - x) * (second.y - y) - (first.y - y) * (second.x - x), FLT_EPSILON);
}

TP_LANEWISE uint8_t lean_to_byte(float lean)
{
    return (uint8_t)(128.5F + 127 * glm_clamp(lean, -GREATEST_LEAN, GREATEST_LEAN));
}

TP_VECTORIZED static void store_run(const struct flat_face *given, float rise, int start, int row,
                                    int count, uint8_t *bytes)
{
    const struct flat_face face = *given;
    const vec2s *corners = face.corners;
    const vec2s *leans = face.leans;
    float y = (float)row + 0.5F;
    for (int i = 0; i < count; i++, bytes += 4) {
        float x = (float)(start + i) + 0.5F;
        float a = weigh(corners[1], corners[2], x, y);
        float b = weigh(corners[2], corners[0], x, y);
        float c = weigh(corners[0], corners[1], x, y);
        float climb = face.slope.x * (x - corners[0].x) + face.slope.y * (y - corners[0].y);
        int height = (int)(glm_clamp_zo((face.height + climb) / rise) * UINT16_MAX + 0.5F);
        bytes[0] = (uint8_t)(height >> 8);
        bytes[1] = (uint8_t)height;
        bytes[2] = lean_to_byte((leans[0].x * a + leans[1].x * b + leans[2].x * c) / (a + b + c));
        bytes[3] = lean_to_byte((leans[0].y * a + leans[1].y * b + leans[2].y * c) / (a + b + c));
    }
}

static void store_row(const struct baker *baker, int y)
{
    int left = baker->area.min[0];
    int width = baker->area.max[0] - left;
    int first = place_of(baker, left, y);
    const uint8_t *sources = baker->sources + first;
    const uint32_t *owners = baker->owners + first;
    for (int start = 0, end = 1; start < width; start = end++) {
        if (!sources[start])
            continue;
        while (end < width && sources[end] && owners[end] == owners[start])
            end++;
        store_run(&baker->faces.items[owners[start]], baker->island->rise, left + start, y,
                  end - start, baker->surface[first + start]);
    }
}

/* Gives an empty texel the surface of a neighbour from an earlier ring, continued in its plane. */
static void pad_texel(const struct baker *baker, int x, int y, uint8_t ring)
{
    int down = baker->stride;
    const int steps[] = {1, -1, down, -down, 1 + down, 1 - down, down - 1, -1 - down};
    int place = place_of(baker, x, y);
    for (size_t i = 0; i < TP_COUNT(steps); i++) {
        int other = place + steps[i];
        if (!baker->sources[other] || baker->sources[other] >= ring)
            continue;
        baker->sources[place] = ring;
        baker->owners[place] = baker->owners[other];
        uint8_t *bytes = baker->surface[place];
        store_run(&baker->faces.items[baker->owners[place]], baker->island->rise, x, y, 1, bytes);
        memcpy(bytes + 2, baker->surface[other] + 2, 2);
        return;
    }
}

static void pad_row(const struct baker *baker, int y, uint8_t ring)
{
    const uint8_t *row = baker->sources + place_of(baker, baker->area.min[0], y);
    const uint8_t *above = row - baker->stride;
    const uint8_t *below = row + baker->stride;
    int width = baker->area.max[0] - baker->area.min[0];
    for (int x = 0; x < width; x++) {
        if (!row[x] && (above[x - 1] | above[x] | above[x + 1] | row[x - 1] | row[x + 1] |
                        below[x - 1] | below[x] | below[x + 1]))
            pad_texel(baker, baker->area.min[0] + x, y, ring);
    }
}

static void copy_row(const struct baker *baker, const struct tp_window *window, int y)
{
    struct tp_bed *bed = baker->bed;
    int left = window->texels.min[0];
    int width = window->texels.max[0] - left;
    int from = place_of(baker, left, y);
    int to = (y + window->shift[1]) * bed->surface.image.width + left + window->shift[0];
    memcpy(bed->surface.image.pixels + 4 * (size_t)to, baker->surface + from, 4 * (size_t)width);
    for (int x = 0; bed->faces && x < width; x++) {
        if (baker->sources[from + x])
            bed->faces[to + x] = baker->faces.items[baker->owners[from + x]].index;
    }
}

static void start_area(struct baker *baker, struct tp_texels area)
{
    baker->area = area;
    baker->stride = area.max[0] - area.min[0] + 2;
    size_t count = (size_t)baker->stride * (size_t)(area.max[1] - area.min[1] + 2);
    baker->sources = tp_alloc(count, sizeof(*baker->sources));
    baker->owners = tp_resize(NULL, count, sizeof(*baker->owners));
    baker->surface = tp_alloc(count, sizeof(*baker->surface));
}

/* Pads the area, and stores what lies in the window. */
static void finish_area(struct baker *baker, struct tp_window window)
{
    const struct tp_texels *area = &baker->area;
    for (int y = area->min[1]; y < area->max[1]; y++)
        store_row(baker, y);
    for (int ring = GRAZED + 1; ring <= GRAZED + TP_ISLAND_PADDING; ring++) {
        for (int y = area->min[1]; y < area->max[1]; y++)
            pad_row(baker, y, (uint8_t)ring);
    }
    if (tp_texels_clip(&window.texels, *area)) {
        for (int y = window.texels.min[1]; y < window.texels.max[1]; y++)
            copy_row(baker, &window, y);
    }
    free(baker->faces.items);
    free(baker->sources);
    free(baker->owners);
    free(baker->surface);
}

static void bake_island(struct baker *baker)
{
    const struct tp_charts *charts = baker->charts;
    const struct tp_chart *chart = &charts->list.items[baker->island->chart];
    start_area(baker, tp_island_texels(baker->island));
    for (uint32_t i = 0; i < chart->count; i++) {
        uint32_t face = charts->members.items[chart->first + i];
        share_out(baker, draw_face(baker, face), charts->faces.items[face].area / charts->area);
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
            int place = place_of(baker, x, y);
            float *share = &baker->bed->shares[(y + window.shift[1]) * side + x + window.shift[0]];
            *share = 0;
            if (baker->sources[place] != INSIDE)
                continue;
            vec2s climb = glms_vec2_scale(baker->faces.items[baker->owners[place]].slope,
                                          baker->atlas->density);
            *share = flat_share * sqrtf(1 + glms_vec2_norm2(climb));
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
        for (size_t i = first; i < end; i++)
            draw_face(&baker, tenants[found.items[i]].face);
        share_window(&baker, inner);
        finish_area(&baker, *window);
    }
    free(found.items);
}
