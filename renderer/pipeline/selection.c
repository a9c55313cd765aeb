#include <string.h>

#include "common/json.h"
#include "renderer/pipeline/editor.h"
#include "renderer/pipeline/effect.h"
#include "renderer/world/motion.h"

enum {
    METRE_DECIMALS = 5
};

void tp_json_add_vector(cJSON *json, const char *key, vec3s vector)
{
    double scale = pow(10, METRE_DECIMALS);
    double values[3];
    for (int i = 0; i < 3; i++)
        values[i] = round((double)vector.raw[i] * scale) / scale + 0.0;
    cJSON_AddItemToObject(json, key, cJSON_CreateDoubleArray(values, 3));
}

cJSON *tp_camera_to_json(const struct tp_view *view)
{
    cJSON *camera = cJSON_CreateObject();
    tp_json_add_vector(camera, "position", view->position);
    tp_json_add_vector(camera, "target", view->target);
    tp_json_add_vector(camera, "up", view->up);
    if (view->fov > 0)
        tp_json_add_rounded(camera, "fov", (double)view->fov, METRE_DECIMALS);
    else
        tp_json_add_rounded(camera, "ortho_height", (double)view->ortho_height, METRE_DECIMALS);
    return camera;
}

/* Adds what a metre along each of the world's axes is to the `position` of the object at `pointer`,
 * which holds `body` or is it. A group that is squashed flat has no such thing. */
static void add_steps(cJSON *json, const struct tp_body *body, const char *pointer, double time)
{
    const struct tp_node *group = body->node->parent;
    for (const char *rest = body->pointer + strlen(pointer);
         group && (rest = strstr(rest, "children")); rest++)
        group = group->parent;
    mat3s to_world = group ? glms_mat4_pick3(tp_node_matrix(group, time)) : glms_mat3_identity();
    if (!isnormal(glms_mat3_det(to_world)))
        return;
    mat3s to_group = glms_mat3_inv(to_world);
    cJSON *steps = cJSON_AddObjectToObject(json, "steps");
    for (int axis = 0; axis < 3; axis++)
        tp_json_add_vector(steps, TP_NAMES("x", "y", "z")[axis], to_group.col[axis]);
}

static cJSON *describe(const struct tp_frame *frame, const char *pointer)
{
    struct tp_box bounds = tp_box_empty();
    const struct tp_body *member = NULL;
    TP_EACH (body, frame->world.bodies) {
        if (!tp_body_is_within(body, pointer))
            continue;
        tp_box_merge(&bounds, &body->bounds);
        member = body;
    }
    cJSON *json = cJSON_CreateObject();
    TP_CALL_EFFECTS(frame, select, frame, pointer, &bounds, json)
    if (tp_box_is_empty(&bounds)) {
        cJSON_Delete(json);
        return cJSON_CreateNull();
    }
    tp_json_add_vector(json, "min", bounds.min);
    tp_json_add_vector(json, "max", bounds.max);
    if (member)
        add_steps(json, member, pointer, frame->time);
    return json;
}

cJSON *tp_selection_to_json(const struct tp_frame *frame, const char *pointers)
{
    if (!strchr(pointers, ','))
        return describe(frame, pointers);
    cJSON *list = cJSON_CreateArray();
    char *copy = tp_format("%s", pointers);
    for (char *rest = copy; rest;)
        cJSON_AddItemToArray(list, describe(frame, strsep(&rest, ",")));
    free(copy);
    return list;
}
