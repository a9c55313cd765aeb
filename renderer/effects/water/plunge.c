/* Finds when bodies fell in, from their keyframes, at times on a fixed lattice. */
#include "renderer/effects/water/water.h"
#include "renderer/world/motion.h"

enum {
    SAMPLES_A_SECOND = 16,
    HALVINGS = 10,
};

static const double instant = 0.005;
/* Metres a second. Anything slower is lowered in, and makes no splash. */
static const float least_speed = 0.75F;

static bool travels(const struct tp_node *node)
{
    for (; node; node = node->parent) {
        if (tp_track_sets(&node->object->track, TP_CHANNEL_POSITION))
            return true;
    }
    return false;
}

static struct tp_box box_at(const struct tp_body *body, double time)
{
    mat4s pose = tp_body_matrix_at(body, time);
    return tp_box_transform(&body->local_bounds, &pose);
}

static vec3s foot_at(const struct tp_body *body, double time)
{
    struct tp_box box = box_at(body, time);
    return tp_vec3(tp_box_center(&box).x, box.min.y, tp_box_center(&box).z);
}

static bool is_wet(const struct tp_body *body, const struct tp_liquid *liquid, double time)
{
    return tp_liquid_depth(liquid, foot_at(body, time), time) > 0;
}

static void add_entry(struct tp_plunges *plunges, const struct tp_body *body,
                      const struct tp_liquid *liquid, double dry, double wet)
{
    for (int i = 0; i < HALVINGS; i++) {
        double middle = (dry + wet) / 2;
        *(is_wet(body, liquid, middle) ? &wet : &dry) = middle;
    }
    /* Measured before it touches, since a jump between keyframes is no speed at all. */
    float speed = (foot_at(body, dry - instant).y - foot_at(body, dry).y) / (float)instant;
    vec3s foot = foot_at(body, wet);
    struct tp_box box = box_at(body, wet);
    vec2s size = tp_rect_size(tp_rect_of(&box));
    foot.y = liquid->center.y;
    if (speed > least_speed && tp_liquid_covers(liquid, tp_plan(foot)))
        TP_PUSH(*plunges, (struct tp_plunge){foot, sqrtf(size.x * size.y) / 2, speed, wet});
}

void tp_add_plunges(struct tp_frame *frame, const struct tp_basin *basin)
{
    int64_t first =
        llrint(floor((frame->time - (double)basin->water->splashes.duration) * SAMPLES_A_SECOND));
    int64_t last = llrint(ceil(frame->time * SAMPLES_A_SECOND));
    TP_EACH (body, frame->world.bodies) {
        if (!body->moves || !travels(body->node))
            continue;
        bool was_wet = true;
        for (int64_t i = first; i <= last; i++) {
            double time = (double)i / SAMPLES_A_SECOND;
            bool wet = is_wet(body, basin->liquid, time);
            if (wet && !was_wet)
                add_entry(&frame->plunges, body, basin->liquid, time - 1.0 / SAMPLES_A_SECOND,
                          time);
            was_wet = wet;
        }
    }
}
