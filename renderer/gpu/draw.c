#include "renderer/gpu/draw.h"

#include <assert.h>
#include <string.h>

bool tp_draw_define(struct tp_draw *draw, const char *name, bool wanted)
{
    const char **slot = draw->program.defines;
    while (*slot && strcmp(*slot, name) != 0)
        slot++;
    assert(slot < &draw->program.defines[TP_MAX_DEFINES - 1]);
    if (wanted)
        *slot = name;
    return wanted;
}

void tp_draw_floats(struct tp_draw *draw, const char *name, const void *floats, size_t bytes)
{
    int count = (int)(bytes / sizeof(float));
    assert(draw->uniform_count < TP_MAX_UNIFORMS);
    assert(draw->float_count + count <= TP_MAX_UNIFORM_FLOATS);
    draw->uniforms[draw->uniform_count].name = name;
    draw->uniforms[draw->uniform_count].first = draw->float_count;
    draw->uniforms[draw->uniform_count++].count = count;
    memcpy(&draw->floats[draw->float_count], floats, bytes);
    draw->float_count += count;
}

void tp_draw_texture(struct tp_draw *draw, const char *name, struct tp_texture *texture,
                     struct tp_sampling sampling)
{
    assert(draw->texture_count < TP_MAX_TEXTURES);
    draw->textures[draw->texture_count++] = (struct tp_binding){name, texture, sampling};
}

static void set_sampler(const struct tp_draw *draw, const struct tp_program_input *input, int unit)
{
    tp_gl.Uniform1i(input->location, unit);
    tp_gl.ActiveTexture(GL_TEXTURE0 + (GLenum)unit);
    for (int i = 0; i < draw->texture_count; i++) {
        if (strcmp(draw->textures[i].name, input->name) == 0) {
            tp_texture_bind(draw->textures[i].texture, &draw->textures[i].sampling);
            return;
        }
    }
    tp_gl.BindTexture(GL_TEXTURE_2D, 0);
}

static void set_value(const struct tp_draw *draw, const struct tp_program_input *input)
{
    const struct {
        GLenum type;
        int floats;
        PFNGLUNIFORM1FVPROC set_vector;
        PFNGLUNIFORMMATRIX2FVPROC set_matrix;
    } types[] = {
        {GL_FLOAT_VEC4, 4, tp_gl.Uniform4fv},
        {GL_FLOAT_VEC3, 3, tp_gl.Uniform3fv},
        {GL_FLOAT_VEC2, 2, tp_gl.Uniform2fv},
        {GL_FLOAT, 1, tp_gl.Uniform1fv},
        {GL_FLOAT_MAT4, 16, NULL, tp_gl.UniformMatrix4fv},
        {GL_FLOAT_MAT3, 9, NULL, tp_gl.UniformMatrix3fv},
        {GL_FLOAT_MAT2, 4, NULL, tp_gl.UniformMatrix2fv},
    };
    size_t kind = 0;
    while (kind < TP_COUNT(types) && types[kind].type != input->type)
        kind++;
    /* No draw can set another type, so it keeps the zero that it was linked with. */
    if (kind == TP_COUNT(types))
        return;

    int length = TP_MAX_UNIFORM_FLOATS / types[kind].floats;
    length = input->length < length ? input->length : length;
    int wanted = length * types[kind].floats;
    float values[TP_MAX_UNIFORM_FLOATS];
    memset(values, 0, (size_t)wanted * sizeof(float));
    for (int i = draw->uniform_count - 1; i >= 0; i--) {
        if (strcmp(draw->uniforms[i].name, input->name) == 0) {
            memcpy(values, &draw->floats[draw->uniforms[i].first],
                   (size_t)draw->uniforms[i].count * sizeof(float));
            break;
        }
    }
    if (types[kind].set_vector)
        types[kind].set_vector(input->location, length, values);
    else if (types[kind].set_matrix)
        types[kind].set_matrix(input->location, length, false, values);
}

static void set_attributes(struct tp_gpu *gpu, const struct tp_program *program,
                           const struct tp_layout *layout)
{
    unsigned enabled = 0;
    for (size_t i = 0; i < TP_COUNT(layout->attributes) && layout->attributes[i].name; i++) {
        const struct tp_attribute *attribute = &layout->attributes[i];
        TP_EACH (input, program->attributes) {
            if (strcmp(input->name, attribute->name) != 0)
                continue;
            /* NOLINTNEXTLINE(performance-no-int-to-ptr): GL takes the offset as a pointer */
            const void *offset = (const void *)attribute->offset;
            tp_gl.VertexAttribPointer((GLuint)input->location, attribute->components,
                                      attribute->bytes ? GL_UNSIGNED_BYTE : GL_FLOAT,
                                      attribute->bytes, (GLsizei)layout->stride, offset);
            enabled |= 1U << input->location;
        }
    }
    for (unsigned changed = enabled ^ gpu->enabled_attributes, at = 0; changed;
         changed >>= 1, at++) {
        if (changed & 1)
            (enabled >> at & 1 ? tp_gl.EnableVertexAttribArray
                               : tp_gl.DisableVertexAttribArray)(at);
    }
    gpu->enabled_attributes = enabled;
}

static void set_state(const struct tp_draw *draw)
{
    tp_gl_set(GL_BLEND, draw->blend);
    tp_gl.BlendFunc(GL_ONE, draw->blend == TP_BLEND_OVER ? GL_ONE_MINUS_SRC_ALPHA : GL_ONE);
    tp_gl.BlendEquation(draw->blend == TP_BLEND_SUBTRACT ? GL_FUNC_REVERSE_SUBTRACT : GL_FUNC_ADD);
    tp_gl.ColorMask(!(draw->masked & TP_RED), !(draw->masked & TP_GREEN), !(draw->masked & TP_BLUE),
                    !(draw->masked & TP_ALPHA));

    tp_gl_set(GL_DEPTH_TEST, draw->depth);
    tp_gl.DepthFunc(GL_LEQUAL);
    tp_gl.DepthMask(draw->depth == TP_DEPTH_WRITE);
    tp_gl_set(GL_POLYGON_OFFSET_FILL, draw->slope_bias != 0);
    tp_gl.PolygonOffset(draw->slope_bias, draw->slope_bias);

    tp_gl_set(GL_CULL_FACE, draw->cull);
    tp_gl.CullFace(draw->cull == TP_CULL_FRONT ? GL_FRONT : GL_BACK);
    tp_gl.FrontFace(draw->mirrored ? GL_CW : GL_CCW);

    bool winds = draw->stencil == TP_STENCIL_WIND;
    tp_gl_set(GL_STENCIL_TEST, draw->stencil);
    tp_gl.StencilFunc(winds ? GL_ALWAYS : GL_NOTEQUAL, 0, UINT8_MAX);
    tp_gl.StencilOpSeparate(GL_FRONT, GL_KEEP, GL_KEEP, winds ? GL_INCR_WRAP : GL_KEEP);
    tp_gl.StencilOpSeparate(GL_BACK, GL_KEEP, GL_KEEP, winds ? GL_DECR_WRAP : GL_KEEP);
}

void tp_gpu_draw(struct tp_gpu *gpu, const struct tp_draw *draw)
{
    static const GLenum modes[] = {
        [TP_PRIMITIVE_TRIANGLES] = GL_TRIANGLES,
        [TP_PRIMITIVE_LINES] = GL_LINES,
        [TP_PRIMITIVE_POINTS] = GL_POINTS,
    };
    const struct tp_geometry *geometry = &draw->geometry;
    size_t count = geometry->indices ? geometry->index_count : geometry->vertex_count;
    if (gpu->failed || !count)
        return;
    struct tp_error error;
    const struct tp_program *program = tp_program_get(gpu, &draw->program, &error);
    if (!program) {
        tp_gpu_fail(gpu, &error);
        return;
    }

    tp_gl.UseProgram(program->name);
    int unit = 0;
    TP_EACH (input, program->uniforms) {
        if (input->type == GL_SAMPLER_2D || input->type == GL_SAMPLER_2D_SHADOW ||
            input->type == GL_SAMPLER_2D_MULTISAMPLE)
            set_sampler(draw, input, unit++);
        else
            set_value(draw, input);
    }
    tp_geometry_bind(gpu, geometry);
    set_attributes(gpu, program, geometry->layout);
    set_state(draw);
    if (geometry->indices)
        tp_gl.DrawElements(modes[geometry->primitive], (GLsizei)count, GL_UNSIGNED_INT, NULL);
    else
        tp_gl.DrawArrays(modes[geometry->primitive], 0, (GLsizei)count);

    gpu->tally.draws++;
    gpu->tally.triangles += geometry->primitive == TP_PRIMITIVE_TRIANGLES ? count / 3 : 0;
    tp_shader_mask_merge(&gpu->tally.shaders, &program->files);
}
