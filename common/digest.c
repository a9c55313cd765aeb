#include "common/digest.h"

#include <string.h>

#include <nettle/base16.h>

struct tp_hasher tp_hasher_start(const char *domain)
{
    struct tp_hasher hasher;
    sha256_init(&hasher.state);
    if (domain)
        tp_hasher_add_text(&hasher, domain);
    return hasher;
}

void tp_hasher_add(struct tp_hasher *hasher, const void *data, size_t size)
{
    if (size)
        sha256_update(&hasher->state, size, data);
}

void tp_hasher_add_text(struct tp_hasher *hasher, const char *text)
{
    tp_hasher_add(hasher, text, strlen(text) + 1);
}

struct tp_digest tp_hasher_end(struct tp_hasher *hasher)
{
    struct tp_digest digest;
    sha256_digest(&hasher->state, sizeof(digest.bytes), digest.bytes);
    return digest;
}

struct tp_digest tp_digest_of(struct tp_bytes bytes)
{
    return tp_digest_derive(NULL, bytes.data, bytes.size);
}

struct tp_digest tp_digest_derive(const char *domain, const void *data, size_t size)
{
    struct tp_hasher hasher = tp_hasher_start(domain);
    tp_hasher_add(&hasher, data, size);
    return tp_hasher_end(&hasher);
}

bool tp_digest_equal(const struct tp_digest *a, const struct tp_digest *b)
{
    return memcmp(a->bytes, b->bytes, sizeof(a->bytes)) == 0;
}

struct tp_digest_text tp_digest_format(const struct tp_digest *digest)
{
    struct tp_digest_text text = {0};
    base16_encode_update(text.hex, sizeof(digest->bytes), digest->bytes);
    return text;
}

bool tp_digest_parse(const char *hex, struct tp_digest *digest)
{
    size_t digits = 2 * sizeof(digest->bytes);
    if (strspn(hex, "0123456789abcdefABCDEF") != digits || hex[digits])
        return false;
    struct base16_decode_ctx decoder;
    base16_decode_init(&decoder);
    size_t size = sizeof(digest->bytes);
    return base16_decode_update(&decoder, &size, digest->bytes, digits, hex);
}
