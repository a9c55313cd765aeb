#include "common/name_table.h"

#include <search.h>
#include <string.h>

#include "common/memory.h"

struct named {
    int number;
    char name[];
};

static int by_name(const void *a, const void *b)
{
    return strcmp(((const struct named *)a)->name, ((const struct named *)b)->name);
}

int tp_name_table_add(struct tp_name_table *table, const char *name, int number)
{
    size_t size = strlen(name) + 1;
    struct named *entry = tp_alloc(1, sizeof(*entry) + size);
    entry->number = number;
    memcpy(entry->name, name, size);
    struct named *const *kept = tsearch(entry, &table->root, by_name);
    if (kept && *kept == entry)
        return number;
    free(entry);
    return kept ? (*kept)->number : number;
}

void tp_name_table_finish(struct tp_name_table *table)
{
    tdestroy(table->root, free);
    table->root = NULL;
}
