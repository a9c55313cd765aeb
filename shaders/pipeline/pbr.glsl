// glTF's metal and roughness model, with its maps.
#include "pbr-layers.glsl"

#ifdef FRAGMENT_STAGE
uniform vec4 u_finish;   // metallic, roughness, the scale of the normal map and the occlusion's strength
uniform vec4 u_specular; // what is not metal reflects this head on, and alpha scales that at any angle

uniform sampler2D u_normal_map, u_metal_rough_map, u_occlusion_map;
uniform HIGHP mat3 u_normal_place, u_metal_rough_place, u_occlusion_place;
uniform sampler2D u_specular_gloss_map, u_specular_map, u_specular_color_map;
uniform HIGHP mat3 u_specular_gloss_place, u_specular_place, u_specular_color_place;

struct Matter {
    vec3 diffuse;
    vec3 reflectance; // head on
    float grazing;    // the reflectance at a grazing angle
    float roughness;
    vec3 normal;
    vec3 view;
};

Matter matter;
Coat coat;
Sheen sheen;
HIGHP vec3 radiance;
HIGHP vec3 coat_radiance;
HIGHP vec3 sheen_radiance;

Matter matter_at(vec3 base, vec3 normal, vec3 view)
{
    vec2 finish = u_finish.xy;
    vec4 specular = u_specular;
#ifdef NORMAL_MAP
    normal = bent_normal(mapped(u_normal_map, u_normal_place).rgb, u_finish.z);
#endif
#ifdef METAL_ROUGH_MAP
    finish *= mapped(u_metal_rough_map, u_metal_rough_place).bg;
#endif
#ifdef SPECULAR_GLOSS_MAP
    vec4 gloss = mapped(u_specular_gloss_map, u_specular_gloss_place);
    specular.rgb *= to_linear(gloss.rgb);
    finish.y = 1.0 - (1.0 - finish.y) * gloss.a;
#endif
#ifdef SPECULAR_MAP
    specular.a *= mapped(u_specular_map, u_specular_place).a;
#endif
#ifdef SPECULAR_COLOR_MAP
    specular.rgb *= to_linear(mapped(u_specular_color_map, u_specular_color_place).rgb);
#endif
    return Matter(base * (1.0 - finish.x), mix(saturate(specular.rgb) * specular.a, base, finish.x),
                  mix(specular.a, 1.0, finish.x), finish.y, normal, view);
}

void take_light(Light light)
{
    HIGHP float towards_halfway = sqrt(saturate(0.5 + 0.5 * dot(light.direction, matter.view)));
    vec3 fresnel = mix(matter.reflectance, vec3(matter.grazing), grazing_share(towards_halfway));
    HIGHP float glint = ggx(matter.normal, matter.view, light.direction, matter.roughness);
    HIGHP float exposure = light.attenuation * saturate(dot(matter.normal, light.direction));
    radiance += (matter.diffuse * (1.0 - fresnel) + fresnel * glint) * exposure * light.color;
#ifdef SHEEN
    sheen_radiance += sheen_glint(matter.normal, matter.view, light.direction, sheen.roughness) *
                      exposure * light.color;
#endif
#ifdef CLEARCOAT
    coat_radiance += ggx(coat.normal, matter.view, light.direction, coat.roughness) *
                     light.attenuation * saturate(dot(coat.normal, light.direction)) * light.color;
#endif
}

void material_light(inout Surface surface)
{
    HIGHP vec3 view = normalize(to_eye(v_position));
    matter = matter_at(surface.color.rgb, surface.normal, view);
    float facing = dot(matter.normal, matter.view);
    float openness = 1.0;
#ifdef OCCLUSION_MAP
    openness = mix(1.0, mapped(u_occlusion_map, u_occlusion_place).r, u_finish.w);
#endif
#ifdef TRANSMISSION
    vec3 passing = matter.diffuse * transmission_at();
    matter.diffuse -= passing;
#endif

    // What a rough surface's facets hide from one another comes out after further bounces.
    vec2 response = environment_response(facing, matter.roughness);
    vec3 mirrored = matter.reflectance * response.x + matter.grazing * response.y;
    float hidden = saturate(1.0 - response.x - response.y);
    vec3 bounced = mirrored * matter.reflectance * hidden / (1.0 - matter.reflectance * hidden);
    HIGHP vec3 reflection = reflect(-view, matter.normal);
    radiance = openness * (mirrored * reflected_light(reflection, matter.roughness) +
                           (bounced + matter.diffuse * (1.0 - mirrored - bounced)) * ambient_light(matter.normal));
#ifdef SHEEN
    sheen = sheen_at();
    float sheen_share = sheen_response(facing, sheen.roughness);
    sheen_radiance = openness * sheen_share * reflected_light(reflection, 0.5 + 0.5 * sheen.roughness);
#endif
#ifdef CLEARCOAT
    coat = coat_at(matter.view);
    coat_radiance = openness * reflected_light(reflect(-view, coat.normal), coat.roughness);
#endif
    gather_lights(v_position, surface.normal, surface.sun);

#ifdef TRANSMISSION
    passing *= 1.0 - mirrored - bounced;
    HIGHP vec4 behind = light_behind(matter.normal, matter.view, matter.roughness);
    radiance += passing * behind.rgb;
#endif
#ifdef SHEEN
    radiance *= 1.0 - sheen_share * larger(sheen.color.r, larger(sheen.color.g, sheen.color.b));
    radiance += sheen.color * sheen_radiance;
#endif
#ifdef EMISSIVE
    radiance += u_emission;
#endif
#ifdef EMISSION_MAP
    radiance += u_mapped_emission * color_of_texel(mapped(u_emission_map, u_emission_place)).rgb;
#endif
#ifdef CLEARCOAT
    radiance = mix(radiance, coat_radiance, coat.strength);
#endif
#ifdef TRANSMISSION
    // Where the picture is see-through, so is what lets it through.
    float cover = 1.0 - (1.0 - behind.a) * dot(passing, vec3(1.0 / 3.0));
    surface.color.a *= cover;
    radiance /= larger(cover, 1e-2);
#endif
    surface.color.rgb = encoded(radiance);
}
#endif
