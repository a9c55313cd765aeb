// Doubles the wider glow in iChannel0, and mixes it with the tighter one in iChannel1.
#include "bloom-light.glsl"

uniform float spread : hint_range(0.0, 1.0) = 0.7;

void mainImage(out vec4 color, in vec2 pixel)
{
    vec2 uv = pixel / iResolution.xy;
    vec3 wider = light_round(iChannel0, uv, 0.6 / iChannelResolution[0].xy);
    color = vec4(sqrt(mix(light_at(iChannel1, uv), wider, spread)), 1.0);
}
