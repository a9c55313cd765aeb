// A hull a little larger than the object, of which only the far side is drawn. Use it as a
// material's `next`, on meshes with smooth normals: a hard edge opens a gap in it.
shader_type spatial;
render_mode unshaded, cull_front, world_vertex_coords;

uniform vec3 color : source_color = vec3(0.1, 0.08, 0.16);
uniform float width : hint_range(0.0, 0.2) = 0.03; // metres

void vertex() {
	VERTEX += normalize(NORMAL) * width;
}

void fragment() {
	ALBEDO = color;
}
