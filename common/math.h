/* Vector maths by value, from cglm, with the boxes and seeded randomness that it lacks. */
#pragma once

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>

#include <cglm/struct/mat3.h>
#include <cglm/struct/mat4.h>
#include <cglm/struct/vec2.h>

#define TP_TAU 6.283185307179586
#define TP_TAU_F 6.2831853F

static inline vec2s tp_vec2(float x, float y)
{
    return (vec2s){{x, y}};
}

static inline vec3s tp_vec3(float x, float y, float z)
{
    return (vec3s){{x, y, z}};
}

/* a + b * scale */
static inline vec3s tp_vec3_step(vec3s a, vec3s b, float scale)
{
    return glms_vec3_add(a, glms_vec3_scale(b, scale));
}

/* A point as seen from above. */
static inline vec2s tp_plan(vec3s point)
{
    return tp_vec2(point.x, point.z);
}

static inline vec3s tp_transform_point(const mat4s *matrix, vec3s point)
{
    return glms_mat4_mulv3(*matrix, point, 1);
}

/* The matrix that carries normals: the cofactors, which exist even where a scale is zero. */
static inline mat3s tp_normal_matrix(const mat4s *matrix)
{
    mat3s basis = glms_mat4_pick3(*matrix);
    mat3s result;
    float largest = FLT_MIN;
    for (int i = 0; i < 3; i++) {
        result.col[i] = glms_vec3_cross(basis.col[(i + 1) % 3], basis.col[(i + 2) % 3]);
        largest = fmaxf(largest, glms_vec3_max(glms_vec3_abs(result.col[i])));
    }
    return glms_mat3_scale(result, copysignf(1 / largest, glms_mat3_det(basis)));
}

/* By how much it scales a length, on average. */
static inline float tp_mean_scale(const mat4s *matrix)
{
    return cbrtf(fabsf(glms_mat3_det(glms_mat4_pick3(*matrix))));
}

static inline bool tp_is_mirror(const mat4s *matrix)
{
    return glms_mat3_det(glms_mat4_pick3(*matrix)) < 0;
}

/* The cubic that has these values and slopes at a `share` of 0 and of 1. */
static inline float tp_hermite(float from, float from_slope, float to, float to_slope, float share)
{
    float rest = 1 - share;
    return rest * rest * ((1 + 2 * share) * from + share * from_slope) +
           share * share * ((1 + 2 * rest) * to - rest * to_slope);
}

/* The fraction of a cycle reached, taken in double so that it is as fine after a day as at 0. */
static inline float tp_phase(double cycles)
{
    return (float)(cycles - floor(cycles));
}

struct tp_box {
    vec3s min;
    vec3s max;
};

static inline struct tp_box tp_box_empty(void)
{
    return (struct tp_box){glms_vec3_broadcast(FLT_MAX), glms_vec3_broadcast(-FLT_MAX)};
}

static inline bool tp_box_is_empty(const struct tp_box *box)
{
    return box->min.x > box->max.x;
}

static inline void tp_box_merge(struct tp_box *box, const struct tp_box *other)
{
    box->min = glms_vec3_minv(box->min, other->min);
    box->max = glms_vec3_maxv(box->max, other->max);
}

static inline void tp_box_add(struct tp_box *box, vec3s point)
{
    tp_box_merge(box, &(struct tp_box){point, point});
}

static inline void tp_box_grow(struct tp_box *box, float margin)
{
    *box = (struct tp_box){glms_vec3_subs(box->min, margin), glms_vec3_adds(box->max, margin)};
}

static inline vec3s tp_box_center(const struct tp_box *box)
{
    return glms_vec3_center(box->min, box->max);
}

static inline vec3s tp_box_corner(const struct tp_box *box, int index)
{
    return tp_vec3(index & 1 ? box->max.x : box->min.x, index & 2 ? box->max.y : box->min.y,
                   index & 4 ? box->max.z : box->min.z);
}

/* The squared distance from a point to the box; 0 inside it. */
static inline float tp_box_distance2(const struct tp_box *box, vec3s point)
{
    return glms_vec3_distance2(point, glms_vec3_minv(glms_vec3_maxv(point, box->min), box->max));
}

/* Each axis adds its least and its greatest, in the order of tp_transform_point. */
static inline struct tp_box tp_box_transform(const struct tp_box *box, const mat4s *matrix)
{
    if (tp_box_is_empty(box))
        return tp_box_empty();
    vec4s min = matrix->col[3];
    vec4s max = min;
    for (int axis = 2; axis >= 0; axis--) {
        vec4s low = glms_vec4_scale(matrix->col[axis], box->min.raw[axis]);
        vec4s high = glms_vec4_scale(matrix->col[axis], box->max.raw[axis]);
        min = glms_vec4_add(min, glms_vec4_minv(low, high));
        max = glms_vec4_add(max, glms_vec4_maxv(low, high));
    }
    return (struct tp_box){glms_vec3(min), glms_vec3(max)};
}

/* Scrambles two integers into one. All randomness comes from here, so it is the same anywhere. */
static inline uint32_t tp_mix(uint32_t a, uint32_t b)
{
    uint64_t bits = ((uint64_t)a << 32 | b) + 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return (uint32_t)(bits >> 32);
}

/* The `index`th number of the sequence `seed`, from 0 up to 1. Taking an index, and keeping no
 * state, leaves nothing to a compiler's order of evaluation. */
static inline float tp_random(uint32_t seed, uint32_t index)
{
    return (float)(tp_mix(seed, index) >> 8) / (float)(1 << 24);
}
