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
#define textureProj texture2DProj
#endif

// `frag_color` then starts as what the target holds.
#if defined(FETCHES) && defined(FRAGMENT_STAGE) && defined(GL_EXT_shader_framebuffer_fetch)
#extension GL_EXT_shader_framebuffer_fetch : require
#define HAS_FETCH
#endif

// VideoCore IV has no derivatives.
#if defined(FRAGMENT_STAGE) && __VERSION__ >= 300
#define HAS_DERIVATIVES
#elif defined(FRAGMENT_STAGE) && defined(GL_OES_standard_derivatives) && !defined(NO_DERIVATIVES)
#extension GL_OES_standard_derivatives : enable
#define HAS_DERIVATIVES
#endif

// For depth and coordinates, on every tier. The oldest phones have only mediump in fragment
// shaders, and a uniform must be alike in both stages. Their vertex units have 32 bits regardless.
#if __VERSION__ >= 300 || defined(GL_FRAGMENT_PRECISION_HIGH) && !defined(NO_FRAGMENT_HIGHP)
#define HAS_HIGHP
#define HIGHP highp
#else
#define HIGHP mediump
#define highp mediump
#endif

// The tier's own precision: the default in fragment shaders, and for what both stages declare.
#ifdef HIGH_PRECISION
#define TIERP HIGHP
#else
#define TIERP mediump
#endif

#ifdef FRAGMENT_STAGE
precision TIERP float;
precision TIERP sampler2D; // it would default to lowp
#ifdef HAS_FETCH
inout vec4 frag_color;
#elif __VERSION__ >= 300
out vec4 frag_color;
#else
#define frag_color gl_FragColor
#endif
#endif
