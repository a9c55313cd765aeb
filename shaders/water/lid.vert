// The rim of a dry hollow, on the surface.
#include "camera.glsl"

attribute vec3 a_position;

void main()
{
    gl_Position = u_to_clip * vec4(a_position, 1.0);
    gl_Position.z = 0.0; // so that neither the near plane nor the far one opens the rim
}
