#include "renderer/effects/water/slice.h"

/* Ends closer than this share of a body's size are one point, since models split their vertices
 * along seams. */
static const float weld_share = 1e-5F;

struct end {
    int64_t cell[2];
    size_t index; /* twice its segment's, and 1 more for `to` */
};

struct joint {
    vec2s place;
    size_t group; /* a joint of the same chain, and at last the chain's root */
    int arriving;
    int leaving;
    size_t next; /* a segment that leaves */
    size_t loop; /* of a root: its number, once it has one */
    bool open;   /* of a root: the chain has a loose end */
};

static int by_cell(const void *left, const void *right)
{
    const struct end *a = left;
    const struct end *b = right;
    int axis = a->cell[0] == b->cell[0];
    return a->cell[axis] != b->cell[axis] ? TP_ORDER(a->cell[axis], b->cell[axis])
                                          : TP_ORDER(a->index, b->index);
}

/* One body's segments, and how they meet. */
struct network {
    struct tp_segment *segments;
    size_t count;
    struct joint *joints;
    size_t *joint_of; /* for each end */
};

static vec2s end_place(const struct network *network, size_t index)
{
    const struct tp_segment *segment = &network->segments[index / 2];
    return index % 2 ? segment->to : segment->from;
}

static void weld(struct network *network, float tolerance)
{
    size_t count = 2 * network->count;
    struct end *ends = tp_alloc(count, sizeof(*ends));
    for (size_t i = 0; i < count; i++) {
        vec2s offset = glms_vec2_sub(end_place(network, i), network->segments[0].from);
        ends[i] = (struct end){{llrintf(offset.x / tolerance), llrintf(offset.y / tolerance)}, i};
    }
    qsort(ends, count, sizeof(*ends), by_cell);
    for (size_t i = 0, joint = 0; i < count; i++) {
        if (!i || ends[i].cell[0] != ends[i - 1].cell[0] || ends[i].cell[1] != ends[i - 1].cell[1])
            joint = i;
        network->joints[i] = (struct joint){end_place(network, ends[i].index), .group = i};
        network->joint_of[ends[i].index] = joint;
    }
    free(ends);
}

static struct joint *joint_at(const struct network *network, size_t segment, bool to)
{
    return &network->joints[network->joint_of[2 * segment + to]];
}

static struct joint *root_of(const struct network *network, struct joint *joint)
{
    while (&network->joints[joint->group] != joint) {
        joint->group = network->joints[joint->group].group;
        joint = &network->joints[joint->group];
    }
    return joint;
}

/* Joins the segments into chains, and drops those that welding has shrunk to a point. */
static void chain(struct network *network)
{
    size_t kept = 0;
    for (size_t i = 0; i < network->count; i++) {
        struct joint *from = joint_at(network, i, false);
        struct joint *to = joint_at(network, i, true);
        if (from == to)
            continue;
        from->leaving++;
        from->next = kept;
        to->arriving++;
        root_of(network, from)->group = root_of(network, to)->group;
        network->segments[kept] = (struct tp_segment){from->place, to->place};
        network->joint_of[2 * kept] = network->joint_of[2 * i];
        network->joint_of[2 * kept + 1] = network->joint_of[2 * i + 1];
        kept++;
    }
    network->count = kept;
    for (size_t i = 0; i < 2 * kept; i++) {
        struct joint *joint = joint_at(network, i / 2, i % 2);
        root_of(network, joint)->open |= joint->arriving != joint->leaving;
    }
}

static bool is_plain(const struct joint *joint)
{
    return joint->arriving == 1 && joint->leaving == 1;
}

static float turn_between(const struct tp_segment *first, const struct tp_segment *second)
{
    vec2s a = glms_vec2_sub(first->to, first->from);
    vec2s b = glms_vec2_sub(second->to, second->from);
    return atan2f(glms_vec2_cross(a, b), glms_vec2_dot(a, b));
}

static void describe_segments(const struct network *network, bool see_through)
{
    vec2s hub = network->segments[0].from;
    float area = 0;
    size_t loops = 0;
    for (size_t i = 0; i < network->count; i++) {
        struct tp_segment *segment = &network->segments[i];
        struct joint *to = joint_at(network, i, true);
        segment->hub = hub;
        struct joint *root = root_of(network, to);
        if (!root->open && !root->loop)
            root->loop = ++loops;
        segment->loop = root->loop;
        segment->filled = !root->open;
        segment->follows = is_plain(joint_at(network, i, false));
        segment->turn =
            is_plain(to) ? turn_between(segment, &network->segments[to->next]) : TP_TAU_F;
        if (segment->filled)
            area +=
                glms_vec2_cross(glms_vec2_sub(segment->from, hub), glms_vec2_sub(segment->to, hub));
    }
    /* Walls that face inwards, such as a basin's, hold water and not a solid. Inside glass, a solid
     * would show as a slab of foam. */
    for (size_t i = 0; i < network->count; i++)
        network->segments[i].filled &= area > 0 && !see_through;
}

void tp_slice_add(struct tp_slice *slice, const struct tp_body *body, const mat4s *matrix,
                  const struct tp_cut *cut)
{
    struct tp_box box = tp_box_transform(&body->local_bounds, matrix);
    if (!tp_cut_meets(cut, &box))
        return;
    size_t first = slice->segments.count;
    for (size_t i = 0; i < body->part_count; i++)
        tp_cut_mesh(slice, body->parts[i].mesh, matrix, cut);
    size_t count = slice->segments.count - first;
    if (!count)
        return;

    struct network network = {&slice->segments.items[first], count,
                              tp_alloc(2 * count, sizeof(struct joint)),
                              tp_alloc(2 * count, sizeof(size_t))};
    weld(&network, fmaxf(glms_vec3_distance(box.min, box.max) * weld_share, FLT_EPSILON));
    chain(&network);
    describe_segments(&network, body->see_through);
    struct tp_rect bounds = tp_rect_empty();
    for (size_t i = 0; i < 2 * network.count; i++)
        tp_rect_add(&bounds, end_place(&network, i));
    bool matters = tp_rects_meet(bounds, cut->area);
    if (matters)
        TP_PUSH(slice->bounds, bounds);
    slice->segments.count = first + (matters ? network.count : 0);
    free(network.joints);
    free(network.joint_of);
}

void tp_slice_end(struct tp_slice *slice)
{
    struct tp_hasher hasher = tp_hasher_start("slice");
    TP_EACH (segment, slice->segments) {
        vec2s values[] = {segment->from, segment->to, segment->hub,
                          tp_vec2(segment->turn, (float)(2 * segment->filled + segment->follows))};
        TP_HASH(&hasher, values);
    }
    slice->key = tp_hasher_end(&hasher);
}

void tp_slice_finish(struct tp_slice *slice)
{
    free(slice->segments.items);
    free(slice->bounds.items);
    *slice = (struct tp_slice){0};
}
