#include "renderer/scene/extension.h"

#include <assert.h>
#include <sys/param.h>

void tp_extend(struct tp_field *rows, struct tp_extension *extension, size_t *offset, size_t end)
{
    if (!extension->table)
        return;
    extension->offset = *offset;
    *offset += roundup(extension->table->size, sizeof(double));
    assert(*offset <= end);
    size_t count = 0;
    while (rows[count].name)
        count++;
    for (const struct tp_field *row = extension->table->fields; row->name; row++, count++) {
        assert(count + 1 < TP_MAX_FIELDS);
        rows[count] = *row;
        rows[count].offset += extension->offset;
        rows[count].given += row->given ? extension->offset : 0;
    }
}
