#include "common/cache.h"

#include <string.h>
#include <sys/queue.h>

enum {
    BUCKETS = 1 << 12,
    ENTRY_OVERHEAD = 4096, /* so that the budget also bounds the number of tiny items */
    /* Programs and tables take far longer to make, for their size, than targets do. So items under
     * this part of the budget may lie unused that many times as long as the rest. */
    SMALL_PART = 64,
    SMALL_PATIENCE = 16,
};

struct entry {
    struct tp_digest key;
    struct tp_cache_item item;
    struct tp_cache *owner;
    struct shelf *shelf;
    uint64_t last_use;
    LIST_ENTRY(entry) in_bucket;
    TAILQ_ENTRY(entry) by_age;
};

LIST_HEAD(bucket, entry);

/* The items of one class of size. */
struct shelf {
    TAILQ_HEAD(, entry) oldest_first;
};

struct tp_cache {
    struct bucket buckets[BUCKETS];
    struct tp_cache_stats stats;
    struct tp_cache *whole; /* whose members below count for all that lie within it */
    struct shelf small;
    struct shelf large;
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
    TAILQ_INIT(&cache->small.oldest_first);
    TAILQ_INIT(&cache->large.oldest_first);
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

static void evict(struct shelf *shelf, struct entry *entry)
{
    struct tp_cache *cache = entry->owner;
    LIST_REMOVE(entry, in_bucket);
    TAILQ_REMOVE(&shelf->oldest_first, entry, by_age);
    cache->whole->bytes -= entry->item.bytes + ENTRY_OVERHEAD;
    cache->stats.bytes -= entry->item.bytes + ENTRY_OVERHEAD;
    cache->stats.items--;
    entry->item.destroy(entry->item.value);
    free(entry);
}

static void evict_own(const struct tp_cache *cache, struct shelf *shelf)
{
    for (struct entry *entry = TAILQ_FIRST(&shelf->oldest_first), *next; entry; entry = next) {
        next = TAILQ_NEXT(entry, by_age);
        if (entry->owner == cache)
            evict(shelf, entry);
    }
}

void tp_cache_destroy(struct tp_cache *cache)
{
    if (!cache)
        return;
    evict_own(cache, &cache->whole->large);
    evict_own(cache, &cache->whole->small);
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
    TAILQ_REMOVE(&entry->shelf->oldest_first, entry, by_age);
    TAILQ_INSERT_TAIL(&entry->shelf->oldest_first, entry, by_age);
    return entry->item.value;
}

void *tp_cache_add(struct tp_cache *cache, const struct tp_digest *key, struct tp_cache_item item)
{
    struct entry *entry = TP_NEW(struct entry);
    struct tp_cache *whole = cache->whole;
    bool is_small = item.bytes < whole->budget / SMALL_PART;
    *entry =
        (struct entry){*key, item, cache, is_small ? &whole->small : &whole->large, whole->trims};
    struct bucket *bucket = bucket_for(cache, key);
    LIST_INSERT_HEAD(bucket, entry, in_bucket);
    TAILQ_INSERT_TAIL(&entry->shelf->oldest_first, entry, by_age);
    whole->bytes += item.bytes + ENTRY_OVERHEAD;
    cache->stats.bytes += item.bytes + ENTRY_OVERHEAD;
    cache->stats.items++;
    return item.value;
}

struct tp_cache_stats tp_cache_stats(const struct tp_cache *cache)
{
    return cache->stats;
}

/* The trims since its oldest item was used; 0 if it has none. */
static uint64_t age_of(const struct tp_cache *whole, const struct shelf *shelf)
{
    const struct entry *oldest = TAILQ_FIRST(&shelf->oldest_first);
    /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): it cannot see a removal move the head */
    return oldest ? whole->trims - oldest->last_use : 0;
}

void tp_cache_trim(struct tp_cache *cache)
{
    struct tp_cache *whole = cache->whole;
    while (whole->bytes > whole->budget) {
        uint64_t small = age_of(whole, &whole->small);
        uint64_t large = age_of(whole, &whole->large);
        if (!small && !large)
            break;
        struct shelf *shelf = small > SMALL_PATIENCE * large ? &whole->small : &whole->large;
        evict(shelf, TAILQ_FIRST(&shelf->oldest_first));
    }
    whole->trims++;
}
