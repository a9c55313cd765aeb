#include "renderer/materials/language/parameter.h"

#include <string.h>

#include "common/json.h"
#include "common/text.h"

const struct tp_parameter *tp_parameters_find(const struct tp_parameters *parameters,
                                              const char *name)
{
    TP_EACH (parameter, *parameters) {
        if (strcmp(parameter->name, name) == 0)
            return parameter;
    }
    return NULL;
}

/* In the form that a scene would give it. */
static cJSON *value_to_json(struct tp_type type, const double *numbers)
{
    if (type.base == TP_BASE_SAMPLER)
        return cJSON_CreateNull();
    if (!type.length && tp_type_size(type) == 1)
        return type.base == TP_BASE_BOOL ? cJSON_CreateBool(*numbers != 0)
                                         : cJSON_CreateNumber(*numbers);
    struct tp_type part = type.length ? tp_element_type(type) : tp_vector_type(type.base, 1);
    cJSON *list = cJSON_CreateArray();
    for (int i = 0; i < tp_type_size(type); i += tp_type_size(part))
        cJSON_AddItemToArray(list, value_to_json(part, numbers + i));
    return list;
}

static cJSON *parameter_to_json(const struct tp_parameter *parameter)
{
    cJSON *json = cJSON_CreateObject();
    tp_json_add_text(json, "name", parameter->name);
    tp_json_add_text(json, "type", tp_type_name(parameter->type));
    if (parameter->type.length)
        cJSON_AddNumberToObject(json, "length", parameter->type.length);
    tp_json_add_text(json, "scope", TP_NAMES("material", "instance", "global")[parameter->scope]);
    cJSON_AddItemToObject(json, "default", value_to_json(parameter->type, parameter->fallback));
    cJSON *hints = cJSON_AddArrayToObject(json, "hints");
    for (const char *const *hint = parameter->hint_names; *hint; hint++)
        cJSON_AddItemToArray(hints, cJSON_CreateString(*hint));
    if (parameter->range_count)
        cJSON_AddItemToObject(json, "range",
                              cJSON_CreateDoubleArray(parameter->range, parameter->range_count));
    if (parameter->group)
        tp_json_add_text(json, "group", parameter->group);
    return json;
}

cJSON *tp_parameters_to_json(const struct tp_parameters *parameters)
{
    cJSON *list = cJSON_CreateArray();
    TP_EACH (parameter, *parameters)
        cJSON_AddItemToArray(list, parameter_to_json(parameter));
    return list;
}
