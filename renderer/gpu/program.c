#include "renderer/gpu/program.h"

#include <string.h>

enum {
    LOG_BYTES = 4096,
    /* A driver doesn't say what a program costs it. This bounds how many are kept. */
    ASSUMED_BYTES = 2 << 20,
};

static bool assemble(const struct tp_gpu *gpu, const struct tp_program_spec *spec, bool vertex,
                     struct tp_source *source, struct tp_error *error)
{
    const char *version = gpu->tier->api == TP_API_GLES2 ? "100" : "300 es";
    tp_source_add_line(source, "#version ", spec->version ? spec->version : version);
    tp_source_add_line(source, "#define ", vertex ? "VERTEX_STAGE" : "FRAGMENT_STAGE");
    if (gpu->tier->precision == TP_PRECISION_HIGH)
        tp_source_add_line(source, "#define ", "HIGH_PRECISION");
    for (size_t i = 0; i < TP_MAX_DEFINES && spec->defines[i]; i++)
        tp_source_add_line(source, "#define ", spec->defines[i]);
    return tp_source_include(source, gpu->shaders, "prelude.glsl", NULL, error) &&
           tp_source_include(source, gpu->shaders, vertex ? spec->vertex : spec->fragment,
                             spec->guest, error);
}

static bool compile(const struct tp_gpu *gpu, const struct tp_program_spec *spec, bool vertex,
                    struct tp_program *program, struct tp_error *error)
{
    struct tp_source source = {0};
    GLint compiled = false;
    if (assemble(gpu, spec, vertex, &source, error)) {
        GLuint shader = tp_gl.CreateShader(vertex ? GL_VERTEX_SHADER : GL_FRAGMENT_SHADER);
        const char *text = tp_buffer_text(&source.text);
        tp_gl.ShaderSource(shader, 1, &text, NULL);
        tp_gl.CompileShader(shader);
        tp_gl.GetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
        if (!compiled) {
            char log[LOG_BYTES] = "";
            tp_gl.GetShaderInfoLog(shader, sizeof(log), NULL, log);
            tp_source_reject(&source, log, error);
        }
        tp_gl.AttachShader(program->name, shader);
        tp_gl.DeleteShader(shader);
        tp_shader_mask_merge(&program->files, &source.used);
    }
    tp_source_finish(&source);
    return compiled;
}

static bool link_program(GLuint name, struct tp_error *error)
{
    GLint linked = false;
    tp_gl.LinkProgram(name);
    tp_gl.GetProgramiv(name, GL_LINK_STATUS, &linked);
    if (linked)
        return true;
    char log[LOG_BYTES] = "";
    tp_gl.GetProgramInfoLog(name, sizeof(log), NULL, log);
    tp_source_reject(&(struct tp_source){0}, log, error);
    return false;
}

static struct tp_program_inputs list_inputs(GLuint name, bool uniforms)
{
    struct tp_program_inputs inputs = {0};
    GLint count = 0;
    tp_gl.GetProgramiv(name, uniforms ? GL_ACTIVE_UNIFORMS : GL_ACTIVE_ATTRIBUTES, &count);
    for (GLuint i = 0; i < (GLuint)count; i++) {
        struct tp_program_input input = {0};
        (uniforms ? tp_gl.GetActiveUniform : tp_gl.GetActiveAttrib)(
            name, i, sizeof(input.name), NULL, &input.length, &input.type, input.name);
        input.location =
            (uniforms ? tp_gl.GetUniformLocation : tp_gl.GetAttribLocation)(name, input.name);
        input.name[strcspn(input.name, "[")] = '\0';
        if (input.location >= 0)
            TP_PUSH(inputs, input);
    }
    return inputs;
}

static void destroy_program(void *value)
{
    struct tp_program *program = value;
    tp_gl.DeleteProgram(program->name);
    free(program->uniforms.items);
    free(program->attributes.items);
    free(program);
}

static struct tp_digest program_key(const struct tp_gpu *gpu, const struct tp_program_spec *spec)
{
    struct tp_hasher hasher = tp_hasher_start("program");
    TP_HASH(&hasher, gpu->shaders->key);
    TP_HASH(&hasher, gpu->tier->api);
    TP_HASH(&hasher, gpu->tier->precision);
    tp_hasher_add_text(&hasher, spec->vertex);
    tp_hasher_add_text(&hasher, spec->fragment);
    for (size_t i = 0; i < TP_MAX_DEFINES && spec->defines[i]; i++)
        tp_hasher_add_text(&hasher, spec->defines[i]);
    if (spec->guest)
        TP_HASH(&hasher, spec->guest->digest);
    return tp_hasher_end(&hasher);
}

const struct tp_program *tp_program_get(struct tp_gpu *gpu, const struct tp_program_spec *spec,
                                        struct tp_error *error)
{
    struct tp_digest key = program_key(gpu, spec);
    struct tp_program *program = tp_cache_find(gpu->cache, &key);
    if (program)
        return program;

    gpu->tally.compiled = true;
    program = TP_NEW(struct tp_program);
    program->name = tp_gl.CreateProgram();
    if (!compile(gpu, spec, true, program, error) || !compile(gpu, spec, false, program, error) ||
        !link_program(program->name, error)) {
        tp_error_prefix(error, "%s does not compile as GLSL ES %s, for the tier %s",
                        spec->guest ? spec->guest->name : spec->fragment,
                        gpu->tier->api == TP_API_GLES2 ? "1.00" : "3.00", gpu->tier->name);
        destroy_program(program);
        return NULL;
    }
    program->uniforms = list_inputs(program->name, true);
    program->attributes = list_inputs(program->name, false);
    return tp_cache_add(gpu->cache, &key,
                        (struct tp_cache_item){program, ASSUMED_BYTES, destroy_program});
}
