// Places a surface, for every pass.
#include "camera.glsl"
#include "light.glsl"
#include "surface.glsl"
#include "layers"

const float POINT_PIXELS = 3.0;

void main()
{
    gl_PointSize = POINT_PIXELS;
    Vertex vertex = material_vertex();
    vertex.normal /= max(length(vertex.normal), 1e-20);
    APPLY_LAYERS(vertex)
    v_position = vertex.position;
    v_normal = vertex.normal;
    v_depth_share = depth_share(vertex.position);
    v_ambient = ambient_on(vertex.normal);
    v_sun = sun_over(v_ambient);
#ifdef DOUBLE_SIDED
    vertex.normal *= sign(dot(vertex.normal, u_to_sun));
#endif
    place_shadow(vertex.position, vertex.normal);
    gl_Position = vertex.clip;
}
