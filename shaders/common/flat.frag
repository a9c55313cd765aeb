// One colour.

uniform vec4 u_color;

void main()
{
    frag_color = u_color;
}
