// Comes before every shader, so that one source serves GLSL ES 1.00 and 3.00. Shaders declare
// `attribute` and `varying`, call `texture`, and write `frag_color`.

#if __VERSION__ >= 300
#define attribute in
#ifdef VERTEX_STAGE
#define varying out
#else
#define varying in
#endif
#else
#define texture texture2D
#ifdef FRAGMENT_STAGE
#extension GL_OES_standard_derivatives : enable
#endif
#endif

// For depth and coordinates, on every tier. The oldest phones have only mediump.
#if defined(VERTEX_STAGE) || defined(GL_FRAGMENT_PRECISION_HIGH)
#define HIGHP highp
#else
#define HIGHP mediump
#endif

#ifdef FRAGMENT_STAGE
// Samplers would default to lowp.
#ifdef HIGH_PRECISION
precision HIGHP float;
precision HIGHP sampler2D;
#else
precision mediump float;
precision mediump sampler2D;
#endif
#if __VERSION__ >= 300
out vec4 frag_color;
#else
#define frag_color gl_FragColor
#endif
#endif
