/* Prints docs/reference.md from the field tables. */
#include <stdio.h>

#include "renderer/scene/query.h"
#include "renderer/scene/scene.h"

struct tables {
    const struct tp_table **items;
    size_t count, room;
};

/* Lists a table and then those below it, each once. */
static void gather(struct tables *tables, const struct tp_table *table)
{
    TP_EACH (known, *tables) {
        if (*known == table)
            return;
    }
    TP_PUSH(*tables, table);
    for (const struct tp_field *field = table->fields; field->name; field++) {
        if (field->table)
            gather(tables, field->table);
    }
}

static void print_value(const struct tp_field *field)
{
    if (!field->table) {
        char *expected = tp_field_expectation(field);
        printf("%s", expected);
        free(expected);
        return;
    }
    if (field->type == TP_FIELD_LIST)
        printf("a list of up to %.0f: ", field->max);
    if (field->type == TP_FIELD_MAP)
        printf("up to %.0f by name: ", field->max);
    printf("[%s](#%s)", field->table->name, field->table->name);
    if (field->table->shorthand)
        printf(", or %s", field->table->shorthand->help);
    if (field->type == TP_FIELD_TOGGLE)
        printf(", true or false");
}

static void print_table(const struct tp_table *table)
{
    printf("\n## %s\n\n| Field | Value | Default | Meaning |\n| --- | --- | --- | --- |\n",
           table->name);
    for (const struct tp_field *field = table->fields; field->name; field++) {
        printf("| `%s` | ", field->name);
        print_value(field);
        if (field->fallback)
            printf(" | `%s` | %s |\n", field->fallback, field->help);
        else
            printf(" | | %s |\n", field->help);
    }
}

int main(void)
{
    struct tables tables = {0};
    gather(&tables, &tp_scene_table);
    gather(&tables, &tp_query_table);
    puts("# Field reference\n\n"
         "Every field of a [scene](#scene), of a studio's [tier](#tier) and of a render's "
         "[query](#query).\n"
         "[Scenes](scenes.md) is the guide to them, and `GET /v1/schema` gives a scene's fields as "
         "JSON Schema.\n"
         "`make docs` writes this page from the tables in `renderer/scene/`.\n\n"
         "Where a field takes an object, true or false, `true` and `{}` both turn it on with its "
         "defaults.");
    TP_EACH (table, tables)
        print_table(*table);
    free(tables.items);
    return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
