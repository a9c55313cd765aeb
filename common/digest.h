/* SHA-256: the name of an asset, and the key of whatever is cached. A weaker hash would let one
 * client's request collide with another's. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include <nettle/sha2.h>

#include "common/buffer.h"

struct tp_digest {
    uint8_t bytes[SHA256_DIGEST_SIZE];
};

struct tp_digest_text {
    char hex[2 * SHA256_DIGEST_SIZE + 1];
};

struct tp_hasher {
    struct sha256_ctx state;
};

/* `domain` keeps keys of different kinds apart; NULL gives a plain SHA-256. */
struct tp_hasher tp_hasher_start(const char *domain);
void tp_hasher_add(struct tp_hasher *hasher, const void *data, size_t size);
void tp_hasher_add_text(struct tp_hasher *hasher, const char *text);
struct tp_digest tp_hasher_end(struct tp_hasher *hasher);

/* Adds a value that holds neither pointers nor padding. */
#define TP_HASH(hasher, value) tp_hasher_add(hasher, &(value), sizeof(value))

struct tp_digest tp_digest_of(struct tp_bytes bytes);
/* The key of something of kind `domain` that is made from `data` alone. */
struct tp_digest tp_digest_derive(const char *domain, const void *data, size_t size);
bool tp_digest_equal(const struct tp_digest *a, const struct tp_digest *b);
struct tp_digest_text tp_digest_format(const struct tp_digest *digest);
/* Accepts 64 hex digits in either case. */
bool tp_digest_parse(const char *hex, struct tp_digest *digest);
