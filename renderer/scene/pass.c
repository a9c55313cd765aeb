#include "renderer/scene/pass.h"

#include <string.h>

#include "common/image/image.h"

enum {
    LONGEST_PASS_NAME = 64,
    EFFECT_VERSION = 1,
};

/* The rows for a member named `shader`, whose fields stand directly in the owner's JSON. */
/* clang-format off */
#define SHADER_ROW(member, ...) \
    {.name = #member, .type = TP_FIELD_TYPE(shader.member), .offset = offsetof(TP_OWNER, shader.member), \
     .help = __VA_ARGS__}
#define SHADER_FIELDS \
    SHADER_ROW(source, "GLSL that defines `mainImage`."), \
    SHADER_ROW(file, "In place of `source`: a file that holds it."), \
    SHADER_ROW(channels, "For `iChannel0` to `iChannel3`: targets, pictures, `color`, `depth`, " \
               "`normals` or `objects`. By default `color` alone.", TP_GIVEN(shader.has_channels)), \
    SHADER_ROW(tables, "The channels that must hold a colour table.", TP_RANGE(0, TP_CHANNELS - 1)), \
    {.name = "uniforms", .type = TP_FIELD_MAP, .offset = offsetof(TP_OWNER, shader.uniforms), \
     .max = TP_MAX_UNIFORMS, .table = &tp_uniform_table, .help = "Values for the shader's uniforms."}
/* clang-format on */

static bool check_name(const char *name, struct tp_error *error)
{
    return !name || (name[0] && strlen(name) <= LONGEST_PASS_NAME) ||
           TP_REJECT(error, "a name is 1 to %d bytes long", LONGEST_PASS_NAME);
}

static bool check_channels(const struct tp_image_shader *shader, struct tp_error *error)
{
    return shader->channels.count <= TP_CHANNELS ||
           TP_REJECT_AT(error, "/channels", "%zu channels, over the limit of %d",
                        shader->channels.count, TP_CHANNELS);
}

static bool check_plane(void *object, struct tp_error *error)
{
    return glms_vec3_norm(((const struct tp_plane *)object)->normal) > 1e-6F ||
           TP_REJECT_AT(error, "/normal", "a direction cannot be zero");
}

#define TP_OWNER struct tp_plane
static const struct tp_field plane_fields[] = {
    TP_FIELD(position, "[0, 0, 0]", "A point of the plane.", TP_METRES),
    TP_FIELD(normal, "[0, 1, 0]", "The way it faces.", TP_METRES),
    {0},
};
static const struct tp_table plane_table = TP_TABLE("plane", plane_fields, check_plane);
#undef TP_OWNER

#define TP_OWNER struct tp_scene_view
static const struct tp_field view_fields[] = {
    TP_LINK(camera, tp_camera_table, "By default the frame's own."),
    TP_FIELD(
        objects, NULL,
        "Draw only the objects and groups with these names, in which `*` and `?` match anything.",
        TP_GIVEN(has_objects)),
    TP_LINK(material, tp_material_table, "Draw every object with this one."),
    TP_FIELD(background, NULL, "In place of the scene's background and sky.",
             TP_GIVEN(has_background)),
    TP_TOGGLE(clip, plane_table, "false", "Cut away what lies behind this plane."),
    TP_TOGGLE(mirror, plane_table, "false",
              "Show what a mirror in this plane shows, pixel for pixel. It cuts there too, unless "
              "`clip` does."),
    {0},
};
static const struct tp_table view_table = TP_TABLE("view", view_fields, NULL);
#undef TP_OWNER

static bool check_target(void *object, struct tp_error *error)
{
    const struct tp_scene_target *target = object;
    const struct tp_image_shader *shader = &target->shader;
    if (target->view.enabled + !!shader->source + !!shader->file.text != 1)
        return TP_REJECT(error, "a target needs one of `view`, `source` and `file`");
    if (target->size[0] && target->has_scale)
        return TP_REJECT_AT(error, "/scale", "give a `size` or a `scale`, not both");
    if (target->view.enabled &&
        (shader->has_channels || shader->uniforms.count || shader->tables.count))
        return TP_REJECT_AT(error, "/view",
                            "a view takes no `channels` or `uniforms`; its `material` may");
    return check_name(target->name, error) && check_channels(shader, error);
}

#define TP_OWNER struct tp_scene_target
static const struct tp_field target_fields[] = {
    TP_FIELD(size, NULL, "Its width and height in pixels.", TP_RANGE(1, TP_MAX_FRAME_SIDE)),
    TP_FIELD(scale, NULL, "In place of `size`: its sides against the frame's. By default 1.",
             TP_RANGE(0.001, 4), TP_GIVEN(has_scale)),
    TP_FIELD(format, "\"8bit\"", "Of each channel, as far as the tier's `targets` allows.",
             TP_CHOICES("8bit", "half", "float")),
    TP_FIELD(filter, "\"linear\"", "How it is read between pixels.",
             TP_CHOICES("linear", "nearest")),
    TP_FIELD(wrap, "\"clamp\"", "What lies past its edge.",
             TP_CHOICES("repeat", "clamp", "mirror")),
    TP_FIELD(mipmaps, "false", "Give it smaller copies, for reads that are spread out."),
    TP_TOGGLE(view, view_table, "false", "Draw the scene into it."),
    SHADER_FIELDS,
    {0},
};
const struct tp_table tp_scene_target_table = TP_TABLE("target", target_fields, check_target);
#undef TP_OWNER

static bool check_post(void *object, struct tp_error *error)
{
    const struct tp_post *post = object;
    if (!!post->shader.source + !!post->shader.file.text + !!post->effect.text != 1)
        return TP_REJECT(error, "a post pass needs one of `source`, `file` and `effect`");
    if (!check_name(post->name, error)) {
        tp_error_locate(error, "/name");
        return false;
    }
    return check_channels(&post->shader, error);
}

#define TP_OWNER struct tp_post
static const struct tp_field post_fields[] = {
    TP_FIELD(name, NULL,
             "The name that it is timed under. By default its effect's, or `post-1`, `post-2`... A "
             "name that is taken gets `post-` in front."),
    TP_FIELD(
        effect, NULL,
        "In place of a shader: an effect of the library, such as `bloom`, or an effect's file."),
    SHADER_FIELDS,
    {0},
};
const struct tp_table tp_post_table = TP_TABLE("post", post_fields, check_post);
#undef TP_OWNER

static bool check_effect(void *object, struct tp_error *error)
{
    const struct tp_post_effect *effect = object;
    TP_EACH (post, effect->post) {
        if (post->effect.text) {
            tp_error_set(error, TP_FAULT_INPUT, "an effect cannot hold another");
            tp_error_locate(error, "/post/%td/effect", post - effect->post.items);
            return false;
        }
    }
    return effect->post.count || TP_REJECT_AT(error, "/post", "an effect needs a post pass");
}

#define TP_OWNER struct tp_post_effect
static const struct tp_field effect_fields[] = {
    TP_FIELD(version, "1", "The format's version.", TP_RANGE(1, EFFECT_VERSION)),
    TP_FIELD(description, NULL, "A note for people."),
    TP_MAP(targets, tp_scene_target_table, TP_MAX_TARGETS,
           "Its own targets, which hide the scene's."),
    TP_LIST(post, tp_post_table, TP_MAX_POSTS, "Its passes over the frame, in order."),
    {0},
};
const struct tp_table tp_post_effect_table = TP_TABLE("effect", effect_fields, check_effect);
