// Flat bands of light, a hard glint, and a rim on the lit side.
shader_type spatial;

uniform vec4 color : source_color = vec4(1.0);
uniform sampler2D color_texture : source_color;

group_uniforms bands;
uniform int bands : hint_range(1, 6) = 2;
uniform float softness : hint_range(0.001, 0.5) = 0.02;
uniform float strength : hint_range(0.0, 2.0) = 0.7;

group_uniforms shine;
uniform float glint : hint_range(0.0, 1.0) = 0.15; // its size
uniform vec3 rim_color : source_color = vec3(1.0);
uniform float rim_width : hint_range(0.0, 1.0) = 0.3;

float edge(float level, float value) {
	return smoothstep(level - softness, level + softness, value);
}

void fragment() {
	ALBEDO = color.rgb * COLOR.rgb * texture(color_texture, UV).rgb;
	SPECULAR = 0.0;
}

void light() {
	vec3 arriving = LIGHT_COLOR / PI * ATTENUATION;
	float facing = dot(NORMAL, LIGHT);
	float steps = max(facing, 0.0) * float(bands);
	DIFFUSE_LIGHT += arriving * strength * (floor(steps) + edge(0.1, fract(steps))) / float(bands);

	float spark = 1.0 - edge(glint, distance(NORMAL, normalize(LIGHT + VIEW)));
	float rim = edge(1.0 - rim_width, (1.0 - dot(NORMAL, VIEW)) * min(1.0 + facing, 1.0));
	SPECULAR_LIGHT += arriving * (0.6 * spark * step(0.001, glint) * edge(0.0, facing) + 0.5 * rim * rim_color);
}
