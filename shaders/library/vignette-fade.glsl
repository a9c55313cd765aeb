// Fades to a colour, from `start` of the way to a corner.

uniform vec3 color : source_color = vec3(0.0);
uniform float strength : hint_range(0.0, 1.0) = 0.5;
uniform float start : hint_range(0.0, 0.99) = 0.4;

void mainImage(out vec4 result, in vec2 pixel)
{
    vec2 uv = pixel / iResolution.xy;
    float fade = smoothstep(min(start, 0.99), 1.0, distance(uv, vec2(0.5)) * sqrt(2.0));
    result = texture(iChannel0, uv);
    result.rgb = mix(result.rgb, color, strength * fade);
}
