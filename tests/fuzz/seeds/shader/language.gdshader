shader_type spatial;
render_mode unshaded, cull_disabled;
#include "more.gdshaderinc"
#define JOIN(a, b) a##b
#define COUNT (1 + 2)
#if defined(COUNT) && COUNT > 2
group_uniforms look.tint;
uniform vec4 tint : source_color = vec4(1, 0.5, 0, 1);
#elif 0
#error no
#else
#undef JOIN
#endif
instance uniform float weights[COUNT] = {1.0, 2.0, 3.0};
global uniform sampler2D map : filter_nearest, hint_default_black;
uniform int steps : hint_range(1, 9, 2) = 0x3;
const float LIST[] = float[](1.5f, PI / 2.0);
struct Pair { float a, b[2]; mat2 m; };
varying flat int kind;
float read(sampler2D from, inout vec2 at) { return textureLod(from, at++, 0).r; }
void vertex() { kind = steps % 2; VERTEX.y += LIST[1] * float(LIST.length()); }
void fragment() {
	Pair JOIN(pa, ir) = Pair(1, {2.0, 3.0}, mat2(1.0));
	vec2 at = UV;
	for (int i = 0, j = 1; i < 3; i++) {
		switch (kind) { case 0: continue; default: break; case -1: discard; }
	}
	do { at *= 0.5; } while (!(at.x < 0.1) ? true : false);
	if (at.y > 0.0) ALBEDO = tint.rgb * read(map, at); else return;
}
void light() { DIFFUSE_LIGHT += clamp(dot(NORMAL, LIGHT), 0, 1) * LIGHT_COLOR; }
