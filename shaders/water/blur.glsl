// One axis of a Gaussian blur.

uniform sampler2D u_source;
uniform HIGHP vec2 u_deviation; // as an offset in the source
varying HIGHP vec2 v_uv;

#ifdef WIDE_BLUR
const int TAPS = 12; // to each side
const float TAP_STEP = 0.25;
#else
const int TAPS = 4;
const float TAP_STEP = 0.5;
#endif

HIGHP vec4 blurred()
{
    HIGHP vec4 sum = vec4(0.0);
    HIGHP float total = 0.0;
    for (int tap = -TAPS; tap <= TAPS; tap++) {
        float deviations = float(tap) * TAP_STEP;
        float weight = exp(-0.5 * deviations * deviations);
        sum += weight * texture(u_source, v_uv + u_deviation * deviations);
        total += weight;
    }
    return sum / total;
}
