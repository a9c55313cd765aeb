/* A request for what a scene's models hold. */
#include "common/json.h"
#include "common/name_table.h"
#include "renderer/assets/model.h"
#include "renderer/task.h"

struct inspection {
    struct tp_task task;
    struct tp_name_table seen;
    int count;
    cJSON *models;
};

static bool add_model(struct inspection *inspection, const char *path, struct tp_error *error)
{
    if (tp_name_table_add(&inspection->seen, path, inspection->count) < inspection->count)
        return true;
    inspection->count++;
    const struct tp_model *model = tp_model_load(&inspection->task.loader, path, error);
    if (model)
        cJSON_AddItemToObject(inspection->models, path, tp_model_to_json(model));
    else
        tp_error_locate(error, "/model");
    return model;
}

static bool add_models(struct inspection *inspection, const struct tp_objects *objects,
                       const char *key, struct tp_error *error)
{
    TP_EACH (object, *objects) {
        if ((object->model.text && !add_model(inspection, object->model.text, error)) ||
            !add_models(inspection, &object->children, "children", error)) {
            tp_error_locate(error, "/%s/%td", key, object - objects->items);
            return false;
        }
    }
    return true;
}

bool tp_renderer_inspect(struct tp_renderer *renderer, const struct tp_request *request,
                         cJSON **reply)
{
    *reply = cJSON_CreateObject();
    struct inspection inspection = {.models = cJSON_AddObjectToObject(*reply, "models")};
    struct tp_task *task = &inspection.task;
    struct tp_error error;
    bool inspected = tp_task_parse(task, renderer, request, &error) &&
                     add_models(&inspection, &task->scene.objects, "objects", &error);
    if (inspected) {
        cJSON_AddItemToObject(*reply, "assets", tp_loader_used_to_json(&task->loader));
    } else {
        cJSON_Delete(*reply);
        *reply = tp_task_problem(task, &error);
    }
    tp_name_table_finish(&inspection.seen);
    tp_task_finish(task);
    tp_cache_trim(renderer->cache);
    return inspected;
}
