/* A URL's parameters, as they are after decoding: "name=value&name=value". */
#include <string.h>

#include "renderer/scene/query.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct tp_buffer text = {0};
    tp_buffer_append(&text, data, size);
    cJSON *json = cJSON_CreateObject();
    for (char *rest = text.data; rest;) {
        char *value = strsep(&rest, "&");
        const char *name = strsep(&value, "=");
        tp_query_add_parameter(json, name, value ? value : "");
    }
    struct tp_error error = {0};
    struct tp_parser parser = {0};
    struct tp_query query;
    if (!tp_query_parse(&parser, json, &query, &error))
        tp_require_clear(&error);
    tp_parser_finish(&parser);
    cJSON_Delete(json);
    tp_buffer_finish(&text);
    return 0;
}
