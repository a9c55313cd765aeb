// Runs a spatial shader's fragment(), and cuts its holes.

#ifdef FRAGMENT_STAGE
#define SURFACE_ROUGHNESS gd_ROUGHNESS

const float FAINT_ALPHA = 0.1;   // below which a blended surface has no shadow, and lets picks by
const float OPAQUE_ALPHA = 0.99; // from which depth_prepass_alpha makes it opaque

#if defined(SETS_DEPTH) && __VERSION__ >= 300
#define SURFACE_DEPTH written_depth()

float written_depth()
{
    vec4 view = u_unprojection * vec4(0.0, 0.0, gd_DEPTH, 1.0);
    return clamp((-view.z / view.w - u_depth_range.x) / u_depth_range.y, 0.0, 1.0);
}
#endif

// Noise that is fixed to the object, in cells of about a pixel: Wyman and McGuire's hashed alpha.
float hashed_threshold()
{
    vec3 place = v_position - u_to_world[3].xyz;
#ifdef HAS_DERIVATIVES
    float pixel = gd_ALPHA_HASH_SCALE * max(length(dFdx(place)), length(dFdy(place)));
#else
    float pixels_a_metre = 0.5 * u_viewport.y * abs(u_projection[1].y) * gd_FRAGCOORD.w;
    float pixel = gd_ALPHA_HASH_SCALE / pixels_a_metre;
#endif
    vec3 cell = floor(place / exp2(floor(log2(max(pixel, 1e-6)) + 0.5)) + 0.37);
    cell = fract(cell * vec3(0.7548777, 0.5698403, 0.6180340));
    return max(fract(dot(cell, cell.yzx + 41.7) * (cell.x + 7.3 * cell.y + 3.1)), 1e-3);
}

void cut_holes()
{
#if defined(USES_ALPHA_SCISSOR_THRESHOLD)
    if (gd_ALPHA < gd_ALPHA_SCISSOR_THRESHOLD)
        cut_hole();
    gd_ALPHA = 1.0;
#elif defined(USES_ALPHA_HASH_SCALE)
    if (gd_ALPHA < hashed_threshold())
        cut_hole();
    gd_ALPHA = 1.0;
#endif
#if defined(OPAQUE_PART)
    if (gd_ALPHA < OPAQUE_ALPHA)
        cut_hole();
    gd_ALPHA = 1.0;
#elif defined(BLENDED_PART)
    if (gd_ALPHA >= OPAQUE_ALPHA)
        cut_hole();
#elif defined(CUTS_FAINT)
    if (gd_ALPHA < FAINT_ALPHA)
        cut_hole();
#endif
}

// GLSL ES 1.00's gl_FragCoord is mediump, which can't tell a large frame's pixels apart.
vec4 place_in_window()
{
#if __VERSION__ < 300 && defined(HAS_HIGHP)
    vec4 clip = u_projection * (u_to_view * vec4(v_position, 1.0));
    vec2 pixel = floor((clip.xy / clip.w * 0.5 + 0.5) * u_viewport);
    return vec4(pixel + 0.5, vec2(clip.z, 1.0) / clip.w);
#else
    return vec4(gl_FragCoord.xy * u_window.xy + u_window.zw, 1.0 - gl_FragCoord.z, gl_FragCoord.w);
#endif
}

void start_fragment(vec3 normal)
{
    set_defaults();
    gd_FRAGCOORD = place_in_window();
    gd_SCREEN_UV = gd_FRAGCOORD.xy / u_viewport;
    gd_DEPTH = gd_FRAGCOORD.z;
#ifdef OWN_CLIP
    gd_VERTEX = v_vertex;
#else
    gd_VERTEX = (u_to_view * vec4(v_position, 1.0)).xyz;
#endif
    gd_VIEW = unit(mix(vec3(0.0, 0.0, 1.0), -gd_VERTEX, u_eye.w));
    gd_NORMAL = way_in_view(normal);
#ifdef HAS_TANGENTS
    gd_TANGENT = unit(way_in_view(v_tangent));
    gd_BINORMAL = unit(way_in_view(v_binormal));
#endif
}

// Blue is worked out from red and green, which is all that a compressed map holds.
void apply_normal_map()
{
    vec2 lean = gd_NORMAL_MAP.xy * 2.0 - 1.0;
    vec3 mapped = gd_TANGENT * lean.x + gd_BINORMAL * lean.y +
                  gd_NORMAL * sqrt(max(1.0 - dot(lean, lean), 0.0));
    gd_NORMAL = mix(gd_NORMAL, mapped, gd_NORMAL_MAP_DEPTH);
}

Surface material_surface()
{
    vec3 normal = surface_normal();
    spatial_setup();
    start_fragment(normal);
#ifdef HAS_fragment
    gd_fragment();
#endif
    cut_holes();
#if defined(SETS_DEPTH) && __VERSION__ >= 300
    gl_FragDepth = 1.0 - gd_DEPTH;
#endif
#ifdef SETS_NORMAL_MAP
    apply_normal_map();
#endif
#if defined(SETS_NORMAL) || defined(SETS_NORMAL_MAP)
    gd_NORMAL = unit(gd_NORMAL);
    normal = way_in_world(gd_NORMAL);
#endif
    // material_light gives it its colour.
    return Surface(vec4(1.0), normal, 1.0);
}
#endif
