/* An open device: what it can do, what is kept on it, and the state of the frame in hand. */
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
    bool float_targets; /* which can be filtered too */
    bool copies_images;
    bool debug_groups;
    bool invalidates; /* by glInvalidateFramebuffer */
    bool discards;    /* by EXT_discard_framebuffer */
    bool reset_status;
    bool disjoint_flag;
    /* llvmpipe compiles its own MSAA resolve anew in each process, which takes as long as a frame.
     * A shader of ours comes from its disk cache. */
    bool resolves_by_shader;
    /* A shader can read the pixel that it writes. Only llvmpipe is known to round that as it does a
     * blend. */
    bool fetches;
    bool relays_uniforms; /* see relay.h */
    int timer_bits;       /* 0 where there are no timer queries to believe */
    int max_samples;
    int max_size; /* of a texture or a target */
};

/* The work done since the graph last zeroed it. */
struct tp_tally {
    size_t draws;
    size_t triangles;
    size_t programs; /* that were compiled */
};

struct tp_gpu {
    struct tp_device device;
    struct tp_capabilities capabilities;
    const char *renderer; /* the driver's own words */
    const char *vendor;
    const char *version;
    struct tp_cache *cache; /* programs, textures, meshes and targets */
    GLuint stream_buffers[2];
    GLuint instance_buffer;
    unsigned enabled_attributes;
    unsigned instanced_attributes;
    bool lost;

    const struct tp_tier *tier;
    const struct tp_shaders *shaders;
    bool is_brief;  /* the frame is small and stands alone, so programs are made the quickest way */
    uint64_t frame; /* counts from 1 */
    const struct tp_target *bound;
    struct tp_tally tally;
};

bool tp_gpu_init(struct tp_gpu *gpu, const char *device_id, size_t cache_bytes,
                 struct tp_error *error);
void tp_gpu_finish(struct tp_gpu *gpu);

/* Fails with TP_FAULT_NO_DEVICE, and says what the device lacks. */
bool tp_gpu_meets(const struct tp_gpu *gpu, const struct tp_tier *tier, struct tp_error *error);

void tp_gpu_begin(struct tp_gpu *gpu, const struct tp_tier *tier, const struct tp_shaders *shaders,
                  bool is_brief);
/* Names the calls that follow, for a graphics debugger, until it is called with NULL. */
void tp_gpu_label(const struct tp_gpu *gpu, const char *name);
/* Returns once the device has drawn all that it was given. */
void tp_gpu_wait(void);
/* Reports a GL error or a lost context. */
bool tp_gpu_check(struct tp_gpu *gpu, struct tp_error *error);
