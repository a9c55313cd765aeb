#include "shared.glsl"
group_uniforms look;
uniform highp float strength : hint_range(0.0, 4.0) = 1.0;
#if 0
it's prose
#else
uniform vec2 taps[2] = {vec2(0.0), vec2(1.0)};
#endif
uniform sampler2D lut : repeat_disable;
void mainImage(out vec4 color, in vec2 pixel) { color = vec4(strength); /* done */ }
