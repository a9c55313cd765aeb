// The frame at half size, with each pixel's circle in alpha.
#include "lens.glsl"

void mainImage(out vec4 color, in vec2 pixel)
{
    // One whole pixel of the frame, or a sharp edge would lend its colour to the blur behind it.
    vec2 uv = (floor(pixel / iResolution.xy * iChannelResolution[0].xy + 0.25) + 0.5) / iChannelResolution[0].xy;
    color = vec4(texture(iChannel0, uv).rgb, 0.5 + 0.5 * circle_at(iChannel1, uv));
}
