shader_type spatial;
render_mode unshaded, cull_disabled;

void fragment() {
	ALBEDO = vec3(FRONT_FACING ? 0.0 : 1.0);
}
