// Bends a plant from its foot, in gusts that travel across the scene. Its shadow bends with it.
shader_type spatial;
render_mode cull_disabled, world_vertex_coords, diffuse_toon, specular_disabled;

uniform vec4 color : source_color = vec4(1.0);
uniform sampler2D color_texture : source_color;

group_uniforms wind;
uniform vec2 direction = vec2(1.0, 0.3);             // along X and Z
uniform float strength : hint_range(0.0, 2.0) = 0.4; // metres, at `height`
uniform float height : hint_range(0.1, 20.0) = 3.0;  // above the object's origin
uniform float speed : hint_range(0.0, 10.0) = 1.5;
uniform float flutter : hint_range(0.0, 0.3) = 0.04;

void vertex() {
	vec3 foot = MODEL_MATRIX[3].xyz;
	vec2 way = normalize(direction + vec2(0.0001));
	float rise = max(VERTEX.y - foot.y, 0.0) / height;
	float phase = TIME * speed - 0.7 * dot(foot.xz, way);
	float lean = strength * rise * rise * (0.55 + 0.3 * sin(phase) + 0.15 * sin(2.3 * phase + 1.0));
	float tip = min(distance(VERTEX.xz, foot.xz), 1.0) * min(rise, 1.0);
	VERTEX.y += flutter * tip * sin(4.0 * phase + 3.0 * (VERTEX.x + VERTEX.z)) - 0.5 * lean * lean / height;
	VERTEX.xz += way * lean;
}

void fragment() {
	vec4 base = color * COLOR * texture(color_texture, UV);
	ALBEDO = base.rgb;
	ALPHA = base.a;
	ALPHA_SCISSOR_THRESHOLD = 0.5;
	ROUGHNESS = 0.25;
}
