// Between sRGB, which targets hold, and linear light. Both go on past 1.

HIGHP vec3 to_linear(HIGHP vec3 color)
{
    HIGHP vec3 curve = pow(max(color + 0.055, 0.0) / 1.055, vec3(2.4));
    return mix(color / 12.92, curve, step(0.04045, color));
}

HIGHP vec3 to_srgb(HIGHP vec3 light)
{
    HIGHP vec3 curve = 1.055 * pow(max(light, 1e-6), vec3(1.0 / 2.4)) - 0.055;
    return mix(max(light, 0.0) * 12.92, curve, step(0.0031308, light));
}
