// The wet material of paint, slimes and shots. It is nearly all directions, and 16 bits would make
// its glints ragged and save nothing. Whoever includes it goes on in highp.
#include "camera.glsl"
#include "light.glsl"

precision HIGHP float;

uniform HIGHP sampler2D u_slime; // a normal's X and Y, and the albedo
uniform vec3 u_slime_look;       // gloss, bump and marbling
uniform vec3 u_camera_up;

// A texel's tilt along U and V, and its albedo about zero.
vec3 slime_of(vec3 texel)
{
    return (texel * 2.0 - 1.0) * u_slime_look.yyz;
}

float brightest_of(vec3 color)
{
    return max(color.r, max(color.g, color.b));
}

// 1 under the default light or more, and 0 in the dark.
float daytime()
{
    return saturate(brightest_of(u_daylight));
}

// Hollows are deeper in colour, and crests paler.
vec3 marbled(vec3 color, float albedo)
{
    float deep = saturate(-albedo);
    float pale = max(albedo, 0.0) * brightest_of(color);
    vec3 terms = vec3(0.2 * pale, 1.0 + 0.2 * pale - 0.8 * deep, 0.55 * deep - 0.4 * pale);
    return terms.x + color * (terms.y + color * terms.z);
}

vec3 view_from(vec3 position)
{
    return normalize(to_eye(position));
}

// A hard glint in a soft halo, by the distance to the normal that mirrors a light, in the glint's
// own sizes. One smaller than a pixel spreads and dims, or it would twinkle.
float highlight(float miss)
{
    const float HALO = 3.0; // against the glint
    float halo = saturate(1.0 - miss / HALO);
    float width = 0.6 + pixel_change(miss, 0.25);
    float core = saturate(0.5 + (0.85 - miss) / width);
    return core * core * (7.44 - 4.96 * core) / (3.4 + width) + 0.55 * halo * halo;
}

// Along the normal that mirrors a lamp above the camera, which makes things glisten wherever the
// sun is.
vec3 lamp_way(vec3 view)
{
    return 0.45 * cross(view, u_camera_up) + view + 0.75 * u_camera_up;
}

// Light soaks into paint, so its shade is soft and keeps its colour.
vec3 shade_wet(vec3 color, vec3 normal, vec3 view, float sun, vec3 lamp)
{
    const float SUN_GLINT = 0.075; // radians
    const float LAMP_GLINT = 0.13;
    float grazing = saturate(0.8 - 0.8 * dot(normal, view));
    float sun_miss = distance(normal, normalize(u_to_sun + view));
    float lamp_miss = distance(normal, normalize(AFTER(grazing + sun_miss, lamp)));
    vec4 angles = AFTER(grazing, vec4(lamp_miss, sun_miss, dot(normal, u_to_sun), normal.y));
    float sun_glint = highlight(angles.y / SUN_GLINT);
    float lamp_glint = highlight(AFTER(sun_glint, angles.x) / LAMP_GLINT);
    float exposure = 0.15 * saturate(1.0 + angles.z) + 0.85 * ease(0.03, 0.8, angles.z) * sun;
    grazing *= grazing;
    float sheen = 0.6 * grazing * grazing;

    vec3 ambient = ambient_on(vec3(normal.x, angles.w, normal.z));
    vec3 sunshine = sun_over(ambient);
    vec3 light = ambient + sunshine * exposure;
    vec3 shine = u_sun_color * (sun_glint * sun) + ambient * (lamp_glint + sheen) +
                 sunshine * ((0.3 + 0.7 * exposure) * lamp_glint + exposure * sheen);
#ifdef LAMPS
    vec3 sparks = vec3(0.0);
    vec3 lamplight = vec3(0.0);
    EACH_LAMP(i) {
        Light each = LAMP(i, v_position, normal);
        vec3 arriving = each.color * each.attenuation;
        float miss = distance(normal, normalize(each.direction + view + 1e-4)) / LAMP_GLINT;
        lamplight += arriving * saturate(0.15 + 0.85 * dot(normal, each.direction));
        sparks += arriving * (1.0 - ease(0.4, 1.4, miss));
    }
    shine += sqrt(sparks) - light * sheen;
    light = with_lamplight(light, lamplight);
    shine += light * sheen;
#endif
    float soaked = 0.16 * daytime() + 0.64 * brightest_of(light);
    vec3 lit = color * (light + color * (soaked - 0.8 * light));
    return lit + saturate(1.0 - lit) * saturate(shine * u_slime_look.x);
}
