// What glTF's extensions lay over a surface, or let through it: clear coat, sheen and transmission.
#include "material-maps.glsl"
#include "physical.glsl"

#ifdef FRAGMENT_STAGE
uniform vec3 u_clearcoat; // its strength, its roughness and the scale of its normal map
uniform vec4 u_sheen;     // its colour and its roughness
uniform HIGHP vec3 u_transmission; // its strength, the thickness in metres, and 1 / the IOR
uniform HIGHP vec3 u_absorption;   // for each metre, as a power of 2
uniform sampler2D u_behind;

uniform sampler2D u_clearcoat_map, u_clearcoat_roughness_map, u_clearcoat_normal_map;
uniform HIGHP mat3 u_clearcoat_place, u_clearcoat_roughness_place, u_clearcoat_normal_place;
uniform sampler2D u_sheen_color_map, u_sheen_roughness_map;
uniform HIGHP mat3 u_sheen_color_place, u_sheen_roughness_place;
uniform sampler2D u_transmission_map, u_thickness_map;
uniform HIGHP mat3 u_transmission_place, u_thickness_place;

const float COAT_REFLECTANCE = 0.04;

struct Coat {
    float strength; // with its reflectance at this angle
    float roughness;
    vec3 normal;
};

Coat coat_at(vec3 view)
{
    Coat coat = Coat(u_clearcoat.x, u_clearcoat.y, surface_normal());
#ifdef CLEARCOAT_MAP
    coat.strength *= mapped(u_clearcoat_map, u_clearcoat_place).r;
#endif
#ifdef CLEARCOAT_ROUGHNESS_MAP
    coat.roughness *= mapped(u_clearcoat_roughness_map, u_clearcoat_roughness_place).g;
#endif
#ifdef CLEARCOAT_NORMAL_MAP
    coat.normal = bent_normal(mapped(u_clearcoat_normal_map, u_clearcoat_normal_place).rgb, u_clearcoat.z);
#endif
    coat.strength *= mix(COAT_REFLECTANCE, 1.0, grazing_share(abs(dot(coat.normal, view))));
    return coat;
}

struct Sheen {
    vec3 color;
    float roughness;
};

Sheen sheen_at()
{
    const float SMOOTHEST_SHEEN = 0.07;
    Sheen sheen = Sheen(u_sheen.rgb, u_sheen.a);
#ifdef SHEEN_COLOR_MAP
    sheen.color *= to_linear(mapped(u_sheen_color_map, u_sheen_color_place).rgb);
#endif
#ifdef SHEEN_ROUGHNESS_MAP
    sheen.roughness *= mapped(u_sheen_roughness_map, u_sheen_roughness_place).a;
#endif
    sheen.roughness = larger(sheen.roughness, SMOOTHEST_SHEEN);
    return sheen;
}

// Estevez and Kulla's distribution times Neubelt's visibility, times pi, as for `ggx`.
HIGHP float sheen_glint(vec3 normal, vec3 view, vec3 to_light, float roughness)
{
    HIGHP float sharpness = 1.0 / (roughness * roughness);
    HIGHP vec3 tilt = cross(normal, normalize(view + to_light + 1e-4));
    HIGHP vec2 cosines = clamp(vec2(dot(normal, view), dot(normal, to_light)), 1e-3, 1.0);
    return (2.0 + sharpness) * pow(clamp(dot(tilt, tilt), 1e-6, 1.0), 0.5 * sharpness) /
           (8.0 * (cosines.x + cosines.y - cosines.x * cosines.y));
}

// How much of the light from all round a white sheen gives back: a rough fit to the integral of its glint.
float sheen_response(float cosine, float roughness)
{
    float grazing = pow(larger(1.0 - cosine, 1e-4), 0.80 / (roughness + 0.25));
    return saturate(0.10 * roughness * roughness * cosine + 0.80 * grazing);
}

float transmission_at()
{
#ifdef TRANSMISSION_MAP
    return u_transmission.x * mapped(u_transmission_map, u_transmission_place).r;
#else
    return u_transmission.x;
#endif
}

// The opaque picture as it shows through the surface, in premultiplied linear light.
HIGHP vec4 light_behind(vec3 normal, vec3 view, float roughness)
{
    HIGHP float thickness = u_transmission.y;
#ifdef THICKNESS_MAP
    thickness *= mapped(u_thickness_map, u_thickness_place).g;
#endif
    HIGHP vec4 clip = u_to_clip * vec4(v_position + refract(-view, normal, u_transmission.z) * thickness, 1.0);
    // Facets scatter nothing where the IOR is 1, and fully from 1.5.
    float blur = roughness * saturate(3.0 - 3.0 * u_transmission.z);
    HIGHP vec4 behind = texture(u_behind, 0.5 + 0.5 * clip.xy / max(clip.w, 1e-6), -log2(u_pixel.x) * blur);
    HIGHP vec3 light = to_linear(behind.rgb / max(behind.a, 1e-3)) * behind.a;
    return vec4(light * exp2(-u_absorption * thickness), behind.a);
}
#endif
