// Three bars and a rail, cut from one sheet.
shader_type spatial;
render_mode cull_disabled;

void fragment() {
    if (abs(fract(UV.x * 3.0) - 0.5) > 0.1 && abs(abs(UV.y - 0.5) - 0.39) > 0.04)
        discard;
    ALBEDO = vec3(0.85, 0.2, 0.1);
}
