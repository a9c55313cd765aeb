uniform vec2 way = vec2(1.0, 0.0);

void mainImage(out vec4 color, in vec2 pixel)
{
    vec2 sum = vec2(0.0);
    for (int i = -20; i <= 20; i++) {
        float value = texture(iChannel0, (pixel + way * float(i)) / iResolution.xy).r;
        sum += vec2(value, 1.0) * exp(-float(i * i) / 128.0);
    }
    color = vec4(vec3(sum.x / sum.y), 1.0);
}
