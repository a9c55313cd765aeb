#include "common/image/png_chunk.h"

#include <isa-l/crc.h>
#include <png.h>

void tp_png_append_word(struct tp_buffer *file, size_t value)
{
    png_save_uint_32((png_bytep)tp_buffer_extend(file, TP_PNG_WORD), (png_uint_32)value);
}

size_t tp_png_begin_chunk(struct tp_buffer *file, const char *type)
{
    tp_png_append_word(file, 0);
    tp_buffer_append(file, type, TP_PNG_WORD);
    return file->size;
}

void tp_png_end_chunk(struct tp_buffer *file, size_t start)
{
    size_t length = file->size - start;
    png_bytep type = (png_bytep)file->data + start - TP_PNG_WORD;
    png_save_uint_32(type - TP_PNG_WORD, (png_uint_32)length);
    tp_png_append_word(file, crc32_gzip_refl(0, type, TP_PNG_WORD + length));
}
