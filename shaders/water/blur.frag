// The first axis of a blur.
#include "blur.glsl"

void main()
{
    frag_color = blurred();
}
