// Counts the fragments that another shader keeps. Nothing reads that one's colour, so all that is
// left of it is what decides a `discard`.
#define main tp_counted_main
#include "counted"
#undef main

uniform vec4 tp_count;

void main()
{
    tp_counted_main();
    frag_color = tp_count;
}
