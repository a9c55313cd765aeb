#include "renderer/world/motion.h"

#include <sys/param.h>

#include "common/transform.h"

enum {
    SWEEP_STEPS = 24,
    BOB_SWEEP_STEPS = 6,
};

static const float PITCH = 0.6F;           /* of a bob, against its roll */
static const float OVERSHOOT = 4.0F / 27;  /* the most of a tangent that a spline adds */
static const float RANGE_ROUNDING = 1e-4F; /* relative to a range's coordinates */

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
        vec3s lean = tp_vec3(PITCH * bob_wave(node, time, 0.45), 0, bob_wave(node, time, 0.25));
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

/* Holds every value that tp_track_sample gives. */
static struct tp_box channel_range(const struct tp_track *track, enum tp_channel channel,
                                   vec3s plain)
{
    const struct curve curve = {track, channel};
    const struct tp_keyframe *from = seek(&curve, 0, 1);
    vec3s first = from ? from->values[channel] : plain;
    struct tp_box range = {first, first};
    for (const struct tp_keyframe *to; from && (to = neighbour(&curve, from, 1)); from = to) {
        double span = to->time - from->time;
        vec3s swing = glms_vec3_zero();
        if (track->easing != TP_EASING_STEP && track->easing != TP_EASING_LINEAR && span > 0)
            swing = glms_vec3_add(glms_vec3_abs(tangent(&curve, from, span)),
                                  glms_vec3_abs(tangent(&curve, to, span)));
        vec3s ends[] = {from->values[channel], to->values[channel]};
        tp_box_add(&range, tp_vec3_step(glms_vec3_minv(ends[0], ends[1]), swing, -OVERSHOOT));
        tp_box_add(&range, tp_vec3_step(glms_vec3_maxv(ends[0], ends[1]), swing, OVERSHOOT));
    }
    return range;
}

static float farthest_from_origin(const struct tp_box *box)
{
    return glms_vec3_norm(glms_vec3_maxv(glms_vec3_abs(box->min), glms_vec3_abs(box->max)));
}

/* The farthest that a turn of up to `radians` takes a point on an arm. */
static float chord(float arm, float radians)
{
    return arm * glm_min(radians, 2);
}

/* Holds `box` under every result of pose_of. */
static struct tp_box pose_range(const struct tp_object *object, const struct tp_box *box)
{
    const struct tp_track *track = &object->track;
    struct tp_box scales = channel_range(track, TP_CHANNEL_SCALE, object->scale);
    struct tp_box turns = channel_range(track, TP_CHANNEL_ROTATION, object->rotation);
    struct tp_box places = channel_range(track, TP_CHANNEL_POSITION, object->position);
    struct tp_box range = tp_box_empty();
    for (int i = 0; i < 4; i++)
        tp_box_add(&range,
                   glms_vec3_mul(i & 1 ? box->max : box->min, i & 2 ? scales.max : scales.min));
    float arm = farthest_from_origin(&range);
    if (glms_vec3_eqv(turns.min, turns.max)) {
        mat4s turn = rotation_matrix(turns.min);
        range = tp_box_transform(&range, &turn);
    } else {
        range = (struct tp_box){glms_vec3_broadcast(-arm), glms_vec3_broadcast(arm)};
    }
    if (bobs(object)) {
        tp_box_grow(&range, chord(arm, (1 + PITCH) * glm_rad(object->bob.tilt)));
        range.min.y -= object->bob.height;
        range.max.y += object->bob.height;
    }
    return (struct tp_box){glms_vec3_add(range.min, places.min),
                           glms_vec3_add(range.max, places.max)};
}

/* How far `ride` can take a point that is `arm` from the node's origin. */
static float ride_reach(const struct tp_node *node, float arm)
{
    float reach = 0;
    TP_EACH (liquid, *node->liquids) {
        float lift = 0;
        float slope = 0;
        for (int i = 0; i < TP_SWELL_SINES; i++) {
            float height = fabsf(liquid->swell[i].share) * liquid->height;
            lift += height;
            slope += height * TP_TAU_F * glms_vec2_norm(liquid->swell[i].cycles);
        }
        reach = glm_max(reach, lift + chord(arm, slope * node->object->floating.tilt));
    }
    return reach;
}

static struct tp_box calm_range(const struct tp_node *node, const struct tp_box *box)
{
    struct tp_box range = pose_range(node->object, box);
    tp_box_grow(&range, RANGE_ROUNDING * farthest_from_origin(&range));
    return node->parent ? tp_node_range(node->parent, &range) : range;
}

struct tp_box tp_node_range(const struct tp_node *node, const struct tp_box *box)
{
    struct tp_box range = calm_range(node, box);
    if (floats(node)) {
        struct tp_box arms = calm_range(node, &(struct tp_box){0});
        tp_box_merge(&arms, &range);
        tp_box_grow(&range, ride_reach(node, glms_vec3_distance(arms.min, arms.max)));
    }
    return range;
}
