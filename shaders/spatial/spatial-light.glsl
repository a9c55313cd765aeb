// Lights a spatial shader's surface: by its own light(), or by the models that its render modes
// name. Diffuse light is summed apart from the albedo, as light() leaves it.
#include "physical.glsl"

#ifdef FRAGMENT_STAGE
precision HIGHP float; // as for the shader's own light()

const float COAT_REFLECTANCE = 0.04;

// In the world's space.
vec3 lit_normal;
vec3 lit_view;

// Head on. SPECULAR is Disney's, so that its default of 0.5 gives 4%.
vec3 reflectance()
{
    return mix(vec3(0.16 * gd_SPECULAR * gd_SPECULAR), gd_ALBEDO, gd_METALLIC);
}

// No real surface reflects under 2%, so less than that stands for no reflection at any angle.
float grazing_reflectance()
{
    return saturate(dot(reflectance(), vec3(50.0 / 3.0)) + gd_METALLIC);
}

float diffuse_share(float facing, float towards_halfway)
{
    float roughness = gd_ROUGHNESS;
#if defined(MODE_diffuse_lambert)
    return saturate(facing);
#elif defined(MODE_diffuse_lambert_wrap)
    return larger(facing + roughness, 0.0) / ((1.0 + roughness) * (1.0 + roughness));
#elif defined(MODE_diffuse_toon)
    return ease(-roughness, larger(roughness, 0.01), facing);
#else
    float gain = 2.0 * roughness * towards_halfway * towards_halfway - 0.5; // Burley's
    return saturate(facing) * (1.0 + gain * grazing_share(saturate(facing))) *
           (1.0 + gain * grazing_share(saturate(dot(lit_normal, lit_view))));
#endif
}

vec3 specular_share(vec3 to_light, float facing, float towards_halfway)
{
#if defined(MODE_specular_disabled)
    return vec3(0.0);
#elif defined(MODE_specular_toon)
    // A disc round the mirrored light, which widens and fades with roughness.
    float spread = gd_ROUGHNESS * (2.0 - gd_ROUGHNESS);
    float edge = 0.5 * gd_ROUGHNESS + 1e-3;
    float aim = dot(reflect(-to_light, lit_normal), lit_view) - 1.0 + spread;
    return vec3((1.0 - spread) * ease(-edge, edge, aim) * step(0.0, facing));
#else
    vec3 fresnel = mix(reflectance(), vec3(grazing_reflectance()), grazing_share(towards_halfway));
    return fresnel * ggx(lit_normal, lit_view, to_light, gd_ROUGHNESS) * saturate(facing);
#endif
}

void take_light(Light light)
{
#ifdef HAS_light
    gd_LIGHT = way_in_view(light.direction);
    gd_LIGHT_COLOR = light.color * gd_PI;
    gd_LIGHT_IS_DIRECTIONAL = light.directional;
    gd_ATTENUATION = light.attenuation;
    gd_light();
#else
    vec3 arriving = light.color * light.attenuation;
    float facing = dot(lit_normal, light.direction);
    float towards_halfway = sqrt(saturate(0.5 + 0.5 * dot(light.direction, lit_view)));
    float diffuse = diffuse_share(facing, towards_halfway);
    gd_DIFFUSE_LIGHT += arriving * diffuse;
    gd_SPECULAR_LIGHT += arriving * specular_share(light.direction, facing, towards_halfway);
#ifdef SETS_BACKLIGHT
    gd_DIFFUSE_LIGHT += arriving * gd_BACKLIGHT * saturate(1.0 - diffuse);
#endif
#ifdef SETS_RIM
    float edge = larger(1.0 - saturate(dot(lit_normal, lit_view)), 1e-3);
    float rim = gd_RIM * pow(edge, 16.0 * saturate(1.0 - gd_ROUGHNESS));
    gd_SPECULAR_LIGHT += arriving * rim * mix(vec3(1.0), gd_ALBEDO, gd_RIM_TINT);
#endif
#ifdef SETS_CLEARCOAT
    vec3 smooth_normal = surface_normal();
    float coat = gd_CLEARCOAT * mix(COAT_REFLECTANCE, 1.0, grazing_share(towards_halfway));
    gd_SPECULAR_LIGHT += arriving * coat * saturate(dot(smooth_normal, light.direction)) *
                         ggx(smooth_normal, lit_view, light.direction, gd_CLEARCOAT_ROUGHNESS);
#endif
#endif
}

vec3 surrounding_light()
{
    vec3 ambient = ambient_light(lit_normal);
#ifdef SETS_IRRADIANCE
    ambient = mix(ambient, gd_IRRADIANCE.rgb, gd_IRRADIANCE.a);
#endif
    vec3 light = ambient * gd_ALBEDO * (1.0 - gd_METALLIC) * gd_AO;
    // A compiler sees through this for a matt surface, and drops the rest.
    if (gd_SPECULAR == 0.0 && gd_METALLIC == 0.0)
        return light;
    vec3 mirrored = reflected_light(reflect(-lit_view, lit_normal), saturate(gd_ROUGHNESS));
#ifdef SETS_RADIANCE
    mirrored = mix(mirrored, gd_RADIANCE.rgb, gd_RADIANCE.a);
#endif
    vec2 response = environment_response(dot(lit_normal, lit_view), saturate(gd_ROUGHNESS));
    return light + mirrored * (reflectance() * response.x + grazing_reflectance() * response.y);
}

void material_light(inout Surface surface)
{
#ifdef MODE_unshaded
    vec3 light = gd_ALBEDO;
#else
    lit_normal = surface.normal;
    lit_view = unit(to_eye(v_position));
    gather_lights(v_position, surface.normal, surface.sun);
    vec3 light = gd_DIFFUSE_LIGHT * gd_ALBEDO * (1.0 - gd_METALLIC) + gd_SPECULAR_LIGHT;
    light = light * mix(1.0, gd_AO, gd_AO_LIGHT_AFFECT) + gd_EMISSION;
#ifndef MODE_ambient_light_disabled
    light += surrounding_light();
#endif
#ifdef MODE_shadow_to_opacity
    gd_ALPHA *= 1.0 - surface.sun;
#endif
#endif
#ifdef SETS_FOG
    light = mix(light, gd_FOG.rgb, gd_FOG.a);
#endif
    surface.color = vec4(encoded(light) * gd_PREMUL_ALPHA_FACTOR, saturate(gd_ALPHA));
}

precision TIERP float;
#endif
