/* /openapi.json. server/web/openapi.json has the routes and replies; the query parameters and the
 * scene's schema are filled in from the field tables, so that they cannot fall behind. */
#include <string.h>

#include <microhttpd.h>

#include "common/json.h"
#include "common/version.h"
#include "renderer/scene/query.h"
#include "renderer/scene/scene.h"
#include "renderer/scene/schema.h"
#include "server/preview/preview.h"

static void point_at_components(cJSON *json)
{
    const char *reference = tp_json_text(json, "$ref");
    if (reference[0]) {
        char *moved = tp_format("#/components/schemas/%s", tp_path_name(reference));
        tp_json_set(json, "$ref", cJSON_CreateString(moved));
        free(moved);
    }
    for (cJSON *child = json->child; child; child = child->next)
        point_at_components(child);
}

static void add_scene_schemas(cJSON *schemas)
{
    cJSON *scene = tp_schema_create(&tp_scene_table);
    point_at_components(scene);
    cJSON *definitions = cJSON_DetachItemFromObjectCaseSensitive(scene, "$defs");
    cJSON_DeleteItemFromObjectCaseSensitive(scene, "$schema");
    tp_json_set(schemas, tp_scene_table.name, scene);
    const cJSON *definition = NULL;
    cJSON_ArrayForEach (definition, definitions)
        tp_json_set(schemas, definition->string, cJSON_Duplicate(definition, true));
    cJSON_Delete(definitions);
}

static void add_query_parameters(cJSON *parameters)
{
    cJSON *query = tp_schema_create(&tp_query_table);
    const cJSON *properties = tp_json_member(query, "properties");
    const cJSON *property = NULL;
    cJSON_ArrayForEach (property, properties) {
        cJSON *parameter = cJSON_AddObjectToObject(parameters, property->string);
        tp_json_add_text(parameter, "name", property->string);
        tp_json_add_text(parameter, "in", "query");
        tp_json_add_text(parameter, "description", tp_json_text(property, "description"));
        cJSON_AddFalseToObject(parameter, "explode");
        tp_json_set(parameter, "schema", cJSON_Duplicate(property, true));
    }
    cJSON_Delete(query);
}

bool tp_preview_get_openapi(struct tp_exchange *exchange, struct tp_error *error)
{
    const struct tp_embedded_file *file = tp_preview_find(tp_web_files, "openapi.json", error);
    cJSON *document = file ? tp_json_parse((struct tp_bytes){file->text, file->size}, error) : NULL;
    if (!document)
        return false;
    const cJSON *components = tp_json_member(document, "components");
    tp_json_set(tp_json_member(document, "info"), "version", cJSON_CreateString(TP_VERSION));
    add_scene_schemas(tp_json_member(components, "schemas"));
    add_query_parameters(tp_json_member(components, "parameters"));
    tp_reply_json(exchange, MHD_HTTP_OK, document);
    return true;
}
