/* Textures, and how a draw samples them. */
#pragma once

#include "renderer/assets/picture.h"
#include "renderer/gpu/gpu.h"

enum tp_edge {
    TP_EDGE_CLAMP,
    TP_EDGE_REPEAT,
    TP_EDGE_MIRROR,
};

/* Zero is bilinear and clamped. It has no padding, so it can be hashed. */
struct tp_sampling {
    uint8_t edges[2]; /* the tp_edge along U and V */
    bool nearest;
    bool mipmaps;
    bool one_level; /* of the mipmaps, which is half the work, and suits a smooth picture */
    bool compare;   /* of depth, through a shadow sampler */
    bool srgb;      /* GLES 3.0 decodes it before filtering; GLES 2.0 leaves it as it is */
};

#define TP_TILED .edges = {TP_EDGE_REPEAT, TP_EDGE_REPEAT}
#define TP_BILINEAR ((struct tp_sampling){0})
#define TP_NEAREST ((struct tp_sampling){.nearest = true})

struct tp_texture {
    GLuint name;
    int width;
    int height;
    bool has_mipmaps;
    bool compares;
    bool multisampled;
};

/* The picture on the device. It is resampled where the tier or the device can't sample its size so.
 */
struct tp_texture *tp_texture_of(struct tp_gpu *gpu, const struct tp_picture *picture,
                                 const struct tp_sampling *sampling);
/* Binds to the active unit. GLES 2.0 has no sampler objects, so this sets the texture's state. */
void tp_texture_bind(struct tp_texture *texture, const struct tp_sampling *sampling);
