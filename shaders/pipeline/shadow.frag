// Leaves only depth, with the holes that a material cuts.
#include "surface.glsl"

void main()
{
    material_surface();
}
