#include "renderer/gpu/program.h"

#include <string.h>

#include "renderer/gpu/relay.h"
#include "renderer/gpu/source.h"

enum {
    LOG_BYTES = 4096,
    LONGEST_NAME = 1024,
    /* A driver doesn't say what a program costs it. llvmpipe takes about 1.3 MiB. */
    ASSUMED_BYTES = 3 << 19,
};

static bool relays(const struct tp_gpu *gpu)
{
    return gpu->capabilities.relays_uniforms && !gpu->is_brief;
}

static bool compile(const struct tp_gpu *gpu, const struct tp_draw *draw, bool vertex,
                    struct tp_program *program, struct tp_source *source, struct tp_error *error)
{
    GLint compiled = false;
    if (tp_source_assemble(source, gpu, draw, vertex, error)) {
        GLuint shader = tp_gl.CreateShader(vertex ? GL_VERTEX_SHADER : GL_FRAGMENT_SHADER);
        const char *text = tp_buffer_text(&source->text);
        tp_gl.ShaderSource(shader, 1, &text, NULL);
        tp_gl.CompileShader(shader);
        tp_gl.GetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
        if (!compiled) {
            char log[LOG_BYTES] = "";
            tp_gl.GetShaderInfoLog(shader, sizeof(log), NULL, log);
            tp_source_reject(source, log, error);
        }
        tp_gl.AttachShader(program->name, shader);
        tp_gl.DeleteShader(shader);
        tp_shader_mask_merge(&program->files, &source->used);
        TP_EACH (line, source->lines)
            program->built_in &= !line->is_users;
    }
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

/* Refuses a uniform that no draw could fill, since what it would then read is undefined. */
static bool list_variables(GLuint program, bool uniforms, struct tp_variables *variables,
                           struct tp_error *error)
{
    GLint count = 0;
    tp_gl.GetProgramiv(program, uniforms ? GL_ACTIVE_UNIFORMS : GL_ACTIVE_ATTRIBUTES, &count);
    for (GLuint i = 0; i < (GLuint)count; i++) {
        struct tp_variable variable = {.relay_location = -1};
        char name[LONGEST_NAME];
        GLenum type = 0;
        (uniforms ? tp_gl.GetActiveUniform : tp_gl.GetActiveAttrib)(program, i, sizeof(name), NULL,
                                                                    &variable.length, &type, name);
        if (tp_starts_with(name, "gl_"))
            continue;
        variable.location =
            (uniforms ? tp_gl.GetUniformLocation : tp_gl.GetAttribLocation)(program, name);
        variable.type = tp_gl_variable_type(type);
        variable.is_array = strchr(name, '[');
        name[strcspn(name, "[")] = '\0';
        if (!variable.type || variable.location < 0 ||
            (!variable.type->base && variable.length > 1))
            return TP_REJECT(error,
                             "tidepool cannot fill the uniform %s: it fills numbers, vectors, "
                             "square matrices and single sampler2Ds, outside any block",
                             name);
        variable.name = tp_format("%s", name);
        TP_PUSH(*variables, variable);
    }
    return true;
}

static void assign_units(struct tp_program *program)
{
    int units = 0;
    tp_gl.UseProgram(program->name);
    TP_EACH (uniform, program->uniforms) {
        if (!uniform->type->base) {
            uniform->unit = units++;
            tp_gl.Uniform1iv(uniform->location, 1, &uniform->unit);
        }
    }
}

static void finish_variables(struct tp_variables *variables)
{
    TP_EACH (variable, *variables)
        free(variable->name);
    free(variables->items);
}

static void destroy_program(void *value)
{
    struct tp_program *program = value;
    tp_gl.DeleteProgram(program->name);
    finish_variables(&program->uniforms);
    finish_variables(&program->attributes);
    free(program);
}

static struct tp_digest program_key(const struct tp_gpu *gpu, const struct tp_draw *draw)
{
    struct tp_hasher hasher = tp_hasher_start("program");
    TP_HASH(&hasher, gpu->shaders->key);
    TP_HASH(&hasher, (bool){relays(gpu)});
    TP_HASH(&hasher, gpu->tier->api);
    TP_HASH(&hasher, gpu->tier->precision);
    TP_HASH(&hasher, (bool){gpu->tier->fragment_highp == TP_ON_NO_GPUS});
    tp_hasher_add_text(&hasher, draw->vertex);
    tp_hasher_add_text(&hasher, draw->fragment);
    TP_EACH_INPUT (input, draw) {
        if (input->kind >= TP_INPUT_FLOATS)
            continue;
        tp_hasher_add_text(&hasher, input->name);
        if (input->kind == TP_INPUT_CODE)
            TP_HASH(&hasher, input->code->digest);
        else
            tp_hasher_add_text(&hasher, input->text);
    }
    return tp_hasher_end(&hasher);
}

void tp_error_untranslate(struct tp_error *error, const struct tp_code *code)
{
    const char *prefix = code ? code->prefix : NULL;
    if (!prefix)
        return;
    size_t length = strlen(prefix);
    for (char *at = strstr(error->detail, prefix); at; at = strstr(at + 1, prefix)) {
        if (at > error->detail && strchr("`'\"", at[-1]))
            memmove(at, at + length, strlen(at + length) + 1);
    }
    error->column = 0;
}

const struct tp_code *tp_draw_code(const struct tp_draw *draw)
{
    const struct tp_code *code = NULL;
    TP_EACH_INPUT (input, draw)
        code = input->kind == TP_INPUT_CODE ? input->code : code;
    return code;
}

const char *tp_draw_title(const struct tp_draw *draw)
{
    const struct tp_code *code = tp_draw_code(draw);
    if (!code)
        return draw->fragment;
    return strcmp(code->name, "source") == 0 ? code->pointer : code->name;
}

static bool build(const struct tp_gpu *gpu, const struct tp_draw *draw, struct tp_program *program,
                  struct tp_source stages[2], struct tp_error *error)
{
    return compile(gpu, draw, true, program, &stages[0], error) &&
           compile(gpu, draw, false, program, &stages[1], error) &&
           link_program(program->name, error);
}

static bool make_ready(const struct tp_gpu *gpu, const struct tp_draw *draw,
                       struct tp_program *program, struct tp_error *error)
{
    struct tp_source stages[2] = {0};
    bool ready = build(gpu, draw, program, stages, error) &&
                 list_variables(program->name, true, &program->uniforms, error) &&
                 list_variables(program->name, false, &program->attributes, error);
    if (ready && relays(gpu))
        tp_program_relay(program, (const char *[]){stages[0].text.data, stages[1].text.data});
    if (ready)
        assign_units(program);
    tp_source_finish(&stages[0]);
    tp_source_finish(&stages[1]);
    return ready;
}

bool tp_program_links(const struct tp_gpu *gpu, const struct tp_draw *draw, struct tp_error *error)
{
    struct tp_program program = {tp_gl.CreateProgram()};
    struct tp_source stages[2] = {0};
    bool links = build(gpu, draw, &program, stages, error);
    tp_source_finish(&stages[0]);
    tp_source_finish(&stages[1]);
    tp_gl.DeleteProgram(program.name);
    return links;
}

/* Names the scene's own code, if the program has any. */
static void blame(const struct tp_gpu *gpu, const struct tp_draw *draw, struct tp_error *error)
{
    const struct tp_code *code = tp_draw_code(draw);
    tp_error_untranslate(error, code);
    tp_error_prefix(error, "%s does not compile as GLSL ES %s, for the tier %s",
                    code ? code->name : draw->fragment,
                    gpu->tier->api == TP_API_GLES2 ? "1.00" : "3.00", gpu->tier->name);
    if (code)
        tp_error_locate(error, "%s", code->pointer);
}

bool tp_program_find(struct tp_gpu *gpu, struct tp_draw *draw, struct tp_error *error)
{
    struct tp_digest key = program_key(gpu, draw);
    draw->program = tp_cache_find(gpu->cache, &key);
    if (draw->program)
        return true;

    gpu->tally.programs++;
    struct tp_program *program = TP_NEW(struct tp_program);
    *program = (struct tp_program){tp_gl.CreateProgram(), key, .built_in = true};
    if (!make_ready(gpu, draw, program, error)) {
        blame(gpu, draw, error);
        destroy_program(program);
        return false;
    }
    draw->program = tp_cache_add(gpu->cache, &key,
                                 (struct tp_cache_item){program, ASSUMED_BYTES, destroy_program});
    return true;
}
