/* Where a glTF's bytes come from: URIs, buffers and their views. */
#include <ctype.h>
#include <string.h>

#include <meshoptimizer.h>
#include <nettle/base64.h>

#include "renderer/assets/gltf/gltf.h"

#define MESHOPT "EXT_meshopt_compression"

enum {
    WIDEST_MESHOPT_VERTEX = 256
};

enum meshopt_mode {
    MODE_ATTRIBUTES,
    MODE_TRIANGLES,
    MODE_INDICES,
};

enum meshopt_filter {
    FILTER_NONE,
    FILTER_OCTAHEDRAL,
    FILTER_QUATERNION,
    FILTER_EXPONENTIAL,
};

/* Returns the new length. */
static size_t decode_percents(char *text)
{
    char *out = text;
    for (const char *in = text; *in; in++) {
        if (in[0] == '%' && isxdigit((uint8_t)in[1]) && isxdigit((uint8_t)in[2])) {
            *out++ = (char)strtol((char[]){in[1], in[2], 0}, NULL, 16);
            in += 2;
        } else {
            *out++ = *in;
        }
    }
    *out = 0;
    return (size_t)(out - text);
}

const char *tp_gltf_uri(struct tp_gltf *gltf, const cJSON *owner, struct tp_bytes *bytes)
{
    static const char marker[] = ";base64,";
    struct tp_arena *scratch = &gltf->import->scratch;
    const char *uri = tp_json_text(owner, "uri");
    const char *payload = tp_starts_with(uri, "data:") ? strchr(uri, ',') : NULL;
    *bytes = (struct tp_bytes){0};
    if (!payload) {
        char *name = (char *)tp_arena_copy(scratch, uri);
        if (!decode_percents(name) || tp_starts_with(uri, "data:"))
            tp_gltf_reject(gltf, owner, "its `uri` is neither a file's name nor data");
        return gltf->failed ? NULL : name;
    }
    payload++;
    if (!memmem(uri, (size_t)(payload - uri), marker, strlen(marker))) {
        char *plain = (char *)tp_arena_copy(scratch, payload);
        *bytes = (struct tp_bytes){plain, decode_percents(plain)};
        return NULL;
    }
    size_t length = strlen(payload);
    size_t size = BASE64_DECODE_LENGTH(length);
    uint8_t *decoded = tp_arena_alloc(scratch, size, 1);
    struct base64_decode_ctx decoder;
    base64_decode_init(&decoder);
    if (base64_decode_update(&decoder, &size, decoded, length, payload))
        *bytes = (struct tp_bytes){decoded, size};
    else
        tp_gltf_reject(gltf, tp_json_member(owner, "uri"), "its data is not base64");
    return NULL;
}

static bool read_buffer(struct tp_gltf *gltf, struct tp_gltf_item *buffer, struct tp_error *error)
{
    /* A stand-in for readers that cannot decompress. */
    if (tp_json_flag(tp_gltf_extension(buffer->json, MESHOPT), "fallback"))
        return true;
    const char *name = NULL;
    if (tp_json_member(buffer->json, "uri"))
        name = tp_gltf_uri(gltf, buffer->json, &buffer->bytes);
    else if (buffer == gltf->lists[TP_GLTF_BUFFERS].items)
        buffer->bytes = gltf->binary;
    if (name && !tp_import_side_file(gltf->import, name, false, &buffer->bytes, error))
        return false;
    size_t length = tp_gltf_whole(gltf, buffer->json, "byteLength", buffer->bytes.size);
    if (buffer->bytes.data && buffer->bytes.size < length) {
        tp_gltf_reject(gltf, buffer->json, "%.200s is cut short: it has %zu bytes of %zu",
                       name ? name : "its data", buffer->bytes.size, length);
    }
    return true;
}

bool tp_gltf_read_buffers(struct tp_gltf *gltf)
{
    struct tp_error error;
    bool complete = true;
    TP_EACH (buffer, gltf->lists[TP_GLTF_BUFFERS]) {
        if (read_buffer(gltf, buffer, &error))
            continue;
        complete = false;
        if (error.fault != TP_FAULT_MISSING_FILES)
            break;
    }
    return complete ? !gltf->failed : tp_gltf_fail(gltf, &error);
}

/* The part of a buffer that a view, or its compressed form, gives. */
static bool read_range(struct tp_gltf *gltf, const cJSON *range, struct tp_bytes *bytes)
{
    const struct tp_gltf_item *buffer = TP_GLTF_REQUIRED(gltf, range, "buffer", TP_GLTF_BUFFERS);
    size_t offset = tp_gltf_whole(gltf, range, "byteOffset", 0);
    size_t length = tp_gltf_whole(gltf, range, "byteLength", 0);
    if (!buffer || !tp_gltf_require(gltf, range, "byteLength") || gltf->failed)
        return false;
    if (!buffer->bytes.data)
        return tp_gltf_reject(gltf, buffer->json, "it has no `uri`, and no GLB chunk holds it");
    if (offset + length > buffer->bytes.size) {
        return tp_gltf_reject(gltf, range, "it ends at byte %zu of a buffer that has %zu",
                              offset + length, buffer->bytes.size);
    }
    *bytes = (struct tp_bytes){(const uint8_t *)buffer->bytes.data + offset, length};
    return true;
}

/* The library asserts these. */
static bool suits_meshopt(enum meshopt_mode mode, enum meshopt_filter filter, size_t count,
                          size_t stride)
{
    if (mode != MODE_ATTRIBUTES)
        return (stride == 2 || stride == 4) && !filter && (mode == MODE_INDICES || count % 3 == 0);
    return stride && stride % 4 == 0 && stride <= WIDEST_MESHOPT_VERTEX &&
           (filter != FILTER_OCTAHEDRAL || stride <= 8) &&
           (filter != FILTER_QUATERNION || stride == 8);
}

static bool decompress(struct tp_gltf *gltf, const cJSON *json, struct tp_bytes *bytes)
{
    static int (*const decoders[])(void *, size_t, size_t, const unsigned char *, size_t) = {
        [MODE_ATTRIBUTES] = meshopt_decodeVertexBuffer,
        [MODE_TRIANGLES] = meshopt_decodeIndexBuffer,
        [MODE_INDICES] = meshopt_decodeIndexSequence,
    };
    static void (*const filters[])(void *, size_t, size_t) = {
        [FILTER_OCTAHEDRAL] = meshopt_decodeFilterOct,
        [FILTER_QUATERNION] = meshopt_decodeFilterQuat,
        [FILTER_EXPONENTIAL] = meshopt_decodeFilterExp,
    };
    enum meshopt_mode mode = (unsigned)tp_gltf_choice(
        gltf, json, "mode", TP_NAMES("ATTRIBUTES", "TRIANGLES", "INDICES"));
    enum meshopt_filter filter = (unsigned)tp_gltf_choice(
        gltf, json, "filter", TP_NAMES("NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL"));
    size_t count = tp_gltf_whole(gltf, json, "count", 0);
    size_t stride = tp_gltf_whole(gltf, json, "byteStride", 0);
    struct tp_bytes packed = {0};
    if (!read_range(gltf, json, &packed))
        return false;
    if (!suits_meshopt(mode, filter, count, stride))
        return tp_gltf_reject(gltf, json, "its `count` and `byteStride` do not suit its `mode`");
    /* At its best, the codec spends 2 bits on 16 bytes. */
    const size_t best_ratio = 64;
    if (count * stride > packed.size * best_ratio)
        return tp_gltf_reject(gltf, json, "its data is too short for a `count` of %zu", count);
    if (!tp_gltf_charge(gltf, (double)(count * stride)))
        return false;
    void *plain = tp_arena_alloc(&gltf->import->scratch, count, stride);
    if (decoders[mode](plain, count, stride, packed.data, packed.size) != 0)
        return tp_gltf_reject(gltf, json, "its data is damaged, or from a later meshoptimizer");
    if (filter)
        filters[filter](plain, count, stride);
    *bytes = (struct tp_bytes){plain, count * stride};
    return true;
}

bool tp_gltf_view(struct tp_gltf *gltf, struct tp_gltf_item *view, struct tp_bytes *bytes)
{
    if (!view)
        return false;
    const cJSON *compressed = tp_gltf_extension(view->json, MESHOPT);
    view->done = view->done || (compressed ? decompress(gltf, compressed, &view->bytes)
                                           : read_range(gltf, view->json, &view->bytes));
    *bytes = view->bytes;
    return view->done;
}
