// Leaves only depth, with the holes of a masked surface.
#include "surface.glsl"

void main()
{
#ifdef MASKED
    surface_color();
#endif
}
