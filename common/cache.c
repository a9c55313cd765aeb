#include "common/cache.h"

#include <string.h>
#include <sys/queue.h>

enum {
    BUCKETS = 1 << 12,
    ENTRY_OVERHEAD = 4096, /* so that the budget also bounds the number of tiny items */
};

struct entry {
    struct tp_digest key;
    struct tp_cache_item item;
    uint64_t last_use;
    LIST_ENTRY(entry) in_bucket;
    TAILQ_ENTRY(entry) by_age;
};

LIST_HEAD(bucket, entry);

struct tp_cache {
    struct bucket buckets[BUCKETS];
    TAILQ_HEAD(, entry) oldest_first;
    struct tp_cache_stats stats;
    size_t budget;
    uint64_t trims;
};

static struct bucket *bucket_for(struct tp_cache *cache, const struct tp_digest *key)
{
    return &cache->buckets[(key->bytes[0] << 8 | key->bytes[1]) % BUCKETS];
}

struct tp_cache *tp_cache_create(size_t budget_bytes)
{
    struct tp_cache *cache = TP_NEW(struct tp_cache);
    TAILQ_INIT(&cache->oldest_first);
    cache->budget = budget_bytes;
    return cache;
}

void tp_cache_destroy(struct tp_cache *cache)
{
    if (!cache)
        return;
    cache->budget = 0;
    cache->trims++;
    tp_cache_trim(cache);
    free(cache);
}

void *tp_cache_find(struct tp_cache *cache, const struct tp_digest *key)
{
    struct entry *entry = LIST_FIRST(bucket_for(cache, key));
    while (entry && !tp_digest_equal(&entry->key, key))
        entry = LIST_NEXT(entry, in_bucket);
    ++*(entry ? &cache->stats.hits : &cache->stats.misses);
    if (!entry)
        return NULL;
    entry->last_use = cache->trims;
    TAILQ_REMOVE(&cache->oldest_first, entry, by_age);
    TAILQ_INSERT_TAIL(&cache->oldest_first, entry, by_age);
    return entry->item.value;
}

void *tp_cache_add(struct tp_cache *cache, const struct tp_digest *key, struct tp_cache_item item)
{
    struct entry *entry = TP_NEW(struct entry);
    *entry = (struct entry){.key = *key, .item = item, .last_use = cache->trims};
    struct bucket *bucket = bucket_for(cache, key);
    LIST_INSERT_HEAD(bucket, entry, in_bucket);
    TAILQ_INSERT_TAIL(&cache->oldest_first, entry, by_age);
    cache->stats.bytes += item.bytes + ENTRY_OVERHEAD;
    cache->stats.items++;
    return item.value;
}

struct tp_cache_stats tp_cache_stats(const struct tp_cache *cache)
{
    return cache->stats;
}

void tp_cache_trim(struct tp_cache *cache)
{
    struct entry *entry = TAILQ_FIRST(&cache->oldest_first);
    while (entry && cache->stats.bytes > cache->budget && entry->last_use < cache->trims) {
        struct entry *next = TAILQ_NEXT(entry, by_age);
        LIST_REMOVE(entry, in_bucket);
        TAILQ_REMOVE(&cache->oldest_first, entry, by_age);
        cache->stats.bytes -= entry->item.bytes + ENTRY_OVERHEAD;
        cache->stats.items--;
        entry->item.destroy(entry->item.value);
        free(entry);
        entry = next;
    }
    cache->trims++;
}
