// Toon water, built up in layers. Nearly all of it is sums on single coordinates, which 16 bits
// would make no faster, and converting to and fro would cost more than the colours saved.
precision HIGHP float;
precision HIGHP sampler2D;
#define FAINT_SHADOWS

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
uniform float u_per_max_depth;
uniform vec2 u_foam_fade;  // 1 / its reach from a waterline, and over flat ground
uniform vec2 u_foam_reach; // over flat ground, and against a wall
uniform vec3 u_shade;      // what a shadow takes from u_daylight
uniform vec2 u_lean;       // of a slope that faces the sun
// The metres that distortion moves them, their blur for each metre of a pixel, and their shading.
uniform vec3 u_waves;
uniform vec4 u_glint_color;
uniform sampler2D u_mirrored;
uniform vec2 u_reflection; // its strength, and the metres that ripples shift it
uniform vec4 u_far_color;
uniform vec4 u_horizon_color;
uniform HIGHP vec3 u_far;        // the start, 1 / the metres on to the end, and 1 / the horizon
uniform vec3 u_screen_steps[2];  // of v_screen.xyw, for a shift by refraction along X and along Z

const float BOTTOMLESS = 2e4;

struct Body {
    float depth;    // of water behind this pixel
    float openness; // see add_foam
};

#ifdef SCENE_DEPTH
Body sound(Shore shore, float pixel_metres)
{
    vec4 scene = textureProj(u_depth, v_screen);
    float depth = unpack_depth(scene.rgb) - v_screen.z;
    // Under MSAA, a pixel's centre may lie on something in front. Its depth says nothing of the
    // water, and as shallows it would get a halo of foam. A shore is never far in front.
    depth = depth < -2.0 * pixel_metres ? BOTTOMLESS : clamp(depth, 0.0, BOTTOMLESS);
    return Body(depth, saturate(depth / mix(u_foam_reach.y, u_foam_reach.x, scene.a)));
}
#else
Body sound(Shore shore, float pixel_metres)
{
    float depth = BOTTOMLESS;
    float openness = 1.0;
#ifdef FLOOR
    float share = dot(texture(u_floor, v_wake_and_floor_uvs.zw), vec4(0.25));
    depth = share * u_floor_range;
#ifdef WAVES
    // A crest deepens the shallows, and a trough drains them. The map ends at its range.
    depth += (v_position.y - u_level) * (1.0 - share);
#endif
    openness = depth * u_foam_fade.y;
#endif
#if defined(STILL_FIELD) || defined(MOVING_FIELD)
    openness = min(openness, shore.metres * u_foam_fade.x);
#endif
    return Body(depth, saturate(openness));
}
#endif

// Along X and Z, from about -1 to 1.
vec2 slope_of(Noise noise, float footprint)
{
    vec2 slope = vec2((noise.value - 0.5) * 1.3);
#ifdef WAVES
    float clarity = saturate(1.3 - footprint * u_waves.y);
    slope += swell_slope(v_position.xz + noise.distortion * u_waves.x) * clarity;
#endif
    return slope;
}

// The slopes that mirror the sun sparkle. `view` is the way to the eye, `range` long.
void add_sparkle(inout Layers layers, vec2 slope, vec3 view, float range, float strength)
{
    const float RUN = 6.0;    // over which `slope` is the rise
    const float SPREAD = 0.6; // of the slopes that sparkle
    vec3 halfway = view + u_to_sun * range;
    vec2 miss = slope + halfway.xz * (RUN / max(halfway.y, 1e-3));
    float inside = SPREAD * SPREAD - min(dot(miss, miss), RUN);
    lay_under(layers, u_glint_color, smooth_sign(inside, 0.1) * strength);
}

// The water's own colour, by its depth and distance. Slopes that face the sun are lighter.
void add_body(inout Layers layers, float depth, vec2 slope, float range)
{
    float light = 1.0;
#ifdef WAVES
    float lean = dot(slope, u_lean);
    lay_under(layers, vec4(1.0), ease(0.3, 1.3, lean) * u_waves.z);
    light += lean * u_waves.z;
#endif
    Layers body = Layers(vec3(0.0), layers.clear);
#ifdef FAR
    lay_under(body, u_far_color, ease(0.0, 1.0, (range - u_far.x) * u_far.y));
#endif
#if defined(SCENE_DEPTH) || defined(FLOOR)
    lay_mix_under(body, u_shallow_color, u_deep_color, saturate(depth * u_per_max_depth), 1.0);
#else
    lay_under(body, u_deep_color, 1.0);
#endif
    layers = Layers(layers.color + body.color * light, body.clear);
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
#ifdef TINTED
    vec3 light = u_daylight;
#else
    vec3 light = vec3(1.0);
#endif
#ifdef SHADOWS
    light -= u_shade * (1.0 - sun);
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

// A shifted view of the scene under the water. Where that would take in something that stands in
// front, it is clear, and the blend supplies the unshifted one.
vec4 backdrop(float amount)
{
    const float GAIN = 2.5; // brings the faint distortion map up to the noise
    vec4 texel = texture(u_noise, v_ripple_uvs.zw);
    vec2 shift = (distortion_in(texel) * GAIN + (texel.r - 0.5)) * amount;
    return textureProj(u_backdrop, v_screen.xyw + u_screen_steps[0] * shift.x +
                                       u_screen_steps[1] * shift.y);
}

void main()
{
    vec2 footprint = (abs(v_footprint.xy) + abs(v_footprint.zw)) * v_screen.w;
    float pixel_metres = dot(footprint, vec2(0.5)) + 1e-4;
    Shore shore = nearest_shore();
    Body body = sound(shore, pixel_metres);
    Noise noise = drifting_noise(footprint);

    Layers layers = Layers(vec3(0.0), 1.0);
#if defined(FOAM)
    add_foam(layers, noise, body.openness);
#elif defined(SPRAY)
    add_foam(layers, noise, 1.0);
#endif
#ifdef WAKE
    add_wake(layers, noise, pixel_metres);
#endif
#if defined(RIPPLES) && (defined(STILL_FIELD) || defined(MOVING_FIELD) || defined(OPEN_WATER))
    add_ripples(layers, shore, pixel_metres);
#endif
    Layers foam = layers;

    float sun = sunlight();
    vec2 slope = slope_of(noise, max(footprint.x, footprint.y));
    vec3 view = to_eye(v_position);
    float metres = length(view);
    float range = u_eye.w > 0.0 ? metres : v_screen.z;
#ifdef SPARKLE
    add_sparkle(layers, slope, view, metres, sun * noise.detail);
#endif
    add_body(layers, body.depth, slope, range);
    vec4 color = vec4(layers.color, 1.0 - layers.clear);
#ifdef IMMERSED
    Sight sight = sight_of(v_position);
    if (sight.depth >= 0.0)
        color = vec4(foam.color, 1.0 - foam.clear) + from_below(sight, noise, slope) * foam.clear;
#endif

    color = lit(color, noise, slope, sun, saturate(2.0 * foam.clear - 1.0));
#if defined(FOG) || defined(TONEMAP)
    color.rgb = displayed(color.rgb / max(color.a, 1e-2), v_position) * color.a;
#endif
#ifdef REFRACTION
    color += backdrop(saturate(3.0 * min(body.depth, shore.metres))) * (1.0 - color.a);
#endif
#ifdef FAR
    float haze = saturate(range * u_far.z);
    color = mix(color, vec4(tonemapped(u_horizon_color.rgb), u_horizon_color.a), haze * haze);
#endif
#ifdef IMMERSED
    vec4 murk = murk_over(sight, distance(v_position, u_eye.xyz));
    color = lay_over(color, vec4(displayed(murk.rgb, v_position), murk.a), 1.0);
#endif
    frag_color = color;
}
