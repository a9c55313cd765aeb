#include "renderer/world/lamp.h"

#include "common/color.h"

bool tp_lamps_add(struct tp_lamps *lamps, const struct tp_lights *lights, const mat4s *matrix,
                  const char *owner, bool moves, struct tp_error *error)
{
    TP_EACH (light, *lights) {
        struct tp_lamp lamp = {*light, owner, moves};
        lamp.light.position = tp_transform_point(matrix, light->position);
        lamp.light.direction = glms_vec3_normalize(glms_mat4_mulv3(*matrix, light->direction, 0));
        if (light->intensity > 0 && glms_vec3_norm(lamp.light.direction) > 0.5F)
            TP_PUSH(*lamps, lamp);
    }
    if (lamps->count <= TP_MAX_LIGHTS)
        return true;
    tp_error_set(error, TP_FAULT_INPUT, "these lights take the scene over the limit of %d",
                 TP_MAX_LIGHTS);
    tp_error_locate(error, "%s/lights", owner);
    return false;
}

static bool is_outside_cone(const struct tp_light *spot, const struct tp_box *box)
{
    vec3s offset = glms_vec3_sub(tp_box_center(box), spot->position);
    float radius = glms_vec3_distance(box->min, box->max) / 2;
    float distance = glms_vec3_norm(offset);
    return distance > radius &&
           acosf(glm_clamp(glms_vec3_dot(offset, spot->direction) / distance, -1, 1)) >
               glm_rad(spot->angle) + asinf(radius / distance);
}

float tp_lamp_strength(const struct tp_lamp *lamp, const struct tp_box *box)
{
    const struct tp_light *light = &lamp->light;
    float distance = sqrtf(tp_box_distance2(box, light->position));
    if (distance >= light->range || (light->type == TP_LIGHT_SPOT && is_outside_cone(light, box)))
        return 0;
    return glms_vec3_max(tp_color_light(light->color, light->intensity)) *
           (light->range - distance) / (1 + distance);
}
