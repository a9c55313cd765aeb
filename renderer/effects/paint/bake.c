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
};

struct baker {
    struct tp_paint_atlas *atlas;
    const struct tp_charts *charts;
    const struct tp_island *island;
    struct texel *texels; /* the island's rectangle */
};

/* A face as it lies on the map. */
struct flat_face {
    vec2s corners[3];
    float height; /* at the first corner */
    vec2s slope;
    vec2s leans[3];
};

static struct texel *texel_at(const struct baker *baker, int x, int y)
{
    const struct tp_island *island = baker->island;
    x -= island->x;
    y -= island->y;
    bool inside = x >= 0 && y >= 0 && x < island->width && y < island->height;
    return inside ? &baker->texels[y * island->width + x] : NULL;
}

static struct flat_face flatten(const struct baker *baker, const struct tp_chart_face *face)
{
    const struct tp_chart *chart = &baker->charts->list.items[face->chart];
    struct flat_face flat;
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
    *texel = (struct texel){face->height + climb, glms_vec2_divs(lean, total), face->slope, source};
}

/* Edges are traced too, or a face thinner than a texel would have none. */
static void draw_face(const struct baker *baker, const struct flat_face *face)
{
    for (struct tp_raster row = tp_raster_start(face->corners); tp_raster_next(&row);) {
        for (int x = row.start; x < row.end; x++)
            plot(baker, face, x, row.y, INSIDE);
    }
    for (int i = 0; i < 3; i++) {
        vec2s from = face->corners[i];
        vec2s to = face->corners[(i + 1) % 3];
        int steps = 1 + (int)(2 * glms_vec2_distance(from, to));
        for (int step = 0; step < steps; step++) {
            vec2s point = glms_vec2_lerp(from, to, (float)step / (float)steps);
            plot(baker, face, (int)point.x, (int)point.y, GRAZED);
        }
    }
}

/* Divides a face's share of the body among its texels. */
static void share_out(struct tp_paint_atlas *atlas, const struct flat_face *face, float share)
{
    int count = 0;
    for (struct tp_raster row = tp_raster_start(face->corners); tp_raster_next(&row);)
        count += row.end - row.start;
    if (!count)
        atlas->shares[(int)face->corners[0].y * atlas->size + (int)face->corners[0].x] += share;
    for (struct tp_raster row = tp_raster_start(face->corners); tp_raster_next(&row);) {
        for (int x = row.start; x < row.end; x++)
            atlas->shares[row.y * atlas->size + x] += share / (float)count;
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

static void store_texel(const struct baker *baker, int x, int y)
{
    const struct texel *texel = texel_at(baker, x, y);
    if (!texel->source)
        return;
    uint8_t *bytes = tp_image_at(&baker->atlas->surface.image, x, y);
    unsigned height =
        (unsigned)(glm_clamp_zo(texel->height / baker->island->rise) * UINT16_MAX + 0.5F);
    bytes[0] = (uint8_t)(height >> 8);
    bytes[1] = (uint8_t)height;
    for (int i = 0; i < 2; i++) {
        float lean = glm_clamp(texel->lean.raw[i], -GREATEST_LEAN, GREATEST_LEAN);
        bytes[2 + i] = (uint8_t)(128.5F + 127 * lean);
    }
}

static void bake_island(struct baker *baker)
{
    const struct tp_island *island = baker->island;
    const struct tp_charts *charts = baker->charts;
    const struct tp_chart *chart = &charts->list.items[island->chart];
    int count = island->width * island->height;
    baker->texels = tp_alloc((size_t)count, sizeof(*baker->texels));
    for (uint32_t i = 0; i < chart->count; i++) {
        const struct tp_chart_face *face =
            &charts->faces.items[charts->members.items[chart->first + i]];
        struct flat_face flat = flatten(baker, face);
        draw_face(baker, &flat);
        share_out(baker->atlas, &flat, face->area / charts->area);
    }
    for (int ring = GRAZED + 1; ring <= GRAZED + TP_ISLAND_PADDING + 1; ring++) {
        for (int y = island->y; y < island->y + island->height; y++) {
            for (int x = island->x; x < island->x + island->width; x++) {
                if (ring <= GRAZED + TP_ISLAND_PADDING)
                    pad_texel(baker, x, y, ring);
                else
                    store_texel(baker, x, y);
            }
        }
    }
    free(baker->texels);
}

void tp_paint_atlas_bake(struct tp_paint_atlas *atlas, const struct tp_charts *charts)
{
    tp_image_init(&atlas->surface.image, atlas->size, atlas->size);
    atlas->shares = tp_alloc((size_t)atlas->size * (size_t)atlas->size, sizeof(float));
    TP_EACH (island, atlas->islands)
        bake_island(&(struct baker){.atlas = atlas, .charts = charts, .island = island});

    /* A homeless face counts with the texel that it shows. */
    for (size_t i = 0; i < charts->faces.count && atlas->homeless; i++) {
        const vec4s *uvs = &atlas->uvs[3 * i];
        if (glms_vec4_eqv(uvs[0], uvs[1]) && glms_vec4_eqv(uvs[0], uvs[2])) {
            vec4s texel = glms_vec4_scale(uvs[0], (float)atlas->size);
            atlas->shares[(int)texel.y * atlas->size + (int)texel.x] +=
                charts->faces.items[i].area / charts->area;
        }
    }
}
