// What stamp.vert hands to stamp.frag. Brush space has the dab at its origin, its radius as the
// unit, and its direction as Z.

varying HIGHP vec4 v_uv;     // in the paint map; then the centre of the shape in the splat picture
varying HIGHP vec3 v_floor;  // the texel in brush space, if it lay at its island's lowest height
varying HIGHP vec3 v_rise;   // from there to the highest
varying HIGHP vec4 v_travel; // the way that paint arrives, in the chart's axes; then Z's rise
varying HIGHP vec4 v_ink;    // hue; half the soft edge; a texel; the depth limit
varying HIGHP vec2 v_extra;  // how far inside the paint a shadow lets it be; the palette's row
