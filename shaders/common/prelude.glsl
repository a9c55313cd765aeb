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

// The tier's own precision: the default in fragment shaders, and for what both stages declare.
#ifdef HIGH_PRECISION
#define TIERP highp
#else
#define TIERP mediump
#endif

#ifdef FRAGMENT_STAGE
precision TIERP float;
precision TIERP sampler2D; // it would default to lowp
#if __VERSION__ >= 300
out vec4 frag_color;
#else
#define frag_color gl_FragColor
#endif
#endif
