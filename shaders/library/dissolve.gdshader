// Burns a surface away, with a glowing edge. Its shadow burns with it.
shader_type spatial;
render_mode cull_disabled;

uniform vec4 color : source_color = vec4(1.0);
uniform sampler2D color_texture : source_color;

group_uniforms burn;
uniform float amount : hint_range(0.0, 1.0) = 0.4;
uniform float grain : hint_range(0.5, 20.0) = 4.0; // blotches to a metre
uniform vec3 edge_color : source_color = vec3(1.0, 0.45, 0.05);
uniform float edge_width : hint_range(0.0, 0.3) = 0.06;
uniform float edge_glow : hint_range(0.0, 10.0) = 2.0;

// In metres, and fixed to the object, so it needs no UVs.
varying vec3 place;

float corner_value(vec3 corner) {
	vec3 bits = fract(corner * vec3(0.1377, 0.2713, 0.1931) + 0.31);
	return fract(dot(bits, bits.yzx + 17.0) * (bits.x + bits.z + 2.0));
}

float face_value(vec3 corner, vec2 share) {
	return mix(
		mix(corner_value(corner), corner_value(corner + vec3(1.0, 0.0, 0.0)), share.x),
		mix(corner_value(corner + vec3(0.0, 1.0, 0.0)), corner_value(corner + vec3(1.0, 1.0, 0.0)), share.x),
		share.y);
}

float noise(vec3 point) {
	vec3 corner = floor(point);
	vec3 share = smoothstep(0.0, 1.0, point - corner);
	return mix(face_value(corner, share.xy), face_value(corner + vec3(0.0, 0.0, 1.0), share.xy), share.z);
}

void vertex() {
	place = VERTEX * vec3(length(MODEL_MATRIX[0].xyz), length(MODEL_MATRIX[1].xyz), length(MODEL_MATRIX[2].xyz));
}

void fragment() {
	float fuel = 0.7 * noise(place * grain) + 0.3 * noise(place * grain * 2.7);
	float left = fuel - mix(-edge_width, 1.0, amount);
	if (left < 0.0) {
		discard;
	}
	float heat = 1.0 - smoothstep(0.0, edge_width + 0.0001, left);
	ALBEDO = color.rgb * texture(color_texture, UV).rgb * (1.0 - heat);
	EMISSION = edge_color * edge_glow * heat;
}
