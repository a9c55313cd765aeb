// The frame at half size, with each pixel's circle in alpha.
#include "lens.glsl"

void mainImage(out vec4 color, in vec2 pixel)
{
    vec2 uv = pixel / iResolution.xy;
    color = vec4(texture(iChannel0, uv).rgb, 0.5 + 0.5 * circle_at(iChannel1, uv));
}
