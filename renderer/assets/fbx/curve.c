#include "renderer/assets/fbx/curve.h"

#include <string.h>

#include "common/math.h"

enum {
    MOST_KEYS = 1 << 22,
    FLAG_CONSTANT = 0x2,
    FLAG_CUBIC = 0x8,
    FLAG_CONSTANT_NEXT = 0x100,
    NUMBERS_IN_STYLE = 4, /* of which the first two are slopes */
};

static float as_finite(double number)
{
    return fabs(number) <= (double)FLT_MAX ? (float)number : 0;
}

static uint32_t as_bits(double number)
{
    return fabs(number) <= UINT32_MAX ? (uint32_t)(int64_t)number : 0;
}

/* Text gives a slope as the integer that has its bits, where a real slope is never that steep. */
static float as_slope(double number, bool is_text)
{
    const double least_bits = 1 << 23;
    if (!is_text || fabs(number) < least_bits)
        return as_finite(number);
    uint32_t bits = as_bits(number);
    float slope = 0;
    memcpy(&slope, &bits, sizeof(slope));
    return as_finite((double)slope);
}

/* Runs of keys share a style. */
static void read_styles(struct tp_fbx_record record, struct tp_fbx_curve *curve)
{
    struct tp_fbx_array flags = tp_fbx_array(record, "KeyAttrFlags", curve->count);
    struct tp_fbx_array runs = tp_fbx_array(record, "KeyAttrRefCount", curve->count);
    struct tp_fbx_array numbers =
        tp_fbx_array(record, "KeyAttrDataFloat", NUMBERS_IN_STYLE * curve->count);
    size_t next = 0;
    for (size_t style = 0; style < flags.count && style < runs.count; style++) {
        uint32_t bits = as_bits(flags.items[style]);
        for (uint32_t left = as_bits(runs.items[style]); left && next < curve->count; left--) {
            struct tp_fbx_key *key = &curve->items[next++];
            if (bits & FLAG_CONSTANT) {
                key->span = bits & FLAG_CONSTANT_NEXT ? TP_FBX_SPAN_JUMP : TP_FBX_SPAN_HOLD;
            } else if (bits & FLAG_CUBIC && NUMBERS_IN_STYLE * (style + 1) <= numbers.count) {
                key->span = TP_FBX_SPAN_CUBIC;
                for (size_t end = 0; end < 2; end++)
                    key->slopes[end] =
                        as_slope(numbers.items[NUMBERS_IN_STYLE * style + end], !record.word_size);
            }
        }
    }
    free(flags.items);
    free(runs.items);
    free(numbers.items);
}

struct tp_fbx_curve tp_fbx_curve_read(struct tp_fbx_record record)
{
    struct tp_fbx_curve curve = {0};
    struct tp_fbx_array times = tp_fbx_array(record, "KeyTime", MOST_KEYS);
    struct tp_fbx_array values = tp_fbx_array(record, "KeyValueFloat", MOST_KEYS);
    for (size_t i = 0; i < times.count && i < values.count; i++) {
        double time = fabs(times.items[i]) <= (double)INT64_MAX ? times.items[i] / TP_FBX_TICKS : 0;
        TP_PUSH(curve, (struct tp_fbx_key){i ? fmax(time, curve.items[i - 1].time) : time,
                                           as_finite(values.items[i])});
    }
    free(times.items);
    free(values.items);
    read_styles(record, &curve);
    return curve;
}

float tp_fbx_curve_at(const struct tp_fbx_curve *curve, double time, float fallback)
{
    if (!curve->count)
        return fallback;
    size_t low = 0;
    for (size_t high = curve->count; high - low > 1;) {
        size_t middle = low + (high - low) / 2;
        *(curve->items[middle].time <= time ? &low : &high) = middle;
    }
    const struct tp_fbx_key *from = &curve->items[low];
    if (low + 1 == curve->count || time <= from->time || from->span == TP_FBX_SPAN_HOLD)
        return from->value;
    const struct tp_fbx_key *to = from + 1;
    float length = (float)(to->time - from->time);
    float share =
        from->span == TP_FBX_SPAN_JUMP ? 1 : (float)((time - from->time) / (to->time - from->time));
    if (from->span != TP_FBX_SPAN_CUBIC)
        return from->value + share * (to->value - from->value);
    return tp_hermite(from->value, from->slopes[0] * length, to->value, from->slopes[1] * length,
                      share);
}
