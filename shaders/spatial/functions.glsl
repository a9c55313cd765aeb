// Godot's functions that are not GLSL's own. Each sampler goes with its form: its size; 1, or -1
// for a target, whose rows run upwards; and what it holds. That last is a constant, so it costs
// nothing to ask.

#define spatial_fma(a, b, c) ((a) * (b) + (c))

const float HOLDS_DATA = 0.0;
const float HOLDS_SRGB = 1.0;
const float HOLDS_DEPTH = 2.0; // GL's, which is 1 less Godot's

#ifdef HAS_SAMPLERS
vec2 sampled_place(vec4 form, vec2 uv)
{
    return vec2(uv.x, uv.y * form.z + (0.5 - 0.5 * form.z));
}

vec4 sampled_value(vec4 form, vec4 texel)
{
    if (form.w == HOLDS_DEPTH)
        return vec4(1.0 - texel.r, 0.0, 0.0, 1.0);
    return form.w == HOLDS_SRGB ? vec4(to_linear(texel.rgb), texel.a) : texel;
}

float level_for(vec4 form, vec2 across, vec2 down)
{
    return log2(max(max(length(across * form.xy), length(down * form.xy)), 1e-4));
}

vec4 spatial_texture(HIGHP sampler2D map, vec4 form, vec2 uv)
{
    return sampled_value(form, texture(map, sampled_place(form, uv)));
}

#ifdef FRAGMENT_STAGE
vec4 spatial_texture(HIGHP sampler2D map, vec4 form, vec2 uv, float bias)
{
    return sampled_value(form, texture(map, sampled_place(form, uv), bias));
}
#endif

// A fragment shader of GLSL ES 1.00 can only add to the level that it would have had.
vec4 spatial_level(HIGHP sampler2D map, vec4 form, vec2 uv, float level)
{
#if __VERSION__ >= 300
    return sampled_value(form, textureLod(map, sampled_place(form, uv), level));
#elif defined(VERTEX_STAGE)
    return sampled_value(form, texture2DLod(map, sampled_place(form, uv), level));
#elif defined(HAS_DERIVATIVES)
    return spatial_texture(map, form, uv, level - level_for(form, dFdx(uv), dFdy(uv)));
#else
    return spatial_texture(map, form, uv, level);
#endif
}

vec4 spatial_gradient(HIGHP sampler2D map, vec4 form, vec2 uv, vec2 across, vec2 down)
{
    return spatial_level(map, form, uv, level_for(form, across, down));
}

// The projected forms, which divide by the last component.
#define PROJECTED(T, last) vec4 spatial_projected(HIGHP sampler2D map, vec4 form, T p) { return spatial_texture(map, form, p.xy / p.last); }
#define PROJECTED_LEVEL(T, last) vec4 spatial_level(HIGHP sampler2D map, vec4 form, T p, float level) { return spatial_level(map, form, p.xy / p.last, level); }
#define PROJECTED_GRADIENT(T, last) vec4 spatial_gradient(HIGHP sampler2D map, vec4 form, T p, vec2 across, vec2 down) { return spatial_gradient(map, form, p.xy / p.last, across, down); }
PROJECTED(vec3, z) PROJECTED_LEVEL(vec3, z) PROJECTED_GRADIENT(vec3, z)
PROJECTED(vec4, w) PROJECTED_LEVEL(vec4, w) PROJECTED_GRADIENT(vec4, w)

ivec2 spatial_size(HIGHP sampler2D map, vec4 form, int level)
{
    return ivec2(max(form.xy / exp2(float(level)), 1.0));
}

vec4 spatial_fetch(HIGHP sampler2D map, vec4 form, ivec2 texel, int level)
{
    vec2 uv = (vec2(texel) + 0.5) / vec2(spatial_size(map, form, level));
    return spatial_level(map, form, uv, float(level));
}

vec4 spatial_gather(HIGHP sampler2D map, vec4 form, vec2 uv, int channel)
{
    ivec2 low = ivec2(floor(uv * form.xy - 0.5));
    return vec4(equal(ivec4(channel), ivec4(0, 1, 2, 3))) *
           mat4(spatial_fetch(map, form, low + ivec2(0, 1), 0), spatial_fetch(map, form, low + 1, 0),
                spatial_fetch(map, form, low + ivec2(1, 0), 0), spatial_fetch(map, form, low, 0));
}

vec4 spatial_gather(HIGHP sampler2D map, vec4 form, vec2 uv)
{
    return spatial_gather(map, form, uv, 0);
}
#endif
