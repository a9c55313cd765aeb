#include "renderer/cost/inventory.h"

#include <search.h>
#include <string.h>
#include <sys/param.h>

#include "renderer/cost/projection.h"
#include "renderer/gpu/program.h"

enum {
    TEXEL_BYTES = 4
};

/* A few stretched triangles should not speak for a whole texture. */
static const double ignored_share = 0.02;

struct tp_stocked_texture {
    const struct tp_texture *texture;
    const char *name;
    bool mipmaps;
    bool unmeasured; /* some draw samples it in a way that can't be followed */
    double pixels[TP_MIPMAP_LEVELS];
};

const char *tp_body_label(const struct tp_body *body)
{
    return body->object->name ? body->object->name : body->pointer;
}

/* The model that it draws, the object, or else the pass. */
static const char *owner_of(const struct tp_pass *pass, const struct tp_draw *draw)
{
    const struct tp_body *body = draw->subject.body;
    if (!body)
        return pass->name;
    return body->object->model.text ? body->object->model.text : tp_body_label(body);
}

/* Its file, or else its owner and what it is to that. */
static char *name_picture(const struct tp_inventory *inventory, const struct tp_pass *pass,
                          const struct tp_draw *draw, const struct tp_input *input)
{
    const char *file = tp_picture_file(input->picture, &inventory->frame->scene->assets);
    if (file)
        return tp_format("%s", file);
    const struct tp_code *code = tp_draw_code(draw);
    const char *role = input->name;
    if (code && code->prefix && tp_starts_with(role, code->prefix))
        return tp_format("%s (%s)", code->name, role + strlen(code->prefix));
    role += tp_starts_with(role, "u_") ? strlen("u_") : 0;
    const struct tp_surface *surface = draw->subject.part ? &draw->subject.part->surface : NULL;
    bool is_own = surface && surface->picture == input->picture;
    for (enum tp_map_kind kind = 0; surface && surface->maps && kind < TP_MAP_KINDS; kind++)
        is_own |= surface->maps[kind].picture == input->picture;
    if (!is_own)
        return tp_format("%s (generated)", role);
    return tp_format("%s (%s%s%s)", owner_of(pass, draw), role, surface->name ? " of " : "",
                     surface->name ? surface->name : "");
}

static int by_texture(const void *a, const void *b)
{
    return TP_ORDER((uintptr_t)((const struct tp_stocked_texture *)a)->texture,
                    (uintptr_t)((const struct tp_stocked_texture *)b)->texture);
}

static void add_picture(struct tp_inventory *inventory, const struct tp_pass *pass,
                        const struct tp_draw *draw, const struct tp_input *input)
{
    struct tp_arena *arena = &inventory->sheet->arena;
    struct tp_stocked_texture wanted = {
        tp_texture_of(inventory->gpu, input->picture, &input->sampling)};
    struct tp_stocked_texture **known = tfind(&wanted, &inventory->texture_tree, by_texture);
    struct tp_stocked_texture *stocked = known ? *known : tp_arena_alloc(arena, 1, sizeof(wanted));
    if (!known) {
        *stocked = wanted;
        stocked->name = tp_arena_adopt(arena, name_picture(inventory, pass, draw, input));
        tsearch(stocked, &inventory->texture_tree, by_texture);
        TP_PUSH(inventory->textures, stocked);
    }
    stocked->mipmaps |= input->sampling.mipmaps;
    if (!stocked->unmeasured)
        stocked->unmeasured = !tp_measure_mipmaps(draw, &pass->spec.target, input->picture,
                                                  stocked->texture, stocked->pixels);
}

static int by_key(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(struct tp_digest));
}

static void add_mesh(struct tp_inventory *inventory, const struct tp_pass *pass,
                     const struct tp_draw *draw)
{
    const struct tp_geometry *geometry = &draw->geometry;
    if (geometry->generate || !geometry->vertex_count ||
        geometry->key == tp_geometry_screen().key ||
        (geometry->key && tfind(geometry->key, &inventory->mesh_tree, by_key)))
        return;
    if (geometry->key)
        tsearch(geometry->key, &inventory->mesh_tree, by_key);
    struct tp_cost_sheet *sheet = inventory->sheet;
    size_t bytes = geometry->vertex_count * geometry->layout->stride +
                   geometry->index_count * sizeof(*geometry->indices);
    TP_PUSH(sheet->meshes, (struct tp_resource){tp_arena_copy(&sheet->arena, owner_of(pass, draw)),
                                                (double)bytes});
}

void tp_inventory_add(struct tp_inventory *inventory, const struct tp_pass *pass,
                      const struct tp_draw *draw)
{
    add_mesh(inventory, pass, draw);
    TP_EACH (uniform, draw->program->uniforms) {
        const struct tp_input *input =
            uniform->type->base ? NULL : tp_draw_uniform(draw, uniform->name);
        if (input && input->kind == TP_INPUT_PICTURE)
            add_picture(inventory, pass, draw, input);
    }
}

static double texels_of(int width, int height, bool mipmaps)
{
    double texels = (double)width * height;
    if (mipmaps && texels > 1)
        texels += texels_of(MAX(width / 2, 1), MAX(height / 2, 1), true);
    return texels;
}

static int excess_of(const struct tp_stocked_texture *stocked)
{
    double all = 0;
    for (int level = 0; level < TP_MIPMAP_LEVELS; level++)
        all += stocked->pixels[level];
    if (stocked->unmeasured || !(all > 0))
        return 0;
    int level = 0;
    for (double finer = stocked->pixels[0]; finer <= ignored_share * all;)
        finer += stocked->pixels[++level];
    return MIN(1 << level, MAX(stocked->texture->width, stocked->texture->height));
}

/* A target that reads itself has a twin, for its previous step. */
static void list_targets(struct tp_inventory *inventory, const bool *baked)
{
    const struct tp_passes *schedule = &inventory->frame->graph.schedule;
    struct tp_cost_sheet *sheet = inventory->sheet;
    void *seen = NULL;
    for (size_t i = 0; i < schedule->count; i++) {
        const struct tp_pass *pass = schedule->items[i];
        const struct tp_pass_spec *spec = &pass->spec;
        if (spec->aside || (baked[i] && !spec->keep) || !pass->output.target ||
            !tp_tree_add_address(&seen, pass->output.target))
            continue;
        size_t twins = spec->history.steps && !spec->history.advance ? 2 : 1;
        TP_PUSH(sheet->targets,
                (struct tp_resource){tp_arena_copy(&sheet->arena, pass->name),
                                     (double)(twins * tp_target_bytes(&spec->target)),
                                     spec->target.width, spec->target.height});
    }
    tp_tree_forget(seen);
}

static int by_name(const void *left, const void *right)
{
    const struct tp_resource *a = left;
    const struct tp_resource *b = right;
    const int first[] = {a->width, a->height, a->excess};
    const int second[] = {b->width, b->height, b->excess};
    int order = strcmp(a->name, b->name);
    return order ? order : memcmp(first, second, sizeof(first));
}

static int largest_first(const void *left, const void *right)
{
    const struct tp_resource *a = left;
    const struct tp_resource *b = right;
    return a->bytes != b->bytes ? TP_ORDER(b->bytes, a->bytes) : by_name(a, b);
}

/* So a model's meshes are one entry. */
static void merge_namesakes(struct tp_resources *resources)
{
    TP_SORT(*resources, by_name);
    size_t kept = 0;
    TP_EACH (resource, *resources) {
        if (kept && by_name(&resources->items[kept - 1], resource) == 0)
            resources->items[kept - 1].bytes += resource->bytes;
        else
            resources->items[kept++] = *resource;
    }
    resources->count = kept;
}

static double sort_and_total(struct tp_resources *resources)
{
    TP_SORT(*resources, largest_first);
    double bytes = 0;
    TP_EACH (resource, *resources)
        bytes += resource->bytes;
    return bytes;
}

void tp_inventory_write(struct tp_inventory *inventory, const bool *baked)
{
    struct tp_cost_sheet *sheet = inventory->sheet;
    TP_EACH (each, inventory->textures) {
        const struct tp_texture *texture = (*each)->texture;
        double texels = texels_of(texture->width, texture->height, (*each)->mipmaps);
        TP_PUSH(sheet->textures,
                (struct tp_resource){(*each)->name, TEXEL_BYTES * texels, texture->width,
                                     texture->height, excess_of(*each)});
    }
    list_targets(inventory, baked);
    merge_namesakes(&sheet->meshes);
    sheet->frame.counts[TP_TEXTURE_BYTES] = sort_and_total(&sheet->textures);
    sheet->frame.counts[TP_MESH_BYTES] = sort_and_total(&sheet->meshes);
    sheet->frame.counts[TP_TARGET_BYTES] = sort_and_total(&sheet->targets);
}

void tp_inventory_finish(struct tp_inventory *inventory)
{
    tp_tree_forget(inventory->texture_tree);
    tp_tree_forget(inventory->mesh_tree);
    free(inventory->textures.items);
}
