#include "renderer/effects/paint/atlas.h"

enum {
    SMALLEST_ISLAND = 2 * TP_ISLAND_PADDING + 1,
    /* Half of a map is kept for the surface itself, however many charts want padding. */
    TEXELS_PER_ISLAND = 2 * SMALLEST_ISLAND * SMALLEST_ISLAND,
    DENSITY_HALVINGS = 24
};

/* Texels of height that padding may gain or lose as it continues a slope. */
static const float HEADROOM = 8;

struct ranked {
    float score;
    struct tp_island island;
};

static int highest_first(const void *first, const void *second)
{
    const struct ranked *a = first;
    const struct ranked *b = second;
    if (a->score != b->score)
        return TP_ORDER(b->score, a->score);
    return a->island.chart != b->island.chart ? TP_ORDER(a->island.chart, b->island.chart)
                                              : TP_ORDER(a->island.back, b->island.back);
}

static vec3s size_of(const struct tp_charts *charts, const struct tp_island *island)
{
    const struct tp_box *extent = &charts->list.items[island->chart].extent;
    return glms_vec3_sub(extent->max, extent->min);
}

/* Lists the largest islands that there is room for, tallest first. */
static void choose_islands(struct tp_paint_atlas *atlas, const struct tp_charts *charts)
{
    TP_ARRAY(struct ranked) ranks = {0};
    for (uint32_t i = 0; i < charts->list.count; i++) {
        const struct tp_chart *chart = &charts->list.items[i];
        for (int side = 0; side <= chart->two_sided; side++)
            TP_PUSH(ranks, (struct ranked){chart->area, {.chart = i, .back = side}});
    }
    if (!ranks.items)
        return;
    TP_SORT(ranks, highest_first);
    size_t room = (size_t)(atlas->size * atlas->size / TEXELS_PER_ISLAND);
    TP_EACH (rank, ranks) {
        atlas->homeless += (size_t)(rank - ranks.items) >= room && !rank->island.back;
        rank->score = size_of(charts, &rank->island).y;
    }
    ranks.count = ranks.count < room ? ranks.count : room;
    TP_SORT(ranks, highest_first);
    TP_EACH (rank, ranks)
        TP_PUSH(atlas->islands, rank->island);
    free(ranks.items);
}

static int padded(float texels)
{
    return (int)texels + SMALLEST_ISLAND;
}

/* Lays the islands on shelves. Low ones stack up to fill a shelf's height. */
static bool pack(struct tp_paint_atlas *atlas, const struct tp_charts *charts, float density)
{
    int shelf = 0;
    int shelf_end = 0;
    int stack = 0;
    int stack_end = 0;
    int y = 0;
    TP_EACH (island, atlas->islands) {
        vec3s size = glms_vec3_scale(size_of(charts, island), density);
        island->width = padded(size.x);
        island->height = padded(size.y);
        if (y + island->height > shelf_end || stack + island->width > atlas->size) {
            stack = stack_end;
            y = shelf;
        }
        if (!shelf_end || stack + island->width > atlas->size) {
            y = shelf = shelf_end;
            shelf_end += island->height;
            stack = stack_end = 0;
        }
        island->x = stack;
        island->y = y;
        y += island->height;
        if (stack + island->width > stack_end)
            stack_end = stack + island->width;
        if (stack_end > atlas->size || shelf_end > atlas->size)
            return false;
    }
    return true;
}

static void pack_densely(struct tp_paint_atlas *atlas, const struct tp_charts *charts)
{
    float widest = 0;
    TP_EACH (island, atlas->islands)
        widest = glm_max(widest, size_of(charts, island).x);
    float step = (float)atlas->size / widest;
    for (int i = 0; i < DENSITY_HALVINGS; i++) {
        step /= 2;
        if (pack(atlas, charts, atlas->density + step))
            atlas->density += step;
    }
    pack(atlas, charts, atlas->density);

    TP_EACH (island, atlas->islands) {
        vec3s corner = tp_vec3((float)(island->x + TP_ISLAND_PADDING),
                               (float)(island->y + TP_ISLAND_PADDING), HEADROOM);
        island->origin =
            tp_vec3_step(charts->list.items[island->chart].extent.min, corner, -1 / atlas->density);
        island->rise = size_of(charts, island).z + 2 * HEADROOM / atlas->density;
    }
}

vec3s tp_island_locate(const struct tp_paint_atlas *atlas, const struct tp_charts *charts,
                       const struct tp_island *island, vec3s point)
{
    const struct tp_chart *chart = &charts->list.items[island->chart];
    vec3s offset = glms_vec3_sub(tp_chart_project(chart, point), chart->extent.min);
    return tp_vec3(offset.x * atlas->density + (float)(island->x + TP_ISLAND_PADDING),
                   offset.y * atlas->density + (float)(island->y + TP_ISLAND_PADDING),
                   offset.z + HEADROOM / atlas->density);
}

struct tp_box tp_face_on_island(const struct tp_paint_atlas *atlas, const struct tp_island *island,
                                uint32_t face)
{
    struct tp_box box = tp_box_empty();
    for (uint32_t i = 0; i < 3; i++) {
        const float *uv = atlas->uvs[3 * face + i].raw + (island->back ? 2 : 0);
        tp_box_add(&box, glms_vec3_scale(tp_vec3(uv[0], uv[1], 0), (float)atlas->size));
    }
    return box;
}

/* Each front comes before its back, which shows the front's paint until it has its own. */
static void assign_uvs(struct tp_paint_atlas *atlas, const struct tp_charts *charts)
{
    TP_EACH (island, atlas->islands) {
        const struct tp_chart *chart = &charts->list.items[island->chart];
        for (uint32_t i = 0; i < 3 * chart->count; i++) {
            uint32_t face = charts->members.items[chart->first + i / 3];
            vec3s corner = charts->faces.items[face].triangle.corners[i % 3];
            vec3s uv =
                glms_vec3_divs(tp_island_locate(atlas, charts, island, corner), (float)atlas->size);
            vec4s *both = &atlas->uvs[3 * face + i % 3];
            *both = island->back ? (vec4s){{both->x, both->y, uv.x, uv.y}}
                                 : (vec4s){{uv.x, uv.y, uv.x, uv.y}};
        }
    }
}

/* The search for the housed face that is nearest to a homeless one. */
struct lodging {
    const struct tp_charts *charts;
    const uint32_t *hosts;
    struct tp_probe probe;
    uint32_t host;
};

static vec3s centroid(const struct tp_triangle *triangle)
{
    const vec3s *corners = triangle->corners;
    return glms_vec3_divs(glms_vec3_add(corners[0], glms_vec3_add(corners[1], corners[2])), 3);
}

static void try_host(void *context, uint32_t item)
{
    struct lodging *lodging = context;
    const struct tp_triangle *triangle =
        &lodging->charts->faces.items[lodging->hosts[item]].triangle;
    vec3s point = lodging->probe.origin;
    float distance = glms_vec3_distance(tp_triangle_nearest(triangle, point), point);
    if (distance < lodging->probe.limit) {
        lodging->probe.limit = distance;
        lodging->host = lodging->hosts[item];
    }
}

/* Points all the corners of each homeless face at one spot of its host. */
static void lodge(struct tp_paint_atlas *atlas, const struct tp_charts *charts)
{
    const struct tp_island **fronts =
        tp_alloc(charts->list.count, sizeof(const struct tp_island *));
    TP_EACH (island, atlas->islands) {
        if (!island->back)
            fronts[island->chart] = island;
    }
    TP_ARRAY(uint32_t) hosts = {0};
    TP_ARRAY(struct tp_box) boxes = {0};
    TP_EACH (member, charts->members) {
        if (fronts[charts->faces.items[*member].chart]) {
            TP_PUSH(hosts, *member);
            TP_PUSH(boxes, tp_triangle_bounds(&charts->faces.items[*member].triangle));
        }
    }
    struct tp_tree tree;
    tp_tree_init(&tree, boxes.items, boxes.count);

    TP_EACH (member, charts->members) {
        const struct tp_chart_face *face = &charts->faces.items[*member];
        if (fronts[face->chart] || !hosts.count)
            continue;
        struct lodging lodging = {
            charts, hosts.items, {centroid(&face->triangle), .limit = FLT_MAX}, hosts.items[0]};
        tp_tree_search(&tree, &(struct tp_search){&lodging.probe, NULL, try_host, &lodging});
        const struct tp_chart_face *host = &charts->faces.items[lodging.host];
        vec3s spot = tp_triangle_nearest(&host->triangle, lodging.probe.origin);
        vec3s uv = glms_vec3_divs(tp_island_locate(atlas, charts, fronts[host->chart], spot),
                                  (float)atlas->size);
        for (uint32_t i = 0; i < 3; i++)
            atlas->uvs[3 * *member + i] = (vec4s){{uv.x, uv.y, uv.x, uv.y}};
    }
    tp_tree_finish(&tree);
    free(boxes.items);
    free(hosts.items);
    free(fronts);
}

static void index_islands(struct tp_paint_atlas *atlas, const struct tp_charts *charts)
{
    struct tp_box *boxes = tp_alloc(atlas->islands.count, sizeof(*boxes));
    for (size_t i = 0; i < atlas->islands.count; i++)
        boxes[i] = charts->list.items[atlas->islands.items[i].chart].bounds;
    tp_tree_init(&atlas->tree, boxes, atlas->islands.count);
    free(boxes);
}

static void destroy_atlas(void *value)
{
    struct tp_paint_atlas *atlas = value;
    free(atlas->islands.items);
    tp_tree_finish(&atlas->tree);
    free(atlas->uvs);
    free(atlas);
}

const struct tp_paint_atlas *tp_paint_atlas_of(struct tp_cache *cache,
                                               const struct tp_charts *charts, int size)
{
    struct tp_hasher hasher = tp_hasher_start("atlas");
    TP_HASH(&hasher, charts->key);
    TP_HASH(&hasher, size);
    struct tp_digest key = tp_hasher_end(&hasher);
    struct tp_paint_atlas *atlas = tp_cache_find(cache, &key);
    if (atlas)
        return atlas;

    atlas = TP_NEW(struct tp_paint_atlas);
    *atlas = (struct tp_paint_atlas){.key = key, .size = size};
    atlas->uvs = tp_alloc(3 * charts->faces.count, sizeof(*atlas->uvs));
    choose_islands(atlas, charts);
    if (atlas->islands.count)
        pack_densely(atlas, charts);
    assign_uvs(atlas, charts);
    if (atlas->homeless)
        lodge(atlas, charts);
    index_islands(atlas, charts);
    size_t bytes = atlas->islands.room * (sizeof(struct tp_island) + sizeof(struct tp_tree_node)) +
                   charts->faces.count * sizeof(vec4s[3]);
    return tp_cache_add(cache, &key, (struct tp_cache_item){atlas, bytes, destroy_atlas});
}
