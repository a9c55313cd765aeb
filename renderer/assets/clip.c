#include "renderer/assets/clip.h"

#include <string.h>

/* Past this cosine, an arc is too short to tell from its chord. */
static const float straight_cosine = 0.9999F;

struct local_pose {
    struct tp_trs *nodes;
    bool *animated; /* the rest keep their matrices */
    float *weights;
};

static vec4s unit_rotation(vec4s rotation)
{
    float length = glms_vec4_norm(rotation);
    return length > FLT_MIN && isfinite(length) ? glms_vec4_divs(rotation, length)
                                                : tp_trs_identity().rotation;
}

mat4s tp_trs_matrix(const struct tp_trs *trs)
{
    vec4s q = unit_rotation(trs->rotation);
    const vec3s axes[] = {
        {{1 - 2 * (q.y * q.y + q.z * q.z), 2 * (q.x * q.y + q.z * q.w),
          2 * (q.x * q.z - q.y * q.w)}},
        {{2 * (q.x * q.y - q.z * q.w), 1 - 2 * (q.x * q.x + q.z * q.z),
          2 * (q.y * q.z + q.x * q.w)}},
        {{2 * (q.x * q.z + q.y * q.w), 2 * (q.y * q.z - q.x * q.w),
          1 - 2 * (q.x * q.x + q.y * q.y)}},
    };
    mat4s matrix;
    for (int axis = 0; axis < 3; axis++)
        matrix.col[axis] = glms_vec4(glms_vec3_scale(axes[axis], trs->scale.raw[axis]), 0);
    matrix.col[3] = glms_vec4(trs->translation, 1);
    return matrix;
}

/* Along the shorter arc, at a steady rate. */
static vec4s turn_between(vec4s from, vec4s to, float share)
{
    from = unit_rotation(from);
    to = unit_rotation(to);
    float cosine = glms_vec4_dot(from, to);
    float shares[] = {1 - share, share};
    if (fabsf(cosine) < straight_cosine) {
        float angle = acosf(fabsf(cosine));
        for (int i = 0; i < 2; i++)
            shares[i] = sinf(shares[i] * angle) / sinf(angle);
    }
    return glms_vec4_add(glms_vec4_scale(from, shares[0]),
                         glms_vec4_scale(to, cosine < 0 ? -shares[1] : shares[1]));
}

size_t tp_clip_channel_width(const struct tp_model *model, const struct tp_clip_channel *channel)
{
    if (channel->target == TP_CLIP_WEIGHTS)
        return model->nodes.items[channel->node].weight_count;
    return channel->target == TP_CLIP_ROTATION ? 4 : 3;
}

/* The last key that is not later than `time`, or else the first. */
static size_t find_key(const struct tp_clip_channel *channel, float time)
{
    size_t low = 0;
    for (size_t high = channel->key_count; high - low > 1;) {
        size_t middle = low + (high - low) / 2;
        *(channel->times[middle] <= time ? &low : &high) = middle;
    }
    return low;
}

static vec4s as_rotation(const float *values)
{
    return (vec4s){{values[0], values[1], values[2], values[3]}};
}

static void sample(const struct tp_clip_channel *channel, size_t width, float time, float *result)
{
    bool cubic = channel->interpolation == TP_INTERPOLATE_CUBIC;
    size_t stride = cubic ? 3 * width : width;
    size_t key = find_key(channel, time);
    const float *from = channel->values + key * stride + (cubic ? width : 0);
    if (channel->interpolation == TP_INTERPOLATE_STEP || key + 1 == channel->key_count ||
        time <= channel->times[key]) {
        memcpy(result, from, width * sizeof(float));
        return;
    }
    const float *to = from + stride;
    float span = channel->times[key + 1] - channel->times[key];
    float share = (time - channel->times[key]) / span;
    if (cubic) {
        const float *slope_out = from + width;
        const float *slope_in = to - width;
        for (size_t i = 0; i < width; i++)
            result[i] = tp_hermite(from[i], span * slope_out[i], to[i], span * slope_in[i], share);
    } else if (channel->target == TP_CLIP_ROTATION) {
        vec4s rotation = turn_between(as_rotation(from), as_rotation(to), share);
        memcpy(result, rotation.raw, sizeof(rotation.raw));
    } else {
        for (size_t i = 0; i < width; i++)
            result[i] = glm_lerp(from[i], to[i], share);
    }
}

static struct local_pose play(const struct tp_model *model, int index, float time)
{
    struct local_pose pose = {tp_alloc(model->nodes.count, sizeof(*pose.nodes)),
                              tp_alloc(model->nodes.count, sizeof(*pose.animated)),
                              tp_alloc(model->weights.count, sizeof(*pose.weights))};
    for (size_t i = 0; i < model->nodes.count; i++)
        pose.nodes[i] = model->nodes.items[i].rest;
    for (size_t i = 0; i < model->weights.count; i++)
        pose.weights[i] = model->weights.items[i];
    for (size_t i = 0; index != TP_NONE && i < model->clips.items[index].channel_count; i++) {
        const struct tp_clip_channel *channel = &model->clips.items[index].channels[i];
        struct tp_trs *node = &pose.nodes[channel->node];
        float *const targets[] = {
            [TP_CLIP_TRANSLATION] = node->translation.raw,
            [TP_CLIP_ROTATION] = node->rotation.raw,
            [TP_CLIP_SCALE] = node->scale.raw,
            [TP_CLIP_WEIGHTS] = pose.weights + model->nodes.items[channel->node].first_weight,
        };
        sample(channel, tp_clip_channel_width(model, channel), time, targets[channel->target]);
        pose.animated[channel->node] |= channel->target != TP_CLIP_WEIGHTS;
    }
    return pose;
}

static void blend(const struct tp_model *model, struct local_pose *pose,
                  const struct tp_moment *moment)
{
    struct local_pose other = play(model, moment->clips[1], moment->times[1]);
    for (size_t i = 0; i < model->nodes.count; i++) {
        struct tp_trs *node = &pose->nodes[i];
        node->translation =
            glms_vec3_lerp(node->translation, other.nodes[i].translation, moment->blend);
        node->scale = glms_vec3_lerp(node->scale, other.nodes[i].scale, moment->blend);
        node->rotation = turn_between(node->rotation, other.nodes[i].rotation, moment->blend);
        pose->animated[i] |= other.animated[i];
    }
    for (size_t i = 0; i < model->weights.count; i++)
        pose->weights[i] = glm_lerp(pose->weights[i], other.weights[i], moment->blend);
    free(other.nodes);
    free(other.animated);
    free(other.weights);
}

void tp_skeleton_init(struct tp_skeleton *skeleton, const struct tp_model *model,
                      const struct tp_moment *moment)
{
    struct local_pose pose = play(model, moment->clips[0], moment->times[0]);
    if (moment->blend > 0)
        blend(model, &pose, moment);
    mat4s *matrices = tp_alloc(model->nodes.count, sizeof(*matrices));
    for (size_t i = 0; i < model->nodes.count; i++) {
        const struct tp_model_node *node = &model->nodes.items[i];
        mat4s own = pose.animated[i] ? tp_trs_matrix(&pose.nodes[i]) : node->matrix;
        matrices[i] = node->parent == TP_NONE ? own : glms_mat4_mul(matrices[node->parent], own);
    }
    *skeleton = (struct tp_skeleton){matrices, pose.weights};
    free(pose.nodes);
    free(pose.animated);
}

void tp_skeleton_finish(struct tp_skeleton *skeleton)
{
    free(skeleton->matrices);
    free(skeleton->weights);
}
