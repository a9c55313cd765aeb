// The wake map: the distances to the wake's edge and to the body's path, and what is left of it.

uniform float u_width;
varying HIGHP vec3 v_data;

void main()
{
    // The edge lies at 0.75, and each distance spans four widths.
    HIGHP vec2 widths = v_data.xy / u_width;
    frag_color = vec4(widths.x * 0.25 + 0.75, widths.y * 0.25, v_data.z, 1.0);
}
