// Averages a pixel's four samples. This one shader is GLSL ES 3.10; see `resolves_by_shader`.

uniform TIERP sampler2DMS u_source;

void main()
{
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    frag_color = 0.25 * (texelFetch(u_source, pixel, 0) + texelFetch(u_source, pixel, 1) +
                         texelFetch(u_source, pixel, 2) + texelFetch(u_source, pixel, 3));
}
