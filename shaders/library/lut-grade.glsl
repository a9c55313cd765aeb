// Looks a colour up in a strip of squares. Red runs across each, green down it, and blue from one
// to the next.

uniform float strength : hint_range(0.0, 1.0) = 1.0;
uniform bool green_up = false; // for a strip whose black is at the bottom left

vec3 in_square(vec2 red_green, float blue, float size)
{
    vec2 uv = (red_green + 0.5 + vec2(blue * size, 0.0)) / vec2(size * size, size);
    return texture(iChannel1, vec2(uv.x, green_up ? uv.y : 1.0 - uv.y)).rgb;
}

void mainImage(out vec4 color, in vec2 pixel)
{
    color = texture(iChannel0, pixel / iResolution.xy);
    float size = iChannelResolution[1].y;
    float over = max(max(color.r, color.g), max(color.b, 1.0)); // light past 1 keeps its strength
    vec3 cell = max(color.rgb / over, 0.0) * (size - 1.0);
    float blue = min(floor(cell.b), size - 2.0);
    vec3 graded = mix(in_square(cell.rg, blue, size), in_square(cell.rg, blue + 1.0, size), cell.b - blue);
    color.rgb = mix(color.rgb, graded * over, strength);
}
