// A surface whose shader was written in Godot's spatial language. "guest" is its translation, in
// which every name starts with gd_. "features" tells what that has: HAS_vertex, MODE_unshaded,
// VERTEX_SETS_POSITION, and for fragment() and light() together, USES_UV and SETS_ALPHA.
#include "features"
#include "camera.glsl"
#include "color.glsl"
#include "spaces.glsl"

// As in Godot, on every tier.
precision HIGHP float;
precision HIGHP int;

#if defined(VERTEX_SETS_POSITION) || defined(VERTEX_SETS_PROJECTION_MATRIX)
#define OWN_CLIP
varying vec3 v_vertex; // in the view's space; v_position is where it was drawn
#endif
#ifdef USES_UV
varying vec2 v_uv;
#endif
#ifdef USES_UV2
varying vec2 v_uv2;
#endif
#ifdef USES_COLOR
varying vec4 v_color;
#endif
#ifdef HAS_TANGENTS
varying vec3 v_tangent;
varying vec3 v_binormal;
#endif

#include "built-ins.glsl"
#include "es100.glsl"
#include "functions.glsl"
#include "slices.glsl"
#include "guest"
#include "spatial-vertex.glsl"
#include "spatial-surface.glsl"

#ifdef FRAGMENT_STAGE
precision TIERP float;
precision mediump int;
#endif
