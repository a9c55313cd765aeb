// Runs a scene's own `mainImage`, in Shadertoy's convention, which assumes highp. It includes no
// file of ours, so that the user's code may take any name but these.

precision HIGHP float;
precision HIGHP int;
precision HIGHP sampler2D;

uniform vec3 iResolution;
uniform float iTime;
uniform float iTimeDelta;
uniform float iFrameRate;
uniform int iFrame;
uniform vec4 iMouse;
uniform vec4 iDate;
uniform float iSampleRate;
uniform float iChannelTime[4];
uniform vec3 iChannelResolution[4];
uniform sampler2D iChannel0;
uniform sampler2D iChannel1;
uniform sampler2D iChannel2;
uniform sampler2D iChannel3;

uniform vec3 tpEye;
uniform float tpTargetDepth;
uniform vec4 tp_frame;   // its size; the near plane, and the distance from there to the far one
uniform mat3 tp_origins; // of the ray through (x, y, 1), with the frame from -1 to 1
uniform mat3 tp_rays;    // its step for each metre of depth

// As camera.glsl packs it.
float tp_share(sampler2D depth, vec2 uv)
{
    return dot(texture(depth, uv).rgb, vec3(1.0, 1.0 / 255.0, 1.0 / 65025.0));
}

bool tpIsEmpty(sampler2D depth, vec2 uv)
{
    return tp_share(depth, uv) > 1.002;
}

float tpDepth(sampler2D depth, vec2 uv)
{
    return tp_frame.z + tp_frame.w * tp_share(depth, uv) + (tpIsEmpty(depth, uv) ? 1e4 : 0.0);
}

vec3 tpPosition(sampler2D depth, vec2 uv)
{
    uv = (clamp(floor(uv * tp_frame.xy), vec2(0.0), tp_frame.xy - 1.0) + 0.5) / tp_frame.xy;
    vec3 place = vec3(uv * 2.0 - 1.0, 1.0);
    return tp_origins * place + tp_rays * place * tpDepth(depth, uv);
}

vec3 tpNormal(sampler2D normals, vec2 uv)
{
    return normalize(texture(normals, uv).rgb * 2.0 - 1.0);
}

float tpPixelMetres(float depth)
{
    return 2.0 * length(tp_origins[1] + tp_rays[1] * depth) / tp_frame.y;
}

// GLSL ES 1.00's gl_FragCoord is mediump, which can't tell a large frame's pixels apart.
#if __VERSION__ < 300 && defined(HAS_HIGHP)
varying vec2 v_uv;

vec2 tp_pixel()
{
    return floor(v_uv * iResolution.xy) + 0.5;
}

#define v_uv tp_guest_uv
#else
#define tp_pixel() gl_FragCoord.xy
#endif

#include "guest"

void main()
{
    vec4 color = vec4(0.0, 0.0, 0.0, 1.0);
    mainImage(color, tp_pixel());
#ifdef OPAQUE_RESULT
    color.a = 1.0;
#endif
    frag_color = color;
}
