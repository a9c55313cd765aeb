// Small tools that most shaders use.

const float TAU = 6.2831853;

// These are highp because llvmpipe does a 16-bit min, max or abs one pixel at a time, at ten times
// the cost.
HIGHP float saturate(HIGHP float x) { return clamp(x, 0.0, 1.0); }
HIGHP vec2 saturate(HIGHP vec2 x) { return clamp(x, 0.0, 1.0); }
HIGHP vec3 saturate(HIGHP vec3 x) { return clamp(x, 0.0, 1.0); }
HIGHP vec4 saturate(HIGHP vec4 x) { return clamp(x, 0.0, 1.0); }
HIGHP float larger(HIGHP float a, HIGHP float b) { return max(a, b); }
HIGHP float smaller(HIGHP float a, HIGHP float b) { return min(a, b); }
HIGHP float magnitude(HIGHP float x) { return abs(x); }

// smoothstep, by way of the above.
HIGHP float ease(HIGHP float from, HIGHP float to, HIGHP float x)
{
    HIGHP float t = saturate((x - from) / (to - from));
    return t * t * (3.0 - 2.0 * t);
}

// Lays a straight colour, scaled by `amount`, over a premultiplied one.
vec4 lay_over(vec4 under, vec4 color, float amount)
{
    return mix(under, vec4(color.rgb, 1.0), color.a * amount);
}

#ifdef FRAGMENT_STAGE
// How much `value` changes across a pixel. A device with no derivatives takes the estimate.
#ifdef HAS_DERIVATIVES
#define pixel_change(value, estimate) fwidth(value)
#else
#define pixel_change(value, estimate) (estimate)
#endif

// 1 where `value` is positive, with an edge as wide as the value's `change` across a pixel.
HIGHP float edge_of(HIGHP float value, HIGHP float change)
{
    return saturate(value / max(change, 1e-3) + 0.5);
}

#define smooth_sign(value, estimate) edge_of(value, pixel_change(value, estimate))

// These return `values`, which lie above -4. The Mali-400 series has six registers, and Mesa's
// compiler for it runs out of them by leaving each sum until it is needed. So a long shader has it
// work out several values at once, which frees what they came from, or only after an earlier one.
#if __VERSION__ < 300
#define AT_ONCE(values) max(values, -4.0)
#define AFTER(earlier, values) max(values, (earlier) - 8.0)
#else
#define AT_ONCE(values) (values)
#define AFTER(earlier, values) (values)
#endif
#endif
