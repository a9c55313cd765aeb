// The path that draws every surface. A material's files define the three functions below, and each
// layer defines NAME_layer for a Vertex and for a Surface.
#include "common.glsl"
#include "place.glsl"

varying HIGHP vec3 v_position;
varying HIGHP float v_depth_share; // see depth_share
varying HIGHP vec3 v_normal;
varying TIERP vec3 v_ambient; // on the front
varying TIERP vec3 v_sun;     // what full sunlight adds to that

#ifndef APPLY_LAYERS
#define APPLY_LAYERS(x)
#endif

#ifdef VERTEX_STAGE
attribute vec3 a_position;
attribute vec3 a_normal;
attribute vec2 a_uv;
attribute vec4 a_color;

// In the world's space.
struct Vertex {
    vec3 position;
    vec3 normal;
    vec4 clip;
};

Vertex material_vertex();
#else
struct Surface {
    vec4 color; // sRGB, with straight alpha; a material may keep it linear until it is lit
    vec3 normal;
    float sun; // 0 in a shadow; known only once it is to be lit
};

// A material calls this in its holes. Derivatives and mipmaps are undefined after a `discard`, so a
// pass that goes on to shade the surface puts that off.
#ifdef LATE_HOLES
bool is_hole = false;
#define cut_hole() is_hole = true
#else
#define cut_hole() discard
#endif

Surface material_surface();
// Only the colour pass needs this.
void material_light(inout Surface surface);

HIGHP vec3 surface_normal()
{
    HIGHP vec3 normal = v_normal * inversesqrt(larger(dot(v_normal, v_normal), 1e-4));
#ifdef DOUBLE_SIDED
    return gl_FrontFacing ? normal : -normal;
#else
    return normal;
#endif
}
#endif

#include "material"

// A material may define these, for after material_surface has run.
#ifndef SURFACE_DEPTH
#define SURFACE_DEPTH v_depth_share
#endif
#ifndef SURFACE_ROUGHNESS
#define SURFACE_ROUGHNESS 1.0
#endif
