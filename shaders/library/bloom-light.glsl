// Bloom's targets hold the square root of light, which 8 bits can do without bands.

vec3 light_at(sampler2D channel, vec2 uv)
{
    vec3 root = texture(channel, uv).rgb;
    return root * root;
}

// The mean of four reads, each `reach` away along a diagonal.
vec3 light_round(sampler2D channel, vec2 uv, vec2 reach)
{
    vec2 across = vec2(reach.x, -reach.y);
    return 0.25 * (light_at(channel, uv + reach) + light_at(channel, uv - reach) +
                   light_at(channel, uv + across) + light_at(channel, uv - across));
}
