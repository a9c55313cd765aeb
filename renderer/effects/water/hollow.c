/* A model's hollows are found by sounding each loop of its waterline, straight up and down. Those
 * of an object that says it is dry are the convex hull of its waterlines. */
#include "renderer/effects/water/hollow.h"

#include "renderer/world/motion.h"

enum {
    SOUNDED_LOOPS = 32 /* the largest of a body */
};

/* A hole that is a lesser share of what surrounds it is a lagoon, and no hull. */
static const float least_hollow_share = 0.3F;
/* A vessel has this share of its size in water all round. A tank's water ends within its walls. */
static const float least_clearance = 0.02F;

struct loop {
    size_t id;
    float area; /* negative round a hole */
    struct tp_rect bounds;
    const struct tp_segment *longest;
    vec2s probe; /* just inside it */
    float roof;  /* the height of the nearest surface above the probe */
    bool solid;  /* which is seen from behind */
    bool floored;
    bool dry;
};

struct loops {
    struct loop *items;
    size_t count, room;
};

vec2s tp_hollow_axis(int axis)
{
    float angle = GLM_PIf * (float)axis / TP_HOLLOW_AXES;
    return tp_vec2(cosf(angle), sinf(angle));
}

bool tp_hollow_holds(const struct tp_hollow *hollow, vec2s place)
{
    for (int axis = 0; axis < TP_HOLLOW_AXES; axis++) {
        float along = glms_vec2_dot(place, tp_hollow_axis(axis));
        if (along < hollow->spans[axis].x || along > hollow->spans[axis].y)
            return false;
    }
    return true;
}

/* Makes a hollow of the rims from `first` on. */
static void enclose(struct tp_hollows *hollows, size_t first, struct tp_box bounds)
{
    struct tp_hollow hollow = {bounds};
    for (int axis = 0; axis < TP_HOLLOW_AXES; axis++) {
        vec2s direction = tp_hollow_axis(axis);
        vec2s *span = &hollow.spans[axis];
        *span = tp_vec2(FLT_MAX, -FLT_MAX);
        for (size_t i = first; i < hollows->rims.count; i++) {
            float along = glms_vec2_dot(hollows->rims.items[i].from, direction);
            *span = tp_vec2(fminf(span->x, along), fmaxf(span->y, along));
        }
    }
    TP_PUSH(hollows->list, hollow);
}

static int by_place(const void *left, const void *right)
{
    const vec2s *a = left;
    const vec2s *b = right;
    return a->x != b->x ? TP_ORDER(a->x, b->x) : TP_ORDER(a->y, b->y);
}

static float side_of(vec2s from, vec2s to, vec2s point)
{
    return glms_vec2_cross(glms_vec2_sub(to, from), glms_vec2_sub(point, from));
}

/* Andrew's monotone chain: along the sorted points and back, keeping only left turns. */
void tp_hollows_end(struct tp_hollows *hollows)
{
    __auto_type points = &hollows->owner_points;
    __auto_type rims = &hollows->rims;
    size_t first = rims->count;
    TP_SORT(*points, by_place);
    for (int back = 0; back < 2 && points->count; back++) {
        size_t kept = rims->count;
        vec2s from = points->items[back ? points->count - 1 : 0];
        for (size_t i = 1; i < points->count; i++) {
            vec2s to = points->items[back ? points->count - 1 - i : i];
            while (rims->count > kept && side_of(rims->items[rims->count - 1].from, from, to) <= 0)
                from = rims->items[--rims->count].from;
            TP_PUSH(*rims, (struct tp_segment){from, to, points->items[0]});
            from = to;
        }
    }
    if (rims->count > first)
        enclose(hollows, first, hollows->owner_bounds);
    free(points->items);
    *points = (__typeof__(*points)){0};
    hollows->owner = NULL;
}

static void add_to_owner(struct tp_hollows *hollows, const struct tp_node *owner,
                         const struct tp_body *body, const struct tp_segment *segments,
                         size_t count)
{
    if (owner != hollows->owner) {
        tp_hollows_end(hollows);
        hollows->owner = owner;
        hollows->owner_bounds = tp_box_empty();
    }
    tp_box_merge(&hollows->owner_bounds, &body->bounds);
    for (size_t i = 0; i < 2 * count; i++)
        TP_PUSH(hollows->owner_points, i % 2 ? segments[i / 2].to : segments[i / 2].from);
}

static int largest_first(const void *left, const void *right)
{
    const struct loop *a = left;
    const struct loop *b = right;
    int order = TP_ORDER(fabsf(b->area), fabsf(a->area));
    return order ? order : TP_ORDER(a->id, b->id);
}

static float length_of(const struct tp_segment *segment)
{
    return glms_vec2_distance(segment->from, segment->to);
}

static struct loops find_loops(const struct tp_segment *segments, size_t count)
{
    struct loops loops = {0};
    for (const struct tp_segment *segment = segments; segment < segments + count; segment++) {
        while (loops.count < segment->loop)
            TP_PUSH(loops,
                    (struct loop){loops.count + 1, .bounds = tp_rect_empty(), .roof = FLT_MAX});
        if (!segment->loop)
            continue;
        struct loop *loop = &loops.items[segment->loop - 1];
        loop->area += side_of(segment->hub, segment->from, segment->to) / 2;
        tp_rect_add(&loop->bounds, segment->from);
        if (!loop->longest || length_of(segment) > length_of(loop->longest))
            loop->longest = segment;
    }
    TP_SORT(loops, largest_first);
    loops.count = loops.count < SOUNDED_LOOPS ? loops.count : SOUNDED_LOOPS;
    return loops;
}

/* From the middle of its longest side, halfway across to the next waterline. */
static vec2s probe_of(const struct loop *loop, const struct tp_segment *segments, size_t count)
{
    vec2s start = glms_vec2_lerp(loop->longest->from, loop->longest->to, 0.5F);
    vec2s along = glms_vec2_normalize(glms_vec2_sub(loop->longest->to, loop->longest->from));
    vec2s inwards = glms_vec2_scale(tp_vec2(-along.y, along.x), copysignf(1, loop->area));
    float width = glms_vec2_norm(tp_rect_size(loop->bounds));
    for (const struct tp_segment *other = segments; other < segments + count; other++) {
        float from = glms_vec2_dot(glms_vec2_sub(other->from, start), along);
        float to = glms_vec2_dot(glms_vec2_sub(other->to, start), along);
        if (other == loop->longest || (from > 0) == (to > 0))
            continue;
        vec2s met = glms_vec2_lerp(other->from, other->to, from / (from - to));
        float distance = glms_vec2_dot(glms_vec2_sub(met, start), inwards);
        width = distance > 0 ? fminf(width, distance) : width;
    }
    return glms_vec2_muladds(inwards, width / 2, start);
}

static void sound(struct loop *loop, const vec3s corners[3], bool mirrored,
                  const struct tp_cut *cut)
{
    vec3s weights;
    for (int i = 0; i < 3; i++) {
        weights.raw[i] =
            side_of(tp_plan(corners[(i + 1) % 3]), tp_plan(corners[(i + 2) % 3]), loop->probe);
    }
    float area = glms_vec3_hadd(weights);
    if (area == 0 || glms_vec3_min(glms_vec3_divs(weights, area)) < 0)
        return;
    float height = glms_vec3_dot(weights, tp_vec3(corners[0].y, corners[1].y, corners[2].y)) / area;
    if (height <= tp_cut_height(cut, loop->probe)) {
        loop->floored = true;
    } else if (height < loop->roof) {
        loop->roof = height;
        loop->solid = (area < 0) != mirrored;
    }
}

static void sound_all(struct loops *loops, const struct tp_body *body, const struct tp_cut *cut)
{
    bool mirrored = tp_is_mirror(&body->matrix);
    for (const struct tp_part *part = body->parts; part < body->parts + body->part_count; part++) {
        const struct tp_mesh *mesh = part->mesh;
        for (size_t i = 0; i < 3 * tp_mesh_triangle_count(mesh); i += 3) {
            vec3s corners[3];
            for (size_t k = 0; k < 3; k++) {
                corners[k] = tp_transform_point(
                    &body->matrix, mesh->vertices.items[mesh->indices.items[i + k]].position);
            }
            TP_EACH (loop, *loops)
                sound(loop, corners, mirrored, cut);
        }
    }
}

/* The smallest outer loop round a hole, or the loop itself. */
static struct loop *wall_of(const struct loops *loops, struct loop *loop)
{
    for (size_t i = (size_t)(loop - loops->items); loop->area < 0 && i-- > 0;) {
        if (loops->items[i].area > 0 && tp_rect_contains(loops->items[i].bounds, loop->bounds))
            return &loops->items[i];
    }
    return loop;
}

static bool is_vessel(const struct loop *loop, const struct loop *wall, const struct tp_body *body,
                      const struct tp_cut *cut)
{
    float clearance = least_clearance * glms_vec2_norm(tp_rect_size(wall->bounds));
    /* One skin that faces inwards is a pond's bed, unless it moves. */
    bool stands_in_water =
        wall->area > 0 && tp_rect_contains(cut->water, tp_rect_grow(wall->bounds, clearance));
    return loop->floored && !(loop->area > 0 && loop->solid) &&
           fabsf(loop->area) >= least_hollow_share * wall->area && (stands_in_water || body->moves);
}

static void add_found(struct tp_hollows *hollows, const struct tp_body *body,
                      struct tp_segment *segments, size_t count, const struct tp_cut *cut)
{
    struct loops loops = find_loops(segments, count);
    TP_EACH (loop, loops)
        loop->probe = probe_of(loop, segments, count);
    if (loops.count)
        sound_all(&loops, body, cut);
    TP_EACH (loop, loops) {
        struct loop *wall = wall_of(&loops, loop);
        if (is_vessel(loop, wall, body, cut))
            loop->dry = wall->dry = true;
    }
    TP_EACH (loop, loops) {
        /* A rim runs round the outside of a dry wall, and back round any wet hole in that. */
        struct loop *wall = wall_of(&loops, loop);
        bool is_rim = wall->dry && (loop == wall || !loop->dry);
        bool is_tube = loop->area > 0 && !loop->floored && loop->roof == FLT_MAX;
        size_t first = hollows->rims.count;
        for (size_t i = 0; i < count; i++) {
            if (segments[i].loop != loop->id)
                continue;
            segments[i].filled &= !is_tube;
            if (is_rim)
                TP_PUSH(hollows->rims, segments[i]);
        }
        if (is_rim && loop == wall)
            enclose(hollows, first, body->bounds);
    }
    free(loops.items);
}

void tp_hollows_add(struct tp_hollows *hollows, const struct tp_body *body,
                    struct tp_segment *segments, size_t count, const struct tp_cut *cut)
{
    const struct tp_node *owner = tp_node_with_dryness(body->node);
    if (owner && owner->object->dry)
        add_to_owner(hollows, owner, body, segments, count);
    else if (!owner && body->figure && count)
        add_found(hollows, body, segments, count, cut);
}

void tp_hollows_finish(struct tp_hollows *hollows)
{
    free(hollows->list.items);
    free(hollows->rims.items);
}
