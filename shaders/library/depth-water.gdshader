// Toon water from the depth buffer: a gradient by depth, and one drifting noise that is cut into
// flecks in the open and into foam at the edges. Put it on a plane, and give it two noises.
shader_type spatial;
render_mode unshaded;

uniform vec4 shallow : source_color = vec4(0.325, 0.807, 0.971, 0.725);
uniform vec4 deep : source_color = vec4(0.086, 0.407, 1.0, 0.749);
uniform float max_depth : hint_range(0.1, 10.0) = 1.0;
uniform vec2 foam_reach = vec2(0.04, 0.4); // over flat ground, and against a wall
uniform float cutoff : hint_range(0.0, 1.0) = 0.777;
uniform sampler2D noise : hint_default_black;
uniform sampler2D distortion : hint_default_black;
uniform vec2 tile = vec2(12.0, 5.0); // metres
uniform vec2 scroll = vec2(0.03);
uniform sampler2D depths : hint_depth_texture;
uniform sampler2D normals : hint_normal_roughness_texture, filter_nearest;

void fragment() {
	vec4 bed = INV_PROJECTION_MATRIX * vec4(SCREEN_UV * 2.0 - 1.0, texture(depths, SCREEN_UV).r, 1.0);
	float depth = VERTEX.z - bed.z / bed.w;
	float level = clamp(dot(texture(normals, SCREEN_UV).xyz * 2.0 - 1.0, NORMAL), 0.0, 1.0);
	// Under MSAA, a pixel's middle may lie on something in front, which is no shore.
	float open = depth < -0.1 ? 1.0 : clamp(depth / mix(foam_reach.y, foam_reach.x, level), 0.0, 1.0);

	vec2 uv = (INV_VIEW_MATRIX * vec4(VERTEX, 1.0)).xz / tile;
	vec2 bend = vec2(texture(distortion, uv).r, texture(distortion, uv.yx).r);
	float foam = smoothstep(-0.01, 0.01, texture(noise, uv + 0.08 * bend + scroll * TIME).r - cutoff * open + 0.01);
	vec4 water = mix(mix(shallow, deep, clamp(depth / max_depth, 0.0, 1.0)), vec4(1.0), foam);
	ALBEDO = water.rgb;
	ALPHA = water.a;
}
