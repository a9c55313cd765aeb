#include "harness/gate/driver.h"

#include <string.h>

bool tp_driver_equal(const struct tp_driver *a, const struct tp_driver *b)
{
    return a->device && b->device && strcmp(a->device, b->device) == 0 &&
           strcmp(a->renderer, b->renderer) == 0 && strcmp(a->version, b->version) == 0 &&
           (!a->arithmetic || !b->arithmetic || strcmp(a->arithmetic, b->arithmetic) == 0);
}

struct tp_driver tp_driver_copy(const struct tp_driver *driver, struct tp_arena *arena)
{
    return (struct tp_driver){
        tp_arena_copy(arena, driver->device), tp_arena_copy(arena, driver->renderer),
        tp_arena_copy(arena, driver->version), tp_arena_copy(arena, driver->arithmetic)};
}

char *tp_driver_name(const struct tp_driver *driver)
{
    return tp_format("%s, %s%s%s", driver->renderer, driver->version,
                     driver->arithmetic ? ", " : "", driver->arithmetic ? driver->arithmetic : "");
}
