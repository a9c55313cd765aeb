#include "harness/animation.h"

#include <isa-l/crc.h>
#include <png.h>
#include <string.h>

#include "harness/outputs.h"

#define SIGNATURE "\x89PNG\r\n\x1a\n"

enum {
    SIGNATURE_BYTES = sizeof(SIGNATURE) - 1,
    WORD = 4, /* a chunk's length, type and CRC are one word each */
};

static void append_word(struct tp_buffer *buffer, uint32_t value)
{
    png_save_uint_32((png_bytep)tp_buffer_extend(buffer, WORD), value);
}

/* Empties `body`. */
static void append_chunk(struct tp_buffer *file, const char *type, struct tp_buffer *body)
{
    append_word(file, (uint32_t)body->size);
    size_t start = file->size;
    tp_buffer_append(file, type, WORD);
    tp_buffer_append(file, tp_buffer_text(body), body->size);
    append_word(file, crc32_gzip_refl(0, (const uint8_t *)file->data + start, file->size - start));
    tp_buffer_finish(body);
}

static void append_frame_control(struct tp_animation *animation, const struct tp_image *frame,
                                 struct tp_buffer *file)
{
    /* The delay is a fraction of two 16-bit numbers. */
    double rate = animation->frames_per_second;
    uint32_t numerator = (uint32_t)(UINT16_MAX / fmax(rate, 1));
    uint32_t denominator = (uint32_t)lround(numerator * rate);

    struct tp_buffer body = {0};
    append_word(&body, animation->sequence++);
    append_word(&body, (uint32_t)frame->width);
    append_word(&body, (uint32_t)frame->height);
    append_word(&body, 0); /* left */
    append_word(&body, 0); /* top */
    append_word(&body, numerator << 16 | denominator);
    tp_buffer_append(&body, "\0\0", 2); /* no disposal and no blending: a frame replaces the last */
    append_chunk(file, "fcTL", &body);
}

/* Always RGBA, since all frames share one header and any of them may be transparent. */
static bool encode_still(const struct tp_image *frame, struct tp_buffer *still,
                         struct tp_error *error)
{
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)frame->width,
                       .height = (png_uint_32)frame->height,
                       .format = PNG_FORMAT_RGBA};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    void *memory = tp_buffer_extend(still, size);
    if (!png_image_write_to_memory(&image, memory, &size, 0, frame->pixels, 0, NULL))
        return TP_FAIL(error, TP_FAULT_INTERNAL, "cannot encode a frame: %s", image.message);
    tp_buffer_truncate(still, size);
    return true;
}

/* Appends the contents of all of a PNG's chunks of one type. */
static void gather(const struct tp_buffer *still, const char *type, struct tp_buffer *body)
{
    for (size_t at = SIGNATURE_BYTES; at < still->size;) {
        size_t length = png_get_uint_32((png_const_bytep)still->data + at);
        if (memcmp(still->data + at + WORD, type, WORD) == 0)
            tp_buffer_append(body, still->data + at + 2 * WORD, length);
        at += length + 3 * WORD;
    }
}

bool tp_animation_open(struct tp_animation *animation, const char *path, struct tp_error *error)
{
    return tp_output_check(path, &tp_picture_output, error) &&
           tp_draft_open(&animation->file, path, error) &&
           tp_draft_append(&animation->file, (struct tp_bytes){SIGNATURE, SIGNATURE_BYTES}, error);
}

bool tp_animation_add(struct tp_animation *animation, const struct tp_image *frame,
                      struct tp_error *error)
{
    struct tp_buffer still = {0};
    struct tp_buffer chunks = {0};
    bool added = encode_still(frame, &still, error);
    if (added) {
        struct tp_buffer body = {0};
        bool is_first = animation->sequence == 0;
        if (is_first) {
            gather(&still, "IHDR", &body);
            append_chunk(&chunks, "IHDR", &body);
            append_word(&body, animation->frame_count);
            append_word(&body, 0); /* loop for ever */
            append_chunk(&chunks, "acTL", &body);
        }
        append_frame_control(animation, frame, &chunks);
        if (!is_first)
            append_word(&body, animation->sequence++);
        gather(&still, "IDAT", &body);
        append_chunk(&chunks, is_first ? "IDAT" : "fdAT", &body);
        added = tp_draft_append(&animation->file, tp_buffer_bytes(&chunks), error);
    }
    tp_buffer_finish(&chunks);
    tp_buffer_finish(&still);
    return added;
}

bool tp_animation_commit(struct tp_animation *animation, struct tp_error *error)
{
    struct tp_buffer end = {0};
    append_chunk(&end, "IEND", &(struct tp_buffer){0});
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
