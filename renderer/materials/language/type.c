#include "renderer/materials/language/type.h"

#include <string.h>

#include "common/memory.h"

/* clang-format off */
#define VECTORS(scalar, prefix, base) \
    {scalar, base, 1, 1}, {prefix "vec2", base, 2, 1}, {prefix "vec3", base, 3, 1}, \
    {prefix "vec4", base, 4, 1}
static const struct {
    const char *name;
    enum tp_base base;
    int rows, columns;
} types[] = {
    {"void", TP_BASE_VOID, 1, 1},
    VECTORS("float", "", TP_BASE_FLOAT), VECTORS("int", "i", TP_BASE_INT),
    VECTORS("bool", "b", TP_BASE_BOOL), VECTORS("uint", "u", TP_BASE_UINT),
    {"mat2", TP_BASE_FLOAT, 2, 2}, {"mat3", TP_BASE_FLOAT, 3, 3}, {"mat4", TP_BASE_FLOAT, 4, 4},
    {"sampler2D", TP_BASE_SAMPLER, TP_SAMPLER_FLAT, 1},
    {"sampler2DArray", TP_BASE_SAMPLER, TP_SAMPLER_LAYERS, 1},
    {"sampler3D", TP_BASE_SAMPLER, TP_SAMPLER_VOLUME, 1},
    {"samplerCube", TP_BASE_SAMPLER, TP_SAMPLER_CUBE, 1},
};
/* clang-format on */

bool tp_type_find(const char *name, struct tp_type *type)
{
    for (size_t i = 0; i < TP_COUNT(types); i++) {
        if (types[i].name[0] == name[0] && strcmp(types[i].name, name) == 0) {
            *type = (struct tp_type){types[i].base, types[i].rows, types[i].columns};
            return true;
        }
    }
    return false;
}

const char *tp_type_name(struct tp_type type)
{
    for (size_t i = 0; i < TP_COUNT(types); i++) {
        if (types[i].base == type.base && types[i].rows == type.rows &&
            types[i].columns == type.columns)
            return types[i].name;
    }
    return types[0].name;
}
