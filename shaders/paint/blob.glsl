// Glossy things in one colour: guns, blobs of paint and, with ERODING, the spheres of a splash.
#ifdef FRAGMENT_STAGE
#include "slime.glsl"

const float FEATHER = 0.04;
const float HOLE_SCALE = 0.2; // tiles of noise across a radius
const float ROUNDNESS = 0.35; // the rim goes first, which leaves drops and not shells

// U is the age from 0 to 1, and V a random number. The threshold starts a feather below any noise
// and ends above all of it, so a sphere starts whole and ends gone.
float uneroded(vec3 normal, vec3 view)
{
    vec2 place = (normal.xy + 0.6 * normal.zz) * HOLE_SCALE + v_uv.y * vec2(1.0, 7.0);
    float facing = dot(normal, view);
    float noise = mix(texture(u_slime, place).b, facing * facing, ROUNDNESS);
    float threshold = mix(-FEATHER, 1.0, v_uv.x);
    return saturate((noise - threshold) / FEATHER);
}

void material_light(inout Surface surface)
{
    vec3 normal = surface.normal;
    float opacity = 1.0;
#ifdef ERODING
    surface.sun = 1.0; // spray is lit from all round, and casts no shadow either
#endif
    vec3 view = view_from(v_position);
    vec3 color = shade_wet(v_color.rgb, normal, view, surface.sun, lamp_way(view));
#ifdef ERODING
    opacity = uneroded(normal, view);
    if (opacity <= 0.0)
        cut_hole();
    color = max(color, mix(color, v_color.rgb * daytime(), 0.65));
#endif
    surface.color = vec4(color, opacity);
}
#endif
