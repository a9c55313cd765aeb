// Small tools that most shaders use.

const float TAU = 6.2831853;

#define saturate(x) clamp(x, 0.0, 1.0)

// Lays a straight colour, scaled by `amount`, over a premultiplied one.
vec4 lay_over(vec4 under, vec4 color, float amount)
{
    return mix(under, vec4(color.rgb, 1.0), color.a * amount);
}

#ifdef FRAGMENT_STAGE
// 1 where `value` is positive, with an edge one pixel wide, or `softness` to each side if that is
// wider.
float smooth_sign(float value, float softness)
{
    float width = max(fwidth(value), 2.0 * softness + 1e-3);
    return saturate(value / width + 0.5);
}
#endif
