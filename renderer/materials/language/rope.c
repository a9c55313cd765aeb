#include "renderer/materials/language/rope.h"

#include <stdarg.h>
#include <string.h>

struct tp_piece {
    struct tp_piece *next;
    const char *text;
    size_t length;
    const struct tp_token *origin;
};

static void join(struct tp_rope *rope, struct tp_rope more)
{
    if (!more.first)
        return;
    *(rope->last ? &rope->last->next : &rope->first) = more.first;
    rope->last = more.last;
}

void tp_rope_add(struct tp_reader *reader, struct tp_rope *rope, const struct tp_token *origin,
                 const char *form, ...)
{
    va_list arguments;
    va_start(arguments, form);
    while (*form) {
        if (*form == '$') {
            join(rope, va_arg(arguments, struct tp_rope));
            form++;
            continue;
        }
        struct tp_piece *piece = TP_MAKE(reader, struct tp_piece);
        *piece = (struct tp_piece){NULL, form, strcspn(form, "$@"), origin};
        form += piece->length;
        if (!piece->length) {
            piece->text = va_arg(arguments, const char *);
            piece->length = strlen(piece->text);
            form++;
        }
        join(rope, (struct tp_rope){piece, piece});
    }
    va_end(arguments);
}

void tp_rope_print(struct tp_rope rope, struct tp_source *source)
{
    for (const struct tp_piece *piece = rope.first; piece; piece = piece->next) {
        const struct tp_token *origin = piece->origin;
        const struct tp_piece *next = piece->next;
        tp_buffer_append(&source->text, piece->text, piece->length);
        if (!next || next->origin->line != origin->line || next->origin->file != origin->file)
            tp_source_add(source, (struct tp_bytes){"", 0},
                          (struct tp_source_line){origin->file, origin->line, true});
    }
}
