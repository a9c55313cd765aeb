#include "renderer/world/liquid.h"

vec3s tp_liquid_swell(const struct tp_liquid *liquid, vec2s place, double time)
{
    vec3s sum = glms_vec3_zero();
    for (int i = 0; i < TP_SWELL_SINES && liquid->height > 0; i++) {
        const struct tp_sine *sine = &liquid->swell[i];
        float angle = TP_TAU_F * tp_phase((double)glms_vec2_dot(sine->cycles, place) -
                                          time / (double)sine->period);
        vec2s slope = glms_vec2_scale(sine->cycles, TP_TAU_F * cosf(angle));
        sum =
            tp_vec3_step(sum, tp_vec3(slope.x, sinf(angle), slope.y), sine->share * liquid->height);
    }
    return sum;
}

float tp_liquid_depth(const struct tp_liquid *liquid, vec3s point, double time)
{
    return liquid->center.y + tp_liquid_swell(liquid, tp_plan(point), time).y - point.y;
}

bool tp_liquid_covers(const struct tp_liquid *liquid, vec2s place)
{
    vec2s offset = glms_vec2_sub(place, tp_plan(liquid->center));
    return fabsf(offset.x) <= liquid->half_size.x && fabsf(offset.y) <= liquid->half_size.y;
}

const struct tp_liquid *tp_liquid_nearest(const struct tp_liquids *liquids, vec3s point)
{
    const struct tp_liquid *nearest = NULL;
    TP_EACH (liquid, *liquids) {
        if (tp_liquid_covers(liquid, tp_plan(point)) &&
            (!nearest || fabsf(liquid->center.y - point.y) < fabsf(nearest->center.y - point.y)))
            nearest = liquid;
    }
    return nearest;
}

bool tp_liquids_move(const struct tp_liquids *liquids)
{
    TP_EACH (liquid, *liquids) {
        if (liquid->height > 0)
            return true;
    }
    return false;
}

void tp_liquids_hash(const struct tp_liquids *liquids, struct tp_hasher *hasher)
{
    TP_HASH(hasher, liquids->count);
    TP_EACH (liquid, *liquids)
        TP_HASH(hasher, *liquid);
}
