// Keeps the light that is brighter than the threshold.
#include "bloom-light.glsl"

uniform float threshold : hint_range(0.0, 8.0) = 1.0;
uniform float softness : hint_range(0.0, 1.0) = 0.3;

const float BRIGHTEST = 64.0; // or one glint would flood the frame

void mainImage(out vec4 color, in vec2 pixel)
{
    vec3 light = min(light_round(iChannel0, pixel / iResolution.xy, 0.25 / iResolution.xy), BRIGHTEST);
    float peak = max(max(light.r, light.g), max(light.b, 1e-4));
    float knee = threshold * softness + 1e-4;
    float ramp = clamp(peak - threshold + knee, 0.0, 2.0 * knee);
    float excess = max(ramp * ramp / (4.0 * knee), peak - threshold);
    color = vec4(sqrt(light * excess / peak), 1.0);
}
