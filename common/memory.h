/* Allocation, growable arrays and arenas. Running out of memory ends the process: every input has
 * a limit, and a worker that dies costs one request. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>

#define TP_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define TP_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

/* Zeroed memory for `count` items. */
void *tp_alloc(size_t count, size_t size) __attribute__((returns_nonnull));
void *tp_resize(void *items, size_t count, size_t size) __attribute__((returns_nonnull));
char *tp_format(const char *format, ...) TP_PRINTF(1) __attribute__((returns_nonnull));

/* For a block that is about to be filled. Faulting a large one in by small pages costs as much as
 * decoding into it. Returns the block. */
void *tp_prefer_large_pages(void *block, size_t bytes);

/* The same for all the heaps of the programs that this one starts from now on. A driver clears each
 * new target, and with small pages that is a sixth of a first frame. Must precede any thread. */
void tp_ask_for_large_pages(void);

#define TP_NEW(type) ((type *)tp_alloc(1, sizeof(type)))

/* A growable array. Zero is empty; free `items` when done. */
#define TP_ARRAY(type) \
    struct {           \
        type *items;   \
        size_t count;  \
        size_t room;   \
    }

/* Makes room for that many more, which saves a long array from moving as it grows. */
#define TP_EXPECT(array, more)                                                        \
    ((array).items = tp_reserve((array).items, &(array).room, (array).count + (more), \
                                sizeof(__typeof__(*(array).items))))

#define TP_PUSH(array, ...) \
    (TP_EXPECT(array, 1), (array).items[(array).count] = (__VA_ARGS__), (void)(array).count++)

#define TP_EACH(item, array)                                 \
    for (__typeof__ (&*(array).items)(item) = (array).items; \
         (item) && (item) < (array).items + (array).count; (item)++)

#define TP_SORT(array, compare)                                                             \
    ((array).count                                                                          \
         ? qsort((array).items, (array).count, sizeof(__typeof__(*(array).items)), compare) \
         : (void)0)

/* -1, 0 or 1, for sorting. */
#define TP_ORDER(a, b) (((a) > (b)) - ((a) < (b)))

void *tp_reserve(void *items, size_t *room, size_t needed, size_t size)
    __attribute__((returns_nonnull));

/* For the trees of <search.h>: adds an address and says whether it is new; and frees a tree but not
 * its items. */
bool tp_tree_add_address(void **tree, const void *address);
void tp_tree_forget(void *tree);

/* Owns many allocations that end together. Zero is empty. */
struct tp_arena {
    TP_ARRAY(void *) blocks;
    char *spare; /* what is left of the block that small allocations are cut from */
    size_t spare_bytes;
};

void *tp_arena_alloc(struct tp_arena *arena, size_t count, size_t size)
    __attribute__((returns_nonnull));
/* Takes over a heap block, and returns it. */
void *tp_arena_adopt(struct tp_arena *arena, void *block);
/* A copy of `text`, which may be NULL. */
const char *tp_arena_copy(struct tp_arena *arena, const char *text);
void tp_arena_finish(struct tp_arena *arena);
