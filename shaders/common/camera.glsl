// The view.

uniform HIGHP mat4 u_to_clip;
uniform HIGHP vec4 u_eye; // a position; or with w = 0, the way to an orthographic camera
uniform HIGHP vec4 u_depth_plane;
uniform HIGHP vec2 u_depth_range; // the near plane, and the distance from there to the far one
uniform HIGHP vec2 u_pixel;       // 1 / the frame's size

// Not normalised.
HIGHP vec3 to_eye(HIGHP vec3 position)
{
    return u_eye.xyz - position * u_eye.w;
}

// Metres along the line of sight.
HIGHP float depth_of(HIGHP vec3 position)
{
    return dot(u_depth_plane.xyz, position) + u_depth_plane.w;
}

// 0 at the near plane and 1 at the far one, and linear between.
HIGHP float depth_share(HIGHP vec3 position)
{
    return (depth_of(position) - u_depth_range.x) / u_depth_range.y;
}

// Three digits in base 255. Never filter them.
HIGHP vec3 pack_depth(HIGHP float share)
{
    HIGHP float high = floor(share * 255.0);
    HIGHP float rest = (share * 255.0 - high) * 255.0;
    return vec3(high / 255.0, floor(rest) / 255.0, fract(rest));
}

// Where nothing was drawn, it is over 1.
HIGHP float unpack_share(HIGHP vec3 digits)
{
    return dot(digits, vec3(1.0, 1.0 / 255.0, 1.0 / 65025.0));
}

// Where nothing was drawn, the depth is vast.
HIGHP float unpack_depth(HIGHP vec3 digits)
{
    HIGHP float share = unpack_share(digits);
    return u_depth_range.x + u_depth_range.y * share + 1e4 * step(1.002, share);
}
