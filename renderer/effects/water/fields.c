#include "renderer/effects/water/fields.h"

#include "renderer/world/liquid.h"

#define TILE_SIZE TP_RANGE(0.01, 1e4)
#define RATE TP_RANGE(-100, 100)

#define TP_OWNER struct tp_water_noise
static const struct tp_field noise_fields[] = {
    TP_FIELD(scale, "[16, 6]", "Metres that one tile of the noise covers, along X and Z.",
             TILE_SIZE, .uniform = true, TP_GIVEN(has_scale)),
    TP_FIELD(scroll, "[0.03, 0.03]", "Tiles a second.", RATE),
    TP_FIELD(distortion, "0.27", "How far the distortion map bends the noise, in tiles.",
             TP_RANGE(0, 10)),
    TP_FIELD(distortion_scale, "13", "Metres that one tile of the distortion map covers.",
             TILE_SIZE, TP_GIVEN(has_distortion_scale)),
    TP_FIELD(cutoff, "0.777", "Noise above this is spray. Foam lowers it to 0 at an edge.",
             TP_RANGE(0.01, 1)),
    TP_FIELD(softness, "0.01", "The noise on each side of the cutoff over which an edge fades.",
             TP_RANGE(0, 0.5)),
    TP_FIELD(texture, NULL, "An image whose red replaces the noise."),
    TP_FIELD(distortion_texture, NULL, "An image whose red and green replace the distortion map."),
    {0},
};
static const struct tp_table noise_table = TP_TABLE("noise", noise_fields, NULL);
#undef TP_OWNER

#define TP_OWNER struct tp_foam
static const struct tp_field foam_fields[] = {
    TP_FIELD(color, "\"#ffffff\"", "The colour of foam."),
    TP_FIELD(width, "0.25", "In `world` mode: metres from the waterline at which foam ends.",
             TP_RANGE(0.001, 20), TP_GIVEN(has_width)),
    TP_FIELD(min_reach, "0.04", "The depth that foam reaches over flat ground, in metres.",
             TP_RANGE(0.001, 100), TP_GIVEN(has_min_reach)),
    TP_FIELD(max_reach, "0.4", "In `view` mode: the depth that it reaches against a wall.",
             TP_RANGE(0.001, 100), TP_GIVEN(has_max_reach)),
    {0},
};
static const struct tp_table foam_table = TP_TABLE("foam", foam_fields, NULL);
#undef TP_OWNER

#define TP_OWNER struct tp_spray
static const struct tp_field spray_fields[] = {
    TP_FIELD(color, "\"#ffffff\"", "The colour of flecks. `noise.cutoff` sets how many."),
    {0},
};
static const struct tp_table spray_table = TP_TABLE("spray", spray_fields, NULL);
#undef TP_OWNER

#define TP_OWNER struct tp_wake
static const struct tp_field wake_fields[] = {
    TP_FIELD(color, "\"#ffffff\"", "The colour of the wake."),
    TP_FIELD(duration, "4", "Seconds that it takes to fade.", TP_RANGE(0.1, 30)),
    TP_FIELD(spread, "0.35", "How fast it widens on each side, in metres a second.",
             TP_RANGE(0, 10)),
    TP_FIELD(full_speed, "1", "The speed that leaves a full wake, in metres a second.",
             TP_RANGE(0.01, 100)),
    TP_FIELD(churn, "0.6", "How much foam lies between its arms.", TP_FRACTION),
    {0},
};
static const struct tp_table wake_table = TP_TABLE("wake", wake_fields, NULL);
#undef TP_OWNER

#define TP_OWNER struct tp_ripples
static const struct tp_field ripples_fields[] = {
    TP_FIELD(field, "\"distance\"",
             "`distance` spaces rings evenly in metres. `blur` takes them from a blurred slice, "
             "so they vary with an object's size.",
             TP_CHOICES("distance", "blur")),
    TP_FIELD(color, "\"#ffffffd0\"", "The colour of rings and outlines."),
    TP_FIELD(reach, "1", "Metres from the waterline at which the last ring dies.",
             TP_RANGE(0.01, 50), TP_GIVEN(has_reach)),
    TP_FIELD(rings, "2.55", "How many fit in the reach.", TP_RANGE(0, 20)),
    TP_FIELD(speed, "0.2", "Rings that pass a point each second. Negative draws them inwards.",
             RATE),
    TP_FIELD(threshold, "0.8", "The level at which the sine is cut. Lower gives thicker rings.",
             TP_RANGE(-1, 1)),
    TP_FIELD(outline, "0.08", "The width of the solid outline, in metres.", TP_RANGE(0, 20),
             TP_GIVEN(has_outline)),
    TP_FIELD(breakup, "1", "How much noise breaks the rings up.", TP_RANGE(0, 10)),
    TP_FIELD(wobble, "0.2", "How far noise bends them, as a share of the reach.", TP_FRACTION),
    TP_FIELD(open_water, "0.25", "How much of the noise shows as large ripples in open water.",
             TP_FRACTION),
    TP_FIELD(noise_scale, "14", "Metres that one tile of the marbled noise covers.", TILE_SIZE,
             TP_GIVEN(has_noise_scale)),
    TP_FIELD(noise_scroll, "[0.012, -0.008]", "Tiles a second.", RATE),
    TP_FIELD(texture, NULL, "An image whose red replaces the marbled noise."),
    TP_TOGGLE(wake, wake_table, "true", "The trail of an object that moves through the water."),
    {0},
};
static const struct tp_table ripples_table = TP_TABLE("ripples", ripples_fields, NULL);
#undef TP_OWNER

static bool check_far(void *object, struct tp_error *error)
{
    const struct tp_far *far = object;
    return far->start < far->end ||
           TP_REJECT_AT(error, "/end", "`end` (%g) must lie beyond `start` (%g)", (double)far->end,
                        (double)far->start);
}

#define TP_OWNER struct tp_far
static const struct tp_field far_fields[] = {
    TP_FIELD(color, "\"#2f62d8\"", "The colour of distant water."),
    TP_FIELD(start, "15", "Metres from the camera at which it starts to show.", TP_RANGE(0, 1e5)),
    TP_FIELD(end, "90", "Metres at which it has taken over.", TP_RANGE(0, 1e5)),
    TP_FIELD(horizon, "1000",
             "Metres at which the water has faded into the sky. Keep it inside the water's edge.",
             TP_RANGE(1, 1e5)),
    {0},
};
static const struct tp_table far_table = TP_TABLE("far", far_fields, check_far);
#undef TP_OWNER

#define TP_OWNER struct tp_waves
static const struct tp_field waves_fields[] = {
    TP_FIELD(height, "0.05", "How far the surface rises and falls, in metres.", TP_RANGE(0, 10)),
    TP_FIELD(length, "5", "Metres between the crests of the longest wave.", TP_RANGE(0.1, 1000)),
    TP_FIELD(direction, "20", "The way they travel: degrees from +Z towards +X.", TP_DEGREES),
    TP_FIELD(period, "4", "Seconds between those crests.", TP_RANGE(0.05, 3600)),
    TP_FIELD(shading, "0.35", "How much their slopes lighten and darken the water.", TP_FRACTION),
    TP_FIELD(glint, "0.5", "The strength of the sun's sparkle.", TP_FRACTION),
    {0},
};
static const struct tp_table waves_table = TP_TABLE("waves", waves_fields, NULL);
#undef TP_OWNER

#define TP_OWNER struct tp_refraction
static const struct tp_field refraction_fields[] = {
    TP_FIELD(strength, "0.08", "How far what lies under water seems to shift, in metres.",
             TP_RANGE(0, 10)),
    TP_FIELD(scale, "6", "Metres that one tile of the distortion map covers.", TILE_SIZE),
    TP_FIELD(speed, "0.04", "Tiles a second.", RATE),
    {0},
};
static const struct tp_table refraction_table = TP_TABLE("refraction", refraction_fields, NULL);
#undef TP_OWNER

#define TP_OWNER struct tp_reflection
static const struct tp_field reflection_fields[] = {
    TP_FIELD(strength, "0.6", "How much shows at a grazing angle. From above, half as much does.",
             TP_FRACTION),
    TP_FIELD(distortion, "0.25", "How far ripples shift it, in metres.", TP_RANGE(0, 10)),
    TP_FIELD(scale, "0.5", "The size of its picture, against the frame's.", TP_RANGE(0.05, 1)),
    {0},
};
static const struct tp_table reflection_table = TP_TABLE("reflection", reflection_fields, NULL);
#undef TP_OWNER

#define TP_OWNER struct tp_caustics
static const struct tp_field caustics_fields[] = {
    TP_FIELD(color, "\"#ffffe680\"", "The colour of the light; alpha is its strength."),
    TP_FIELD(scale, "5", "Metres that one tile covers.", TILE_SIZE),
    TP_FIELD(speed, "0.03", "Tiles a second.", RATE),
    TP_FIELD(depth, "3", "The depth at which they have faded, in metres.", TP_RANGE(0.01, 1000)),
    TP_FIELD(texture, NULL, "An image whose red replaces the net of light."),
    {0},
};
static const struct tp_table caustics_table = TP_TABLE("caustics", caustics_fields, NULL);
#undef TP_OWNER

#define TP_OWNER struct tp_splashes
static const struct tp_field splashes_fields[] = {
    TP_FIELD(color, "\"#ffffff\"", "The colour of their rings and drops."),
    TP_FIELD(duration, "2.5", "Seconds that the rings last. Those of small things go sooner.",
             TP_RANGE(0.1, TP_PLUNGE_SECONDS)),
    TP_FIELD(speed, "0.6", "How fast the rings spread, in metres a second.", TP_RANGE(0, 100),
             TP_GIVEN(has_speed)),
    {0},
};
static const struct tp_table splashes_table = TP_TABLE("splashes", splashes_fields, NULL);
#undef TP_OWNER

#define TP_OWNER struct tp_underwater
static const struct tp_field underwater_fields[] = {
    TP_FIELD(sight, "20", "Metres at which things have all but faded into the water's colour.",
             TP_RANGE(0.01, 1e4)),
    {0},
};
static const struct tp_table underwater_table = TP_TABLE("underwater", underwater_fields, NULL);
#undef TP_OWNER

#define TP_OWNER struct tp_wash
static const struct tp_field wash_fields[] = {
    TP_FIELD(duration, "2", "Seconds under water in which paint goes.", TP_RANGE(0.05, 600)),
    {0},
};
static const struct tp_table wash_table = TP_TABLE("wash", wash_fields, NULL);
#undef TP_OWNER

#define TP_OWNER struct tp_water
static const struct tp_field water_fields[] = {
    TP_FIELD(name, NULL, "A label for people."),
    TP_FIELD(position, "[0, 0, 0]", "The centre of the surface.", TP_METRES),
    TP_FIELD(size, "[20, 20]", "Metres along X and Z.", TP_RANGE(0.01, 1e5), .uniform = true),
    TP_FIELD(scale, NULL,
             "Multiplies the default lengths of noise, foam, ripples and splashes. By default it "
             "is 1, but less in water under 4 m across, and more round an island over 50 m across.",
             TP_RANGE(0.001, 100), TP_GIVEN(has_scale)),
    TP_FIELD(depth_mode, "\"world\"",
             "`world` measures depth straight down, whatever the camera. `view` measures it along "
             "the view, from the depth buffer.",
             TP_CHOICES("world", "view")),
    TP_FIELD(max_depth, "1", "The depth at which the deep colour is reached, in metres.",
             TP_RANGE(0.001, 1e4)),
    TP_FIELD(depth_blur, "0.15", "In `world` mode: metres over which steps in depth are softened.",
             TP_RANGE(0, 100)),
    TP_FIELD(shallow_color, "\"#53cef8b9\"", "The colour where there is no depth."),
    TP_FIELD(deep_color, "\"#1668ffbf\"", "The colour from `max_depth` down."),
    TP_FIELD(visibility, "0",
             "The depth at which sunken things have faded to the deep colour. 0 is clear water.",
             TP_RANGE(0, 1e4)),
    TP_FIELD(shadow, "0.5", "How dark shadows lie on the surface.", TP_FRACTION),
    TP_OBJECT(noise, noise_table, "The drifting noise that shapes foam and spray."),
    TP_TOGGLE(foam, foam_table, "true", "Foam at shores and round objects."),
    TP_TOGGLE(spray, spray_table, "true", "Flecks in open water."),
    TP_TOGGLE(ripples, ripples_table, "true", "Rings round whatever crosses the surface."),
    TP_TOGGLE(far, far_table, "false", "A colour for distant water, and a horizon."),
    TP_TOGGLE(waves, waves_table, "false", "A gentle swell."),
    TP_TOGGLE(refraction, refraction_table, "false", "Bends what is seen through the water."),
    TP_TOGGLE(reflection, reflection_table, "false", "Mirrors the scene, which draws it again."),
    TP_TOGGLE(caustics, caustics_table, "false", "A net of sunlight on what lies under water."),
    TP_TOGGLE(splashes, splashes_table, "true", "A splash and rings where something falls in."),
    TP_TOGGLE(underwater, underwater_table, "true", "The view of a camera under the surface."),
    TP_TOGGLE(wash, wash_table, "false", "Takes paint off what it covers."),
    {0},
};
static const struct tp_table water_table = TP_TABLE("water", water_fields, NULL);
#undef TP_OWNER

#define TP_OWNER struct tp_waters
static const struct tp_field scene_fields[] = {
    TP_LIST(water, water_table, TP_MAX_WATERS, "Bodies of water."),
    {0},
};
static const struct tp_table scene_table = TP_TABLE("scene", scene_fields, NULL);

struct tp_effect_fields tp_water_fields = {.scene = {&scene_table}};

void tp_water_scale_defaults(struct tp_water *water, float scale)
{
    const struct {
        float *length;
        bool given;
    } lengths[] = {
        {&water->noise.scale.x, water->noise.has_scale},
        {&water->noise.scale.y, water->noise.has_scale},
        {&water->noise.distortion_scale, water->noise.has_distortion_scale},
        {&water->foam.width, water->foam.has_width},
        {&water->foam.min_reach, water->foam.has_min_reach},
        {&water->foam.max_reach, water->foam.has_max_reach},
        {&water->ripples.reach, water->ripples.has_reach},
        {&water->ripples.outline, water->ripples.has_outline},
        {&water->ripples.noise_scale, water->ripples.has_noise_scale},
        {&water->splashes.speed, water->splashes.has_speed},
    };
    for (size_t i = 0; i < TP_COUNT(lengths); i++)
        *lengths[i].length *= lengths[i].given ? 1 : scale;
}
