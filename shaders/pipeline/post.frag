// Runs a scene's own `mainImage`, in Shadertoy's convention, which assumes highp.

precision HIGHP float;
precision HIGHP int;

uniform vec3 iResolution;
uniform float iTime;
uniform float iFrameRate;
uniform vec4 iMouse;
uniform vec3 iChannelResolution[4];
uniform sampler2D iChannel0;
#define iFrame int(iTime * iFrameRate)
#define iTimeDelta (1.0 / iFrameRate)

#include "guest"

void main()
{
    vec4 color = vec4(0.0, 0.0, 0.0, 1.0);
    mainImage(color, gl_FragCoord.xy);
#ifndef SEE_THROUGH
    color.a = 1.0;
#endif
    frag_color = color;
}
