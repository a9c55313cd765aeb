/* Turns a draw into GL calls. */
#include <string.h>
#include <sys/param.h>

#include "renderer/gpu/program.h"

enum {
    BATCH_VERTICES = 3 << 14
};

static void set_sampler(struct tp_gpu *gpu, const struct tp_input *input, int unit)
{
    tp_gl.ActiveTexture(GL_TEXTURE0 + (GLenum)unit);
    if (input && input->kind == TP_INPUT_PICTURE)
        tp_texture_bind(tp_texture_of(gpu, input->picture, &input->sampling), &input->sampling);
    else if (input && input->kind == TP_INPUT_TARGET)
        tp_texture_bind(&input->promise->target->texture, &input->sampling);
    else
        tp_gl.BindTexture(GL_TEXTURE_2D, 0);
}

static void write_value(const struct tp_variable *uniform, const void *values)
{
    tp_gl_uniform(uniform->location, uniform->type, uniform->length, values);
    if (uniform->relay_location >= 0)
        tp_gl_uniform(uniform->relay_location, uniform->type, uniform->length, values);
}

static void set_value(const struct tp_variable *uniform, const struct tp_input *input)
{
    const struct tp_variable_type *type = uniform->type;
    size_t wanted = (size_t)uniform->length * (size_t)type->rows * (size_t)type->columns;
    size_t given = input && input->kind == TP_INPUT_FLOATS ? MIN(input->count, wanted) : 0;
    if (input && given == wanted && type->base == GL_FLOAT) {
        write_value(uniform, input->floats);
        return;
    }
    union {
        float real;
        GLint whole;
    } *values = tp_alloc(wanted, sizeof(*values));
    for (size_t i = 0; i < given; i++) {
        if (type->base == GL_FLOAT)
            values[i].real = input->floats[i];
        else
            values[i].whole = (GLint)llrintf(input->floats[i]);
    }
    write_value(uniform, values);
    free(values);
}

static void set_uniforms(struct tp_gpu *gpu, const struct tp_draw *draw)
{
    struct tp_program *program = draw->program;
    /* An input's address tells its value only within a frame. */
    bool remembers = program->frame == gpu->frame;
    program->frame = gpu->frame;
    TP_EACH (uniform, program->uniforms) {
        const struct tp_input *input = tp_draw_uniform(draw, uniform->name);
        if (!uniform->type->base)
            set_sampler(gpu, input, uniform->unit);
        else if (!remembers || uniform->holds != input)
            set_value(uniform, input);
        uniform->holds = input;
    }
}

/* Points the program's attributes at the bound buffer, and returns a bit for each location. */
static unsigned point_attributes(const struct tp_program *program, const struct tp_layout *layout)
{
    unsigned pointed = 0;
    for (size_t i = 0; i < TP_COUNT(layout->attributes) && layout->attributes[i].name; i++) {
        const struct tp_attribute *attribute = &layout->attributes[i];
        TP_EACH (variable, program->attributes) {
            if (strcmp(variable->name, attribute->name) != 0)
                continue;
            /* NOLINTNEXTLINE(performance-no-int-to-ptr): GL takes the offset as a pointer */
            const void *offset = (const void *)attribute->offset;
            tp_gl.VertexAttribPointer((GLuint)variable->location, attribute->components,
                                      attribute->bytes ? GL_UNSIGNED_BYTE : GL_FLOAT,
                                      attribute->bytes, (GLsizei)layout->stride, offset);
            pointed |= 1U << variable->location;
        }
    }
    return pointed;
}

static void enable_attributes(struct tp_gpu *gpu, unsigned enabled, unsigned instanced)
{
    unsigned toggled = enabled ^ gpu->enabled_attributes;
    unsigned divided = instanced ^ gpu->instanced_attributes;
    for (GLuint at = 0; (toggled | divided) >> at; at++) {
        if (toggled >> at & 1)
            (enabled >> at & 1 ? tp_gl.EnableVertexAttribArray
                               : tp_gl.DisableVertexAttribArray)(at);
        if (divided >> at & 1)
            tp_gl.VertexAttribDivisor(at, instanced >> at & 1);
    }
    gpu->enabled_attributes = enabled;
    gpu->instanced_attributes = instanced;
}

static void set_state(const struct tp_draw_state *state, const struct tp_target_spec *target)
{
    const int *region =
        state->region[2] ? state->region : (const int[]){0, 0, target->width, target->height};
    tp_gl.Viewport(region[0], region[1], region[2], region[3]);

    tp_gl_set(GL_BLEND, state->blend);
    if (state->blend == TP_BLEND_MULTIPLY)
        tp_gl.BlendFunc(GL_DST_COLOR, GL_ZERO);
    else
        tp_gl.BlendFunc(GL_ONE, state->blend == TP_BLEND_OVER ? GL_ONE_MINUS_SRC_ALPHA : GL_ONE);
    tp_gl.BlendEquation(state->blend == TP_BLEND_SUBTRACT ? GL_FUNC_REVERSE_SUBTRACT : GL_FUNC_ADD);
    tp_gl.ColorMask(!(state->masked & TP_RED), !(state->masked & TP_GREEN),
                    !(state->masked & TP_BLUE), !(state->masked & TP_ALPHA));

    tp_gl_set(GL_DEPTH_TEST, state->depth);
    tp_gl.DepthFunc(GL_LEQUAL);
    tp_gl.DepthMask(state->depth == TP_DEPTH_WRITE);
    tp_gl_set(GL_POLYGON_OFFSET_FILL, state->slope_bias != 0);
    tp_gl.PolygonOffset(state->slope_bias, state->slope_bias);

    tp_gl_set(GL_CULL_FACE, state->cull);
    tp_gl.CullFace(state->cull == TP_CULL_FRONT ? GL_FRONT : GL_BACK);
    tp_gl.FrontFace(state->mirrored ? GL_CW : GL_CCW);

    bool winds = state->stencil == TP_STENCIL_WIND;
    tp_gl_set(GL_STENCIL_TEST, state->stencil);
    GLenum test = state->stencil == TP_STENCIL_INSIDE ? GL_NOTEQUAL : GL_EQUAL;
    tp_gl.StencilFunc(winds ? GL_ALWAYS : test, 0, UINT8_MAX);
    tp_gl.StencilOpSeparate(GL_FRONT, GL_KEEP, GL_KEEP, winds ? GL_INCR_WRAP : GL_KEEP);
    tp_gl.StencilOpSeparate(GL_BACK, GL_KEEP, GL_KEEP, winds ? GL_DECR_WRAP : GL_KEEP);
}

static const GLenum modes[] = {
    [TP_PRIMITIVE_TRIANGLES] = GL_TRIANGLES,
    [TP_PRIMITIVE_LINES] = GL_LINES,
    [TP_PRIMITIVE_POINTS] = GL_POINTS,
};

static void tally(struct tp_gpu *gpu, enum tp_primitive primitive, size_t corners)
{
    gpu->tally.draws++;
    gpu->tally.triangles += primitive == TP_PRIMITIVE_TRIANGLES ? corners / 3 : 0;
}

static void send(struct tp_gpu *gpu, const struct tp_program *program,
                 const struct tp_geometry *geometry)
{
    size_t count = geometry->indices ? geometry->index_count : geometry->vertex_count;
    if (!count)
        return;
    tp_geometry_bind(gpu, geometry);
    enable_attributes(gpu, point_attributes(program, geometry->layout), 0);
    if (geometry->indices)
        tp_gl.DrawElements(modes[geometry->primitive], (GLsizei)count, GL_UNSIGNED_INT, NULL);
    else
        tp_gl.DrawArrays(modes[geometry->primitive], 0, (GLsizei)count);
    tally(gpu, geometry->primitive, count);
}

/* Streams places for the program's attributes, and returns a bit for each of those. */
static unsigned point_at_places(struct tp_gpu *gpu, const struct tp_program *program,
                                const struct tp_instance *places, size_t count)
{
    static const struct tp_layout layout = {
        sizeof(*places),
        {{"a_row_x", 4, 0}, {"a_row_y", 4, sizeof(vec4s)}, {"a_row_z", 4, 2 * sizeof(vec4s)}}};
    tp_gl.BindBuffer(GL_ARRAY_BUFFER, gpu->instance_buffer);
    tp_gl.BufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(count * sizeof(*places)), places,
                     GL_STREAM_DRAW);
    return point_attributes(program, &layout);
}

static void send_instances(struct tp_gpu *gpu, const struct tp_draw *draw)
{
    const struct tp_geometry *geometry = &draw->geometry;
    unsigned instanced = point_at_places(gpu, draw->program, draw->instances, draw->instance_count);
    tp_geometry_bind(gpu, geometry);
    enable_attributes(gpu, point_attributes(draw->program, geometry->layout) | instanced,
                      instanced);
    tp_gl.DrawElementsInstanced(modes[geometry->primitive], (GLsizei)geometry->index_count,
                                GL_UNSIGNED_INT, NULL, (GLsizei)draw->instance_count);
    tally(gpu, geometry->primitive, geometry->index_count * draw->instance_count);
}

/* For GLES 2.0: the mesh many times over, with a place for each vertex. */
static void send_batches(struct tp_gpu *gpu, const struct tp_draw *draw)
{
    const struct tp_geometry *geometry = &draw->geometry;
    size_t most = BATCH_VERTICES / geometry->vertex_count;
    struct tp_instance *places = tp_resize(NULL, BATCH_VERTICES, sizeof(*places));
    for (size_t first = 0; first < draw->instance_count; first += most) {
        size_t copies = MIN(most, draw->instance_count - first);
        struct tp_instance *place = places;
        for (size_t i = first; i < first + copies; i++) {
            for (size_t vertex = 0; vertex < geometry->vertex_count; vertex++)
                *place++ = draw->instances[i];
        }
        unsigned placed = point_at_places(gpu, draw->program, places, (size_t)(place - places));
        tp_geometry_bind_copies(gpu, geometry, copies);
        enable_attributes(gpu, point_attributes(draw->program, geometry->layout) | placed, 0);
        tp_gl.DrawElements(modes[geometry->primitive], (GLsizei)(copies * geometry->index_count),
                           GL_UNSIGNED_INT, NULL);
        tally(gpu, geometry->primitive, copies * geometry->index_count);
    }
    free(places);
}

struct tp_batch {
    struct tp_gpu *gpu;
    const struct tp_draw *draw;
    struct tp_buffer vertices;
};

static void flush(struct tp_batch *batch)
{
    const struct tp_layout *layout = batch->draw->geometry.layout;
    send(batch->gpu, batch->draw->program,
         &(struct tp_geometry){layout, .vertices = batch->vertices.data,
                               .vertex_count = batch->vertices.size / layout->stride});
    batch->vertices.size = 0;
}

void tp_batch_add(struct tp_batch *batch, const void *corners)
{
    size_t stride = batch->draw->geometry.layout->stride;
    tp_buffer_append(&batch->vertices, corners, 3 * stride);
    if (batch->vertices.size >= BATCH_VERTICES * stride)
        flush(batch);
}

static void send_generated(struct tp_gpu *gpu, const struct tp_draw *draw)
{
    struct tp_batch batch = {gpu, draw};
    draw->geometry.generate(draw->geometry.vertices, &batch);
    flush(&batch);
    tp_buffer_finish(&batch.vertices);
}

void tp_gpu_draw(struct tp_gpu *gpu, const struct tp_draw *draw)
{
    tp_gl.UseProgram(draw->program->name);
    set_uniforms(gpu, draw);
    set_state(&draw->state, &gpu->bound->spec);
    const int *scissor = draw->state.scissor;
    if (scissor[2]) {
        tp_gl.Enable(GL_SCISSOR_TEST);
        tp_gl.Scissor(scissor[0], scissor[1], scissor[2], scissor[3]);
    }
    if (draw->geometry.generate)
        send_generated(gpu, draw);
    else if (!draw->instances)
        send(gpu, draw->program, &draw->geometry);
    else if (gpu->tier->api == TP_API_GLES2)
        send_batches(gpu, draw);
    else
        send_instances(gpu, draw);
    /* Clears and copies would obey it too. */
    if (scissor[2])
        tp_gl.Disable(GL_SCISSOR_TEST);
}
