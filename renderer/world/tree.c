#include "renderer/world/tree.h"

enum {
    LEAF_SIZE = 4,
    /* Below this, nodes split in half by count, so that no spread of boxes can deepen the tree. */
    SPATIAL_DEPTH = 40
};

/* Boxes are taken to be this much larger, relative to their coordinates, to outweigh rounding. */
static const float SLACK = 1e-5F;

/* Moves the items on the low side of the widest axis to the front, and counts them. */
static uint32_t partition(uint32_t *items, uint32_t count, const struct tp_box *boxes)
{
    struct tp_box centers = tp_box_empty();
    for (uint32_t i = 0; i < count; i++)
        tp_box_add(&centers, tp_box_center(&boxes[items[i]]));
    vec3s size = glms_vec3_sub(centers.max, centers.min);
    int axis = size.x > size.y ? 0 : 1;
    axis = size.z > size.raw[axis] ? 2 : axis;

    float middle = tp_box_center(&centers).raw[axis];
    uint32_t low = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t item = items[i];
        if (tp_box_center(&boxes[item]).raw[axis] < middle) {
            items[i] = items[low];
            items[low++] = item;
        }
    }
    return low;
}

static void split(struct tp_tree *tree, uint32_t index, const struct tp_box *boxes, int depth)
{
    struct tp_tree_node node = tree->nodes.items[index];
    uint32_t *items = tree->order + node.first;
    node.box = tp_box_empty();
    if (node.count <= LEAF_SIZE) {
        for (uint32_t i = 0; i < node.count; i++)
            tp_box_merge(&node.box, &boxes[items[i]]);
        tree->nodes.items[index] = node;
        return;
    }

    uint32_t low = depth < SPATIAL_DEPTH ? partition(items, node.count, boxes) : 0;
    if (low == 0 || low == node.count)
        low = node.count / 2;
    uint32_t children = (uint32_t)tree->nodes.count;
    TP_PUSH(tree->nodes, (struct tp_tree_node){.first = node.first, .count = low});
    TP_PUSH(tree->nodes,
            (struct tp_tree_node){.first = node.first + low, .count = node.count - low});
    for (uint32_t child = children; child < children + 2; child++) {
        split(tree, child, boxes, depth + 1);
        tp_box_merge(&node.box, &tree->nodes.items[child].box);
    }
    tree->nodes.items[index] = (struct tp_tree_node){.box = node.box, .first = children};
}

void tp_tree_init(struct tp_tree *tree, const struct tp_box *boxes, size_t count)
{
    *tree = (struct tp_tree){.order = tp_alloc(count, sizeof(*tree->order))};
    if (!count)
        return;
    for (uint32_t i = 0; i < count; i++)
        tree->order[i] = i;
    TP_PUSH(tree->nodes, (struct tp_tree_node){.count = (uint32_t)count});
    split(tree, 0, boxes, 0);
}

void tp_tree_finish(struct tp_tree *tree)
{
    free(tree->nodes.items);
    free(tree->order);
    *tree = (struct tp_tree){0};
}

float tp_probe_reach(const struct tp_probe *probe, const struct tp_box *box)
{
    if (!probe->is_ray)
        return sqrtf(tp_box_distance2(box, probe->origin));

    float enter = 0;
    float leave = FLT_MAX;
    for (int axis = 0; axis < 3; axis++) {
        float low = box->min.raw[axis] - probe->origin.raw[axis];
        float high = box->max.raw[axis] - probe->origin.raw[axis];
        float slack = SLACK * (fabsf(low) + fabsf(high) + fabsf(probe->origin.raw[axis]));
        low -= slack;
        high += slack;
        float direction = probe->direction.raw[axis];
        if (direction != 0) {
            enter = glm_max(enter, (direction > 0 ? low : high) / direction);
            leave = glm_min(leave, (direction > 0 ? high : low) / direction);
        } else if (low > 0 || high < 0) {
            return INFINITY;
        }
    }
    return enter <= leave ? enter : INFINITY;
}

/* Boxes go to the probe, and not the probe to them, since a scale may be uneven or zero. */
static float reach_node(const struct tp_search *search, const struct tp_tree_node *node)
{
    if (!search->matrix)
        return tp_probe_reach(search->probe, &node->box);
    struct tp_box box;
    box.min = box.max = glms_vec3(search->matrix->col[3]);
    for (int axis = 0; axis < 3; axis++) {
        vec3s column = glms_vec3(search->matrix->col[axis]);
        vec3s low = glms_vec3_scale(column, node->box.min.raw[axis]);
        vec3s high = glms_vec3_scale(column, node->box.max.raw[axis]);
        box.min = glms_vec3_add(box.min, glms_vec3_minv(low, high));
        box.max = glms_vec3_add(box.max, glms_vec3_maxv(low, high));
    }
    return tp_probe_reach(search->probe, &box);
}

static void descend(const struct tp_tree *tree, const struct tp_search *search,
                    const struct tp_tree_node *node, float reach)
{
    if (reach > search->probe->limit)
        return;
    for (uint32_t i = 0; i < node->count; i++)
        search->visit(search->context, tree->order[node->first + i]);
    if (node->count)
        return;
    const struct tp_tree_node *children = tree->nodes.items + node->first;
    float reaches[] = {reach_node(search, &children[0]), reach_node(search, &children[1])};
    int nearer = reaches[1] < reaches[0];
    descend(tree, search, &children[nearer], reaches[nearer]);
    descend(tree, search, &children[!nearer], reaches[!nearer]);
}

void tp_tree_search(const struct tp_tree *tree, const struct tp_search *search)
{
    if (tree->nodes.count)
        descend(tree, search, tree->nodes.items, reach_node(search, tree->nodes.items));
}
