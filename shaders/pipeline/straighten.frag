// Turns premultiplied alpha into straight alpha.

uniform sampler2D u_source;
varying HIGHP vec2 v_uv;

void main()
{
    vec4 color = texture(u_source, v_uv);
    frag_color = vec4(color.rgb / max(color.a, 1.0 / 255.0), color.a);
}
