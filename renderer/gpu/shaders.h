/* The shader files of one request. */
#pragma once

#include "renderer/assets/loader.h"

enum {
    TP_MAX_SHADER_FILES = 256,
    TP_MAX_SHADER_BYTES = 1 << 20,
};

struct tp_shader_file {
    const char *name;
    struct tp_bytes text;
    struct tp_digest digest;
    bool replaced; /* it came with the request */
};

struct tp_shaders {
    struct tp_shader_file files[TP_MAX_SHADER_FILES];
    size_t count;
    struct tp_digest key; /* of all the files */
    struct tp_arena arena;
};

/* A bit for each of the files. */
struct tp_shader_mask {
    uint64_t words[TP_MAX_SHADER_FILES / 64];
};

/* The built-in files, with `replacements` over them. Finish the set whatever the result. */
bool tp_shaders_init(struct tp_shaders *shaders, const struct tp_digest_map *replacements,
                     struct tp_loader *loader, struct tp_error *error);
void tp_shaders_finish(struct tp_shaders *shaders);
/* NULL if there is no such file. */
const struct tp_shader_file *tp_shaders_find(const struct tp_shaders *shaders, const char *name);

/* Returns whether the file is new to the mask. */
bool tp_shader_mask_add(struct tp_shader_mask *mask, const struct tp_shaders *shaders,
                        const struct tp_shader_file *file);
void tp_shader_mask_merge(struct tp_shader_mask *mask, const struct tp_shader_mask *other);
/* Whether each of those files is as it was built in, even if it came with the request. */
bool tp_shaders_are_built_in(const struct tp_shaders *shaders, const struct tp_shader_mask *mask);
/* {name: sha256} */
cJSON *tp_shaders_to_json(const struct tp_shaders *shaders, const struct tp_shader_mask *mask);
