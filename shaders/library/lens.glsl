// How wide a lens spreads each point.

uniform float focus : hint_range(0.0, 100.0) = 0.0; // metres; 0 is the camera's target
uniform float aperture : hint_range(0.0, 10.0) = 1.0;
uniform float radius : hint_range(1.0, 24.0) = 10.0; // of the widest blur, in a frame 720 high

// From -1, the widest in front of the focus, to 1, the widest behind it.
float circle_at(sampler2D depth, vec2 uv)
{
    float sharpest = focus > 0.0 ? focus : tpTargetDepth;
    return clamp(aperture * (1.0 - sharpest / max(tpDepth(depth, uv), 1e-3)), -1.0, 1.0);
}
