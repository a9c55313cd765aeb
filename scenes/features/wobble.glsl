void mainImage(out vec4 color, in vec2 pixel)
{
    const float SWAY = 0.02;
    vec2 uv = pixel / iResolution.xy;
    color = texture(iChannel0, uv + vec2(SWAY * sin(12.0 * uv.y + iTime), 0.0));
}
