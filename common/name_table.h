/* Numbers by name, for lists too long to search from end to end. */
#pragma once

/* Zero is empty. */
struct tp_name_table {
    void *root;
};

/* Returns the number that `name` has, which is `number` if it is new. The name is copied. */
int tp_name_table_add(struct tp_name_table *table, const char *name, int number);
void tp_name_table_finish(struct tp_name_table *table);
