/* What a model holds, by the names that a scene may use. */
#include "common/json.h"
#include "renderer/assets/model.h"

enum {
    DECIMALS = 4
};

static cJSON *add_named(cJSON *list, const char *name)
{
    cJSON *json = cJSON_CreateObject();
    tp_json_add_text(json, "name", name);
    cJSON_AddItemToArray(list, json);
    return json;
}

/* The node itself, or the nearest above it that the artist made. */
static int known_node(const struct tp_model *model, int node)
{
    while (node != TP_NONE && model->nodes.items[node].helper)
        node = model->nodes.items[node].parent;
    return node;
}

struct tally {
    int index; /* in the list */
    size_t triangles;
    bool is_joint;
};

static void add_nodes(cJSON *json, const struct tp_model *model)
{
    struct tally *tallies = tp_alloc(model->nodes.count, sizeof(*tallies));
    size_t total = 0;
    TP_EACH (piece, model->pieces) {
        size_t copies = model->nodes.items[piece->node].instance_count;
        size_t triangles = (copies ? copies : 1) *
                           tp_mesh_primitive_count(&model->geometries.items[piece->geometry].mesh);
        tallies[known_node(model, piece->node)].triangles += triangles;
        total += triangles;
    }
    TP_EACH (skin, model->skins) {
        for (size_t i = 0; i < skin->count; i++)
            tallies[skin->joints[i]].is_joint = true;
    }
    cJSON_AddNumberToObject(json, "triangles", (double)total);
    cJSON *list = cJSON_AddArrayToObject(json, "nodes");
    int listed = 0;
    TP_EACH (node, model->nodes) {
        struct tally *tally = &tallies[node - model->nodes.items];
        if (node->helper)
            continue;
        tally->index = listed++;
        cJSON *item = add_named(list, node->name);
        int parent = known_node(model, node->parent);
        cJSON_AddItemToObject(item, "parent",
                              parent == TP_NONE ? cJSON_CreateNull()
                                                : cJSON_CreateNumber(tallies[parent].index));
        cJSON_AddNumberToObject(item, "triangles", (double)tally->triangles);
        cJSON_AddBoolToObject(item, "joint", tally->is_joint);
        cJSON_AddBoolToObject(item, "hidden", node->hidden);
    }
    free(tallies);
}

static void add_materials(cJSON *json, const struct tp_model *model)
{
    cJSON *list = cJSON_AddArrayToObject(json, "materials");
    TP_EACH (material, model->materials) {
        cJSON *item = add_named(list, material->name);
        struct tp_color color = material->surface.color;
        char *text = tp_format("#%02x%02x%02x", tp_to_byte(color.r), tp_to_byte(color.g),
                               tp_to_byte(color.b));
        tp_json_add_text(item, "color", text);
        free(text);
        cJSON *maps = cJSON_AddObjectToObject(item, "maps");
        for (int kind = 0; kind < TP_MAP_KINDS; kind++) {
            if (material->images[kind] != TP_NONE)
                tp_json_add_text(maps, tp_map_names[kind],
                                 model->images.items[material->images[kind]].name);
        }
    }
}

cJSON *tp_model_to_json(const struct tp_model *model)
{
    static const char *const light_types[] = {"directional", "point", "spot"};
    cJSON *json = cJSON_CreateObject();
    add_nodes(json, model);
    add_materials(json, model);
    cJSON *list = cJSON_AddArrayToObject(json, "animations");
    TP_EACH (clip, model->clips)
        tp_json_add_rounded(add_named(list, clip->name), "duration", (double)clip->duration,
                            DECIMALS);
    list = cJSON_AddArrayToObject(json, "cameras");
    TP_EACH (camera, model->cameras) {
        cJSON *item = add_named(list, camera->name);
        bool is_ortho = camera->ortho_height > 0;
        tp_json_add_rounded(item, is_ortho ? "ortho_height" : "fov",
                            (double)(is_ortho ? camera->ortho_height : camera->fov), DECIMALS);
    }
    list = cJSON_AddArrayToObject(json, "lights");
    TP_EACH (light, model->lights)
        tp_json_add_text(add_named(list, light->name), "type", light_types[light->type]);
    list = cJSON_AddArrayToObject(json, "variants");
    TP_EACH (variant, model->variants)
        add_named(list, variant->name);
    list = cJSON_AddArrayToObject(json, "scenes");
    TP_EACH (scene, model->scenes)
        cJSON_AddBoolToObject(add_named(list, scene->name), "default",
                              scene - model->scenes.items == model->default_scene);
    list = cJSON_AddArrayToObject(json, "ignored");
    TP_EACH (text, model->ignored)
        cJSON_AddItemToArray(list, tp_json_create_text(*text));
    return json;
}
