/* Maths that a compiler can spread over vector lanes: no branches, no tables and no calls. It uses
 * only IEEE operations in a fixed order, so every processor gets the same bits. */
#pragma once

#include <stdint.h>
#include <string.h>

#include "common/vectorized.h"

enum {
    TP_MANTISSA_BITS = 23,
    TP_EXPONENT_BIAS = 127
};

TP_LANEWISE int32_t tp_float_bits(float value)
{
    int32_t bits = 0;
    memcpy(&bits, &value, sizeof(bits));
    return bits;
}

TP_LANEWISE float tp_bits_float(int32_t bits)
{
    float value = 0;
    memcpy(&value, &bits, sizeof(value));
    return value;
}

/* A `?:` on floats becomes a branch, since the arm that is not taken could have trapped. */
TP_LANEWISE float tp_lane_select(int condition, float if_true, float if_false)
{
    int32_t mask = -condition;
    return tp_bits_float((tp_float_bits(if_true) & mask) | (tp_float_bits(if_false) & ~mask));
}

/* Floats order as their bits do, as long as one of the two is not negative. */
TP_LANEWISE float tp_lane_max(float a, float b)
{
    int32_t first = tp_float_bits(a);
    int32_t second = tp_float_bits(b);
    return tp_bits_float(first > second ? first : second);
}

TP_LANEWISE float tp_lane_min(float a, float b)
{
    int32_t first = tp_float_bits(a);
    int32_t second = tp_float_bits(b);
    return tp_bits_float(first < second ? first : second);
}

/* For a positive value. Refines a guess at the inverse root, which needs no division. */
TP_LANEWISE float tp_lane_cbrt(float value)
{
    const int32_t inverse_root_bias = 0x54a2fa8c;
    float root = tp_bits_float(inverse_root_bias - (int32_t)((float)tp_float_bits(value) / 3));
#pragma GCC unroll 2
    for (int step = 0; step < 2; step++) {
        float miss = 1 - value * root * (root * root);
        root += root * miss * (1.0F / 3 + 2.0F / 9 * miss);
    }
    return value * root * root;
}

/* For a positive value: the series for atanh, on a mantissa between sqrt(1/2) and sqrt(2). */
TP_LANEWISE float tp_lane_log2(float value)
{
    int32_t exponent = (tp_float_bits(value) - tp_float_bits(0.70710678F)) >> TP_MANTISSA_BITS;
    float mantissa = tp_bits_float(tp_float_bits(value) - exponent * (1 << TP_MANTISSA_BITS));
    float t = (mantissa - 1) / (mantissa + 1);
    float t2 = t * t;
    return (float)exponent +
           t * (2.88539008F + t2 * (0.96179669F + t2 * (0.57707802F + t2 * 0.41219858F)));
}

/* For a power from -127 to 127: the Taylor series, on what rounding to a whole number leaves. */
TP_LANEWISE float tp_lane_exp2(float power)
{
    int32_t biased = (int32_t)(power + (TP_EXPONENT_BIAS + 0.5F));
    float t = power - (float)(biased - TP_EXPONENT_BIAS);
    float tail = 0.05550411F + t * (0.00961813F + t * (0.00133336F + t * 0.00015404F));
    return (1 + t * (0.69314718F + t * (0.24022651F + t * tail))) *
           tp_bits_float(biased << TP_MANTISSA_BITS);
}

/* For a base that is not negative, and an exponent from 0 to 1. */
TP_LANEWISE float tp_lane_pow(float base, float exponent)
{
    return tp_lane_select(base > 0, tp_lane_exp2(exponent * tp_lane_log2(base)), 0);
}
