#include "renderer/effects/paint/wet.h"

#include "renderer/world/motion.h"

/* The crests of waves cover a spot for only a part of the time. */
static const double WAVE_PATIENCE = 10;

/* Unless its floor says, it is a model with a floor under the point and walls all round. A basin
 * that holds the liquid has those too, but reaches past the liquid's edge. */
bool tp_is_sheltered(const struct tp_space *space, const struct tp_liquid *liquid, vec3s point)
{
    static const vec3s sides[] = {{{1, 0, 0}}, {{-1, 0, 0}}, {{0, 0, 1}}, {{0, 0, -1}}};
    struct tp_hit hit;
    if (!tp_space_raycast(space, &(struct tp_cast){{point, tp_vec3(0, -1, 0)}, FLT_MAX, true},
                          &hit))
        return false;
    const struct tp_node *told = tp_node_with_dryness(hit.body->node);
    if (told || !hit.body->figure)
        return told && told->object->dry;
    struct tp_space vessel = *space;
    vessel.only = hit.body->node;
    point.y = glm_max(point.y, liquid->center.y);
    for (size_t i = 0; i < TP_COUNT(sides); i++) {
        if (!tp_space_raycast(&vessel, &(struct tp_cast){{point, sides[i]}, FLT_MAX, true}, &hit))
            return false;
    }
    if (hit.body->moves)
        return true;
    return tp_liquid_covers(liquid, tp_plan(hit.body->bounds.min)) &&
           tp_liquid_covers(liquid, tp_plan(hit.body->bounds.max));
}

bool tp_find_plunge(const struct tp_space *space, const struct tp_liquids *liquids,
                    const struct tp_passage *passage, struct tp_plunge *plunge)
{
    float first = INFINITY;
    double span = passage->end - passage->start;
    TP_EACH (liquid, *liquids) {
        float before = tp_liquid_depth(liquid, passage->from, passage->start);
        float after = tp_liquid_depth(liquid, passage->to, passage->end);
        if (before >= 0 || after < 0)
            continue;
        float share = before / (before - after);
        vec3s position = glms_vec3_lerp(passage->from, passage->to, share);
        if (share >= first || !tp_liquid_covers(liquid, tp_plan(position)) ||
            tp_is_sheltered(space, liquid, position))
            continue;
        first = share;
        plunge->position = position;
        plunge->time = passage->start + span * (double)share;
        plunge->speed = glm_max(passage->from.y - passage->to.y, 0) / (float)span;
    }
    return first <= 1;
}

double tp_wash_seconds(const struct tp_liquid *liquid, const struct tp_body *body)
{
    /* The mask's edge is gone in `washing`, and its last trace in twice that. */
    double seconds = 2 * (double)liquid->washing + 1;
    if (body->moves)
        return TP_MAX_SIMULATED_SECONDS;
    return fmin(liquid->height > 0 ? WAVE_PATIENCE * seconds : seconds, TP_MAX_SIMULATED_SECONDS);
}

bool tp_wash_dab(const struct tp_liquid *liquid, struct tp_box box, int64_t turn, double seconds,
                 struct tp_dab *dab)
{
    vec3s half = tp_vec3(liquid->half_size.x, liquid->height, liquid->half_size.y);
    box.max = glms_vec3_minv(box.max, glms_vec3_add(liquid->center, half));
    half.y = INFINITY;
    box.min = glms_vec3_maxv(box.min, glms_vec3_sub(liquid->center, half));
    /* The mask has whole levels, so a slow wash takes one now and then. */
    double levels = fmin((UINT8_MAX + 1) / 2.0 * seconds / (double)liquid->washing, UINT8_MAX);
    double taken = floor(levels * (double)(turn + 1)) - floor(levels * (double)turn);
    *dab = (struct tp_dab){.position = tp_box_center(&box),
                           .radius = glms_vec3_distance(box.min, box.max) / 2,
                           .direction = tp_vec3(0, -1, 0),
                           .tool = TP_TOOL_WASH,
                           .strength = (float)(taken / UINT8_MAX)};
    return taken > 0 && glms_vec3_min(glms_vec3_sub(box.max, box.min)) >= 0 && dab->radius > 0;
}
