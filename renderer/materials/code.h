/* A scene's own shaders, from their text, their files or the library. */
#pragma once

#include "renderer/graph/graph.h"
#include "renderer/materials/language/translate.h"
#include "renderer/scene/uniform.h"

/* Before the name of a file of the shader tree. */
#define TP_LIBRARY_PREFIX "tidepool:"

/* A shader as one material or pass of the scene has it. */
struct tp_scene_shader {
    const char *pointer; /* of that material or pass */
    enum tp_language language;
    struct tp_code code;
    struct tp_code features;
    const struct tp_translation *translation;
};

/* What a frame gives its scene's shaders. */
struct tp_code_context {
    struct tp_arena *arena;
    struct tp_graph *graph;
    struct tp_loader *loader;
    const struct tp_shaders *shaders;
    const struct tp_uniforms *globals;
    double time;
    bool es100;
    /* Optional. It gets a sampler's string first, and leaves `target` NULL for a picture's path. */
    bool (*find_target)(void *owner, const char *name, struct tp_pass **target,
                        struct tp_error *error);
    void *owner;
    TP_ARRAY(const struct tp_scene_shader *) loaded;
    void *pictures; /* a search tree of those in `picture_bytes` */
    size_t picture_bytes;
};

void tp_code_context_finish(struct tp_code_context *context);

struct tp_code_spec {
    enum tp_language language;
    const char *source; /* one of these two */
    const char *path;
    const char *name;    /* what errors call `source` */
    const char *pointer; /* of what has the fields `source`, and `file` or a material's `shader` */
    const char *field;   /* in place of those, for a shader that an effect's file brings */
};

/* The arena owns the result. Its translation is cached, by the digests of its files. */
const struct tp_scene_shader *tp_code_load(struct tp_code_context *context,
                                           const struct tp_code_spec *spec, struct tp_error *error);
/* [{"pointer", "shader", "parameters"}], of those loaded so far that are in this language. */
cJSON *tp_loaded_code_to_json(const struct tp_code_context *context, enum tp_language language);
