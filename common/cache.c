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
    struct tp_cache *owner;
    uint64_t last_use;
    LIST_ENTRY(entry) in_bucket;
    TAILQ_ENTRY(entry) by_age;
};

LIST_HEAD(bucket, entry);

struct tp_cache {
    struct bucket buckets[BUCKETS];
    struct tp_cache_stats stats;
    struct tp_cache *whole; /* whose members below count for all that lie within it */
    TAILQ_HEAD(, entry) oldest_first;
    size_t bytes;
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
    cache->whole = cache;
    cache->budget = budget_bytes;
    return cache;
}

struct tp_cache *tp_cache_create_within(struct tp_cache *other)
{
    struct tp_cache *cache = TP_NEW(struct tp_cache);
    cache->whole = other->whole;
    return cache;
}

static void evict(struct entry *entry)
{
    struct tp_cache *cache = entry->owner;
    LIST_REMOVE(entry, in_bucket);
    TAILQ_REMOVE(&cache->whole->oldest_first, entry, by_age);
    cache->whole->bytes -= entry->item.bytes + ENTRY_OVERHEAD;
    cache->stats.bytes -= entry->item.bytes + ENTRY_OVERHEAD;
    cache->stats.items--;
    entry->item.destroy(entry->item.value);
    free(entry);
}

void tp_cache_destroy(struct tp_cache *cache)
{
    if (!cache)
        return;
    for (struct entry *entry = TAILQ_FIRST(&cache->whole->oldest_first), *next; entry;
         entry = next) {
        next = TAILQ_NEXT(entry, by_age);
        if (entry->owner == cache)
            evict(entry);
    }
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
    entry->last_use = cache->whole->trims;
    TAILQ_REMOVE(&cache->whole->oldest_first, entry, by_age);
    TAILQ_INSERT_TAIL(&cache->whole->oldest_first, entry, by_age);
    return entry->item.value;
}

void *tp_cache_add(struct tp_cache *cache, const struct tp_digest *key, struct tp_cache_item item)
{
    struct entry *entry = TP_NEW(struct entry);
    *entry = (struct entry){*key, item, cache, .last_use = cache->whole->trims};
    struct bucket *bucket = bucket_for(cache, key);
    LIST_INSERT_HEAD(bucket, entry, in_bucket);
    TAILQ_INSERT_TAIL(&cache->whole->oldest_first, entry, by_age);
    cache->whole->bytes += item.bytes + ENTRY_OVERHEAD;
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
    struct tp_cache *whole = cache->whole;
    for (struct entry *entry = TAILQ_FIRST(&whole->oldest_first), *next;
         entry && whole->bytes > whole->budget && entry->last_use < whole->trims; entry = next) {
        next = TAILQ_NEXT(entry, by_age);
        evict(entry);
    }
    whole->trims++;
}
