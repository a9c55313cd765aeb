/* Merges a pass's draws that differ only in their place. */
#include <search.h>
#include <string.h>

#include "renderer/gpu/program.h"
#include "renderer/graph/graph.h"

enum {
    /* Fewer don't repay a program of their own, nor the loss of the order from front to back. */
    LEAST_INSTANCES = 32,
    /* GLES 2.0 has no instancing, so each vertex carries its place. That pays for small meshes. */
    MOST_BATCHED_VERTICES = 300,
};

struct group {
    const struct tp_draw *first;
    size_t stretch; /* no draw moves past one whose result depends on the order */
    size_t count;
    struct tp_draw merged;
    struct tp_instance *instances; /* NULL unless it is merged */
    struct tp_subject *subjects;
};

static int by_likeness(const void *left, const void *right)
{
    const struct group *a = left;
    const struct group *b = right;
    return a->stretch != b->stretch ? TP_ORDER(a->stretch, b->stretch)
                                    : tp_draw_compare_looks(a->first, b->first);
}

static bool depends_on_order(const struct tp_draw *draw)
{
    return draw->state.depth != TP_DEPTH_WRITE || draw->state.blend || draw->state.stencil;
}

static bool may_merge(const struct tp_draw *draw, const struct tp_gpu *gpu)
{
    const struct tp_geometry *geometry = &draw->geometry;
    return draw->place && geometry->key && geometry->index_count && !depends_on_order(draw) &&
           (gpu->tier->api != TP_API_GLES2 || geometry->vertex_count <= MOST_BATCHED_VERTICES);
}

/* A studio's fragment shader may read the model's matrix, which only a uniform can give it. */
static bool takes_instances(struct tp_draw *draw, struct tp_gpu *gpu)
{
    struct tp_error reported_when_unmerged;
    if (!tp_program_find(gpu, draw, &reported_when_unmerged))
        return false;
    TP_EACH (uniform, draw->program->uniforms) {
        const struct tp_input *input = tp_draw_uniform(draw, uniform->name);
        if (input && input->of_place)
            return false;
    }
    return true;
}

static void start_merging(struct group *group, struct tp_gpu *gpu)
{
    struct tp_draw *merged = &group->merged;
    *merged = *group->first;
    merged->reach = (struct tp_pixel_box){0};
    tp_draw_define(merged, "INSTANCED", true);
    if (!takes_instances(merged, gpu))
        return;
    group->instances = tp_arena_alloc(merged->arena, group->count, sizeof(*group->instances));
    group->subjects = tp_arena_alloc(merged->arena, group->count, sizeof(*group->subjects));
    merged->instances = group->instances;
    merged->subjects = group->subjects;
}

static void add_instance(struct group *group, const struct tp_draw *draw)
{
    mat4s rows;
    memcpy(&rows, draw->place->floats, sizeof(rows));
    rows = glms_mat4_transpose(rows);
    size_t index = group->merged.instance_count++;
    memcpy(group->instances[index].rows, &rows, sizeof(vec4s[3]));
    group->subjects[index] = draw->subject;
    group->merged.geometry.moves |= draw->place->moves;
}

/* Returns the group of each draw, which is NULL for those that stay as they are. */
static struct group **find_groups(const struct tp_pass *pass, const struct tp_gpu *gpu,
                                  struct tp_arena *arena)
{
    struct group **groups = tp_arena_alloc(arena, pass->draws.count, sizeof(struct group *));
    void *tree = NULL;
    struct group *spare = NULL;
    for (size_t i = 0, stretch = 0; i < pass->draws.count; i++) {
        const struct tp_draw *draw = &pass->draws.items[i];
        stretch += depends_on_order(draw);
        if (!may_merge(draw, gpu))
            continue;
        spare = spare ? spare : tp_arena_alloc(arena, 1, sizeof(*spare));
        spare->first = draw;
        spare->stretch = stretch;
        groups[i] = *(struct group **)tsearch(spare, &tree, by_likeness);
        groups[i]->count++;
        spare = groups[i] == spare ? NULL : spare;
    }
    tp_tree_forget(tree);
    return groups;
}

void tp_pass_merge_instances(struct tp_pass *pass, struct tp_gpu *gpu)
{
    if (pass->draws.count < LEAST_INSTANCES)
        return;
    struct tp_arena scratch = {0};
    struct group **groups = find_groups(pass, gpu, &scratch);
    struct tp_draw *draws = pass->draws.items;
    for (size_t i = 0; i < pass->draws.count; i++) {
        struct group *group = groups[i];
        if (group && group->first == &draws[i] && group->count >= LEAST_INSTANCES)
            start_merging(group, gpu);
        if (group && group->instances)
            add_instance(group, &draws[i]);
    }
    size_t kept = 0;
    for (size_t i = 0; i < pass->draws.count; i++) {
        if (!groups[i] || !groups[i]->instances)
            draws[kept++] = draws[i];
        else if (groups[i]->first == &draws[i])
            draws[kept++] = groups[i]->merged;
    }
    pass->draws.count = kept;
    tp_arena_finish(&scratch);
}
