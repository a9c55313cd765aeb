/* Gives surfaces the layer that shows their paint. */
#include "renderer/effects/paint/paint.h"
#include "renderer/effects/paint/parting.h"

enum {
    /* A smaller picture is shaded whole in less time than a further program takes to load. */
    FEWEST_PARTED_PIXELS = 1 << 17,
    /* Parting is done for each frame, so it is bounded: in tests of a dab against a face, with
     * about this many for each dab as large faces are halved. */
    MOST_PARTING_TESTS = 1 << 19,
    PARTED_FACES = 32,
};

/* Of the scene's size. A smaller body is not worth a second draw, and smaller triangles cost more
 * along their edges than they save. */
static const float LEAST_PARTED_SIZE = 1.0F / 8;
static const float SHORTEST_PARTED_EDGE = 1.0F / 20;
static const float PAINT_DEPTH = 0.016F; /* in slime tiles */

#define PLAIN_ATTRIBUTES                                                                      \
    {"a_position", 3, offsetof(struct tp_unwrapped_vertex, plain.position)},                  \
        {"a_normal", 3, offsetof(struct tp_unwrapped_vertex, plain.normal)},                  \
        {"a_uv", 2, offsetof(struct tp_unwrapped_vertex, plain.uv)},                          \
        {"a_color", 4, offsetof(struct tp_unwrapped_vertex, plain.color), .bytes = true},     \
        {"a_tangent", 4, offsetof(struct tp_unwrapped_vertex, plain.tangent), .bytes = true}, \
    {                                                                                         \
        "a_uv2", 2, offsetof(struct tp_unwrapped_vertex, plain.uv2)                           \
    }

static const struct tp_layout bare_layout = {sizeof(struct tp_unwrapped_vertex),
                                             {PLAIN_ATTRIBUTES}};
static const struct tp_layout painted_layout = {
    sizeof(struct tp_unwrapped_vertex),
    {
        PLAIN_ATTRIBUTES,
        {"a_paint_uv", 4, offsetof(struct tp_unwrapped_vertex, paint_uv)},
        {"a_paint_axes", 3, offsetof(struct tp_unwrapped_vertex, paint_axes)},
    },
};

void tp_draw_slime_material(struct tp_draw *draw, const struct tp_paint_state *state)
{
    const struct tp_paint *paint = &state->scene.paint;
    tp_draw_picture(draw, "u_slime", state->pictures.slime,
                    (struct tp_sampling){TP_TILED, .mipmaps = true});
    TP_FLOATS(draw, "u_slime_look", paint->gloss, paint->bump, paint->marbling);
}

/* A target's view may draw a part with a material of its own, and an outline draws its back faces.
 */
static bool shows_paint(const struct tp_item *item, const struct tp_draw *draw)
{
    if (!item->body || !tp_mesh_triangle_count(item->part->mesh) ||
        draw->state.cull == TP_CULL_FRONT)
        return false;
    uintptr_t offset = (uintptr_t)item->part - (uintptr_t)item->body->parts;
    return offset < item->body->part_count * sizeof(*item->part);
}

static float size_of(const struct tp_box *box)
{
    return glms_vec3_distance(box->min, box->max);
}

static bool is_worth_parting(const struct tp_paint_state *state, const struct tp_item *item)
{
    if (!shows_paint(item, &item->draws.color) || item->body->moves || item->part->mesh->moves ||
        item->spatial || item->draws.color.state.blend)
        return false;
    const struct tp_paint_map *map = tp_paint_map_of(state, item->body);
    return map->pass && !map->canvas->atlas->homeless &&
           map->canvas->deliveries.count *
                   (PARTED_FACES + tp_mesh_triangle_count(item->part->mesh)) <=
               MOST_PARTING_TESTS &&
           size_of(&item->bounds) >= LEAST_PARTED_SIZE * size_of(&state->frame->world.bounds);
}

void tp_part_painted_items(const struct tp_paint_state *state, struct tp_frame *frame)
{
    if (frame->size[0] * frame->size[1] < FEWEST_PARTED_PIXELS)
        return;
    for (size_t i = 0, count = frame->items.count; i < count; i++) {
        struct tp_item item = frame->items.items[i];
        if (!is_worth_parting(state, &item))
            continue;
        const struct tp_canvas *canvas = tp_paint_map_of(state, item.body)->canvas;
        struct tp_parting parting = tp_part_by_paint(
            tp_unwrap(frame->loader->cache, canvas, item.body, item.part), item.body, canvas,
            &state->registry->dabs, SHORTEST_PARTED_EDGE * size_of(&frame->world.bounds));
        struct tp_geometry bare = {
            &bare_layout,
            .vertices = tp_arena_adopt(&frame->arena, parting.vertices.items),
            .vertex_count = parting.vertices.count,
            .indices = tp_arena_adopt(&frame->arena, parting.bare.items),
            .index_count = parting.bare.count,
            .moves = true,
        };
        tp_arena_adopt(&frame->arena, parting.painted.items);
        if (!parting.bare.count)
            continue;
        frame->items.items[i].draws.color.geometry = bare;
        if (!parting.painted.count)
            continue;
        /* The first item still gives every other pass the whole shape. */
        item.draws.shape.geometry = (struct tp_geometry){&tp_vertex_layout};
        item.casts_shadow = false;
        item.draws.color.geometry = bare;
        item.draws.color.geometry.layout = &painted_layout;
        item.draws.color.geometry.indices = parting.painted.items;
        item.draws.color.geometry.index_count = parting.painted.count;
        TP_PUSH(frame->items, item);
    }
}

static void add_axes(struct tp_draw *draw, const struct tp_item *item, bool has_square_faces,
                     float tilt)
{
    mat3s to_tilt = glms_mat4_pick3(item->body->matrix);
    bool is_square = has_square_faces && !item->body->moves && !item->spatial;
    for (int i = 0; i < 3; i++) {
        is_square &= tp_is_along_an_axis(to_tilt.col[i]);
        to_tilt.col[i] = glms_vec3_scale_as(to_tilt.col[i], tilt);
    }
    TP_UNIFORM(draw, "u_paint_to_tilt", to_tilt);
    tp_draw_define(draw, "SQUARE_FACES", is_square);
}

void tp_dress_in_paint(void *own, const struct tp_viewport *viewport, const struct tp_item *item,
                       struct tp_draw *draw)
{
    const struct tp_frame *frame = viewport->frame;
    const struct tp_paint_state *state = own;
    if (!state->frame || !shows_paint(item, draw) || draw->geometry.layout == &bare_layout)
        return;
    const struct tp_paint_map *map = tp_paint_map_of(state, item->body);
    if (!tp_draw_read(draw, "u_paint_map", map->pass, TP_BILINEAR))
        return;
    const struct tp_paint_atlas *atlas = map->canvas->atlas;
    const struct tp_unwrapped *mesh =
        tp_unwrap(frame->loader->cache, map->canvas, item->body, item->part);
    if (draw->geometry.layout != &painted_layout) {
        draw->geometry = (struct tp_geometry){
            .layout = &painted_layout,
            .vertices = mesh->vertices.items,
            .vertex_count = mesh->vertices.count,
            .indices = mesh->indices.items,
            .index_count = mesh->indices.count,
            .key = &mesh->key,
            .moves = item->part->mesh->moves,
            .streamed = item->part->mesh->moves,
        };
    }
    const struct tp_paint *paint = &state->scene.paint;
    tp_draw_layer(draw, "paint");
    tp_draw_slime_material(draw, state);
    TP_FLOATS(draw, "u_paint_scales", (float)atlas->size, 1 / paint->scale);
    TP_FLOATS(draw, "u_paint_texel", 1 / (float)tp_canvas_side(map->canvas));
    add_axes(draw, item, mesh->has_square_faces,
             atlas->density * PAINT_DEPTH * paint->scale * paint->thickness);
    if (tp_draw_define(draw, "PAINT_PAGES", map->canvas->is_paged)) {
        tp_draw_picture(draw, "u_paint_pages", &map->canvas->pages.table, TP_NEAREST);
        TP_FLOATS(draw, "u_paint_pages_across", (float)map->canvas->pages.across);
    }
    if (tp_draw_define(draw, "PAINT_PALETTE", state->palette))
        tp_draw_picture(draw, "u_paint_palette", &state->palette->picture, TP_NEAREST);
    TP_FLOATS(draw, "u_paint_look", paint->brightness * paint->saturation,
              paint->brightness * (1 - paint->saturation), fminf(paint->thickness, 1));
}
