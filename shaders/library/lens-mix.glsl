// Keeps the frame's own pixels where they are sharp, and takes the blur elsewhere.
#include "lens.glsl"

void mainImage(out vec4 color, in vec2 pixel)
{
    vec2 uv = pixel / iResolution.xy;
    vec4 blurred = texture(iChannel2, uv);
    float pixels = (abs(circle_at(iChannel1, uv)) + blurred.a) * radius * iResolution.y / 720.0;
    color = texture(iChannel0, uv);
    color.rgb = mix(color.rgb, blurred.rgb, smoothstep(0.5, 2.0, pixels));
}
