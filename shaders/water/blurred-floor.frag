// Ends the blur of the floor. Solids weigh nothing, so water stays deep right up to a wall.
#include "blur.glsl"
#include "spread.glsl"

void main()
{
    HIGHP vec4 sum = blurred();
    frag_color = spread(dot(sum.rgb, vec3(1.0 / 3.0)) / max(sum.a, 0.004), 4.0);
}
