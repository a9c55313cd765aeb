// A slime's body. The slime texture runs down it, and it thins towards its silhouette.
#ifdef FRAGMENT_STAGE
#include "slime.glsl"

uniform float u_edge_opacity;

const float LUMPINESS = 0.5; // against paint's
const float RIM_LIGHT = 0.42;

void material_light(inout Surface surface)
{
    vec3 normal = surface.normal;
    vec3 view = view_from(v_position);
    float joined = v_color.a;

    // The texture pinches at the poles, and fades there as the way round gets short.
    vec3 around = vec3(normal.z, 0.0, -normal.x);
    vec3 slime = slime_of(texture(u_slime, v_uv).rgb);
    vec3 tilt = slime.x * around + slime.y * cross(around, normal);
    vec3 bumped = normalize(normal + LUMPINESS * tilt);

    // It is deepest in colour where it is thickest and at its foot, which sets it off from its
    // trail. Light that has passed through it comes out on the side away from the sun.
    float facing = saturate(dot(normal, view));
    float fresnel = (1.0 - facing) * (1.0 - facing) * (1.0 - joined);
    float glow = saturate(0.35 - 0.6 * dot(normal, u_to_sun)) * (1.0 - joined);
    float body = 0.15 + 0.6 * normal.y + 1.7 * fresnel - 0.5 * facing * facing;
    float albedo = 1.3 * slime.z * length(around) + mix(body, -0.8, joined);
    surface.sun = mix(surface.sun, 1.0, 0.35);
    vec3 color = marbled(v_color.rgb, min(albedo, 1.0));
    color = shade_wet(color, bumped, view, surface.sun, lamp_way(view));
    color += 0.3 * glow * v_color.rgb * u_sun_color;
    color += RIM_LIGHT * fresnel * u_slime_look.x * light_on(normal, 1.0) * (1.0 - color);

    surface.color = vec4(saturate(color), mix(1.0, u_edge_opacity, fresnel));
}
#endif
