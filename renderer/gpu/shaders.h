/* The shader files of one request, and their assembly into source that a driver can compile. */
#pragma once

#include "renderer/assets/loader.h"

enum {
    TP_MAX_SHADER_FILES = 128,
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

void tp_shader_mask_merge(struct tp_shader_mask *mask, const struct tp_shader_mask *other);
/* {name: sha256} */
cJSON *tp_shaders_to_json(const struct tp_shaders *shaders, const struct tp_shader_mask *mask);

struct tp_source_line {
    const struct tp_shader_file *file;
    int number;
};

/* Assembled text, which remembers where each line came from. Zero is empty. */
struct tp_source {
    struct tp_buffer text;
    TP_ARRAY(struct tp_source_line) lines;
    struct tp_shader_mask used;
};

/* Adds one line that belongs to no file. */
void tp_source_add_line(struct tp_source *source, const char *start, const char *end);
/* Adds a file, and in place of each `#include "name"` that file, once. `guest`, if not NULL, is a
 * scene's own code: it stands for `#include "guest"`. */
bool tp_source_include(struct tp_source *source, const struct tp_shaders *shaders, const char *name,
                       const struct tp_shader_file *guest, struct tp_error *error);
/* Rejects the source with a compiler's log, whose line numbers become the files' own. */
void tp_source_reject(const struct tp_source *source, const char *log, struct tp_error *error);
void tp_source_finish(struct tp_source *source);
