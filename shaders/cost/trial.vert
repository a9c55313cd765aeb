// Wraps a vertex shader in what would take it just to the device's limits if it were at its tier's.
// So the device's own linker tells whether it is past those. Nothing is ever drawn with it.
#define main tp_tried_main
#include "tried-vertex"
#undef main

#ifdef SPARE_VARYINGS
varying mediump vec4 tp_spare_varyings[SPARE_VARYINGS];
#endif
#ifdef SPARE_SAMPLERS
uniform sampler2D tp_spare_samplers[SPARE_SAMPLERS];
#endif

void main()
{
    tp_tried_main();
#if defined(SPARE_SAMPLERS) && __VERSION__ < 300
    for (int tp_i = 0; tp_i < SPARE_SAMPLERS; tp_i++)
        gl_Position += texture(tp_spare_samplers[tp_i], vec2(0.5));
#endif
#ifdef SPARE_VARYINGS
    for (int tp_i = 0; tp_i < SPARE_VARYINGS; tp_i++)
        tp_spare_varyings[tp_i] = gl_Position * float(tp_i + 1);
#endif
}
