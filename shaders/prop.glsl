// What prop.vert hands to its fragment shaders.

varying HIGHP vec3 v_position;
varying TIERP vec3 v_normal;
varying HIGHP vec2 v_uv;
varying TIERP vec4 v_color;

#ifdef FRAGMENT_STAGE
vec3 prop_normal()
{
    return v_normal * inversesqrt(max(dot(v_normal, v_normal), 1e-4));
}
#endif
