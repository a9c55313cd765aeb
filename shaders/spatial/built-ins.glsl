// The built-in names of a spatial shader. The translator holds each to the functions that have it.

// u_normal_to_world keeps only directions, and this is the inverse of the transpose.
mat3 model_normal_matrix()
{
    return u_normal_to_world / dot(u_to_world[0].xyz, u_normal_to_world[0]);
}

uniform float gd_TIME;
const float gd_PI = 3.14159265359;
const float gd_TAU = 6.28318530718;
const float gd_E = 2.71828182846;
const bool gd_OUTPUT_IS_SRGB = false;
const float gd_CLIP_SPACE_FAR = 0.0;
const int gd_VIEW_INDEX = 0;
const int gd_VIEW_MONO_LEFT = 0;
const int gd_VIEW_RIGHT = 1;
const vec3 gd_EYE_OFFSET = vec3(0.0);
#define gd_CAMERA_VISIBLE_LAYERS 0xfffffu
#define gd_VIEWPORT_SIZE u_viewport
#define gd_MODEL_MATRIX u_to_world
#define gd_MODEL_NORMAL_MATRIX model_normal_matrix()
#define gd_VIEW_MATRIX u_to_view
#define gd_INV_VIEW_MATRIX u_from_view
#define gd_INV_PROJECTION_MATRIX u_unprojection
#define gd_NODE_POSITION_WORLD u_to_world[3].xyz
#define gd_NODE_POSITION_VIEW (u_to_view * u_to_world[3]).xyz
#define gd_CAMERA_POSITION_WORLD u_from_view[3].xyz
#define gd_CAMERA_DIRECTION_WORLD u_from_view[2].xyz

vec3 gd_VERTEX, gd_NORMAL, gd_TANGENT, gd_BINORMAL;
float gd_ROUGHNESS;

#ifdef VERTEX_STAGE
uniform mat4 u_from_main_view;
uniform int gd_INSTANCE_ID;
uniform vec4 gd_INSTANCE_CUSTOM;
#define gd_MAIN_CAM_INV_VIEW_MATRIX u_from_main_view
#define gd_VERTEX_ID gl_VertexID
#define gd_POINT_SIZE gl_PointSize

vec2 gd_UV, gd_UV2;
vec4 gd_COLOR, gd_POSITION;
mat3 gd_MODELVIEW_NORMAL_MATRIX;
mat4 gd_MODELVIEW_MATRIX, gd_PROJECTION_MATRIX;
#else
const float gd_SPECULAR_AMOUNT = 1.0;
#define gd_PROJECTION_MATRIX u_projection
#define gd_UV v_uv
#define gd_UV2 v_uv2
#define gd_COLOR v_color
#define gd_POINT_COORD gl_PointCoord
#define gd_FRONT_FACING gl_FrontFacing

bool gd_LIGHT_IS_DIRECTIONAL;
float gd_ALPHA, gd_ALPHA_ANTIALIASING_EDGE, gd_ALPHA_HASH_SCALE, gd_ALPHA_SCISSOR_THRESHOLD,
    gd_ANISOTROPY, gd_AO, gd_AO_LIGHT_AFFECT, gd_ATTENUATION, gd_CLEARCOAT, gd_CLEARCOAT_ROUGHNESS,
    gd_DEPTH, gd_METALLIC, gd_NORMAL_MAP_DEPTH, gd_PREMUL_ALPHA_FACTOR, gd_RIM, gd_RIM_TINT,
    gd_SPECULAR, gd_SSS_STRENGTH, gd_SSS_TRANSMITTANCE_BOOST, gd_SSS_TRANSMITTANCE_DEPTH;
vec2 gd_ALPHA_TEXTURE_COORDINATE, gd_ANISOTROPY_FLOW, gd_SCREEN_UV;
vec3 gd_ALBEDO, gd_BACKLIGHT, gd_DIFFUSE_LIGHT, gd_EMISSION, gd_LIGHT, gd_LIGHT_COLOR,
    gd_NORMAL_MAP, gd_SPECULAR_LIGHT, gd_VIEW;
vec4 gd_FOG, gd_FRAGCOORD, gd_IRRADIANCE, gd_RADIANCE, gd_SSS_TRANSMITTANCE_COLOR;

void set_defaults()
{
    gd_ALPHA = gd_ALPHA_HASH_SCALE = gd_AO = gd_NORMAL_MAP_DEPTH = gd_PREMUL_ALPHA_FACTOR = 1.0;
    gd_ROUGHNESS = 1.0;
    gd_SPECULAR = 0.5;
    gd_ALPHA_ANTIALIASING_EDGE = gd_ALPHA_SCISSOR_THRESHOLD = gd_ANISOTROPY = gd_AO_LIGHT_AFFECT = 0.0;
    gd_CLEARCOAT = gd_CLEARCOAT_ROUGHNESS = gd_METALLIC = gd_RIM = gd_RIM_TINT = 0.0;
    gd_SSS_STRENGTH = gd_SSS_TRANSMITTANCE_BOOST = gd_SSS_TRANSMITTANCE_DEPTH = 0.0;
    gd_ALPHA_TEXTURE_COORDINATE = vec2(0.0);
    gd_ANISOTROPY_FLOW = vec2(1.0, 0.0);
    gd_ALBEDO = vec3(1.0);
    gd_NORMAL_MAP = vec3(0.5, 0.5, 1.0);
    gd_BACKLIGHT = gd_DIFFUSE_LIGHT = gd_EMISSION = gd_SPECULAR_LIGHT = vec3(0.0);
    gd_FOG = gd_IRRADIANCE = gd_RADIANCE = gd_SSS_TRANSMITTANCE_COLOR = vec4(0.0);
}
#endif
