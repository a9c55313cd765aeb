// Toon water, built up in layers of premultiplied colour.
#include "camera.glsl"
#include "display.glsl"
#include "light.glsl"
#include "murk.glsl"
#include "ripples.glsl"
#include "waves.glsl"

uniform HIGHP sampler2D u_depth;
uniform HIGHP sampler2D u_floor;
uniform sampler2D u_backdrop;
uniform float u_floor_range;
uniform HIGHP float u_level;
uniform vec4 u_shallow_color;
uniform vec4 u_deep_color;
uniform float u_max_depth;
uniform vec3 u_foam_reach; // from a waterline, over flat ground, and against a wall
uniform vec3 u_shade; // the share of u_daylight that reaches a shadow
uniform float u_shadow_strength;
uniform vec4 u_glint_color;
uniform sampler2D u_mirrored;
uniform vec2 u_reflection; // its strength, and the metres that ripples shift it
uniform vec4 u_far_color;
uniform vec4 u_horizon_color;
uniform HIGHP vec3 u_far;        // the start, the end, and the horizon
uniform HIGHP vec4 u_refraction; // the scroll, tiles a metre, and the strength

const float BOTTOMLESS = 2e4;

struct Body {
    float depth;    // of water behind this pixel
    float openness; // see with_foam
};

#ifdef VIEW_DEPTH
Body sound(Shore shore, float pixel_metres)
{
    HIGHP vec4 scene = texture(u_depth, gl_FragCoord.xy * u_pixel);
    HIGHP float depth = unpack_depth(scene.rgb) - v_depth;
    // Under MSAA, a pixel's centre may lie on something in front. Its depth says nothing of the
    // water, and as shallows it would get a halo of foam. A shore is never far in front.
    depth = depth < -2.0 * pixel_metres ? BOTTOMLESS : clamp(depth, 0.0, BOTTOMLESS);
    return Body(depth, saturate(depth / mix(u_foam_reach.z, u_foam_reach.y, scene.a)));
}
#else
Body sound(Shore shore, float pixel_metres)
{
    float depth = BOTTOMLESS;
#ifdef FLOOR
    depth = dot(texture(u_floor, v_wake_and_floor_uvs.zw), vec4(0.25)) * u_floor_range;
#ifdef WAVES
    // A crest deepens the shallows, and a trough drains them. The map ends at its range.
    depth += (v_position.y - u_level) * saturate(1.0 - depth / u_floor_range);
#endif
#endif
    return Body(depth, saturate(min(shore.metres / u_foam_reach.x, depth / u_foam_reach.y)));
}
#endif

// Along X and Z, from about -1 to 1.
vec2 slope_of(Noise noise, float footprint)
{
    vec2 slope = vec2((noise.value - 0.5) * 1.3);
#ifdef WAVES
    float clarity = saturate(1.3 - 5.0 * footprint / u_waves.y);
    slope += swell(v_position.xz + noise.distortion * u_waves.y * 0.9).yz * clarity;
#endif
    return slope;
}

// Slopes that face the sun are lighter, and the steepest of them sparkle.
vec4 with_waves(vec4 color, Noise noise, vec2 slope, float sun)
{
    const float SPARKLE_LEVEL = 0.995;
    float lean = dot(slope, normalize(u_to_sun.xz + 1e-2) * -0.7);
    color.rgb *= 1.0 + 0.3 * lean * u_waves.z;
    color = lay_over(color, vec4(1.0), ease(0.3, 1.3, lean) * 0.3 * u_waves.z);

    vec3 normal = normalize(vec3(-slope.x, 6.0, -slope.y));
    vec3 halfway = normalize(normalize(to_eye(v_position)) + u_to_sun);
    float sparkle = smooth_sign((dot(normal, halfway) - SPARKLE_LEVEL) * 20.0, 0.0);
    return lay_over(color, u_glint_color, sparkle * sun * noise.detail);
}

// The fine ripples that break up whatever the surface mirrors, from about -1 to 1.
vec2 chop_of(Noise noise)
{
    vec2 texel = texture(u_noise, v_noise_uvs.xy * vec2(3.0, 5.0) + noise.distortion).gr - 0.5;
    return texel * vec2(2.0, 4.0) * noise.detail;
}

// What the surface mirrors, with how much of it shows. It is already lit.
vec4 mirror_image(Noise noise, vec2 slope)
{
    HIGHP vec3 view = normalize(to_eye(v_position));
    float grazing = 1.0 - magnitude(view.y);
#if defined(REFLECTION)
    vec2 shift = (0.6 * slope + chop_of(noise)) * u_reflection.y;
    HIGHP vec4 clip = u_to_clip * vec4(v_position.x + shift.x, u_level, v_position.z + shift.y, 1.0);
    vec4 image = texture(u_mirrored, clip.xy / clip.w * 0.5 + 0.5);
    return vec4(image.rgb / larger(image.a, 1e-2), image.a * u_reflection.x * (0.5 + 0.5 * grazing * grazing));
#elif defined(ENVIRONMENT)
    HIGHP vec3 way = reflect(-view, normalize(vec3(-slope.x, 12.0, -slope.y)));
    return vec4(to_srgb(reflected_light(vec3(way.x, abs(way.y), way.z), 0.1)), 0.6 * pow(grazing, 5.0));
#else
    return vec4(0.0);
#endif
}

// The colours so far are those of daylight. Lamps light them, and each lays a broken streak towards
// the eye: a ripple tilts its image far more along the line of sight than across it. `clear` is 0
// where foam hides what the surface mirrors.
vec4 lit(vec4 color, Noise noise, vec2 slope, float sun, float clear)
{
    vec3 light = vec3(1.0);
#ifdef SHADOWS
    light = mix(light, u_shade, u_shadow_strength * (1.0 - sun));
#endif
#ifdef TINTED
    light *= u_daylight;
#endif
#ifdef LAMPS
    const float STREAK_SPREAD = 0.16; // the tilt within which a lamp is mirrored
    HIGHP vec3 view = normalize(to_eye(v_position));
    vec2 tilt = 0.05 * slope + 0.14 * chop_of(noise);
    HIGHP vec3 lamplight = vec3(0.0);
    HIGHP vec3 streaks = vec3(0.0);
    EACH_LAMP(i) {
        Light lamp = LAMP(i, v_position, vec3(0.0, 1.0, 0.0));
        HIGHP vec3 arriving = lamp.color * lamp.attenuation * step(0.0, lamp.direction.y);
        HIGHP vec3 halfway = view + lamp.direction;
        float miss = length(halfway.xz / max(halfway.y, 1e-2) + tilt) / STREAK_SPREAD;
        float halo = saturate(1.0 - miss / 3.0);
        lamplight += arriving * (0.25 + 0.75 * lamp.direction.y);
        streaks += arriving * (1.5 * (1.0 - ease(0.8, 1.0, miss)) + 0.25 * halo * halo);
    }
    light = with_lamplight(light, lamplight);
#endif
    color.rgb *= light;
#if defined(REFLECTION) || defined(ENVIRONMENT)
    color = lay_over(color, mirror_image(noise, slope), clear);
#endif
#ifdef LAMPS
    color = vec4(with_lamplight(color.rgb, streaks), mix(color.a, 1.0, saturate(streaks.r + streaks.g + streaks.b)));
#endif
    return color;
}

// From below, the surface is a window overhead, and beyond the critical angle a mirror of the deep.
vec4 from_below(Sight sight, Noise noise, vec2 slope)
{
    const float CRITICAL = 0.66; // the cosine
    float upward = sight.way.y + 0.1 * dot(slope, sight.way.xz) + 0.35 * (noise.value - 0.5);
    float facets = ease(0.0, 0.06, noise.value - 0.52 + 0.12 * slope.x);
    vec3 mirrored = mix(u_deep_color.rgb, u_shallow_color.rgb, saturate(0.45 + 0.6 * upward + 0.22 * facets));
    return mix(vec4(mirrored, 1.0) * 0.88, vec4(mix(u_shallow_color.rgb, vec3(1.0), 0.6), 1.0) * 0.45,
               ease(CRITICAL - 0.03, CRITICAL + 0.03, upward));
}

bool lies_behind(HIGHP vec2 uv, HIGHP float depth)
{
    return unpack_depth(texture(u_depth, uv).rgb) > depth;
}

// Puts a shifted view of the scene under the water. Where that view would take in something that
// stands in front, the blend supplies the unshifted one.
vec4 over_backdrop(vec4 color, float amount)
{
    const float GAIN = 5.0; // brings the faint distortion map up to about 1
    vec4 texel = texture(u_noise, v_position.xz * u_refraction.z + u_refraction.xy);
    vec2 shift = (distortion_in(texel) * GAIN + (texel.r - 0.5) * 2.0) * u_refraction.w * amount;
    HIGHP vec3 shifted = v_position + vec3(shift.x, 0.0, shift.y);
    HIGHP vec4 clip = u_to_clip * vec4(shifted, 1.0);
    HIGHP vec2 uv = clip.xy / clip.w * 0.5 + 0.5;
    HIGHP float depth = depth_of(shifted);
    // Round the sample, since filtering and MSAA smear the foreground by a pixel.
    bool clear = all(bvec3(lies_behind(uv + u_pixel * vec2(0.0, 2.0), depth),
                           lies_behind(uv + u_pixel * vec2(-2.0, -1.0), depth),
                           lies_behind(uv + u_pixel * vec2(2.0, -1.0), depth)));
    return color + texture(u_backdrop, uv) * (1.0 - color.a) * float(clear);
}

void main()
{
    HIGHP vec2 footprint = max(fwidth(v_position.xz), 1e-4);
    HIGHP float pixel_metres = 0.5 * (footprint.x + footprint.y);
    Shore shore = nearest_shore();
    Body body = sound(shore, pixel_metres);
    Noise noise = drifting_noise(footprint);
    float sun = sunlight();

    vec4 color = mix(u_shallow_color, u_deep_color, saturate(body.depth / u_max_depth));
    color.rgb *= color.a;
#ifdef FAR
    HIGHP float range = mix(v_depth, length(to_eye(v_position)), u_eye.w);
    color = lay_over(color, u_far_color, smoothstep(u_far.x, u_far.y, range));
#endif
    vec2 slope = slope_of(noise, larger(footprint.x, footprint.y));
#ifdef WAVES
    color = with_waves(color, noise, slope, sun);
#endif
#ifdef IMMERSED
    Sight sight = sight_of(v_position);
    color = sight.depth < 0.0 ? color : from_below(sight, noise, slope);
#endif
    vec4 bare = color;
#ifdef RIPPLES
    color = with_ripples(color, shore, pixel_metres);
#endif
#ifdef WAKE
    color = with_wake(color, noise);
#endif
#if defined(FOAM)
    color = with_foam(color, noise, body.openness);
#elif defined(SPRAY)
    color = with_foam(color, noise, 1.0);
#endif
    color = lit(color, noise, slope, sun, saturate(1.0 - 2.0 * distance(color, bare)));
#if defined(FOG) || defined(TONEMAP)
    color.rgb = displayed(color.rgb / larger(color.a, 1e-2), v_position) * color.a;
#endif
#ifdef REFRACTION
    color = over_backdrop(color, saturate(min(body.depth, shore.metres) * 3.0));
#endif
#ifdef FAR
    float haze = saturate(range / u_far.z);
    color = mix(color, vec4(tonemapped(u_horizon_color.rgb), u_horizon_color.a), haze * haze);
#endif
#ifdef IMMERSED
    vec4 murk = murk_over(sight, distance(v_position, u_eye.xyz));
    color = lay_over(color, vec4(displayed(murk.rgb, v_position), murk.a), 1.0);
#endif
    frag_color = color;
}
