// Arrays, volumes and cube maps. Each is one picture with its slices side by side, row by row, which
// is how Godot imports them, and which GLSL ES 1.00 can read too. They have no mipmaps.

// `grid` is the slices across and down, and 1 if they repeat.
struct Layers { vec4 form; vec3 grid; };
struct Volume { vec4 form; vec3 grid; };
struct Cube { vec4 form; vec3 grid; };

#ifdef HAS_SAMPLERS
ivec3 size_of_slices(vec4 form, vec3 grid)
{
    return ivec3(form.xy / grid.xy + 0.5, grid.x * grid.y);
}

// It stays half a texel inside the slice, so that its neighbours never show.
vec4 read_slice(HIGHP sampler2D map, vec4 form, vec3 grid, vec2 uv, float slice)
{
    vec2 inset = 0.5 * grid.xy / form.xy;
    uv = clamp(mix(uv, fract(uv), grid.z), inset, 1.0 - inset);
    slice = clamp(slice, 0.0, grid.x * grid.y - 1.0);
    float row = floor((slice + 0.5) / grid.x);
    return spatial_texture(map, form, (vec2(slice - row * grid.x, row) + uv) / grid.xy);
}

vec4 spatial_texture(HIGHP sampler2D map, Layers layers, vec3 at)
{
    return read_slice(map, layers.form, layers.grid, at.xy, floor(at.z + 0.5));
}

vec4 spatial_texture(HIGHP sampler2D map, Volume volume, vec3 at)
{
    float count = volume.grid.x * volume.grid.y;
    float depth = at.z * count - 0.5;
    vec2 slices = floor(depth) + vec2(0.0, 1.0);
    slices -= volume.grid.z * count * floor((slices + 0.5) / count);
    return mix(read_slice(map, volume.form, volume.grid, at.xy, slices.x),
               read_slice(map, volume.form, volume.grid, at.xy, slices.y), fract(depth));
}

// The faces are +X, -X, +Y, -Y, +Z and -Z, each turned as OpenGL has it.
vec4 spatial_texture(HIGHP sampler2D map, Cube cube, vec3 way)
{
    vec3 lean = abs(way);
    vec4 face = vec4(way.x * sign(way.z), -way.y, way.z, 4.0);
    if (lean.x >= lean.y && lean.x >= lean.z)
        face = vec4(-way.z * sign(way.x), -way.y, way.x, 0.0);
    else if (lean.y >= lean.z)
        face = vec4(way.x, way.z * sign(way.y), way.y, 2.0);
    return read_slice(map, cube.form, vec3(cube.grid.xy, 0.0),
                      0.5 + 0.5 * face.xy / max(abs(face.z), 1e-20), face.w + step(face.z, 0.0));
}

#define BIASED(T) vec4 spatial_texture(HIGHP sampler2D map, T form, vec3 at, float bias) { return spatial_texture(map, form, at); }
#define AT_LEVEL(T) vec4 spatial_level(HIGHP sampler2D map, T form, vec3 at, float level) { return spatial_texture(map, form, at); }
#define SIZED(T) ivec3 spatial_size(HIGHP sampler2D map, T of, int level) { return size_of_slices(of.form, of.grid); }
#define FETCHED(T) vec4 spatial_fetch(HIGHP sampler2D map, T of, ivec3 texel, int level) { return read_slice(map, of.form, of.grid, (vec2(texel.xy) + 0.5) * of.grid.xy / of.form.xy, float(texel.z)); }
BIASED(Layers) AT_LEVEL(Layers) SIZED(Layers) FETCHED(Layers)
BIASED(Volume) AT_LEVEL(Volume) SIZED(Volume) FETCHED(Volume)
BIASED(Cube) AT_LEVEL(Cube)

ivec2 spatial_size(HIGHP sampler2D map, Cube cube, int level)
{
    return size_of_slices(cube.form, cube.grid).xy;
}
#endif
