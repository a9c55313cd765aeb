#include "renderer/scout.h"

#include <string.h>

#include "common/json.h"
#include "renderer/world/motion.h"
#include "renderer/world/query.h"

enum {
    METRE_DECIMALS = 5
};

static void add_vector(cJSON *json, const char *key, vec3s vector)
{
    double scale = pow(10, METRE_DECIMALS);
    double values[3];
    for (int i = 0; i < 3; i++)
        values[i] = round((double)vector.raw[i] * scale) / scale + 0.0;
    cJSON_AddItemToObject(json, key, cJSON_CreateDoubleArray(values, 3));
}

static void add_camera(cJSON *record, const struct tp_view *view)
{
    cJSON *camera = cJSON_AddObjectToObject(record, "camera");
    add_vector(camera, "position", view->position);
    add_vector(camera, "target", view->target);
    add_vector(camera, "up", view->up);
    if (view->fov > 0)
        tp_json_add_rounded(camera, "fov", (double)view->fov, METRE_DECIMALS);
    else
        tp_json_add_rounded(camera, "ortho_height", (double)view->ortho_height, METRE_DECIMALS);
}

static cJSON *pick(struct tp_frame *frame, const struct tp_space *space, vec2s point)
{
    struct tp_cast cast = {.ray = tp_view_ray(&frame->view, point), .limit = FLT_MAX};
    struct tp_hit hit;
    const char *pointer = tp_space_raycast(space, &cast, &hit) ? hit.body->pointer : NULL;
    if (!pointer)
        hit.distance = cast.limit;
    TP_EACH_EFFECT (effect, pick) {
        const char *nearer = (*effect)->pick(frame, cast.ray, &hit);
        pointer = nearer ? nearer : pointer;
    }
    if (!pointer)
        return cJSON_CreateNull();
    cJSON *json = cJSON_CreateObject();
    tp_json_add_text(json, "pointer", pointer);
    add_vector(json, "position", hit.position);
    add_vector(json, "normal", hit.normal);
    return json;
}

static bool is_within(const char *pointer, const char *outer)
{
    return tp_starts_with(pointer, outer) && strchr("/", pointer[strlen(outer)]);
}

/* The strokes that start nearer to the selection than to anything else, each at its own time. */
static cJSON *list_strokes(const struct tp_scene *scene, struct tp_space *space,
                           const char *pointer)
{
    cJSON *indexes = cJSON_CreateArray();
    for (size_t i = 0; i < scene->strokes.count; i++) {
        const struct tp_stroke *stroke = &scene->strokes.items[i];
        bool starts_on_path = !stroke->has_position && stroke->path.count;
        vec3s start = starts_on_path ? stroke->path.items[0].position : stroke->position;
        struct tp_hit hit;
        tp_space_set_time(space, stroke->time);
        if (tp_space_nearest(space, start, stroke->radius, &hit) &&
            is_within(hit.body->pointer, pointer))
            cJSON_AddItemToArray(indexes, cJSON_CreateNumber((double)i));
    }
    return indexes;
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
        add_vector(steps, TP_NAMES("x", "y", "z")[axis], to_group.col[axis]);
}

static cJSON *select_item(struct tp_frame *frame, struct tp_space *space, const char *pointer)
{
    struct tp_box bounds = tp_box_empty();
    const struct tp_body *member = NULL;
    TP_EACH (body, frame->world.bodies) {
        if (!is_within(body->pointer, pointer))
            continue;
        tp_box_merge(&bounds, &body->bounds);
        member = body;
    }
    TP_EACH_EFFECT (effect, measure)
        (*effect)->measure(frame, pointer, &bounds);
    if (tp_box_is_empty(&bounds))
        return cJSON_CreateNull();
    cJSON *json = cJSON_CreateObject();
    add_vector(json, "min", bounds.min);
    add_vector(json, "max", bounds.max);
    if (member)
        add_steps(json, member, pointer, frame->time);
    cJSON_AddItemToObject(json, "strokes", list_strokes(frame->scene, space, pointer));
    return json;
}

void tp_scout(struct tp_frame *frame, const struct tp_query *query, cJSON *record)
{
    add_camera(record, &frame->view);
    if (!query->pick.count && !query->select)
        return;
    struct tp_space space;
    tp_space_init(&space, &frame->world, frame->loader->cache);
    cJSON *picks = query->pick.count ? cJSON_AddArrayToObject(record, "picks") : NULL;
    for (size_t i = 0; i < query->pick.count; i += 2) {
        vec2s point = tp_vec2((float)query->pick.items[i], (float)query->pick.items[i + 1]);
        cJSON_AddItemToArray(picks, pick(frame, &space, point));
    }
    if (query->select)
        cJSON_AddItemToObject(record, "selection", select_item(frame, &space, query->select));
    tp_space_finish(&space);
}
