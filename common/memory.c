#include "common/memory.h"

#include <search.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/param.h>

enum {
    LARGE_PAGE = 2 << 20,
    ARENA_BLOCK = 32 << 10,
#ifdef __SANITIZE_ADDRESS__
    LARGEST_CUT = 0, /* so that each allocation has guards of its own */
#else
    LARGEST_CUT = 1 << 10,
#endif
    ALLOCATIONS_BEFORE_CUTTING = 256,
};

static void *checked(void *block)
{
    if (!block) {
        fputs("out of memory\n", stderr);
        abort();
    }
    return block;
}

void *tp_alloc(size_t count, size_t size)
{
    return checked(calloc(count ? count : 1, size));
}

void *tp_resize(void *items, size_t count, size_t size)
{
    return checked(reallocarray(items, count ? count : 1, size));
}

void *tp_prefer_large_pages(void *block, size_t bytes)
{
    size_t lead = -(uintptr_t)block % LARGE_PAGE;
    if (bytes >= lead + LARGE_PAGE)
        madvise((char *)block + lead, bytes - lead, MADV_HUGEPAGE);
    return block;
}

void tp_ask_for_large_pages(void)
{
    setenv("GLIBC_TUNABLES", "glibc.malloc.hugetlb=1", false);
}

char *tp_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = NULL;
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return checked(length < 0 ? NULL : text);
}

void *tp_reserve(void *items, size_t *room, size_t needed, size_t size)
{
    if (items && needed <= *room)
        return items;
    *room = needed > 2 * *room ? needed : 2 * *room;
    return tp_resize(items, *room, size);
}

void *tp_arena_alloc(struct tp_arena *arena, size_t count, size_t size)
{
    /* An arena that stays small should not hold a whole block. */
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > LARGEST_CUT ||
        arena->blocks.count < ALLOCATIONS_BEFORE_CUTTING)
        return tp_arena_adopt(arena, tp_alloc(count, size));
    bytes = roundup(MAX(bytes, 1), _Alignof(max_align_t));
    if (bytes > arena->spare_bytes) {
        arena->spare = tp_arena_adopt(arena, tp_alloc(1, ARENA_BLOCK));
        arena->spare_bytes = ARENA_BLOCK;
    }
    arena->spare_bytes -= bytes;
    arena->spare += bytes;
    return arena->spare - bytes;
}

void *tp_arena_adopt(struct tp_arena *arena, void *block)
{
    TP_PUSH(arena->blocks, block);
    return block;
}

const char *tp_arena_copy(struct tp_arena *arena, const char *text)
{
    return text ? tp_arena_adopt(arena, tp_format("%s", text)) : NULL;
}

void tp_arena_finish(struct tp_arena *arena)
{
    TP_EACH (block, arena->blocks)
        free(*block);
    free(arena->blocks.items);
    *arena = (struct tp_arena){0};
}

static int by_address(const void *a, const void *b)
{
    return TP_ORDER((uintptr_t)a, (uintptr_t)b);
}

bool tp_tree_add_address(void **tree, const void *address)
{
    return !tfind(address, tree, by_address) && tsearch(address, tree, by_address);
}

static void forget(void *item)
{
}

void tp_tree_forget(void *tree)
{
    tdestroy(tree, forget);
}
