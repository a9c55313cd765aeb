// Tints the frame where it is occluded.

uniform float strength : hint_range(0.0, 4.0) = 1.2;
uniform vec3 tint : source_color = vec3(0.25, 0.22, 0.38);

void mainImage(out vec4 color, in vec2 pixel)
{
    vec2 uv = pixel / iResolution.xy;
    color = texture(iChannel0, uv);
    color.rgb *= mix(vec3(1.0), tint, min(strength * texture(iChannel1, uv).r, 1.0));
}
