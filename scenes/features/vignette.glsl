void mainImage(out vec4 color, in vec2 pixel)
{
    vec2 uv = pixel / iResolution.xy;
    color = texture(iChannel0, uv);
    color.rgb *= 1.0 - dot(uv - 0.5, uv - 0.5);
}
