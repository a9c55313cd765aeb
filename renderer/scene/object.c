#include "renderer/scene/object.h"

#define TP_OWNER struct tp_terrain_band
static const struct tp_field band_fields[] = {
    TP_FIELD(height, "0", "Where the colour starts: 0 is the terrain's base and 1 its top.",
             TP_FRACTION),
    TP_FIELD(color, "\"#ffffff\"", "The colour from there up."),
    TP_FIELD(blend, "0", "The span of heights over which it fades in.", TP_FRACTION),
    {0},
};
static const struct tp_table band_table = TP_TABLE("terrain_band", band_fields, NULL);
#undef TP_OWNER

#define TP_OWNER struct tp_terrain
static const struct tp_field terrain_fields[] = {
    TP_FIELD(kind, "\"island\"", "A hill or a hollow. Either has its shore at half its height.",
             TP_CHOICES("island", "basin")),
    TP_FIELD(radius, "0.5", "How far out the shore lies: 1 is the terrain's edge.",
             TP_RANGE(0.05, 0.9)),
    TP_FIELD(roughness, "0.5", "How much the shore winds and the ground rolls.", TP_FRACTION),
    TP_FIELD(resolution, "72", "Cells along each side.", TP_RANGE(4, 512)),
    TP_LIST(colors, band_table, 32, "Colours from the base up. By default, sand and then grass."),
    {0},
};
static const struct tp_table terrain_table = TP_TABLE("terrain", terrain_fields, NULL);
#undef TP_OWNER

#define TP_OWNER struct tp_bob
static const struct tp_field bob_fields[] = {
    TP_FIELD(height, "0.05", "How far it rises and sinks, in metres.", TP_RANGE(0, 100)),
    TP_FIELD(tilt, "3", "How far it rocks, in degrees.", TP_RANGE(0, 90)),
    TP_FIELD(period, "3", "Seconds for one rise and fall.", TP_RANGE(0.01, 3600)),
    {0},
};
static const struct tp_table bob_table = TP_TABLE("bob", bob_fields, NULL);
#undef TP_OWNER

#define TP_OWNER struct tp_floating
static const struct tp_field floating_fields[] = {
    TP_FIELD(tilt, "1", "The share of the waves' slope that it takes. A long hull wants less.",
             TP_FRACTION),
    {0},
};
static const struct tp_table floating_table = TP_TABLE("float", floating_fields, NULL);
#undef TP_OWNER

static bool check_object(void *value, struct tp_error *error)
{
    struct tp_object *object = value;
    if (object->has_shape && object->model.text)
        return TP_REJECT_AT(error, "/model", "give a shape or a model, not both");
    if (object->animation.enabled && !object->model.text)
        return TP_REJECT_AT(error, "/animation",
                            "only a model has clips; `keyframes` move a shape");
    if (object->hide.count > TP_MAX_PATTERNS)
        return TP_REJECT_AT(error, "/hide", "it is over the limit of %d names", TP_MAX_PATTERNS);
    object->has_shape |= !object->model.text && !object->has_children && !object->lights.count;
    return tp_track_check(&object->track, error);
}

#define TP_OWNER struct tp_object
static struct tp_field object_fields[TP_MAX_FIELDS] = {
    TP_FIELD(name, NULL, "Names the object in replies."),
    TP_FIELD(shape, NULL,
             "Fills the unit cube about the origin. A `plane` lies in XZ and faces up. An object "
             "with no shape, model, children or lights is a box.",
             TP_CHOICES("box", "sphere", "plane", "cylinder", "cone", "capsule", "torus", "rock",
                        "terrain"),
             TP_GIVEN(has_shape)),
    TP_FIELD(model, NULL, "A glTF, GLB, OBJ or FBX file."),
    TP_TOGGLE(animation, tp_animation_table, "false",
              "Plays one of the model's clips. With none, it is at rest."),
    TP_FIELD(hide, NULL, "The model's nodes to leave out, with all below them. `*` and `?` match."),
    TP_FIELD(variant, NULL, "One of the model's variants of its materials."),
    TP_FIELD(scene, NULL, "One of the model's scenes, in place of its default one."),
    TP_FIELD(model_lights, NULL,
             "Whether the model's own lights shine. By default, with `pbr` shading.",
             TP_GIVEN(has_model_lights)),
    TP_FIELD(known_missing, NULL,
             "Names of the model's textures and MTL files that may be missing with no warning, and "
             "with no failure in `check`. `*` and `?` match."),
    TP_LIST(children, tp_object_table, TP_MAX_OBJECTS, "Objects that move with this one.",
            TP_GIVEN(has_children), .nests = true),
    TP_FIELD(position, "[0, 0, 0]", "Metres.", TP_METRES),
    TP_FIELD(rotation, "[0, 0, 0]", "Degrees about X, Y and Z. Z is applied first, then X, then Y.",
             TP_DEGREES),
    TP_FIELD(scale, "[1, 1, 1]", "Along each axis; a shape's size in metres. Negative mirrors.",
             TP_METRES, .uniform = true),
    TP_TRACK_FIELDS(tp_transform_keyframe_table),
    TP_TOGGLE(bob, bob_table, "false", "Rise, sink and rock by itself, as things afloat do."),
    {.name = "float",
     .type = TP_FIELD_TOGGLE,
     .offset = offsetof(TP_OWNER, floating),
     .fallback = "false",
     .help = "Ride the waves under it, in height and tilt, from where it would be in a calm.",
     .table = &floating_table},
    TP_FIELD(dry, NULL,
             "True keeps liquid out from between it and its children, as planks do. False lets "
             "it into a model that would be taken for a hull.",
             TP_GIVEN(has_dry)),
    TP_OBJECT(material, tp_material_table, "The look of its own shape or model."),
    TP_MAP(materials, tp_material_table, TP_MAX_MATERIALS,
           "Materials that replace a model's own, by the names that those have in its file."),
    TP_MAP(uniforms, tp_uniform_table, TP_MAX_UNIFORMS,
           "Its own values for its shaders' `instance` uniforms."),
    TP_LIST(lights, tp_light_table, TP_MAX_LIGHTS,
            "Lights that move with it, placed in its own space."),
    TP_FIELD(visible, "true", "False leaves it and its children out of the scene."),
    TP_FIELD(cast_shadow, "true", "False also keeps a large floor from thinning the shadow map."),
    TP_FIELD(seed, NULL,
             "Picks a rock, a terrain and the phase of a bob. By default, from the scene's seed "
             "and the object's name, or else its place in the list.",
             TP_SEED, TP_GIVEN(has_seed)),
    TP_FIELD(segments, "32", "Sides of a round shape. 12 or fewer are shaded as facets.",
             TP_RANGE(3, 256)),
    TP_FIELD(cells, "1", "Squares along each side of a `plane`, for a shader that moves vertices.",
             TP_RANGE(1, 512)),
    TP_FIELD(taper, "1", "A cylinder's top radius, as a share of its bottom one.", TP_FRACTION),
    TP_FIELD(thickness, "0.25",
             "The width of a torus's tube, as a share of the whole. The tube is round when the "
             "height is that share of the width too.",
             TP_RANGE(0.005, 0.5)),
    TP_OBJECT(terrain, terrain_table, "The form of a `terrain`."),
    {0},
};
const struct tp_table tp_object_table = TP_TABLE("object", object_fields, check_object);

__attribute__((constructor)) static void add_effect_fields(void)
{
    size_t offset = offsetof(TP_OWNER, extensions);
    size_t end = offset + TP_OBJECT_EXTENSION_BYTES;
    for (struct tp_effect_fields *const *effect = tp_effect_fields; *effect; effect++)
        tp_extend(object_fields, &(*effect)->object, &offset, end);
}
