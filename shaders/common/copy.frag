// Copies a texture.

uniform sampler2D u_source;
varying HIGHP vec2 v_uv;

void main()
{
    frag_color = texture(u_source, v_uv);
}
