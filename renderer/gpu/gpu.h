/* An open device: what it can do, what is kept on it, and the state of the frame in hand.
 * Failures are sticky, so drawing code needs no checks: after the first, draws do nothing, and the
 * pass runner reports it. */
#pragma once

#include "common/cache.h"
#include "renderer/gpu/device.h"
#include "renderer/gpu/gl.h"
#include "renderer/gpu/shaders.h"
#include "renderer/scene/tier.h"

struct tp_capabilities {
    const char *missing_extension; /* one that every tier needs, or NULL */
    bool gles3;
    bool half_targets;
    bool debug_groups;
    bool reset_status;
    bool disjoint_flag;
    /* llvmpipe compiles its own MSAA resolve anew in each process, which takes as long as a frame.
     * A shader of ours comes from its disk cache. */
    bool resolves_by_shader;
    int timer_bits; /* 0 where there are no timer queries to believe */
    int max_samples;
    int max_size; /* of a texture or a target */
};

/* The work done since the runner last zeroed it. */
struct tp_tally {
    size_t draws;
    size_t triangles;
    bool compiled; /* a program was built, which the time then includes */
    struct tp_shader_mask shaders;
};

struct tp_gpu {
    struct tp_device device;
    struct tp_capabilities capabilities;
    struct tp_cache *cache; /* programs, textures, meshes and targets */
    GLuint stream_buffers[2];
    unsigned enabled_attributes;
    bool lost;

    const struct tp_tier *tier;
    const struct tp_shaders *shaders;
    TP_ARRAY(struct tp_target *) lent_targets;
    struct tp_tally tally;
    bool failed;
    struct tp_error error;
};

bool tp_gpu_init(struct tp_gpu *gpu, const char *device_id, size_t cache_bytes,
                 struct tp_error *error);
void tp_gpu_finish(struct tp_gpu *gpu);

/* Fails with TP_FAULT_NO_DEVICE, and says what the device lacks. */
bool tp_gpu_meets(const struct tp_gpu *gpu, const struct tp_tier *tier, struct tp_error *error);

void tp_gpu_begin(struct tp_gpu *gpu, const struct tp_tier *tier, const struct tp_shaders *shaders);
/* Takes back the lent targets. */
void tp_gpu_end(struct tp_gpu *gpu);
/* Keeps the first failure. */
void tp_gpu_fail(struct tp_gpu *gpu, const struct tp_error *error);
/* Reports a sticky failure, a GL error or a lost context. */
bool tp_gpu_check(struct tp_gpu *gpu, struct tp_error *error);
