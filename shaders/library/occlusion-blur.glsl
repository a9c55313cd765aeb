// The mean of a 4x4 block, of the pixels that lie in this one's plane.

void mainImage(out vec4 color, in vec2 pixel)
{
    vec2 uv = (pixel + 0.125) / iResolution.xy;
    vec3 here = tpPosition(iChannel1, uv);
    vec3 normal = tpNormal(iChannel2, uv);
    float slack = 8.0 * tpPixelMetres(tpDepth(iChannel1, uv));
    vec2 sum = vec2(texture(iChannel0, uv).r, 1.0) * 1e-3;
    for (int y = -2; y < 2; y++) {
#if __VERSION__ < 300
        // This adds nothing, but makes each row wait for the last. VideoCore IV would otherwise
        // start all 32 reads at once, and run out of registers.
        uv.x += min(sum.x, 0.0);
#endif
        for (int x = -2; x < 2; x++) {
            vec2 there = uv + vec2(x, y) / iResolution.xy;
            float off = abs(dot(tpPosition(iChannel1, there) - here, normal));
            sum += vec2(texture(iChannel0, there).r, 1.0) * max(1.0 - off / slack, 0.0);
        }
    }
    color = vec4(vec3(sum.x / sum.y), 1.0);
}
