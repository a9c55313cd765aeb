// Shows one of the water's maps in grey. It comes as u_still_field, whichever map it is.
#include "maps.glsl"

void main()
{
    float grey = 0.0;
#if defined(SHOW_FIELD)
    grey = 1.0 - nearest_shore().reaches / 1.2;
#elif defined(SHOW_SLICE)
#ifdef STILL_FIELD
    grey = texture(u_still_field, v_field_uvs.xy).r;
#endif
#ifdef MOVING_FIELD
    grey = max(grey, texture(u_moving_field, v_field_uvs.zw).r);
#endif
#elif defined(SHOW_WAKE) && defined(STILL_FIELD)
    vec4 wake = texture(u_still_field, v_wake_and_floor_uvs.xy);
    grey = wake.b * saturate(4.0 * (1.0 - wake.r));
#elif defined(STILL_FIELD)
    grey = 1.0 - dot(texture(u_still_field, v_wake_and_floor_uvs.zw), vec4(0.25));
#endif
    frag_color = vec4(vec3(grey), 1.0);
}
