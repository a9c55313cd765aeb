#include "renderer/scene/light.h"

static bool check_direction(vec3s direction, struct tp_error *error)
{
    return glms_vec3_norm(direction) > 1e-6F ||
           TP_REJECT_AT(error, "/direction", "a direction cannot be zero");
}

static bool check_sun(void *object, struct tp_error *error)
{
    return check_direction(((const struct tp_sun *)object)->direction, error);
}

#define TP_OWNER struct tp_sun
static const struct tp_field sun_fields[] = {
    TP_FIELD(direction, "[-3, -6, -4]", "The way the light travels.", TP_METRES),
    TP_FIELD(color, "\"#fff5dc\"", "The colour of sunlight."),
    TP_FIELD(intensity, "1", "Scales the sunlight.", TP_RANGE(0, 10)),
    TP_FIELD(shadows, "true", "Cast shadows, on tiers that have them."),
    {0},
};
const struct tp_table tp_sun_table = TP_TABLE("sun", sun_fields, check_sun);
#undef TP_OWNER

#define TP_OWNER struct tp_ambient
static const struct tp_field ambient_fields[] = {
    TP_FIELD(color, "\"#97a2c2\"", "Light from above: what white looks like in shade."),
    TP_FIELD(ground_color, "\"#857e94\"", "Light from below."),
    TP_FIELD(intensity, "1", "Scales both.", TP_RANGE(0, 10)),
    {0},
};
const struct tp_table tp_ambient_table = TP_TABLE("ambient", ambient_fields, NULL);
#undef TP_OWNER

#define TP_OWNER struct tp_sky
static const struct tp_field sky_fields[] = {
    TP_FIELD(zenith, "\"#4a9cf0\"", "The colour overhead."),
    TP_FIELD(horizon, "\"#dcf2ff\"", "The colour at the horizon and below it."),
    TP_FIELD(height, "30", "Degrees above the horizon at which the zenith colour is reached.",
             TP_RANGE(1, 90)),
    {0},
};
const struct tp_table tp_sky_table = TP_TABLE("sky", sky_fields, NULL);
#undef TP_OWNER

static bool check_light(void *object, struct tp_error *error)
{
    return check_direction(((const struct tp_light *)object)->direction, error);
}

#define TP_OWNER struct tp_light
static const struct tp_field light_fields[] = {
    TP_FIELD(name, NULL, "A label for people."),
    TP_FIELD(type, "\"point\"", "A `spot` lights only a cone.", TP_CHOICES("point", "spot")),
    TP_FIELD(position, "[0, 0, 0]", "Metres.", TP_METRES),
    TP_FIELD(direction, "[0, -1, 0]", "The way a spot's light travels.", TP_METRES),
    TP_FIELD(color, "\"#ffffff\"", "The colour of its light."),
    TP_FIELD(intensity, "1",
             "At 1, a surface that faces it from a metre away shows its own colour.",
             TP_RANGE(0, 1e4)),
    TP_FIELD(range, "10", "Metres at which it has faded to nothing.", TP_RANGE(0.01, 1e5)),
    TP_FIELD(attenuation, "1", "The power of the distance that it falls by. Real lights have 2.",
             TP_RANGE(0, 2)),
    TP_FIELD(angle, "45", "Degrees from a spot's axis to the edge of its cone.", TP_RANGE(0.5, 90)),
    TP_FIELD(softness, "0.3", "The share of that angle over which it fades.", TP_FRACTION),
    TP_FIELD(shadows, "true", "A spot casts shadows, on tiers that have them."),
    {0},
};
const struct tp_table tp_light_table = TP_TABLE("light", light_fields, check_light);
#undef TP_OWNER

static bool check_fog(void *object, struct tp_error *error)
{
    const struct tp_fog *fog = object;
    return fog->end - fog->start > 1e-6F ||
           TP_REJECT_AT(error, "/end", "`end` (%g) must lie beyond `start` (%g)", (double)fog->end,
                        (double)fog->start);
}

#define TP_OWNER struct tp_fog
static const struct tp_field fog_fields[] = {
    TP_FIELD(color, "\"#dcf2ff\"", "Its colour. Alpha is the most that it hides."),
    TP_FIELD(start, "10", "Metres from the camera at which it starts.", TP_RANGE(0, 1e6)),
    TP_FIELD(end, "100", "Metres at which it has taken over.", TP_RANGE(0, 1e6)),
    {0},
};
const struct tp_table tp_fog_table = TP_TABLE("fog", fog_fields, check_fog);
#undef TP_OWNER

#define TP_OWNER struct tp_environment
static const struct tp_field environment_fields[] = {
    TP_FIELD(texture, NULL,
             "A Radiance `.hdr` panorama. By default the light comes from the `sky`'s colours."),
    TP_FIELD(intensity, "1", "Scales its light.", TP_RANGE(0, 100)),
    TP_FIELD(rotation, "0", "Degrees about Y.", TP_DEGREES),
    TP_FIELD(visible, "false", "Show it in place of the background and the sky."),
    {0},
};
const struct tp_table tp_environment_table = TP_TABLE("environment", environment_fields, NULL);
