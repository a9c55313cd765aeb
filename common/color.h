/* Between sRGB, in which people pick colours, and linear light. Both go on past 1. */
#pragma once

#include "common/field.h"

static inline float tp_srgb_to_linear(float value)
{
    return value <= 0.04045F ? value / 12.92F : powf((value + 0.055F) / 1.055F, 2.4F);
}

static inline float tp_linear_to_srgb(float value)
{
    return value <= 0.0031308F ? value * 12.92F : 1.055F * powf(value, 1 / 2.4F) - 0.055F;
}

static inline vec3s tp_color_rgb(struct tp_color color)
{
    return tp_vec3(color.r, color.g, color.b);
}

static inline vec3s tp_rgb_to_linear(vec3s rgb)
{
    return tp_vec3(tp_srgb_to_linear(rgb.r), tp_srgb_to_linear(rgb.g), tp_srgb_to_linear(rgb.b));
}

static inline vec3s tp_rgb_to_srgb(vec3s rgb)
{
    return tp_vec3(tp_linear_to_srgb(rgb.r), tp_linear_to_srgb(rgb.g), tp_linear_to_srgb(rgb.b));
}

/* The linear light of a colour at an intensity. */
static inline vec3s tp_color_light(struct tp_color color, float intensity)
{
    return glms_vec3_scale(tp_rgb_to_linear(tp_color_rgb(color)), intensity);
}
