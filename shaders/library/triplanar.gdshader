// Lays a texture on from three sides, so a mesh needs no UVs, and another on whatever faces up.
shader_type spatial;

uniform vec3 color : source_color = vec3(1.0);
uniform sampler2D side_texture : source_color;
uniform float tile : hint_range(0.1, 20.0) = 2.0; // metres
uniform float sharpness : hint_range(1.0, 16.0) = 6.0;
uniform float roughness : hint_range(0.0, 1.0) = 0.9;

group_uniforms top;
uniform sampler2D top_texture : source_color;
uniform float top_cover : hint_range(0.0, 1.0) = 0.0;

varying vec3 place;
varying vec3 facing;

void vertex() {
	place = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz / tile;
	facing = MODEL_NORMAL_MATRIX * NORMAL;
}

void fragment() {
	vec3 way = normalize(facing);
	vec3 weights = pow(abs(way) + 0.001, vec3(sharpness));
	weights /= weights.x + weights.y + weights.z;
	vec3 side = weights.x * texture(side_texture, vec2(place.z, -place.y)).rgb +
			weights.y * texture(side_texture, place.xz).rgb +
			weights.z * texture(side_texture, vec2(place.x, -place.y)).rgb;
	// The side's own light and dark roughen the edge of the top.
	float top = smoothstep(0.0, 0.06, way.y + 0.5 * side.g - 1.5 + 1.5 * top_cover);
	ALBEDO = color * mix(side, texture(top_texture, place.xz).rgb, top);
	ROUGHNESS = roughness;
}
