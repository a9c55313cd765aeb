#include "renderer/scene/query.h"

#include <string.h>

#include "renderer/base/json.h"
#include "renderer/scene/scene.h"

#define TP_OWNER struct tp_query
static const struct tp_field query_fields[] = {
    TP_FIELD(tier, "\"high\"", "A built-in tier, or one that the scene defines."),
    TP_FIELD(device, NULL, "A device's id. By default the first GPU, or else `llvmpipe`."),
    TP_FIELD(time, NULL, "Replaces the scene's time.", TP_SECONDS, TP_GIVEN(has_time)),
    TP_FIELD(width, NULL, "Replaces the scene's width. Given alone, it keeps the aspect ratio.",
             TP_RANGE(1, TP_MAX_FRAME_SIDE)),
    TP_FIELD(height, NULL, "Replaces the scene's height, likewise.",
             TP_RANGE(1, TP_MAX_FRAME_SIDE)),
    TP_FIELD(format, "\"png\"", "The image's format.", TP_CHOICES("png", "jpeg")),
    TP_FIELD(quality, "90", "For `jpeg`.", TP_RANGE(1, 100)),
    TP_FIELD(output, "\"color\"", "The frame, or a named target as a picture."),
    TP_FIELD(warmup, NULL,
             "Frames to render first, so that timings leave out shader compiles. By default 0, or "
             "2 for a profile.",
             TP_RANGE(0, 1000), TP_GIVEN(has_warmup)),
    TP_FIELD(cold, "false", "Redraw the passes that are cached, to time them."),
    TP_FIELD(frames, "30", "For a profile: how many frames to time.", TP_RANGE(1, 10000)),
    TP_FIELD(step, "0", "For a profile: the seconds that pass from each frame to the next.",
             TP_RANGE(-3600, 3600)),
    TP_FIELD(
        cpu_time, "false",
        "For a profile on a software device: count CPU time, which other load hardly changes."),
    TP_FIELD(pick_x, "0.5",
             "Adds `pick` to the record: the object at this point, from 0 at the left to 1.",
             TP_FRACTION, TP_GIVEN(has_pick)),
    TP_FIELD(pick_y, "0.5", "Likewise, from 0 at the top.", TP_FRACTION, TP_GIVEN(has_pick)),
    TP_FIELD(digests, "false",
             "Add a digest of each pass's output to the record. Slows the frame."),
    {0},
};
const struct tp_table tp_query_table = TP_TABLE("query", query_fields, NULL);

void tp_query_add_parameter(cJSON *json, const char *name, const char *value)
{
    const struct tp_field *field = query_fields;
    while (field->name && strcmp(field->name, name) != 0)
        field++;
    int truth = tp_name_index(TP_NAMES("false", "true", "0", "1"), value);
    char *end = NULL;
    double number = strtod(value, &end);
    if (field->min < field->max && value[0] && !*end && isfinite(number))
        cJSON_AddNumberToObject(json, name, number);
    else if (field->name && field->type == TP_FIELD_BOOL && truth >= 0)
        cJSON_AddBoolToObject(json, name, truth % 2);
    else
        tp_json_add_text(json, name, value);
}

bool tp_query_parse(struct tp_parser *parser, const cJSON *json, struct tp_query *query,
                    struct tp_error *error)
{
    if (tp_parse(parser, &tp_query_table, json, query, error))
        return true;
    /* A pointer would be taken to point into the body. */
    tp_error_prefix(error, "query parameter %s", error->pointer + (error->pointer[0] == '/'));
    error->pointer[0] = '\0';
    return false;
}
