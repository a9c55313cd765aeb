#include "renderer/world/motion.h"

#include <sys/param.h>

#include "common/transform.h"

enum {
    SWEEP_STEPS = 24,
    BOB_SWEEP_STEPS = 6,
};

/* One channel of a track. Keyframes that do not set it are passed over. */
struct curve {
    const struct tp_track *track;
    enum tp_channel channel;
};

static const struct tp_keyframe *first_key(const struct tp_track *track)
{
    return track->keyframes.items;
}

static const struct tp_keyframe *last_key(const struct tp_track *track)
{
    return track->keyframes.items + track->keyframes.count - 1;
}

/* The nearest keyframe of the curve from `index` on, in the direction of `step`; or NULL. */
static const struct tp_keyframe *seek(const struct curve *curve, ptrdiff_t index, int step)
{
    for (; index >= 0 && index < (ptrdiff_t)curve->track->keyframes.count; index += step) {
        if (first_key(curve->track)[index].has[curve->channel])
            return &first_key(curve->track)[index];
    }
    return NULL;
}

static const struct tp_keyframe *neighbour(const struct curve *curve, const struct tp_keyframe *key,
                                           int step)
{
    return seek(curve, key - first_key(curve->track) + step, step);
}

/* The change in value and in time from `key` to its neighbour. At the end of a loop the curve goes
 * on as it does from the other end; at the end of any other track, nothing changes. */
static vec3s stride(const struct curve *curve, const struct tp_keyframe *key, int step,
                    double *seconds)
{
    const struct tp_track *track = curve->track;
    const struct tp_keyframe *other = neighbour(curve, key, step);
    if (!other && track->loop) {
        key = seek(curve, step > 0 ? 0 : (ptrdiff_t)track->keyframes.count - 1, step);
        other = key ? neighbour(curve, key, step) : NULL;
    }
    *seconds = other ? other->time - key->time : 0;
    return other ? glms_vec3_sub(other->values[curve->channel], key->values[curve->channel])
                 : glms_vec3_zero();
}

/* Catmull-Rom's tangent, as change over `span` seconds. Beside a pause it is zero, so that a pause
 * stays still. */
static vec3s tangent(const struct curve *curve, const struct tp_keyframe *key, double span)
{
    double ahead = 0;
    double behind = 0;
    vec3s next = stride(curve, key, 1, &ahead);
    vec3s previous = stride(curve, key, -1, &behind);
    if (glms_vec3_eq(next, 0) || glms_vec3_eq(previous, 0))
        return glms_vec3_zero();
    return glms_vec3_scale(glms_vec3_sub(next, previous), (float)(span / (ahead - behind)));
}

static double time_in_track(const struct tp_track *track, double time)
{
    double start = first_key(track)->time;
    double length = last_key(track)->time - start;
    if (!track->loop || length <= 0)
        return time;
    double into = fmod(time - start, length);
    return start + (into < 0 ? into + length : into);
}

static ptrdiff_t keys_reached(const struct tp_track *track, double time)
{
    size_t low = 0;
    for (size_t high = track->keyframes.count; low < high;) {
        size_t middle = (low + high) / 2;
        if (first_key(track)[middle].time <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return (ptrdiff_t)low;
}

vec3s tp_track_sample(const struct tp_track *track, enum tp_channel channel, double time,
                      vec3s plain)
{
    if (!track->keyframes.count)
        return plain;
    const struct curve curve = {track, channel};
    time = time_in_track(track, time);
    ptrdiff_t reached = keys_reached(track, time);
    const struct tp_keyframe *from = seek(&curve, reached - 1, -1);
    const struct tp_keyframe *to = seek(&curve, reached, 1);
    if (!from)
        return to ? to->values[channel] : plain;
    if (!to || track->easing == TP_EASING_STEP)
        return from->values[channel];

    double span = to->time - from->time;
    float t = (float)((time - from->time) / span);
    if (track->easing == TP_EASING_LINEAR)
        return glms_vec3_lerp(from->values[channel], to->values[channel], t);
    vec3s value = glms_vec3_lerp(from->values[channel], to->values[channel], t * t * (3 - 2 * t));
    value = tp_vec3_step(value, tangent(&curve, from, span), t * (1 - t) * (1 - t));
    return tp_vec3_step(value, tangent(&curve, to, span), t * t * (t - 1));
}

void tp_track_hash(const struct tp_track *track, struct tp_hasher *hasher)
{
    TP_HASH(hasher, track->keyframes.count);
    TP_HASH(hasher, track->easing);
    TP_HASH(hasher, track->loop);
    TP_EACH (key, track->keyframes) {
        TP_HASH(hasher, key->time);
        TP_HASH(hasher, key->values);
        TP_HASH(hasher, key->has);
    }
}

bool tp_track_sets(const struct tp_track *track, enum tp_channel channel)
{
    return seek(&(struct curve){track, channel}, 0, 1) != NULL;
}

bool tp_track_varies(const struct tp_track *track)
{
    for (enum tp_channel channel = 0; channel < TP_CHANNEL_COUNT; channel++) {
        const struct curve curve = {track, channel};
        const struct tp_keyframe *first = seek(&curve, 0, 1);
        for (const struct tp_keyframe *key = first; key; key = neighbour(&curve, key, 1)) {
            if (!glms_vec3_eqv(key->values[channel], first->values[channel]))
                return true;
        }
    }
    return false;
}

static bool bobs(const struct tp_object *object)
{
    return object->bob.enabled && (object->bob.height > 0 || object->bob.tilt > 0);
}

/* What a floating group carries rides with that. */
static bool floats(const struct tp_node *node)
{
    if (!node->object->floating.enabled)
        return false;
    for (const struct tp_node *group = node->parent; group; group = group->parent) {
        if (group->object->floating.enabled)
            return false;
    }
    return tp_liquids_move(node->liquids);
}

bool tp_node_moves(const struct tp_node *node)
{
    return bobs(node->object) || floats(node) || tp_track_varies(&node->object->track);
}

/* Z first, then X, then Y. */
static mat4s rotation_matrix(vec3s degrees)
{
    if (glms_vec3_eq(degrees, 0))
        return glms_mat4_identity();
    for (int axis = 0; axis < 3; axis++)
        degrees.raw[axis] = glm_rad(remainderf(degrees.raw[axis], 360));
    return glms_euler_yxz(degrees);
}

static float bob_wave(const struct tp_node *node, double time, double lead)
{
    double cycles = time / node->object->bob.period + (double)tp_random(node->seed, 0) + lead;
    return sinf(TP_TAU_F * tp_phase(cycles));
}

/* From the node's space to its group's, in a calm. */
static mat4s pose_of(const struct tp_node *node, double time)
{
    const struct tp_object *object = node->object;
    const struct tp_track *track = &object->track;
    vec3s position = tp_track_sample(track, TP_CHANNEL_POSITION, time, object->position);
    mat4s pose =
        rotation_matrix(tp_track_sample(track, TP_CHANNEL_ROTATION, time, object->rotation));
    if (bobs(object)) {
        /* On a passing wave, the slope leads the height by a quarter of a cycle. */
        vec3s lean = tp_vec3(0.6F * bob_wave(node, time, 0.45), 0, bob_wave(node, time, 0.25));
        pose = glms_mat4_mul(rotation_matrix(glms_vec3_scale(lean, object->bob.tilt)), pose);
        position.y += object->bob.height * bob_wave(node, time, 0);
    }
    pose = glms_scale(pose, tp_track_sample(track, TP_CHANNEL_SCALE, time, object->scale));
    pose.col[3] = glms_vec4(position, 1);
    return pose;
}

static mat4s ride(const struct tp_node *node, mat4s matrix, double time)
{
    vec3s origin = glms_vec3(matrix.col[3]);
    const struct tp_liquid *liquid = tp_liquid_nearest(node->liquids, origin);
    if (!liquid)
        return matrix;
    vec3s swell = tp_liquid_swell(liquid, tp_plan(origin), time);
    vec2s slope = glms_vec2_scale(tp_plan(swell), node->object->floating.tilt);
    float steepness = glms_vec2_norm(slope);
    if (steepness > FLT_EPSILON)
        matrix = glms_mat4_mul(glms_rotate_make(atanf(steepness), tp_vec3(-slope.y, 0, slope.x)),
                               matrix);
    matrix.col[3] = glms_vec4(tp_vec3(origin.x, origin.y + swell.y, origin.z), 1);
    return matrix;
}

mat4s tp_node_place(const struct tp_node *node, const mat4s *group, double time)
{
    mat4s matrix = group ? glms_mat4_mul(*group, pose_of(node, time)) : pose_of(node, time);
    return floats(node) ? ride(node, matrix, time) : matrix;
}

mat4s tp_node_matrix(const struct tp_node *node, double time)
{
    if (!node->parent)
        return tp_node_place(node, NULL, time);
    mat4s group = tp_node_matrix(node->parent, time);
    return tp_node_place(node, &group, time);
}

void tp_node_hash(const struct tp_node *node, struct tp_hasher *hasher)
{
    for (; node; node = node->parent) {
        const struct tp_object *object = node->object;
        bool flags[] = {bobs(object), floats(node), node->parent != NULL};
        TP_HASH(hasher, flags);
        TP_HASH(hasher, object->position);
        TP_HASH(hasher, object->rotation);
        TP_HASH(hasher, object->scale);
        tp_track_hash(&object->track, hasher);
        if (bobs(object)) {
            TP_HASH(hasher, node->seed);
            TP_HASH(hasher, object->bob.height);
            TP_HASH(hasher, object->bob.tilt);
            TP_HASH(hasher, object->bob.period);
        }
        if (floats(node)) {
            TP_HASH(hasher, object->floating.tilt);
            tp_liquids_hash(node->liquids, hasher);
        }
    }
}

static void sweep_at(const struct tp_node *node, const struct tp_box *box, double time,
                     struct tp_box *swept)
{
    mat4s pose = pose_of(node, time);
    struct tp_box placed = tp_box_transform(box, &pose);
    tp_box_merge(swept, &placed);
}

struct tp_box tp_node_sweep(const struct tp_node *node, const struct tp_box *box)
{
    const struct tp_track *track = &node->object->track;
    struct tp_box swept = tp_box_empty();
    sweep_at(node, box, 0, &swept);
    for (int i = 1; bobs(node->object) && i < BOB_SWEEP_STEPS; i++)
        sweep_at(node, box, node->object->bob.period * i / BOB_SWEEP_STEPS, &swept);
    size_t keys = track->keyframes.count;
    /* Each key of a short track, and times between them, where a turn or a spline swings wide. */
    for (size_t i = 0; keys > 1 && i < SWEEP_STEPS; i++) {
        double length = last_key(track)->time - first_key(track)->time;
        double share = ((double)i + 0.99) / SWEEP_STEPS;
        sweep_at(node, box, first_key(track)->time + length * share, &swept);
        if (i < keys)
            sweep_at(node, box,
                     first_key(track)[i * (keys - 1) / (MIN(keys, SWEEP_STEPS) - 1)].time, &swept);
    }
    return node->parent ? tp_node_sweep(node->parent, &swept) : swept;
}
