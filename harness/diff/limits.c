#include "harness/diff/limits.h"

#include <sys/param.h>

struct tp_tolerance tp_tolerance_default(void)
{
    struct tp_tolerance tolerance;
    struct tp_parser parser = {0};
    struct tp_error error;
    tp_parse(&parser, &tp_tolerance_table, &(cJSON){.type = cJSON_Object}, &tolerance, &error);
    tp_parser_finish(&parser);
    return tolerance;
}

struct tp_limits tp_tolerance_limits(const struct tp_tolerance *tolerance, bool loose)
{
    const struct tp_limits *same = &tolerance->same_driver;
    const struct tp_limits *other = loose ? &tolerance->other_driver : same;
    return (struct tp_limits){
        .rounding = MAX(same->rounding, other->rounding),
        .edges = MAX(same->edges, other->edges),
        .local = fmax(same->local, other->local),
        .mean = fmax(same->mean, other->mean),
        .alpha = fmax(same->alpha, other->alpha),
    };
}
