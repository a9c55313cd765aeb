#include "renderer/world/camera.h"

#include <string.h>

#include "renderer/world/figure.h"

enum {
    MOST_NAMES_LISTED = 64
};

static struct tp_camera as_camera(const struct tp_figure *figure, const struct tp_model_camera *own,
                                  const struct tp_world *world)
{
    mat4s node = glms_mat4_mul(figure->matrix, figure->pose->skeleton.matrices[own->node]);
    vec3s position = glms_vec3(node.col[3]);
    vec3s ahead = glms_vec3_divs(glms_vec3(node.col[2]), -glms_vec3_norm(glms_vec3(node.col[2])));
    /* The target is as far off as the subject, which suits an orbit, and never lost in rounding. */
    float distance = tp_box_is_empty(&world->bounds)
                         ? 1
                         : glms_vec3_distance(position, tp_box_center(&world->bounds));
    distance = fmaxf(distance, 0.1F * (1e-2F + glms_vec3_norm(position)));
    float scale = tp_mean_scale(&figure->matrix);
    return (struct tp_camera){
        .position = position,
        .has_position = true,
        .target = tp_vec3_step(position, ahead, distance),
        .has_target = true,
        .up = glms_vec3_divs(glms_vec3(node.col[1]), glms_vec3_norm(glms_vec3(node.col[1]))),
        .fov = own->fov,
        .has_fov = true,
        .ortho_height = own->ortho_height * scale,
        .near = own->near * scale,
        .far = own->far * scale,
    };
}

/* A camera answers to its own name, to its node's, and to its number. */
static const struct tp_model_camera *find_in(const struct tp_figure *figure, const char *name)
{
    const struct tp_model *model = figure->model;
    struct tp_error ignored;
    int index = TP_MODEL_FIND(model->cameras, "camera", name, &ignored);
    if (index != TP_NONE)
        return &model->cameras.items[index];
    TP_EACH (camera, model->cameras) {
        if (!model->nodes.items[camera->node].helper &&
            strcmp(model->nodes.items[camera->node].name, name) == 0)
            return camera;
    }
    return NULL;
}

static void reject(const struct tp_world *world, const char *name, struct tp_error *error)
{
    struct tp_strings names = {0};
    TP_EACH (camera, world->scene->cameras)
        tp_strings_add(&names, "%s", camera->name);
    TP_EACH (figure, world->figures) {
        TP_EACH (camera, (*figure)->model->cameras) {
            if (names.count < MOST_NAMES_LISTED)
                tp_strings_add(&names, "%s", camera->name);
        }
    }
    TP_PUSH(names, NULL);
    if (names.count > 1)
        tp_reject_name(error, "camera", name, (const char *const *)names.items);
    else
        tp_error_set(error, TP_FAULT_INPUT,
                     "unknown camera \"%.80s\": neither `cameras` nor a model has one", name);
    tp_strings_finish(&names);
}

const struct tp_camera *tp_camera_find(struct tp_world *world, const char *name,
                                       struct tp_error *error)
{
    const struct tp_camera *own = TP_MAP_FIND(world->scene->cameras, name);
    if (own)
        return own;
    TP_EACH (figure, world->figures) {
        const struct tp_model_camera *found = find_in(*figure, name);
        if (!found)
            continue;
        struct tp_camera *camera = tp_arena_alloc(&world->arena, 1, sizeof(*camera));
        *camera = as_camera(*figure, found, world);
        if (glms_vec3_isvalid(camera->target) && glms_vec3_isvalid(camera->up))
            return camera;
        tp_error_set(error, TP_FAULT_INPUT, "the camera \"%.80s\" is scaled to nothing", name);
        return NULL;
    }
    reject(world, name, error);
    return NULL;
}
