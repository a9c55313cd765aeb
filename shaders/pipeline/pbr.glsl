// glTF's metal and roughness model.
#include "physical.glsl"

#ifdef FRAGMENT_STAGE
uniform vec2 u_finish; // metallic and roughness

const float DIELECTRIC_REFLECTANCE = 0.04;

struct Matter {
    vec3 diffuse;
    vec3 reflectance; // head on
    float roughness;
    vec3 normal;
    vec3 view;
};

Matter matter;
HIGHP vec3 radiance;

void take_light(Light light)
{
    vec3 halfway = normalize(matter.view + light.direction + 1e-4);
    vec3 fresnel = mix(matter.reflectance, vec3(1.0), grazing_share(dot(halfway, matter.view)));
    HIGHP float glint = ggx(matter.normal, matter.view, light.direction, matter.roughness);
    HIGHP float exposure = light.attenuation * saturate(dot(matter.normal, light.direction));
    radiance += (matter.diffuse * (1.0 - fresnel) + fresnel * glint) * exposure * light.color;
}

void material_light(inout Surface surface)
{
    vec3 base = to_linear(surface.color.rgb);
    HIGHP vec3 view = normalize(to_eye(v_position));
    matter = Matter(base * (1.0 - u_finish.x), mix(vec3(DIELECTRIC_REFLECTANCE), base, u_finish.x),
                    u_finish.y, surface.normal, view);

    // What a rough surface's facets hide from one another comes out after further bounces.
    vec2 response = environment_response(dot(matter.normal, matter.view), matter.roughness);
    vec3 mirrored = matter.reflectance * response.x + response.y;
    float hidden = saturate(1.0 - response.x - response.y);
    vec3 bounced = mirrored * matter.reflectance * hidden / (1.0 - matter.reflectance * hidden);
    radiance = mirrored * reflected_light(reflect(-view, matter.normal), matter.roughness) +
               (bounced + matter.diffuse * (1.0 - mirrored - bounced)) * ambient_light(matter.normal);
    gather_lights(v_position, surface.normal, surface.sun);
#ifdef EMISSIVE
    radiance += to_linear(u_emission);
#endif
    surface.color.rgb = to_srgb(radiance);
}
#endif
