// Gives each block the colour at its middle, rounded by Bayer's 4x4 pattern.

uniform float rows : hint_range(8.0, 1080.0, 1.0) = 180.0; // of blocks, as near as whole pixels allow
uniform float levels : hint_range(2.0, 256.0, 1.0) = 8.0;  // of each channel
uniform float dither : hint_range(0.0, 1.0) = 1.0;

float bayer(vec2 block)
{
    vec2 bits = mod(floor(block), 2.0);
    return mod(2.0 * bits.x + 3.0 * bits.y, 4.0);
}

void mainImage(out vec4 color, in vec2 pixel)
{
    float side = max(floor(iResolution.y / rows + 0.5), 1.0);
    vec2 block = floor(pixel / side);
    float threshold = (4.0 * bayer(block) + bayer(block / 2.0) + 0.5) / 16.0;
    float steps = max(levels - 1.0, 1.0);
    color = texture(iChannel0, (block + 0.5) * side / iResolution.xy);
    color.rgb = floor(color.rgb * steps + mix(0.5, threshold, dither)) / steps;
}
