/* `tidepool inspect`: the names in a model that a scene may use. */
#include <ctype.h>

#include "common/json.h"
#include "harness/command.h"
#include "harness/farm/client.h"

struct inspect_options {
    bool json;
};

static const struct inspect_options defaults = {0};

static const struct tp_option options[] = {
    {"json", "", "Print it all as JSON", TP_OPTION_FLAG, offsetof(struct inspect_options, json)},
    {0},
};

/* A file's text must not drive the terminal. */
static void print_text(const char *text)
{
    for (; *text; text++)
        putchar(iscntrl((unsigned char)*text) ? '?' : *text);
}

static void print_details(const cJSON *item)
{
    const cJSON *member = NULL;
    cJSON_ArrayForEach (member, item) {
        if (tp_name_index(TP_NAMES("name", "parent"), member->string) >= 0)
            continue;
        if (cJSON_IsObject(member)) {
            print_details(member);
        } else if (cJSON_IsString(member)) {
            printf("  %s%s ", member->string, item->string ? " map" : "");
            print_text(member->valuestring);
        } else if (cJSON_IsTrue(member)) {
            printf("  %s", member->string);
        } else if (cJSON_IsNumber(member) && member->valuedouble != 0) {
            printf("  %s %.10g", member->string, member->valuedouble);
        }
    }
}

static void print_list(const cJSON *list)
{
    /* A root comes first, so no load needs a test: GCC 14.2 moved one ahead of its test here. */
    int *depths = tp_alloc((size_t)cJSON_GetArraySize(list) + 1, sizeof(*depths));
    int count = 0;
    printf("%s\n", list->string);
    const cJSON *item = NULL;
    cJSON_ArrayForEach (item, list) {
        double parent = cJSON_GetNumberValue(tp_json_member(item, "parent"));
        int depth = depths[parent >= 0 && parent < count ? (int)parent + 1 : 0] + 1;
        depths[++count] = depth;
        printf("%*s", 2 * depth, "");
        print_text(cJSON_IsString(item) ? item->valuestring : tp_json_text(item, "name"));
        if (cJSON_IsObject(item))
            print_details(item);
        putchar('\n');
    }
    free(depths);
}

static void print_model(const char *path, const cJSON *model)
{
    printf("%s: %.0f triangles\n", path, tp_json_number(model, "triangles"));
    const cJSON *list = NULL;
    cJSON_ArrayForEach (list, model) {
        if (cJSON_IsArray(list) && list->child)
            print_list(list);
    }
}

static enum tp_exit run(const struct tp_invocation *call)
{
    const struct inspect_options *given = call->options;
    const char *path = call->operands.items[0];
    struct tp_error error;
    struct tp_scene_file *scene = tp_scene_file_of_model(NULL, path);
    struct tp_client *client = tp_client_create(call->farm);
    cJSON *reply = tp_client_inspect(client, scene, &error);
    tp_client_destroy(client);
    tp_scene_file_destroy(scene);
    if (!reply)
        return tp_complain(&error);
    const cJSON *model = tp_json_member(tp_json_member(reply, "models"), tp_path_name(path));
    if (given->json)
        tp_print_json(model ? model : reply);
    else
        print_model(path, model);
    cJSON_Delete(reply);
    return TP_EXIT_PASSED;
}

const struct tp_command tp_inspect_command = {
    .name = "inspect",
    .usage = "MODEL",
    .summary = "List a model's nodes, materials, animations and cameras",
    .options = options,
    TP_DEFAULTS(defaults),
    .min_operands = 1,
    .max_operands = 1,
    .shared = TP_TAKES_SERVER,
    .run = run,
};
