/* Textures, and how a draw samples them. */
#pragma once

#include "renderer/assets/picture.h"
#include "renderer/gpu/gpu.h"

/* Zero is bilinear and clamped. */
struct tp_sampling {
    GLenum wrap[2];
    bool nearest;
    bool mipmaps; /* of a picture */
    bool compare; /* of depth, through a shadow sampler */
};

#define TP_TILED .wrap = {GL_REPEAT, GL_REPEAT}

struct tp_texture {
    GLuint name;
    int width;
    int height;
    bool has_mipmaps;
    bool compares;
    bool multisampled;
};

/* The picture on the device. It is resampled where the tier or the device can't take its size. */
struct tp_texture *tp_texture_of(struct tp_gpu *gpu, const struct tp_picture *picture);
/* Binds to the active unit. GLES 2.0 has no sampler objects, so this sets the texture's state. */
void tp_texture_bind(struct tp_texture *texture, const struct tp_sampling *sampling);
