#include "renderer/gpu/source.h"

#include <stdio.h>
#include <string.h>

struct assembly {
    struct tp_source *source;
    const struct tp_shaders *shaders;
    const struct tp_draw *draw;
};

void tp_source_add(struct tp_source *source, struct tp_bytes line, struct tp_source_line origin)
{
    tp_buffer_append(&source->text, line.data, line.size);
    tp_buffer_append(&source->text, "\n", 1);
    TP_PUSH(source->lines, origin);
}

struct tp_bytes tp_take_line(const char **text)
{
    struct tp_bytes line = {*text, strcspn(*text, "\r\n")};
    *text += line.size;
    *text += **text == '\r';
    *text += **text == '\n';
    return line;
}

static void add_directive(struct tp_source *source, const char *directive, const char *name,
                          const char *value)
{
    tp_buffer_printf(&source->text, "#%s %s %s\n", directive, name, value);
    TP_PUSH(source->lines, (struct tp_source_line){0});
}

static bool include(const struct assembly *assembly, const char *name, struct tp_error *error);

/* From the oldest input. */
static bool fill_slot(const struct assembly *assembly, const char *slot,
                      const struct tp_input *input, struct tp_error *error)
{
    while (input && (input->kind == TP_INPUT_DEFINE || strcmp(input->name, slot) != 0))
        input = input->older;
    if (!input)
        return true;
    if (!fill_slot(assembly, slot, input->older, error))
        return false;
    if (input->kind != TP_INPUT_CODE)
        return input->kind != TP_INPUT_FILE || include(assembly, input->text, error);
    const struct tp_source *code = &input->code->source;
    tp_buffer_append(&assembly->source->text, code->text.data, code->text.size);
    TP_EACH (line, code->lines)
        TP_PUSH(assembly->source->lines, *line);
    return true;
}

static bool include(const struct assembly *assembly, const char *name, struct tp_error *error)
{
    if (!tp_path_extension(name)[0])
        return fill_slot(assembly, name, assembly->draw->shared, error) &&
               fill_slot(assembly, name, assembly->draw->inputs, error);
    const struct tp_shader_file *file = tp_shaders_find(assembly->shaders, name);
    if (!file)
        return TP_REJECT(error, "the shader tree has no file %s", name);
    if (!tp_shader_mask_add(&assembly->source->used, assembly->shaders, file))
        return true;
    if (memchr(file->text.data, '\0', file->text.size))
        return TP_REJECT(error, "%s has NUL bytes; save it as UTF-8", name);
    const char *text = file->text.data;
    for (int number = 1; *text; number++) {
        char included[128];
        bool includes = text[strspn(text, " \t")] == '#' &&
                        sscanf(text, " #include \"%127[^\"\n]", included) == 1;
        struct tp_bytes line = tp_take_line(&text);
        if (!includes) {
            tp_source_add(assembly->source, line,
                          (struct tp_source_line){file->name, number, file->replaced});
        } else if (!include(assembly, included, error)) {
            tp_error_prefix(error, "%s:%d", name, number);
            return false;
        }
    }
    return true;
}

bool tp_source_assemble(struct tp_source *source, const struct tp_gpu *gpu,
                        const struct tp_draw *draw, bool vertex, struct tp_error *error)
{
    const char *version = gpu->tier->api == TP_API_GLES2 ? "100" : "300 es";
    if (strcmp(draw->fragment, TP_RESOLVE_SHADER) == 0)
        version = "310 es";
    add_directive(source, "version", version, "");
    add_directive(source, "define", vertex ? "VERTEX_STAGE" : "FRAGMENT_STAGE", "");
    if (gpu->tier->precision == TP_PRECISION_HIGH)
        add_directive(source, "define", "HIGH_PRECISION", "");
    if (gpu->tier->fragment_highp == TP_ON_NO_GPUS)
        add_directive(source, "define", "NO_FRAGMENT_HIGHP", "");
    TP_EACH_INPUT (input, draw) {
        if (input->kind == TP_INPUT_DEFINE)
            add_directive(source, "define", input->name, input->text);
    }
    struct assembly assembly = {source, gpu->shaders, draw};
    return include(&assembly, "prelude.glsl", error) &&
           include(&assembly, vertex ? draw->vertex : draw->fragment, error);
}

/* Reads the place at the start of a message: "0:12(3):" from Mesa, "0(12) :" from NVIDIA, or
 * "ERROR: 0:12:" from most others. Returns the rest. */
static const char *read_place(const char *message, long *line, long *column)
{
    const char *at = message + strspn(message, "ABCDEFGHIJKLMNOPQRSTUVWXYZ: ");
    if (at[0] != '0' || (at[1] != ':' && at[1] != '('))
        return message;
    char *end = NULL;
    *line = strtol(at + 2, &end, 10);
    if (*end == '(')
        *column = strtol(end + 1, &end, 10);
    return end + strspn(end, "): ");
}

void tp_source_reject(const struct tp_source *source, const char *log, struct tp_error *error)
{
    struct tp_buffer detail = {0};
    long first_line = 0;
    long first_column = 0;
    for (log += strspn(log, "\n"); *log; log += strspn(log, "\n")) {
        long line = 0;
        long column = 0;
        log = read_place(log, &line, &column);
        int length = (int)strcspn(log, "\n");
        /* Mesa says this of every global that a function reads. */
        if (tp_starts_with(log, "warning") &&
            memmem(log, (size_t)length, "uninitialized", strlen("uninitialized"))) {
            log += length;
            continue;
        }
        tp_buffer_printf(&detail, "%s", detail.size ? "\n" : "");
        if (line > 0 && (size_t)line <= source->lines.count && source->lines.items[line - 1].file) {
            const struct tp_source_line *origin = &source->lines.items[line - 1];
            tp_buffer_printf(&detail, "%s:%d: ", origin->file, origin->number);
            if (!first_line && origin->is_users && !tp_starts_with(log, "warning")) {
                first_line = origin->number;
                first_column = column;
            }
        }
        tp_buffer_append(&detail, log, (size_t)length);
        log += length;
    }
    tp_error_set(error, TP_FAULT_INPUT, "%s", tp_buffer_text(&detail));
    error->line = (int)first_line;
    error->column = (int)first_column;
    tp_buffer_finish(&detail);
}

void tp_source_finish(struct tp_source *source)
{
    tp_buffer_finish(&source->text);
    free(source->lines.items);
}
