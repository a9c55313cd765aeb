// Inks a pixel that has a farther surface beside it, or a fold.

uniform vec4 color : source_color = vec4(0.1, 0.08, 0.16, 1.0);
uniform float width : hint_range(0.5, 8.0) = 2.0;    // in pixels of a frame that is 720 high
uniform float gap : hint_range(0.0, 2.0) = 0.05;     // the least step in depth, in metres
uniform float crease : hint_range(1.0, 180.0) = 50.0; // the least fold, in degrees

// The step is measured from the pixel's own plane, so that a floor seen edge on gets no ink. The
// reach is twice as long for it, since only its near side is inked, and a fold has two.
float edge_towards(vec2 uv, vec2 reach, vec3 here, vec3 normal, float slack)
{
    float drop = dot(here - tpPosition(iChannel1, uv + reach), normal);
    float farther = step(tpDepth(iChannel1, uv) + gap, tpDepth(iChannel1, uv + reach));
    float fold = degrees(acos(clamp(dot(normal, tpNormal(iChannel2, uv + 0.5 * reach)), -1.0, 1.0)));
    return max(farther * step(slack, abs(drop)), smoothstep(crease - 5.0, crease + 5.0, fold));
}

void mainImage(out vec4 result, in vec2 pixel)
{
    vec2 uv = pixel / iResolution.xy;
    float pixels = max(width * iResolution.y / 720.0, 1.0);
    vec2 reach = (pixels + 0.01) / iResolution.xy;
    vec3 here = tpPosition(iChannel1, uv);
    vec3 normal = tpNormal(iChannel2, uv);
    float slack = 1.5 * pixels * tpPixelMetres(tpDepth(iChannel1, uv)) + 0.5 * gap;
    float ink = edge_towards(uv, vec2(reach.x, 0.0), here, normal, slack) +
                edge_towards(uv, vec2(-reach.x, 0.0), here, normal, slack) +
                edge_towards(uv, vec2(0.0, reach.y), here, normal, slack) +
                edge_towards(uv, vec2(0.0, -reach.y), here, normal, slack);
    ink = tpIsEmpty(iChannel1, uv) ? 0.0 : min(0.75 * ink, 1.0);
    result = mix(texture(iChannel0, uv), vec4(color.rgb, 1.0), ink * color.a);
}
