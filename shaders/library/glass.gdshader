// Bends and tints what lies behind it, and mirrors the light at its edges.
shader_type spatial;

uniform vec3 tint : source_color = vec3(0.88, 0.97, 1.0);
uniform float index : hint_range(1.0, 2.5) = 1.45;    // of refraction
uniform float thickness : hint_range(0.0, 4.0) = 0.6; // metres
uniform float frost : hint_range(0.0, 1.0) = 0.0;
uniform sampler2D screen : hint_screen_texture, filter_linear_mipmap;

void fragment() {
	vec4 exit = PROJECTION_MATRIX * vec4(VERTEX + refract(-VIEW, NORMAL, 1.0 / index) * thickness, 1.0);
	float edge = pow(max(1.0 - abs(dot(NORMAL, VIEW)), 0.0), 3.0);
	vec3 behind = textureLod(screen, exit.xy / exit.w * 0.5 + 0.5, 5.0 * frost).rgb;
	EMISSION = behind * mix(tint, 0.45 * tint * tint, edge);
	ALBEDO = vec3(0.0);
	SPECULAR = 0.8;
	ROUGHNESS = 0.12 + 0.5 * frost;
}
