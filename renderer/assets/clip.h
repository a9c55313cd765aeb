/* A model's nodes at a moment of its clips. */
#pragma once

#include "renderer/assets/model.h"

static inline struct tp_trs tp_trs_identity(void)
{
    return (struct tp_trs){.scale = {{1, 1, 1}}, .rotation = {{0, 0, 0, 1}}};
}

mat4s tp_trs_matrix(const struct tp_trs *trs);
/* The floats in one of the channel's values. */
size_t tp_clip_channel_width(const struct tp_model *model, const struct tp_clip_channel *channel);

/* It has no padding, so it can be hashed. */
struct tp_moment {
    int clips[2];   /* TP_NONE is the rest pose */
    float times[2]; /* within each clip */
    float blend;    /* the share of the second */
};

struct tp_skeleton {
    mat4s *matrices; /* from each node's space to the model's */
    float *weights;  /* laid out as the model's */
};

void tp_skeleton_init(struct tp_skeleton *skeleton, const struct tp_model *model,
                      const struct tp_moment *moment);
void tp_skeleton_finish(struct tp_skeleton *skeleton);
