#include "renderer/scene/query.h"

#include <string.h>

#include "common/json.h"
#include "renderer/scene/scene.h"

enum {
    MAX_PICKS = 64
};

static bool check_query(void *object, struct tp_error *error)
{
    size_t count = ((const struct tp_query *)object)->pick.count;
    return (count % 2 == 0 && count / 2 <= MAX_PICKS) ||
           TP_REJECT_AT(error, "/pick", "give an x and a y for each of at most %d points",
                        MAX_PICKS);
}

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
    TP_FIELD(output, "\"color\"",
             "The frame, a named target as a picture, `overdraw`, or `cost:GPU`."),
    TP_FIELD(gpu, NULL,
             "For a cost: phone GPUs with commas between, or `all`, `none` or `tier`, which is the "
             "default."),
    TP_FIELD(camera, NULL, "One of the scene's `cameras`, or one inside a model."),
    TP_FIELD(warmup, NULL,
             "Frames to render first, so that timings leave out shader compiles. By default 0, or "
             "2 for a profile.",
             TP_RANGE(0, 1000), TP_GIVEN(has_warmup)),
    TP_FIELD(cold, "false", "Redraw the passes that are cached, to time or count them."),
    TP_FIELD(hold, "true",
             "Hold passes that repeat, and leave checkpoints to move back to. A frame that no like "
             "one will follow is quicker without."),
    TP_FIELD(graph, "false",
             "Add `graph` to the record: each pass, with its target and what it reads."),
    TP_FIELD(frames, "30", "For a profile: how many frames to time.", TP_RANGE(1, 10000)),
    TP_FIELD(step, "0", "For a profile: the seconds that pass from each frame to the next.",
             TP_RANGE(-3600, 3600)),
    TP_FIELD(
        cpu_time, "false",
        "For a profile on a software device: count CPU time, which other load hardly changes."),
    TP_FIELD(pick, NULL,
             "Points of the picture as `x,y,x,y`, from the top left. Adds `picks` to the record: "
             "what lies under each.",
             TP_FRACTION),
    TP_FIELD(select, NULL,
             "The JSON Pointer of something in the scene. Adds `selection` to the record: its "
             "bounds, and what effects know of it. Several, with commas between, give a list."),
    TP_FIELD(digests, "false",
             "Add a digest of each pass's output to the record. Slows the frame."),
    TP_FIELD(dry, "false",
             "Draw nothing. The record has no image and no passes, and says which `shaders` and "
             "`assets` the frame would use."),
    {0},
};
const struct tp_table tp_query_table = TP_TABLE("query", query_fields, check_query);

/* Text that is no number stays text, for the parser to refuse in its own words. */
static cJSON *create_number(const char *text)
{
    char *end = NULL;
    double number = strtod(text, &end);
    return text[0] && !*end && isfinite(number) ? cJSON_CreateNumber(number)
                                                : tp_json_create_text(text);
}

static cJSON *create_numbers(const char *text)
{
    cJSON *list = cJSON_CreateArray();
    char *copy = tp_format("%s", text);
    for (char *rest = copy; rest;)
        cJSON_AddItemToArray(list, create_number(strsep(&rest, ",")));
    free(copy);
    return list;
}

void tp_query_add_parameter(cJSON *json, const char *name, const char *value)
{
    const struct tp_field *field = query_fields;
    while (field->name && strcmp(field->name, name) != 0)
        field++;
    int truth = tp_name_index(TP_NAMES("false", "true", "0", "1"), value);
    if (field->type == TP_FIELD_NUMBERS)
        cJSON_AddItemToObject(json, name, create_numbers(value));
    else if (field->min < field->max)
        cJSON_AddItemToObject(json, name, create_number(value));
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
