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

float brightest_of(vec3 color)
{
    return larger(color.r, larger(color.g, color.b));
}

// 1 under the default light or more, and 0 in the dark.
float daytime()
{
    return saturate(brightest_of(u_daylight));
}

// Hollows are deeper in colour, and crests paler.
vec3 marbled(vec3 color, float albedo)
{
    vec3 deep = color * (0.2 + 0.55 * color);
    vec3 pale = color + (1.0 - color) * (0.2 + 0.4 * color) * brightest_of(color);
    return mix(color, albedo < 0.0 ? deep : pale, magnitude(albedo));
}

vec3 view_from(HIGHP vec3 position)
{
    HIGHP vec3 view = normalize(to_eye(position));
    return view;
}

// A hard glint in a soft halo, round the normal that mirrors a light. It is measured by distance,
// since mediump has no cosines this near 1. A glint smaller than a pixel spreads and dims, or it
// would twinkle.
float highlight(vec3 normal, vec3 mirror, float size)
{
    const float HALO = 3.0; // against the glint
    float miss = length(normal - mirror) / size;
    float halo = saturate(1.0 - miss / HALO);
    float blur = 0.5 * fwidth(miss);
    return 0.62 * (1.0 - ease(0.55 - blur, 1.15 + blur, miss)) / (1.0 + 0.5 * blur) +
           0.55 * halo * halo;
}

// The normal that mirrors a lamp above the camera, which makes things glisten wherever the sun is.
vec3 lamp_mirror(vec3 view)
{
    return normalize(view + 0.75 * u_camera_up + 0.45 * cross(view, u_camera_up));
}

// Light soaks into paint, so its shade is soft and keeps its colour.
vec3 shade_wet(vec3 color, vec3 normal, vec3 view, float sun, vec3 lamp)
{
    const float SUN_GLINT = 0.075; // radians
    const float LAMP_GLINT = 0.13;
    float facing = dot(normal, u_to_sun);
    float exposure = 0.15 * saturate(1.0 + facing) + 0.85 * ease(0.03, 0.8, facing) * sun;
    vec3 light = light_on(normal, exposure);
    HIGHP vec3 sparks = vec3(0.0);
#ifdef LAMPS
    HIGHP vec3 lamplight = vec3(0.0);
    EACH_LAMP(i) {
        Light each = LAMP(i, v_position, normal);
        HIGHP vec3 arriving = each.color * each.attenuation;
        float miss = distance(normal, normalize(each.direction + view + 1e-4)) / LAMP_GLINT;
        lamplight += arriving * saturate(0.15 + 0.85 * dot(normal, each.direction));
        sparks += arriving * (1.0 - ease(0.4, 1.4, miss));
    }
    light = with_lamplight(light, lamplight);
    sparks = sqrt(sparks);
#endif
    vec3 lit = color * mix(light, vec3(0.2 * daytime() + 0.8 * brightest_of(light)), 0.8 * color);

    float grazing = saturate(0.8 - 0.8 * dot(normal, view));
    grazing *= grazing;
    vec3 shine = u_sun_color * sun * highlight(normal, normalize(u_to_sun + view), SUN_GLINT) +
                 light_on(normal, 0.3 + 0.7 * exposure) * highlight(normal, lamp, LAMP_GLINT) +
                 light * (0.6 * grazing * grazing) + sparks;
    return lit + saturate(1.0 - lit) * saturate(shine * u_slime_look.x);
}
