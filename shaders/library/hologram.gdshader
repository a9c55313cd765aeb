// Light with no body: bright at its edges, in scan lines that climb, with a band that slips.
shader_type spatial;
render_mode unshaded, blend_add, world_vertex_coords;

uniform vec3 color : source_color = vec3(0.2, 0.85, 1.0);
uniform float glow : hint_range(0.0, 4.0) = 1.0;
uniform float lines : hint_range(1.0, 100.0) = 12.0; // to a metre
uniform float speed : hint_range(0.0, 10.0) = 1.0;
uniform float glitch : hint_range(0.0, 0.5) = 0.06; // metres

varying float level;

float band_at(float height) {
	return smoothstep(0.85, 1.0, sin(1.7 * height - 1.3 * speed * TIME));
}

void vertex() {
	level = VERTEX.y;
	VERTEX.x += glitch * band_at(level) * sin(40.0 * TIME);
}

void fragment() {
	float edge = 1.0 - abs(dot(NORMAL, VIEW));
	float scan = smoothstep(-0.4, 0.4, sin(TAU * (level * lines - speed * TIME)));
	ALBEDO = color * glow * (1.0 + band_at(level));
	ALPHA = (0.2 + 0.8 * edge * edge) * mix(0.45, 1.0, scan);
}
