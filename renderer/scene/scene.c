#include "renderer/scene/scene.h"

#include <string.h>

#include "common/json.h"

#define TP_OWNER struct tp_scene
static struct tp_field scene_fields[TP_MAX_FIELDS] = {
    {.name = "$schema",
     .type = TP_FIELD_TEXT,
     .offset = offsetof(TP_OWNER, schema),
     .help = "For editors that complete and check JSON."},
    TP_FIELD(version, "1", "The scene format's version.", TP_RANGE(1, TP_SCENE_VERSION)),
    TP_FIELD(description, NULL, "A note for people."),
    TP_FIELD(extend, NULL,
             "The path of a scene whose fields this one starts from. The CLI joins them."),
    TP_FIELD(size, "[1280, 720]", "The frame's width and height in pixels.",
             TP_RANGE(1, TP_MAX_FRAME_SIDE)),
    TP_FIELD(time, "0", "The moment shown, in seconds.", TP_SECONDS),
    TP_FIELD(seed, "1", "Picks whatever is random and has no seed of its own.", TP_SEED),
    TP_FIELD(background, "\"#bfe6ff\"", "What lies behind everything. `#00000000` is transparent."),
    TP_TOGGLE(sky, tp_sky_table, "false", "A gradient in place of the background."),
    TP_OBJECT(camera, tp_camera_table, "The view."),
    TP_MAP(cameras, tp_camera_table, TP_MAX_CAMERAS, "Other views, which `camera=NAME` chooses."),
    TP_OBJECT(sun, tp_sun_table, "The one directional light."),
    TP_OBJECT(ambient, tp_ambient_table, "The light in shade."),
    TP_TOGGLE(environment, tp_environment_table, "false",
              "Light and reflections from all round, in place of `ambient`."),
    TP_LIST(lights, tp_light_table, TP_MAX_LIGHTS, "Point and spot lights."),
    TP_TOGGLE(fog, tp_fog_table, "false", "Fades surfaces to a colour with distance."),
    TP_FIELD(hdr, "false", "Keep values above 1 for the post passes, and tone map after them."),
    TP_FIELD(exposure, "1", "Scales all light before tone mapping.", TP_RANGE(0, 1000)),
    TP_FIELD(tonemap, "\"none\"",
             "How bright light comes into range. `neutral` is Khronos PBR Neutral.",
             TP_CHOICES("none", "neutral", "aces")),
    TP_MAP(materials, tp_material_table, TP_MAX_MATERIALS, "Materials that objects use by name."),
    TP_MAP(globals, tp_uniform_table, TP_MAX_UNIFORMS, "Values for shaders' `global` uniforms."),
    TP_LIST(objects, tp_object_table, TP_MAX_OBJECTS, "Shapes, models and groups.", .nests = true),
    TP_MAP(targets, tp_scene_target_table, TP_MAX_TARGETS,
           "Passes by name, for materials, post passes and one another to read."),
    TP_LIST(post, tp_post_table, TP_MAX_POSTS, "Full-screen passes in Shadertoy's convention."),
    TP_OBJECT(check, tp_check_table, "Which frames `tidepool check` renders."),
    TP_FIELD(assets, NULL, "The hash of each file that the scene needs. The CLI fills it in."),
    TP_FIELD(absent, NULL,
             "The places where a model's side files were sought in vain. The CLI fills it in."),
    TP_FIELD(shaders, NULL, "Files that replace built-in shaders. `--shaders` fills it in."),
    TP_LIST(tiers, tp_tier_table, TP_MAX_TIERS, "A studio's own tiers. `--tiers` fills it in."),
    {0},
};
const struct tp_table tp_scene_table = TP_TABLE("scene", scene_fields, NULL);

__attribute__((constructor)) static void add_effect_fields(void)
{
    size_t offset = offsetof(TP_OWNER, extensions);
    size_t end = offset + TP_SCENE_EXTENSION_BYTES;
    for (struct tp_effect_fields *const *effect = tp_effect_fields; *effect; effect++)
        tp_extend(scene_fields, &(*effect)->scene, &offset, end);
}

cJSON *tp_scene_read_json(struct tp_bytes text, struct tp_error *error)
{
    if (tp_json_count_values(text) <= TP_MAX_SCENE_VALUES)
        return tp_json_parse_with_comments(text, error);
    tp_error_set(error, TP_FAULT_TOO_LARGE, "the scene is over the limit of %d JSON values",
                 TP_MAX_SCENE_VALUES);
    return NULL;
}

bool tp_scene_parse_text(struct tp_parser *parser, struct tp_bytes text, struct tp_scene *scene,
                         struct tp_error *error)
{
    cJSON *json = tp_scene_read_json(text, error);
    bool parsed = json && tp_scene_parse(parser, json, scene, error);
    cJSON_Delete(json);
    return parsed;
}

static int by_text(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

bool tp_scene_parse(struct tp_parser *parser, const cJSON *json, struct tp_scene *scene,
                    struct tp_error *error)
{
    /* First, since a later version's fields would otherwise be reported as typing mistakes. */
    if (tp_json_number(json, "version") > TP_SCENE_VERSION) {
        return TP_REJECT_AT(error, "/version",
                            "the scene has version %g, and this tidepool reads up to version %d",
                            tp_json_number(json, "version"), TP_SCENE_VERSION);
    }
    if (tp_json_member(json, "extend"))
        return TP_REJECT_AT(error, "/extend",
                            "only the tidepool command reads the scene that this one extends");
    if (!tp_parse(parser, &tp_scene_table, json, scene, error))
        return false;
    TP_EACH (path, scene->absent)
        *path = tp_arena_adopt(&parser->arena, tp_path_normalize(*path));
    TP_SORT(scene->absent, by_text);
    return tp_materials_resolve(parser, scene, error) &&
           tp_view_materials_resolve(parser, scene, &scene->targets, error) &&
           tp_tiers_resolve(parser, tp_json_member(json, "tiers"), &scene->tiers, error);
}
