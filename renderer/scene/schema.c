#include "renderer/scene/schema.h"

#include "common/json.h"

static void define_table(cJSON *into, const struct tp_table *table, cJSON *definitions);

static cJSON *typed(const char *type)
{
    cJSON *schema = cJSON_CreateObject();
    tp_json_add_text(schema, "type", type);
    return schema;
}

static cJSON *number(const struct tp_field *field)
{
    bool whole = field->type == TP_FIELD_INT || field->type == TP_FIELD_SIZE;
    cJSON *schema = typed(whole ? "integer" : "number");
    cJSON_AddNumberToObject(schema, "minimum", field->min);
    cJSON_AddNumberToObject(schema, "maximum", field->max);
    return schema;
}

static cJSON *with(cJSON *schema, const char *key, cJSON *value)
{
    cJSON_AddItemToObject(schema, key, value);
    return schema;
}

static cJSON *matching(const char *pattern)
{
    return with(typed("string"), "pattern", cJSON_CreateString(pattern));
}

static cJSON *either(cJSON *first, cJSON *second)
{
    cJSON *options = cJSON_CreateArray();
    cJSON_AddItemToArray(options, first);
    cJSON_AddItemToArray(options, second);
    return with(cJSON_CreateObject(), "anyOf", options);
}

static cJSON *vector(const struct tp_field *field)
{
    cJSON *schema = with(typed("array"), "items", number(field));
    cJSON_AddNumberToObject(schema, "minItems", tp_field_components(field));
    cJSON_AddNumberToObject(schema, "maxItems", tp_field_components(field));
    return field->uniform ? either(schema, number(field)) : schema;
}

static cJSON *choice(const struct tp_field *field)
{
    int count = 0;
    while (field->choices[count])
        count++;
    return with(typed("string"), "enum", cJSON_CreateStringArray(field->choices, count));
}

static cJSON *reference(const struct tp_table *table, cJSON *definitions)
{
    if (!tp_json_member(definitions, table->name))
        define_table(cJSON_AddObjectToObject(definitions, table->name), table, definitions);
    char *address = tp_format("#/$defs/%s", table->name);
    cJSON *schema = with(cJSON_CreateObject(), "$ref", cJSON_CreateString(address));
    free(address);
    return schema;
}

static cJSON *value_schema(const struct tp_field *field, cJSON *definitions);

/* Its title names the field that it stands for. */
static cJSON *shorthand(const struct tp_table *table, cJSON *definitions)
{
    return with(value_schema(table->shorthand, definitions), "title",
                cJSON_CreateString(table->shorthand->name));
}

static cJSON *object(const struct tp_table *table, cJSON *definitions)
{
    cJSON *schema = reference(table, definitions);
    return table->shorthand ? either(schema, shorthand(table, definitions)) : schema;
}

static cJSON *toggle(const struct tp_table *table, cJSON *definitions)
{
    cJSON *schema = either(reference(table, definitions), typed("boolean"));
    if (table->shorthand)
        cJSON_AddItemToArray(tp_json_member(schema, "anyOf"), shorthand(table, definitions));
    return schema;
}

static cJSON *value_schema(const struct tp_field *field, cJSON *definitions)
{
    switch (field->type) {
    case TP_FIELD_BOOL:
        return typed("boolean");
    case TP_FIELD_INT:
    case TP_FIELD_FLOAT:
    case TP_FIELD_DOUBLE:
        return number(field);
    case TP_FIELD_SIZE:
    case TP_FIELD_VEC2:
    case TP_FIELD_VEC3:
        return vector(field);
    case TP_FIELD_COLOR:
        return with(matching("^#[0-9a-fA-F]{6}([0-9a-fA-F]{2})?$"), "format",
                    cJSON_CreateString("color"));
    case TP_FIELD_CHOICE:
        return choice(field);
    case TP_FIELD_TEXT:
        break;
    case TP_FIELD_PATH:
        return with(typed("string"), "format", cJSON_CreateString("path"));
    case TP_FIELD_NUMBERS:
        return with(typed("array"), "items", number(field));
    case TP_FIELD_NAMES:
        return with(typed("array"), "items", typed("string"));
    case TP_FIELD_DIGESTS:
        return with(typed("object"), "additionalProperties", matching("^[0-9a-fA-F]{64}$"));
    case TP_FIELD_VALUE:
        return with(cJSON_CreateObject(), "type",
                    cJSON_CreateStringArray(TP_NAMES("number", "boolean", "array", "string"), 4));
    case TP_FIELD_VERBATIM:
        return typed("object");
    case TP_FIELD_OBJECT:
        return object(field->table, definitions);
    case TP_FIELD_LINK: { /* wrapped, so that a form built from the schema need not be endless */
        cJSON *only = cJSON_CreateArray();
        cJSON_AddItemToArray(only, object(field->table, definitions));
        return with(cJSON_CreateObject(), "allOf", only);
    }
    case TP_FIELD_MAP:
        return with(
            with(typed("object"), "additionalProperties", object(field->table, definitions)),
            "maxProperties", cJSON_CreateNumber(field->max));
    case TP_FIELD_TOGGLE:
        return toggle(field->table, definitions);
    case TP_FIELD_LIST:
        return with(with(typed("array"), "items", object(field->table, definitions)), "maxItems",
                    cJSON_CreateNumber(field->max));
    }
    return typed("string");
}

static void define_table(cJSON *into, const struct tp_table *table, cJSON *definitions)
{
    tp_json_add_text(into, "title", table->name);
    tp_json_add_text(into, "type", "object");
    cJSON_AddFalseToObject(into, "additionalProperties");
    cJSON *properties = cJSON_AddObjectToObject(into, "properties");
    for (const struct tp_field *field = table->fields; field->name; field++) {
        cJSON *schema = value_schema(field, definitions);
        tp_json_add_text(schema, "description", field->help);
        if (field->fallback)
            cJSON_AddItemToObject(schema, "default", cJSON_Parse(field->fallback));
        cJSON_AddItemToObject(properties, field->name, schema);
    }
}

cJSON *tp_schema_create(const struct tp_table *table)
{
    cJSON *schema = cJSON_CreateObject();
    cJSON *definitions = cJSON_CreateObject();
    tp_json_add_text(schema, "$schema", "https://json-schema.org/draft/2020-12/schema");
    define_table(schema, table, definitions);
    return with(schema, "$defs", definitions);
}
