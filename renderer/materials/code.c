#include "renderer/materials/code.h"

#include <string.h>

static bool read_text(struct tp_loader *loader, const struct tp_code_spec *spec,
                      struct tp_buffer *text, struct tp_error *error)
{
    if (spec->source)
        tp_buffer_printf(text, "%s", spec->source);
    else if (!tp_loader_read(loader, spec->path, text, error))
        return false;
    if (text->size > TP_MAX_SHADER_BYTES)
        return TP_FAIL(error, TP_FAULT_TOO_LARGE, "a shader may have up to %d bytes",
                       TP_MAX_SHADER_BYTES);
    return strlen(tp_buffer_text(text)) == text->size ||
           TP_REJECT(error, "%s has NUL bytes; save it as UTF-8", spec->path);
}

const struct tp_code *tp_code_load(struct tp_arena *arena, struct tp_loader *loader,
                                   const struct tp_code_spec *spec, struct tp_error *error)
{
    struct tp_buffer text = {0};
    struct tp_code *code = NULL;
    if (read_text(loader, spec, &text, error)) {
        code = tp_arena_alloc(arena, 1, sizeof(*code));
        *code = (struct tp_code){spec->source ? spec->name : spec->path, spec->pointer};
        const char *rest = tp_skip_bom((struct tp_bytes){tp_buffer_text(&text), text.size}).data;
        for (int number = 1; *rest; number++)
            tp_source_add(&code->source, tp_take_line(&rest),
                          (struct tp_source_line){code->name, number, true});
        code->digest = tp_digest_of(tp_buffer_bytes(&text));
        tp_arena_adopt(arena, code->source.text.data);
        tp_arena_adopt(arena, code->source.lines.items);
    } else {
        tp_error_locate(error, "%s", spec->pointer);
    }
    tp_buffer_finish(&text);
    return code;
}
