/* Keeps what is costly to make, under the digest of everything that it was made from. Nothing is
 * evicted between trims, so a pointer from the cache holds for the whole frame. */
#pragma once

#include "common/digest.h"

struct tp_cache;

struct tp_cache_item {
    void *value;
    size_t bytes;
    void (*destroy)(void *value);
};

struct tp_cache *tp_cache_create(size_t budget_bytes);
/* A cache with its own figures, whose items compete with the other's for one budget. Trimming
 * either trims both. Destroy it before the other. */
struct tp_cache *tp_cache_create_within(struct tp_cache *other);
void tp_cache_destroy(struct tp_cache *cache);

void *tp_cache_find(struct tp_cache *cache, const struct tp_digest *key);
/* Takes over the item, whose key must be new, and returns its value. */
void *tp_cache_add(struct tp_cache *cache, const struct tp_digest *key, struct tp_cache_item item);
/* Evicts the least recently used items until the rest fit the budget. Those used since the last
 * trim stay, so that a scene larger than the budget is not rebuilt for each frame. Small items age
 * more slowly than large ones. */
void tp_cache_trim(struct tp_cache *cache);

struct tp_cache_stats {
    size_t bytes;
    size_t items;
    size_t hits;
    size_t misses;
};

struct tp_cache_stats tp_cache_stats(const struct tp_cache *cache);
