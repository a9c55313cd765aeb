#include "renderer/world/query.h"

#include "renderer/world/figure.h"
#include "renderer/world/motion.h"

/* Faces this near to each other, relative to their distance, meet at the nearest point. */
static const float TIE = 1e-4F;

/* The error of a computed point, relative to its coordinates. */
static const float ROUNDING = 4e-6F;

/* A model's sweep comes from samples, so it is widened by this share of its diagonal. */
static const float SWEEP_MARGIN = 0.1F;

static const float ANYWHERE = 1e30F; /* metres */

struct facet {
    struct tp_triangle triangle;
    uint32_t part;
};

/* All the triangles of a body, in its own space. */
struct tp_facets {
    TP_ARRAY(struct facet) list;
    struct tp_tree tree;
};

static void destroy_facets(void *value)
{
    struct tp_facets *facets = value;
    free(facets->list.items);
    tp_tree_finish(&facets->tree);
    free(facets);
}

/* With no `pose`, the body as it is drawn. */
static struct tp_facets *create_facets(const struct tp_body *body, const struct tp_pose *pose)
{
    struct tp_facets *facets = TP_NEW(struct tp_facets);
    TP_ARRAY(struct tp_box) boxes = {0};
    for (uint32_t part = 0; part < body->part_count && (!pose || pose->is_finite); part++) {
        const struct tp_mesh *mesh =
            pose ? tp_figure_mesh(body->figure, pose, part) : body->parts[part].mesh;
        for (size_t i = 0; i < tp_mesh_triangle_count(mesh); i++) {
            struct facet facet = {.part = part};
            for (size_t corner = 0; corner < 3; corner++) {
                uint32_t index = mesh->indices.items[3 * i + corner];
                facet.triangle.corners[corner] = mesh->vertices.items[index].position;
            }
            TP_PUSH(facets->list, facet);
            TP_PUSH(boxes, tp_triangle_bounds(&facet.triangle));
        }
    }
    tp_tree_init(&facets->tree, boxes.items, boxes.count);
    free(boxes.items);
    return facets;
}

static const struct tp_facets *facets_of(struct tp_cache *cache, const struct tp_body *body)
{
    struct tp_digest key = tp_digest_derive("facets", &body->key, sizeof(body->key));
    struct tp_facets *facets = tp_cache_find(cache, &key);
    if (facets)
        return facets;
    facets = create_facets(body, NULL);
    size_t bytes = facets->list.room * (sizeof(struct facet) + sizeof(uint32_t)) +
                   facets->tree.nodes.room * sizeof(struct tp_tree_node);
    return tp_cache_add(cache, &key, (struct tp_cache_item){facets, bytes, destroy_facets});
}

static void find_facets(const struct tp_space *space, struct tp_solid *solid)
{
    if (solid->facets)
        return;
    if (!tp_body_plays(solid->body)) {
        solid->facets = facets_of(space->cache, solid->body);
        return;
    }
    struct tp_pose pose;
    tp_figure_pose_at(solid->body->figure, space->time, &pose);
    solid->facets = solid->posed = create_facets(solid->body, &pose);
    tp_pose_finish(&pose);
}

static void forget_pose(struct tp_solid *solid)
{
    if (!solid->posed)
        return;
    destroy_facets(solid->posed);
    solid->facets = solid->posed = NULL;
}

static struct tp_box bound_poses(const struct tp_body *body)
{
    if (!tp_body_plays(body))
        return body->local_bounds;
    struct tp_box box = tp_figure_sweep(body->figure);
    float margin = SWEEP_MARGIN * glms_vec3_distance(box.min, box.max);
    return (struct tp_box){glms_vec3_subs(box.min, margin), glms_vec3_adds(box.max, margin)};
}

static void place(struct tp_solid *solid, mat4s matrix)
{
    solid->matrix = matrix;
    solid->mirrored = tp_is_mirror(&matrix);
    solid->bounds = tp_box_transform(&solid->local_bounds, &matrix);
}

/* Scales that multiply through groups can overflow, and such a body may then be anywhere. */
static struct tp_box range_of(const struct tp_solid *solid)
{
    struct tp_box range = tp_node_range(solid->body->node, &solid->local_bounds);
    if (isfinite(glms_vec3_distance(range.min, range.max)))
        return range;
    return (struct tp_box){glms_vec3_broadcast(-ANYWHERE), glms_vec3_broadcast(ANYWHERE)};
}

void tp_space_init(struct tp_space *space, const struct tp_world *world, struct tp_cache *cache)
{
    *space = (struct tp_space){.cache = cache, .time = world->time};
    TP_ARRAY(struct tp_box) boxes = {0};
    TP_ARRAY(struct tp_box) ranges = {0};
    TP_EACH (body, world->bodies) {
        struct tp_solid solid = {body, world->time, .local_bounds = bound_poses(body)};
        place(&solid, body->matrix);
        if (body->moves) {
            TP_PUSH(space->moving, solid);
            TP_PUSH(ranges, range_of(&solid));
        } else {
            TP_PUSH(space->still, solid);
            TP_PUSH(boxes, solid.bounds);
        }
    }
    tp_tree_init(&space->still_tree, boxes.items, boxes.count);
    tp_tree_init(&space->range_tree, ranges.items, ranges.count);
    free(boxes.items);
    free(ranges.items);
}

void tp_space_finish(struct tp_space *space)
{
    TP_EACH (solid, space->moving)
        forget_pose(solid);
    free(space->still.items);
    free(space->moving.items);
    tp_tree_finish(&space->still_tree);
    tp_tree_finish(&space->range_tree);
    *space = (struct tp_space){0};
}

void tp_space_set_time(struct tp_space *space, double time)
{
    space->time = time;
}

static bool is_up_to_date(const struct tp_space *space, const struct tp_solid *solid)
{
    return !solid->body->moves || solid->time == space->time;
}

static void catch_up(const struct tp_space *space, struct tp_solid *solid)
{
    if (is_up_to_date(space, solid))
        return;
    solid->time = space->time;
    forget_pose(solid);
    place(solid, tp_body_matrix_at(solid->body, solid->time));
}

/* A search of the bodies, which may go on into their triangles. */
struct sweep {
    const struct tp_space *space;
    struct tp_probe *probe;
    void (*visit)(void *context, struct tp_solid *solid);
    void *context;
    TP_ARRAY(uint32_t) in_range; /* of the moving ones */
};

static void sweep_solid(const struct sweep *sweep, struct tp_solid *solid)
{
    const struct tp_node *only = sweep->space->only;
    if (only && !tp_body_is_under(solid->body, only))
        return;
    if (sweep->space->is_frozen && !(solid->facets && is_up_to_date(sweep->space, solid)))
        return;
    catch_up(sweep->space, solid);
    if (tp_probe_reach(sweep->probe, &solid->bounds) <= sweep->probe->limit)
        sweep->visit(sweep->context, solid);
}

static void sweep_still(void *context, uint32_t item)
{
    const struct sweep *sweep = context;
    sweep_solid(sweep, &sweep->space->still.items[item]);
}

static void note_in_range(void *context, uint32_t item)
{
    struct sweep *sweep = context;
    TP_PUSH(sweep->in_range, item);
}

static int ascending(const void *first, const void *second)
{
    return TP_ORDER(*(const uint32_t *)first, *(const uint32_t *)second);
}

/* Moving bodies go in the scene's order, so that no distant one can change how a tie falls. */
static void sweep_space(struct sweep sweep)
{
    const struct tp_space *space = sweep.space;
    tp_tree_search(&space->still_tree, &(struct tp_search){sweep.probe, NULL, sweep_still, &sweep});
    tp_tree_search(&space->range_tree,
                   &(struct tp_search){sweep.probe, NULL, note_in_range, &sweep});
    TP_SORT(sweep.in_range, ascending);
    TP_EACH (item, sweep.in_range)
        sweep_solid(&sweep, &space->moving.items[*item]);
    free(sweep.in_range.items);
}

void tp_space_each_near(const struct tp_space *space, vec3s point, float radius,
                        void (*visit)(void *context, struct tp_solid *solid), void *context)
{
    struct tp_probe probe = {.origin = point, .limit = radius};
    sweep_space((struct sweep){space, &probe, visit, context});
}

static void ready_solid(void *space, struct tp_solid *solid)
{
    find_facets(space, solid);
}

void tp_space_ready(const struct tp_space *space, vec3s point, float radius)
{
    struct tp_space own = *space;
    tp_space_each_near(space, point, radius, ready_solid, &own);
}

/* A search for the best triangle. */
struct hunt {
    const struct tp_space *space;
    struct tp_probe probe;
    bool backfaces;
    const struct tp_solid *solid; /* the one being searched */
    struct tp_hit best;           /* with the face's own normal, and a distance with no sign */
    bool double_sided;
    float squareness; /* the cosine between the best face's normal and the way to the origin */
};

struct face {
    struct tp_triangle triangle; /* in the world */
    vec3s cross;
    bool double_sided;
};

static void accept_face(struct hunt *hunt, const struct face *face, vec3s position, float distance)
{
    vec3s normal = glms_vec3_divs(face->cross, glms_vec3_norm(face->cross));
    hunt->best = (struct tp_hit){hunt->solid->body, position, normal, distance};
    hunt->double_sided = face->double_sided;
}

static void try_ray(struct hunt *hunt, const struct face *face)
{
    struct tp_probe *probe = &hunt->probe;
    if (!hunt->backfaces && !face->double_sided && glms_vec3_dot(face->cross, probe->direction) > 0)
        return;
    float distance = tp_triangle_intersect(&face->triangle, probe->origin, probe->direction);
    if (distance > probe->limit)
        return;
    accept_face(hunt, face, tp_vec3_step(probe->origin, probe->direction, distance), distance);
    probe->limit = distance;
}

/* Where faces meet at the nearest point, only the one that faces it most squarely gives the right
 * sign. */
static void try_point(struct hunt *hunt, const struct face *face)
{
    vec3s position = tp_triangle_nearest(&face->triangle, hunt->probe.origin);
    vec3s offset = glms_vec3_sub(hunt->probe.origin, position);
    float distance = glms_vec3_norm(offset);
    if (!(distance <= hunt->probe.limit))
        return;
    float squareness = fabsf(glms_vec3_dot(offset, face->cross)) /
                       glm_max(distance * glms_vec3_norm(face->cross), FLT_MIN);
    bool tied = hunt->best.body && distance >= hunt->best.distance * (1 - TIE);
    if (tied && squareness <= hunt->squareness)
        return;
    accept_face(hunt, face, position, distance);
    hunt->squareness = squareness;
    hunt->probe.limit = glm_min(hunt->probe.limit, distance * (1 + TIE));
}

static void hunt_facet(void *context, uint32_t item)
{
    struct hunt *hunt = context;
    const struct tp_solid *solid = hunt->solid;
    const struct facet *facet = &solid->facets->list.items[item];
    struct face face = {.double_sided = solid->body->parts[facet->part].surface.double_sided};
    for (int i = 0; i < 3; i++)
        face.triangle.corners[i] = tp_transform_point(&solid->matrix, facet->triangle.corners[i]);
    face.cross = glms_vec3_scale(tp_triangle_cross(&face.triangle), solid->mirrored ? -1 : 1);
    if (glms_vec3_norm2(face.cross) < FLT_MIN)
        return;
    if (hunt->probe.is_ray)
        try_ray(hunt, &face);
    else
        try_point(hunt, &face);
}

static void hunt_solid(void *context, struct tp_solid *solid)
{
    struct hunt *hunt = context;
    find_facets(hunt->space, solid);
    hunt->solid = solid;
    tp_tree_search(&solid->facets->tree,
                   &(struct tp_search){&hunt->probe, &solid->matrix, hunt_facet, hunt});
}

static bool run_hunt(const struct tp_space *space, struct hunt *hunt, struct tp_hit *hit)
{
    hunt->space = space;
    hunt->probe.limit = glm_min(hunt->probe.limit, FLT_MAX);
    sweep_space((struct sweep){space, &hunt->probe, hunt_solid, hunt});
    *hit = hunt->best;
    return hit->body;
}

bool tp_space_raycast(const struct tp_space *space, const struct tp_cast *cast, struct tp_hit *hit)
{
    struct hunt hunt = {.probe = {cast->ray.origin, cast->ray.direction, true, cast->limit},
                        .backfaces = cast->backfaces};
    if (!run_hunt(space, &hunt, hit))
        return false;
    if (glms_vec3_dot(hit->normal, cast->ray.direction) > 0)
        hit->normal = glms_vec3_negate(hit->normal);
    return true;
}

bool tp_space_nearest(const struct tp_space *space, vec3s point, float limit, struct tp_hit *hit)
{
    struct hunt hunt = {.probe = {.origin = point, .limit = limit}};
    if (!run_hunt(space, &hunt, hit))
        return false;
    /* On the surface the offset is rounding noise, and the face's normal stands. */
    if (hit->distance <= ROUNDING * (1 + glms_vec3_norm(point)))
        return true;
    vec3s offset = glms_vec3_sub(point, hit->position);
    if (!hunt.double_sided && glms_vec3_dot(offset, hit->normal) < -TIE * hit->distance)
        hit->distance = -hit->distance;
    hit->normal = glms_vec3_divs(offset, hit->distance);
    return true;
}

bool tp_solid_is_within(const struct tp_space *space, struct tp_solid *solid, vec3s point,
                        float radius)
{
    struct hunt hunt = {.space = space, .probe = {.origin = point, .limit = radius}};
    hunt_solid(&hunt, solid);
    return hunt.best.body;
}

struct tour {
    const struct tp_solid *solid;
    void (*visit)(void *context, const struct tp_triangle *triangle, bool double_sided);
    void *context;
};

static void tour_facet(void *context, uint32_t item)
{
    const struct tour *tour = context;
    const struct tp_solid *solid = tour->solid;
    const struct facet *facet = &solid->facets->list.items[item];
    struct tp_triangle triangle;
    for (int i = 0; i < 3; i++) {
        triangle.corners[solid->mirrored ? 2 - i : i] =
            tp_transform_point(&solid->matrix, facet->triangle.corners[i]);
    }
    tour->visit(tour->context, &triangle, solid->body->parts[facet->part].surface.double_sided);
}

void tp_solid_each_triangle(const struct tp_space *space, struct tp_solid *solid, vec3s point,
                            float radius, void (*visit)(void *, const struct tp_triangle *, bool),
                            void *context)
{
    struct tp_probe probe = {.origin = point, .limit = radius};
    struct tour tour = {solid, visit, context};
    find_facets(space, solid);
    tp_tree_search(&solid->facets->tree,
                   &(struct tp_search){&probe, &solid->matrix, tour_facet, &tour});
}
