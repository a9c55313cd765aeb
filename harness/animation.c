#include "harness/animation.h"

#include <png.h>
#include <string.h>

#include "common/image/png_chunk.h"
#include "harness/outputs.h"

static void append_frame_control(struct tp_animation *animation, const struct tp_image *frame,
                                 struct tp_buffer *file)
{
    /* The delay is a fraction of two 16-bit numbers. */
    double rate = animation->frames_per_second;
    uint32_t numerator = (uint32_t)(UINT16_MAX / fmax(rate, 1));
    uint32_t denominator = (uint32_t)lround(numerator * rate);

    size_t chunk = tp_png_begin_chunk(file, "fcTL");
    tp_png_append_word(file, animation->sequence++);
    tp_png_append_word(file, (uint32_t)frame->width);
    tp_png_append_word(file, (uint32_t)frame->height);
    tp_png_append_word(file, 0); /* left */
    tp_png_append_word(file, 0); /* top */
    tp_png_append_word(file, numerator << 16 | denominator);
    tp_buffer_append(file, "\0\0", 2); /* no disposal and no blending: a frame replaces the last */
    tp_png_end_chunk(file, chunk);
}

/* Appends the contents of all of a PNG's chunks of one type. */
static void gather(const struct tp_buffer *still, const char *type, struct tp_buffer *body)
{
    for (size_t at = TP_PNG_SIGNATURE_BYTES; at < still->size;) {
        size_t length = png_get_uint_32((png_const_bytep)still->data + at);
        if (memcmp(still->data + at + TP_PNG_WORD, type, TP_PNG_WORD) == 0)
            tp_buffer_append(body, still->data + at + 2 * TP_PNG_WORD, length);
        at += length + 3 * TP_PNG_WORD;
    }
}

static void append_header(const struct tp_animation *animation, const struct tp_buffer *still,
                          struct tp_buffer *file)
{
    size_t chunk = tp_png_begin_chunk(file, "IHDR");
    gather(still, "IHDR", file);
    tp_png_end_chunk(file, chunk);
    chunk = tp_png_begin_chunk(file, "acTL");
    tp_png_append_word(file, animation->frame_count);
    tp_png_append_word(file, 0); /* loop for ever */
    tp_png_end_chunk(file, chunk);
}

bool tp_animation_open(struct tp_animation *animation, const char *path, struct tp_error *error)
{
    return tp_output_check(path, &tp_picture_output, error) &&
           tp_draft_open(&animation->file, path, error) &&
           tp_draft_append(&animation->file,
                           (struct tp_bytes){TP_PNG_SIGNATURE, TP_PNG_SIGNATURE_BYTES}, error);
}

bool tp_animation_add(struct tp_animation *animation, const struct tp_image *frame,
                      struct tp_error *error)
{
    struct tp_buffer still = {0};
    struct tp_buffer chunks = {0};
    /* It is always RGBA, so the first frame's header serves for all. */
    bool added = tp_png_encode(frame, &still, error);
    if (added) {
        bool is_first = animation->sequence == 0;
        if (is_first)
            append_header(animation, &still, &chunks);
        append_frame_control(animation, frame, &chunks);
        size_t chunk = tp_png_begin_chunk(&chunks, is_first ? "IDAT" : "fdAT");
        if (!is_first)
            tp_png_append_word(&chunks, animation->sequence++);
        gather(&still, "IDAT", &chunks);
        tp_png_end_chunk(&chunks, chunk);
        added = tp_draft_append(&animation->file, tp_buffer_bytes(&chunks), error);
    }
    tp_buffer_finish(&chunks);
    tp_buffer_finish(&still);
    return added;
}

bool tp_animation_commit(struct tp_animation *animation, struct tp_error *error)
{
    struct tp_buffer end = {0};
    tp_png_end_chunk(&end, tp_png_begin_chunk(&end, "IEND"));
    /* Only now is it known which files the frames have read. */
    bool committed = tp_output_check(animation->file.path, &tp_picture_output, error) &&
                     tp_draft_append(&animation->file, tp_buffer_bytes(&end), error) &&
                     tp_draft_commit(&animation->file, error);
    tp_buffer_finish(&end);
    return committed;
}

void tp_animation_finish(struct tp_animation *animation)
{
    tp_draft_finish(&animation->file);
}
