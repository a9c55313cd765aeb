/* Where a dab falls on a body's atlas, with the body in its place and its pose at the dab's time.
 */
#pragma once

#include "renderer/assets/pose.h"
#include "renderer/effects/paint/atlas.h"
#include "renderer/effects/paint/dab.h"

#define TP_ALL_FACES UINT32_MAX

/* A dab on one island; or where the body deforms, on one face of it. The island's own space is
 * metres along its chart's axes, from its origin. Brush space has the dab at its origin, its radius
 * as the unit, and its direction as Z; a wash's keeps the world's axes and its metres. */
struct tp_print {
    const struct tp_island *island;
    uint32_t face;
    struct tp_texels texels; /* that the brush's ball covers */
    mat3s to_brush;
    mat3s from_world;
    vec3s center; /* the dab's */
    float texel;  /* in brush units */
    float rim;
};

/* Set the first three members, and zero the rest. */
struct tp_printer {
    const struct tp_body *body;
    const struct tp_charts *charts;
    const struct tp_paint_atlas *atlas;

    /* Of the last dab. */
    const struct tp_dab *dab;
    TP_ARRAY(struct tp_print) prints;
    mat4s to_world; /* from chart space */
    mat3s to_brush; /* from the world */
    float radius;

    TP_ARRAY(struct tp_triangle) posed; /* the faces in chart space, at `posed_time` */
    double posed_time;
};

/* Lists the prints of a dab, whose direction is not zero. */
void tp_printer_take(struct tp_printer *printer, const struct tp_dab *dab);
void tp_printer_finish(struct tp_printer *printer);

/* From the dab to a place of the atlas at the island's lowest height, in the island's space. */
static inline vec3s tp_print_offset(const struct tp_printer *printer, const struct tp_print *print,
                                    vec2s texel)
{
    float density = printer->atlas->density;
    return glms_vec3_sub(tp_vec3(texel.x / density, texel.y / density, 0), print->center);
}

/* The way that paint arrives at such an offset, as the island's side sees it; then Z's gain by the
 * highest height. */
vec4s tp_print_travel(const struct tp_printer *printer, const struct tp_print *print, vec3s offset);
