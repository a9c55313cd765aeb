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
