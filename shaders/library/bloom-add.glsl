// Adds the glow to the frame.
#include "bloom-light.glsl"

uniform float strength : hint_range(0.0, 4.0) = 0.6;

void mainImage(out vec4 color, in vec2 pixel)
{
    vec2 uv = pixel / iResolution.xy;
    color = texture(iChannel0, uv);
    color.rgb = sqrt(color.rgb * color.rgb + strength * light_at(iChannel1, uv));
}
