/* Slimes and guns as items. Their meshes are built for the frame, in the world's space. */
#include "renderer/effects/paint/paint.h"
#include "renderer/effects/paint/skin.h"
#include "renderer/effects/paint/spray.h"

/* What has flown farther than this from the bodies, and farther than they are wide, does not
 * stretch the depth range and the shadow map. */
static const float NEIGHBOURHOOD = 20;
/* The pace of a stream's other layers, against its first caustics. */
static const double FINE_FLOW = 2.9;
static const double WARP_FLOW = 0.37;

struct kind {
    const char *pass_name;
    const char *shading; /* NULL is unlit */
    bool blended;
    bool casts_shadow;
};

static const struct kind skin_kind = {"slimes", "skin.glsl", .blended = true, .casts_shadow = true};
static const struct kind eyes_kind = {"slime-eyes"}; /* opaque, so before any water */
static const struct kind gun_kind = {"guns", "blob.glsl", .casts_shadow = true};
static const struct kind stream_kind = {"streams", "stream.glsl", .blended = true,
                                        .casts_shadow = true};
static const struct kind splash_kind = {"splashes", "blob.glsl", .blended = true};

static void widen_extras(struct tp_frame *frame, struct tp_box bounds)
{
    const struct tp_box *world = &frame->world.bounds;
    if (!tp_box_is_empty(world)) {
        float margin = glm_max(NEIGHBOURHOOD, glms_vec3_distance(world->min, world->max));
        bounds.min = glms_vec3_maxv(bounds.min, glms_vec3_subs(world->min, margin));
        bounds.max = glms_vec3_minv(bounds.max, glms_vec3_adds(world->max, margin));
    }
    if (glms_vec3_min(glms_vec3_sub(bounds.max, bounds.min)) >= 0)
        tp_box_merge(&frame->extras.actors, &bounds);
}

/* Takes over the mesh. Returns the colour draw, to add to at once, or NULL for an empty mesh. */
static struct tp_draw *add_prop(const struct tp_paint_state *state, struct tp_frame *frame,
                                const struct kind *kind, struct tp_mesh mesh, const char *pointer)
{
    tp_arena_adopt(&frame->arena, mesh.vertices.items);
    tp_arena_adopt(&frame->arena, mesh.indices.items);
    if (!mesh.indices.count)
        return NULL;
    tp_mesh_measure(&mesh);
    widen_extras(frame, mesh.bounds);
    struct tp_mesh *kept = tp_arena_alloc(&frame->arena, 1, sizeof(*kept));
    struct tp_part *part = tp_arena_alloc(&frame->arena, 1, sizeof(*part));
    *kept = mesh;
    *part = (struct tp_part){kept, tp_surface_plain()};
    part->surface.shading = kind->shading ? TP_SHADING_TOON : TP_SHADING_UNLIT;
    part->surface.alpha_mode = kind->blended ? TP_ALPHA_BLEND : TP_ALPHA_OPAQUE;

    mat4s in_place = glms_mat4_identity();
    struct tp_material_draws draws = tp_material_draws(
        &frame->arena, part, (struct tp_placement){&in_place, .moves = true, .vertex_colors = true},
        kind->shading);
    draws.shape.geometry.key = draws.color.geometry.key = NULL;
    /* They are all but opaque, and a splash's spheres must hide one another. */
    draws.color.state.depth = TP_DEPTH_WRITE;
    tp_draw_define(&draws.color, "MESH_UV", true);
    tp_draw_slime_material(&draws.color, state);
    TP_PUSH(frame->items, (struct tp_item){draws, part, NULL, kind->pass_name, pointer, mesh.bounds,
                                           kind->casts_shadow});
    return &frame->items.items[frame->items.count - 1].draws.color;
}

static void add_slimes(const struct tp_paint_state *state, struct tp_frame *frame)
{
    const struct tp_paint_moment *moment = &state->moment;
    struct tp_slime_meshes *meshes =
        tp_arena_alloc(&frame->arena, moment->slime_count, sizeof(*meshes));
    tp_slimes_build(&(struct tp_skinning){&state->scene, &state->space, moment}, meshes);
    for (size_t i = 0; i < moment->slime_count; i++) {
        const struct tp_slime *slime = moment->slimes[i].slime;
        const char *pointer = tp_arena_adopt(
            &frame->arena, tp_format("/slimes/%td", slime - state->scene.slimes.items));
        struct tp_draw *draw = add_prop(state, frame, &skin_kind, meshes[i].skin, pointer);
        if (draw)
            TP_UNIFORM(draw, "u_edge_opacity", slime->edge_opacity);
        add_prop(state, frame, &eyes_kind, meshes[i].eyes, pointer);
    }
}

static void add_splashes(const struct tp_paint_state *state, struct tp_frame *frame,
                         struct tp_mesh spheres)
{
    struct tp_draw *draw = add_prop(state, frame, &splash_kind, spheres, NULL);
    if (draw)
        tp_draw_define(draw, "ERODING", true);
}

static void add_gun(const struct tp_paint_state *state, struct tp_frame *frame, size_t index)
{
    const char *pointer = tp_arena_adopt(&frame->arena, tp_format("/guns/%zu", index));
    struct tp_spraying spraying = {&state->scene, &state->scene.guns.items[index],
                                   &state->moment.guns[index], frame->time,
                                   &state->pictures.slime->image};
    struct tp_mesh solids = {0};
    struct tp_mesh stream = {0};
    struct tp_mesh splashes = {0};
    tp_spray_add_solids(&spraying, &solids);
    tp_spray_add_stream(&spraying, &stream);
    tp_spray_add_splashes(&spraying, &splashes);

    add_prop(state, frame, &gun_kind, solids, pointer);
    struct tp_draw *draw = add_prop(state, frame, &stream_kind, stream, pointer);
    if (draw) {
        double tiles = frame->time * (double)spraying.gun->stream.flow;
        tp_draw_picture(draw, "u_stream_caustics", state->pictures.caustics,
                        (struct tp_sampling){TP_TILED, .mipmaps = true});
        TP_FLOATS(draw, "u_stream_scroll", tp_phase(tiles), tp_phase(tiles * FINE_FLOW),
                  tp_phase(tiles * WARP_FLOW));
    }
    add_splashes(state, frame, splashes);
}

static void add_plunges(const struct tp_paint_state *state, struct tp_frame *frame)
{
    TP_EACH (dive, *state->moment.dives) {
        struct tp_plunge plunge = dive->plunge;
        if (plunge.time > frame->time || plunge.time <= frame->time - TP_PLUNGE_SECONDS)
            continue;
        if (dive->stains)
            plunge.stain = tp_ink_color(&state->scene.paint, dive->ink);
        TP_PUSH(frame->plunges, plunge);
    }
}

void tp_add_props(const struct tp_paint_state *state, struct tp_frame *frame)
{
    add_slimes(state, frame);
    for (size_t i = 0; i < state->scene.guns.count; i++)
        add_gun(state, frame, i);
    struct tp_mesh pops = {0};
    for (size_t i = 0; i < state->moment.popped_count; i++)
        tp_spray_add_pop(&state->scene, &state->moment.popped[i], frame->time, &pops);
    add_splashes(state, frame, pops);
    add_plunges(state, frame);
}
