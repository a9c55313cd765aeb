// Halves the light's picture, and blurs it by enough that nothing flickers.
#include "bloom-light.glsl"

void mainImage(out vec4 color, in vec2 pixel)
{
    vec2 uv = pixel / iResolution.xy;
    vec3 wide = light_round(iChannel0, uv, 0.75 / iResolution.xy);
    color = vec4(sqrt(mix(wide, light_round(iChannel0, uv, 0.25 / iResolution.xy), 0.5)), 1.0);
}
