// Wraps a fragment shader, and keeps the spare varyings of trial.vert alive.
#define main tp_tried_main
#include "tried-fragment"
#undef main

#ifdef SPARE_VARYINGS
varying mediump vec4 tp_spare_varyings[SPARE_VARYINGS];
#endif

void main()
{
    tp_tried_main();
#ifdef SPARE_VARYINGS
    for (int tp_i = 0; tp_i < SPARE_VARYINGS; tp_i++)
        frag_color += tp_spare_varyings[tp_i];
#endif
}
