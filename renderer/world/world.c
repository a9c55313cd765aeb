#include "renderer/world/world.h"

#include <string.h>

#include "renderer/assets/shape.h"
#include "renderer/world/figure.h"
#include "renderer/world/motion.h"

/* Metres from the origin. Only scales that multiply through groups can pass it. */
static const float farthest_place = 1e9F;

struct builder {
    struct tp_world *world;
    struct tp_loader *loader;
    size_t triangles;
    size_t bytes;
    void *counted;                 /* a search tree of the meshes and pictures in `bytes` */
    struct tp_error first_missing; /* TP_FAULT_MISSING_FILES once a file is */
    /* Scenes repeat themselves, so the last mesh of each shape is kept at hand. */
    struct {
        struct tp_shape_recipe recipe;
        const struct tp_mesh *mesh;
    } recent[TP_SHAPE_TERRAIN + 1];
};

/* What an object passes on to its children. */
struct group {
    const struct tp_node *node;
    const char *pointer;
    mat4s matrix;
    uint32_t seed;
    bool moves;
};

static uint32_t seed_for(const struct builder *builder, const struct group *group,
                         const struct tp_object *object, size_t index)
{
    if (object->has_seed)
        return (uint32_t)object->seed;
    if (!object->name)
        return tp_mix(group->seed, (uint32_t)index);
    uint32_t seed = (uint32_t)builder->world->scene->seed;
    for (const char *letter = object->name; *letter; letter++)
        seed = tp_mix(seed, (uint8_t)*letter);
    return seed;
}

static void take_shape(struct builder *builder, struct tp_body *body)
{
    struct tp_shape_recipe recipe = tp_shape_recipe(body->object, body->node->seed);
    __auto_type recent = &builder->recent[recipe.shape];
    if (!recent->mesh || !tp_shape_recipe_equal(&recent->recipe, &recipe)) {
        recent->recipe = recipe;
        recent->mesh = tp_shape_mesh(builder->loader->cache, body->object, body->node->seed);
    }
    body->part_count = 1;
    body->parts = tp_arena_alloc(&builder->world->arena, 1, sizeof(*body->parts));
    body->parts[0] = (struct tp_part){recent->mesh, tp_surface_plain()};
    body->key = recent->mesh->key;
    body->local_bounds = recent->mesh->bounds;
}

static void count_once(struct builder *builder, const void *item, size_t bytes)
{
    if (tp_tree_add_address(&builder->counted, item))
        builder->bytes += bytes;
}

static void count_picture(struct builder *builder, const struct tp_picture *picture)
{
    if (picture)
        count_once(builder, picture, tp_image_bytes(&picture->image));
}

static bool is_within_limits(struct builder *builder, const struct tp_body *body,
                             struct tp_error *error)
{
    for (const struct tp_part *part = body->parts; part < body->parts + body->part_count; part++) {
        builder->triangles += tp_mesh_primitive_count(part->mesh);
        count_once(builder, part->mesh, tp_mesh_bytes(part->mesh));
        count_picture(builder, part->surface.picture);
        for (int kind = 0; part->surface.maps && kind < TP_MAP_KINDS; kind++)
            count_picture(builder, part->surface.maps[kind].picture);
    }
    builder->bytes += body->part_count * sizeof(*body->parts);
    if (builder->bytes > TP_MAX_WORLD_BYTES) {
        return TP_FAIL(error, TP_FAULT_TOO_LARGE,
                       "this object takes the scene's meshes and decoded textures over the limit "
                       "of %d MiB",
                       TP_MAX_WORLD_BYTES >> 20);
    }
    if (builder->triangles > TP_MAX_TRIANGLES) {
        return TP_FAIL(error, TP_FAULT_TOO_LARGE,
                       "this object takes the scene over the limit of %d triangles",
                       TP_MAX_TRIANGLES);
    }
    for (int axis = 0; axis < 3; axis++) {
        float low = body->bounds.min.raw[axis];
        float high = body->bounds.max.raw[axis];
        if (!(-farthest_place <= low && low <= high && high <= farthest_place)) {
            return TP_REJECT(error, "this object reaches over %g m from the origin, the limit",
                             (double)farthest_place);
        }
    }
    return true;
}

static bool add_body(struct builder *builder, const struct group *place, struct tp_error *error)
{
    struct tp_body body = {.object = place->node->object,
                           .node = place->node,
                           .pointer = place->pointer,
                           .matrix = place->matrix,
                           .moves = place->moves};
    if (body.object->has_shape)
        take_shape(builder, &body);
    else if (!tp_figure_add(builder->world, &body, builder->loader, error))
        return false;
    if (!body.part_count)
        return true;
    body.bounds = tp_box_transform(&body.local_bounds, &body.matrix);
    if (!tp_surface_apply_material(&body, builder->loader, error) ||
        !is_within_limits(builder, &body, error))
        return false;
    body.see_through = true;
    for (size_t i = 0; i < body.part_count; i++)
        body.see_through &= body.parts[i].surface.alpha_mode == TP_ALPHA_BLEND;
    tp_box_merge(&builder->world->bounds, &body.bounds);
    TP_PUSH(builder->world->bodies, body);
    return true;
}

static struct group enter(struct builder *builder, const struct group *group,
                          const struct tp_object *object, size_t index)
{
    struct tp_world *world = builder->world;
    struct tp_node *node = tp_arena_alloc(&world->arena, 1, sizeof(*node));
    *node = (struct tp_node){group->node, object, seed_for(builder, group, object, index),
                             &world->liquids};
    char *pointer =
        tp_format("%s/%s/%zu", group->pointer, group->node ? "children" : "objects", index);
    return (struct group){
        .node = node,
        .pointer = tp_arena_adopt(&world->arena, pointer),
        .matrix = tp_node_place(node, group->node ? &group->matrix : NULL, world->time),
        .seed = node->seed,
        .moves = group->moves || tp_node_moves(node),
    };
}

static bool add_objects(struct builder *builder, const struct group *group,
                        const struct tp_objects *objects, struct tp_error *error)
{
    TP_EACH (object, *objects) {
        if (!object->visible)
            continue;
        struct group place = enter(builder, group, object, (size_t)(object - objects->items));
        if ((object->has_shape || object->model.text) && !add_body(builder, &place, error)) {
            /* A material's faults have the pointer of the place that defines it. */
            if (!tp_starts_with(error->pointer, "/objects/") &&
                !tp_starts_with(error->pointer, "/materials/"))
                tp_error_locate(error, "%s", place.pointer);
            if (error->fault != TP_FAULT_MISSING_FILES)
                return false;
            if (builder->first_missing.fault != TP_FAULT_MISSING_FILES)
                builder->first_missing = *error;
        }
        if (!tp_lamps_add(&builder->world->lamps, &object->lights, &place.matrix, place.pointer,
                          place.moves, error) ||
            !add_objects(builder, &place, &object->children, error))
            return false;
    }
    return true;
}

static size_t least_triangles(const struct tp_objects *objects)
{
    size_t triangles = 0;
    TP_EACH (object, *objects) {
        if (object->visible)
            triangles += tp_shape_least_triangles(object) + least_triangles(&object->children);
    }
    return triangles;
}

/* Spares the slow work where the shapes alone are known to be too much. */
static bool is_worth_building(const struct tp_scene *scene, struct tp_error *error)
{
    if (least_triangles(&scene->objects) <= TP_MAX_TRIANGLES)
        return true;
    tp_error_set(error, TP_FAULT_TOO_LARGE, "the shapes are over the limit of %d triangles",
                 TP_MAX_TRIANGLES);
    tp_error_locate(error, "/objects");
    return false;
}

static struct tp_digest still_key(const struct tp_world *world)
{
    struct tp_hasher hasher = tp_hasher_start("bodies");
    TP_EACH (body, world->bodies) {
        if (!body->moves) {
            TP_HASH(&hasher, body->key);
            TP_HASH(&hasher, body->matrix);
            TP_HASH(&hasher, body->see_through);
        }
    }
    return tp_hasher_end(&hasher);
}

bool tp_world_init(struct tp_world *world, const struct tp_scene *scene, double time,
                   struct tp_liquids liquids, struct tp_loader *loader, struct tp_error *error)
{
    *world = (struct tp_world){
        .scene = scene, .time = time, .bounds = tp_box_empty(), .liquids = liquids};
    struct builder builder = {.world = world, .loader = loader};
    const struct group top = {
        .pointer = "", .matrix = glms_mat4_identity(), .seed = (uint32_t)scene->seed};
    TP_EXPECT(world->bodies, scene->objects.count);
    bool added = is_worth_building(scene, error) &&
                 tp_lamps_add(&world->lamps, &scene->lights, &top.matrix, "", false, error) &&
                 add_objects(&builder, &top, &scene->objects, error);
    tp_tree_forget(builder.counted);
    if (!added)
        return false;
    if (builder.first_missing.fault == TP_FAULT_MISSING_FILES) {
        *error = builder.first_missing;
        return false;
    }
    world->still_key = still_key(world);
    return true;
}

void tp_world_finish(struct tp_world *world)
{
    TP_EACH (figure, world->figures)
        tp_figure_finish(*figure);
    free(world->figures.items);
    free(world->bodies.items);
    free(world->lamps.items);
    free(world->liquids.items);
    tp_arena_finish(&world->arena);
    *world = (struct tp_world){0};
}

bool tp_body_is_within(const struct tp_body *body, const char *pointer)
{
    return tp_starts_with(body->pointer, pointer) && strchr("/", body->pointer[strlen(pointer)]);
}

bool tp_body_is_under(const struct tp_body *body, const struct tp_node *node)
{
    const struct tp_node *own = body->node;
    while (own && own != node)
        own = own->parent;
    return own;
}

bool tp_body_matches(const struct tp_body *body, const char *pattern)
{
    for (const struct tp_node *node = body->node; node; node = node->parent) {
        const char *name = node->object->name ? node->object->name : "";
        if (tp_name_matches(pattern, name))
            return true;
    }
    return false;
}

mat4s tp_body_matrix_at(const struct tp_body *body, double time)
{
    return body->moves ? tp_node_matrix(body->node, time) : body->matrix;
}

void tp_body_hash_motion(const struct tp_body *body, struct tp_hasher *hasher)
{
    TP_HASH(hasher, body->moves);
    if (body->moves)
        tp_node_hash(body->node, hasher);
    else
        TP_HASH(hasher, body->matrix);
}
