/* JSON Schema (2020-12) from field tables. */
#pragma once

#include "common/field.h"

cJSON *tp_schema_create(const struct tp_table *table);
