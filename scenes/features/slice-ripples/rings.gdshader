shader_type spatial;
render_mode unshaded;

uniform sampler2D field;
uniform vec3 water : source_color = vec3(0.13, 0.6, 0.9);

void fragment() {
	float near = sqrt(texture(field, UV).r);
	float wave = sin(26.0 * near + 3.0 * TIME);
	float ring = smoothstep(0.0, 0.2, wave - 1.1 + 1.6 * near);
	ALBEDO = mix(water * (1.0 + 0.8 * near), vec3(1.0), ring);
}
