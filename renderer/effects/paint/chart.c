#include "renderer/effects/paint/chart.h"

#include "renderer/effects/paint/raster.h"
#include "renderer/world/figure.h"

enum {
    /* Overlap within a chart is found by samples, about this many squared over the whole body. */
    SAMPLES_ACROSS = 256,
    SAMPLE_GRID = 512, /* they wrap round a grid this wide, which at worst splits a long chart */
    TRIAL_TURNS = 8
};

/* Cosines between normals. */
static const float STEEPEST = 0.55F; /* a face and its chart */
static const float SMOOTH = 0.9F;    /* a face and its vertices */
static const float FLAT = 0.9999F;

static const float THINNEST_SCALE = 1e-6F;

struct grower {
    struct tp_charts *charts;
    uint32_t *joint_of;     /* for each corner: a number shared by all the corners at one point */
    struct corner *corners; /* sorted by position; a joint's number is its first place here */
    uint32_t *joint_stamp;  /* 1 + the last chart to spread through each joint */
    uint32_t *sample_stamp; /* 1 + the last chart to cover each sample */
    float samples_per_metre;
};

struct corner {
    vec3s position;
    uint32_t index; /* 3 * face + which of its corners */
};

static vec3s unit(vec3s vector)
{
    return glms_vec3_divs(vector, glm_max(glms_vec3_norm(vector), FLT_MIN));
}

static struct tp_chart_face make_face(const struct tp_part *part, size_t index, vec3s scale)
{
    struct tp_chart_face face = {.chart = TP_NO_CHART, .two_sided = part->surface.double_sided};
    for (size_t i = 0; i < 3; i++) {
        const struct tp_vertex *vertex =
            &part->mesh->vertices.items[part->mesh->indices.items[3 * index + i]];
        face.triangle.corners[i] = glms_vec3_mul(vertex->position, scale);
        face.normals[i] = unit(glms_vec3_div(vertex->normal, scale));
    }
    vec3s cross = tp_triangle_cross(&face.triangle);
    float length2 = glms_vec3_norm2(cross);
    face.area = isnormal(length2) ? sqrtf(length2) / 2 : 0;
    face.normal = unit(cross);
    for (size_t i = 0; i < 3; i++) {
        if (!(glms_vec3_dot(face.normals[i], face.normal) > SMOOTH))
            face.normals[i] = face.normal;
    }
    return face;
}

static int by_position(const void *first, const void *second)
{
    const struct corner *a = first;
    const struct corner *b = second;
    for (int axis = 0; axis < 3; axis++) {
        if (a->position.raw[axis] != b->position.raw[axis])
            return TP_ORDER(a->position.raw[axis], b->position.raw[axis]);
    }
    return TP_ORDER(a->index, b->index);
}

static void weld(struct grower *grower)
{
    uint32_t count = 3 * (uint32_t)grower->charts->faces.count;
    struct corner *corners = tp_alloc(count, sizeof(*corners));
    for (uint32_t i = 0; i < count; i++)
        corners[i] = (struct corner){grower->charts->faces.items[i / 3].triangle.corners[i % 3], i};
    qsort(corners, count, sizeof(*corners), by_position);

    grower->corners = corners;
    grower->joint_of = tp_alloc(count, sizeof(uint32_t));
    grower->joint_stamp = tp_alloc(count, sizeof(uint32_t));
    for (uint32_t i = 0, joint = 0; i < count; i++) {
        if (!glms_vec3_eqv(corners[i].position, corners[joint].position))
            joint = i;
        grower->joint_of[corners[i].index] = joint;
    }
}

/* In a closed surface each edge is walked once each way, so its two hashes cancel. */
static bool is_closed(const struct grower *grower)
{
    uint32_t balance = 0;
    for (size_t i = 0; i < 3 * grower->charts->faces.count; i++) {
        uint32_t from = grower->joint_of[i];
        uint32_t to = grower->joint_of[i - i % 3 + (i + 1) % 3];
        balance += tp_mix(from, to) - tp_mix(to, from);
    }
    return balance == 0;
}

/* Whether the chart already covers one of the face's samples. With `claim`, it does from now on. */
static bool cover(struct grower *grower, const struct tp_chart *chart,
                  const struct tp_chart_face *face, bool claim)
{
    const struct tp_charts *charts = grower->charts;
    vec3s origin = charts->faces.items[charts->members.items[chart->first]].triangle.corners[0];
    vec2s corners[3];
    for (int i = 0; i < 3; i++) {
        vec3s point = tp_chart_project(chart, glms_vec3_sub(face->triangle.corners[i], origin));
        corners[i] = glms_vec2_scale(glms_vec2(point), grower->samples_per_metre);
    }
    uint32_t stamp = (uint32_t)charts->list.count + 1;
    for (struct tp_raster row = tp_raster_start(corners); tp_raster_next(&row);) {
        uint32_t *stamps = grower->sample_stamp + (unsigned)row.y % SAMPLE_GRID * SAMPLE_GRID;
        for (int x = row.start; x < row.end; x++) {
            if (claim)
                stamps[(unsigned)x % SAMPLE_GRID] = stamp;
            else if (stamps[(unsigned)x % SAMPLE_GRID] == stamp)
                return true;
        }
    }
    return false;
}

static void join(struct grower *grower, struct tp_chart *chart, uint32_t index)
{
    struct tp_chart_face *face = &grower->charts->faces.items[index];
    face->chart = (uint32_t)grower->charts->list.count;
    TP_PUSH(grower->charts->members, index);
    cover(grower, chart, face, true);
    chart->count++;
    chart->area += face->area;
    for (int i = 0; i < 3; i++) {
        chart->flat &= glms_vec3_dot(face->normals[i], chart->axes.col[2]) > FLAT;
        tp_box_add(&chart->bounds, face->triangle.corners[i]);
    }
}

static void spread(struct grower *grower, struct tp_chart *chart, uint32_t joint)
{
    const struct tp_charts *charts = grower->charts;
    uint32_t stamp = (uint32_t)charts->list.count + 1;
    if (grower->joint_stamp[joint] == stamp)
        return;
    grower->joint_stamp[joint] = stamp;
    for (size_t i = joint; i < 3 * charts->faces.count; i++) {
        uint32_t corner = grower->corners[i].index;
        if (grower->joint_of[corner] != joint)
            break;
        const struct tp_chart_face *face = &charts->faces.items[corner / 3];
        if (face->chart == TP_NO_CHART && face->area > 0 && face->two_sided == chart->two_sided &&
            glms_vec3_dot(face->normal, chart->axes.col[2]) > STEEPEST &&
            !cover(grower, chart, face, false))
            join(grower, chart, corner / 3);
    }
}

static void aim(struct tp_chart *chart, vec3s across)
{
    chart->axes.col[0] = unit(across);
    chart->axes.col[1] = glms_vec3_cross(chart->axes.col[2], chart->axes.col[0]);
}

static vec3s measure(const struct tp_charts *charts, struct tp_chart *chart)
{
    chart->extent = tp_box_empty();
    for (uint32_t i = 0; i < 3 * chart->count; i++) {
        uint32_t face = charts->members.items[chart->first + i / 3];
        tp_box_add(&chart->extent,
                   tp_chart_project(chart, charts->faces.items[face].triangle.corners[i % 3]));
    }
    return glms_vec3_sub(chart->extent.max, chart->extent.min);
}

static vec3s edge_of(const struct tp_chart_face *face, int index)
{
    return glms_vec3_sub(face->triangle.corners[(index + 1) % 3], face->triangle.corners[index]);
}

/* Turns the chart in its plane to fit the smallest rectangle: along an edge of its first face, as
 * suits what is built, or at one of several angles, as suits what is grown. */
static void straighten(const struct tp_charts *charts, struct tp_chart *chart)
{
    const struct tp_chart_face *seed = &charts->faces.items[charts->members.items[chart->first]];
    mat3s start = chart->axes;
    vec3s best = start.col[0];
    float least = INFINITY;
    for (int i = 0; i < 3 + TRIAL_TURNS; i++) {
        float angle = (float)(i - 3) * TP_TAU_F / (4 * TRIAL_TURNS);
        vec3s turned = glms_mat3_mulv(start, tp_vec3(cosf(angle), sinf(angle), 0));
        aim(chart, i < 3 ? edge_of(seed, i) : turned);
        vec3s size = measure(charts, chart);
        if (size.x * size.y < least) {
            least = size.x * size.y;
            best = chart->axes.col[size.y > size.x];
        }
    }
    aim(chart, best);
    measure(charts, chart);
}

static void grow(struct grower *grower, uint32_t seed)
{
    struct tp_charts *charts = grower->charts;
    const struct tp_chart_face *face = &charts->faces.items[seed];
    struct tp_chart chart = {.bounds = tp_box_empty(),
                             .flat = true,
                             .two_sided = face->two_sided,
                             .first = (uint32_t)charts->members.count};
    chart.axes.col[2] = face->normal;
    aim(&chart, edge_of(face, 0));
    join(grower, &chart, seed);
    for (uint32_t i = 0; i < 3 * chart.count; i++) {
        uint32_t member = charts->members.items[chart.first + i / 3];
        spread(grower, &chart, grower->joint_of[3 * member + i % 3]);
    }
    straighten(charts, &chart);
    charts->area += chart.two_sided ? 2 * chart.area : chart.area;
    TP_PUSH(charts->list, chart);
}

struct seed {
    float area;
    uint32_t face;
};

static int largest_first(const void *first, const void *second)
{
    const struct seed *a = first;
    const struct seed *b = second;
    return a->area != b->area ? TP_ORDER(b->area, a->area) : TP_ORDER(a->face, b->face);
}

static void cut(struct tp_charts *charts)
{
    struct grower grower = {.charts = charts};
    weld(&grower);
    bool closed = is_closed(&grower);
    TP_ARRAY(struct seed) seeds = {0};
    struct tp_box bounds = tp_box_empty();
    double area = 0;
    TP_EACH (face, charts->faces) {
        face->two_sided &= !closed;
        if (face->area > 0) {
            TP_PUSH(seeds, (struct seed){face->area, (uint32_t)(face - charts->faces.items)});
            area += (double)face->area;
            struct tp_box box = tp_triangle_bounds(&face->triangle);
            tp_box_merge(&bounds, &box);
        }
    }
    TP_SORT(seeds, largest_first);

    /* The second term bounds the rows that a needle of a body would cross. */
    float width = glm_max((float)sqrt(area), glms_vec3_distance(bounds.min, bounds.max) / 2);
    grower.samples_per_metre = SAMPLES_ACROSS / width;
    grower.sample_stamp = tp_alloc(SAMPLE_GRID * SAMPLE_GRID, sizeof(uint32_t));
    TP_EACH (seed, seeds) {
        if (charts->faces.items[seed->face].chart == TP_NO_CHART)
            grow(&grower, seed->face);
    }
    free(seeds.items);
    free(grower.joint_of);
    free(grower.corners);
    free(grower.joint_stamp);
    free(grower.sample_stamp);
}

/* A body that starts with no size, to grow later, is taken at its plain scale. */
static vec3s scale_of(const struct tp_body *body)
{
    mat4s matrix = tp_body_matrix_at(body, 0);
    vec3s scale;
    int vanished = 0;
    for (int axis = 0; axis < 3; axis++) {
        scale.raw[axis] = glms_vec3_norm(glms_vec3(matrix.col[axis]));
        vanished += scale.raw[axis] < THINNEST_SCALE;
    }
    if (vanished > 1)
        scale = glms_vec3_abs(body->object->scale);
    return glms_vec3_maxv(scale, glms_vec3_broadcast(THINNEST_SCALE));
}

static void add_faces(struct tp_charts *charts, const struct tp_body *body)
{
    struct tp_pose rest;
    if (charts->deforms)
        tp_figure_pose_at_rest(body->figure, &rest);
    for (size_t index = 0; index < body->part_count; index++) {
        struct tp_part part = body->parts[index];
        if (charts->deforms)
            part.mesh = tp_figure_mesh(body->figure, &rest, index);
        for (size_t i = 0; i < tp_mesh_triangle_count(part.mesh); i++)
            TP_PUSH(charts->faces, make_face(&part, i, charts->scale));
    }
    if (charts->deforms)
        tp_pose_finish(&rest);
}

static void destroy_charts(void *value)
{
    struct tp_charts *charts = value;
    free(charts->faces.items);
    free(charts->list.items);
    free(charts->members.items);
    free(charts);
}

const struct tp_charts *tp_charts_of(struct tp_cache *cache, const struct tp_body *body)
{
    vec3s scale = scale_of(body);
    struct tp_hasher hasher = tp_hasher_start("charts");
    bool deforms = tp_body_plays(body);
    TP_HASH(&hasher, *(deforms ? &body->figure->choices : &body->key));
    TP_HASH(&hasher, scale);
    for (size_t i = 0; i < body->part_count; i++)
        TP_HASH(&hasher, body->parts[i].surface.double_sided);
    struct tp_digest key = tp_hasher_end(&hasher);
    struct tp_charts *charts = tp_cache_find(cache, &key);
    if (charts)
        return charts;

    charts = TP_NEW(struct tp_charts);
    *charts = (struct tp_charts){.key = key, .scale = scale, .deforms = deforms};
    add_faces(charts, body);
    cut(charts);
    size_t bytes = charts->faces.room * (sizeof(struct tp_chart_face) + sizeof(uint32_t)) +
                   charts->list.room * sizeof(struct tp_chart);
    return tp_cache_add(cache, &key, (struct tp_cache_item){charts, bytes, destroy_charts});
}
