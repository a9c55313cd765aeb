/* A scene as its author wrote it, with defaults filled in. The tables in scene.c explain each
 * field; world/ turns it into geometry at a moment in time. */
#pragma once

#include "common/gate/check.h"
#include "common/image/image.h"
#include "renderer/scene/object.h"
#include "renderer/scene/pass.h"

enum {
    TP_SCENE_VERSION = 1,
    TP_MAX_SCENE_VALUES = 2000000, /* since "0," takes forty times its size once parsed */
    TP_MAX_CAMERAS = 256,
};

struct tp_scene {
    const char *schema;
    int version;
    const char *description;
    const char *extend;
    int size[2];
    double time;
    int seed;
    struct tp_color background;
    struct tp_sky sky;
    struct tp_camera camera;
    TP_ARRAY(struct tp_camera) cameras;
    struct tp_sun sun;
    struct tp_ambient ambient;
    struct tp_environment environment;
    struct tp_lights lights;
    struct tp_fog fog;
    bool hdr;
    float exposure;
    enum tp_tonemap tonemap;
    struct tp_materials materials;
    struct tp_uniforms globals;
    struct tp_objects objects;
    struct tp_scene_targets targets;
    struct tp_posts post;
    struct tp_check check;
    struct tp_digest_map assets;
    struct tp_names absent; /* sorted, and in one spelling */
    struct tp_digest_map shaders;
    struct tp_tiers tiers; /* resolved: the built-in ones too */
    _Alignas(max_align_t) char extensions[TP_SCENE_EXTENSION_BYTES];
};

extern const struct tp_table tp_scene_table;

bool tp_scene_parse_text(struct tp_parser *parser, struct tp_bytes text, struct tp_scene *scene,
                         struct tp_error *error);
bool tp_scene_parse(struct tp_parser *parser, const cJSON *json, struct tp_scene *scene,
                    struct tp_error *error);
/* Parses JSON that is, or holds, a scene. Refuses more than TP_MAX_SCENE_VALUES before it starts.
 */
cJSON *tp_scene_read_json(struct tp_bytes text, struct tp_error *error);
