// The wet material of paint, slimes and shots.
#include "camera.glsl"
#include "light.glsl"

uniform sampler2D u_slime; // a normal's X and Y, and the albedo
uniform vec3 u_slime_look; // gloss, bump and marbling
uniform vec3 u_camera_up;

// The tilt of the slime texture's normal along U and V, and its albedo about zero.
vec3 slime_at(HIGHP vec2 uv)
{
    return (texture(u_slime, uv).rgb * 2.0 - 1.0) * u_slime_look.yyz;
}

// Hollows are deeper in colour, and crests paler.
vec3 marbled(vec3 color, float albedo)
{
    vec3 deep = color * (0.35 + 0.45 * color);
    vec3 pale = color + (1.0 - color) * (0.2 + 0.4 * color) * max(color.r, max(color.g, color.b));
    return mix(color, albedo < 0.0 ? deep : pale, abs(albedo));
}

vec3 view_from(HIGHP vec3 position)
{
    HIGHP vec3 view = normalize(to_eye(position));
    return view;
}

// A hard glint in a soft halo. It is measured by distance, since mediump has no cosines this near 1.
float highlight(vec3 normal, vec3 view, vec3 light)
{
    const float GLINT = 0.085; // radians
    const float HALO = 0.3;
    float miss = length(normal - normalize(light + view));
    float halo = saturate(1.0 - miss / HALO);
    return 0.8 * smoothstep(GLINT * 1.3, GLINT * 0.6, miss) + 0.38 * halo * halo;
}

// Light soaks into paint, so its shade is soft and keeps its colour. A lamp above the camera makes
// it glisten wherever the sun is.
vec3 shade_wet(vec3 color, vec3 normal, vec3 view, float sun)
{
    float exposure = smoothstep(-0.35, 0.85, dot(normal, u_to_sun)) * sun;
    vec3 light = light_on(normal, exposure);
    vec3 lit = color * mix(light, vec3(max(light.r, max(light.g, light.b))), 0.6 * color);

    vec3 lamp = normalize(0.35 * view + u_camera_up + 0.55 * cross(view, u_camera_up));
    float grazing = 1.0 - saturate(dot(normal, view));
    grazing *= grazing;
    vec3 shine = u_sun_color * sun * highlight(normal, view, u_to_sun) +
                 light_on(normal, 0.25 + 0.5 * sun) * highlight(normal, view, lamp) +
                 u_ambient_above * (0.55 * grazing * grazing);
    return lit + (1.0 - lit) * saturate(shine * u_slime_look.x);
}
