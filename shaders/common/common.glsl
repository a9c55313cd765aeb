// Small tools that most shaders use.

const float TAU = 6.2831853;

// These take highp because llvmpipe does a 16-bit min, max or abs one pixel at a time, at ten
// times the cost. They round nothing, so the result is the same.
float saturate(HIGHP float x) { return clamp(x, 0.0, 1.0); }
vec2 saturate(HIGHP vec2 x) { return clamp(x, 0.0, 1.0); }
vec3 saturate(HIGHP vec3 x) { return clamp(x, 0.0, 1.0); }
vec4 saturate(HIGHP vec4 x) { return clamp(x, 0.0, 1.0); }
float larger(HIGHP float a, HIGHP float b) { return max(a, b); }
float smaller(HIGHP float a, HIGHP float b) { return min(a, b); }
float magnitude(HIGHP float x) { return abs(x); }

// smoothstep, by way of the above.
float ease(float from, float to, float x)
{
    float t = saturate((x - from) / (to - from));
    return t * t * (3.0 - 2.0 * t);
}

// Lays a straight colour, scaled by `amount`, over a premultiplied one.
vec4 lay_over(vec4 under, vec4 color, float amount)
{
    return mix(under, vec4(color.rgb, 1.0), color.a * amount);
}

#ifdef FRAGMENT_STAGE
// 1 where `value` is positive, with an edge one pixel wide, or `softness` to each side if that is
// wider.
float smooth_sign(HIGHP float value, float softness)
{
    return saturate(value / max(fwidth(value), 2.0 * softness + 1e-3) + 0.5);
}
#endif
