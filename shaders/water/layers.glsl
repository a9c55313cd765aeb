// Colours are laid from the top down, which takes half the arithmetic of laying them from below.

struct Layers {
    vec3 color;  // premultiplied
    float clear; // how much of what lies beneath still shows
};

// Lays a straight colour, scaled by `amount`, beneath those so far.
void lay_under(inout Layers layers, vec4 color, float amount)
{
    float share = layers.clear * (color.a * amount);
    layers.color += color.rgb * share;
    layers.clear -= share;
}

// The same for a mix of two colours. As weights, it takes fewer registers until they are added up.
void lay_mix_under(inout Layers layers, vec4 from, vec4 to, float way, float amount)
{
    float share = layers.clear * (mix(from.a, to.a, way) * amount);
    float second = share * way;
    layers.color += from.rgb * (share - second);
    layers.color += to.rgb * second;
    layers.clear -= share;
}
