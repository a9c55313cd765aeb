/* Cuts a body into charts: patches that lie flat without overlap when seen along one normal. A
 * model's own UVs play no part, since those of game models seldom give each point its own texel. */
#pragma once

#include "renderer/world/tree.h"
#include "renderer/world/triangle.h"
#include "renderer/world/world.h"

/* Everything here is in chart space: the body's own, stretched by its scale at time 0 into metres.
 */
struct tp_chart_face {
    struct tp_triangle triangle;
    vec3s normals[3]; /* the vertices' where the surface is smooth, or else the face's */
    vec3s normal;
    float area;
    uint32_t chart; /* TP_NO_CHART for a face with no area */
    bool two_sided;
};

#define TP_NO_CHART UINT32_MAX

struct tp_chart {
    mat3s axes;           /* across, along and out */
    struct tp_box extent; /* along those axes; it is no longer than it is wide */
    struct tp_box bounds;
    float area;
    bool flat;
    bool two_sided; /* an open sheet whose back is drawn, and so needs paint of its own */
    uint32_t first; /* its faces in `members` */
    uint32_t count;
};

struct tp_charts {
    struct tp_digest key;
    vec3s scale;
    bool deforms;                         /* it is a model that plays, here at rest */
    TP_ARRAY(struct tp_chart_face) faces; /* the triangles of each part in turn */
    TP_ARRAY(struct tp_chart) list;
    TP_ARRAY(uint32_t) members;
    float area; /* both sides of what has two */
};

/* The result belongs to the cache. */
const struct tp_charts *tp_charts_of(struct tp_cache *cache, const struct tp_body *body);

/* A point of chart space along a chart's axes. */
static inline vec3s tp_chart_project(const struct tp_chart *chart, vec3s point)
{
    return tp_vec3(glms_vec3_dot(point, chart->axes.col[0]),
                   glms_vec3_dot(point, chart->axes.col[1]),
                   glms_vec3_dot(point, chart->axes.col[2]));
}
