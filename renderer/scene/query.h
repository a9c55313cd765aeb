/* What a request says about how to render its scene. The table in query.c explains each field. */
#pragma once

#include "common/field.h"

enum tp_image_format {
    TP_FORMAT_PNG,
    TP_FORMAT_JPEG,
};

struct tp_query {
    const char *tier;
    const char *device;
    double time;
    bool has_time;
    int width; /* 0 if not given */
    int height;
    enum tp_image_format format;
    int quality;
    const char *output;
    const char *gpu;
    const char *camera;
    int warmup;
    bool has_warmup;
    bool digests;
    bool dry;
    struct tp_numbers pick; /* x, y, x, y... */
    const char *select;
    bool cold;
    bool hold;
    bool graph;
    int frames;
    double step;
    bool cpu_time;
};

extern const struct tp_table tp_query_table;

/* Adds a URL's parameter to a JSON object, as the type that its field has. */
void tp_query_add_parameter(cJSON *json, const char *name, const char *value);
bool tp_query_parse(struct tp_parser *parser, const cJSON *json, struct tp_query *query,
                    struct tp_error *error);
