/* What the paint passes share: the simulation, the material and the reply. */
#include "renderer/passes/paint/paint.h"

#include <string.h>
#include <strings.h>

#include "common/json.h"
#include "renderer/world/paint/unwrap.h"

enum {
    MAX_PAINTABLES = 4096,
    COVERAGE_DECIMALS = 6
};

/* A colour whose channels lie closer together than this has no hue to speak of. */
static const float LEAST_CHROMA = 0.08F;

static const struct tp_layout unwrapped_layout = {
    sizeof(struct tp_unwrapped_vertex),
    {
        {"a_position", 3, offsetof(struct tp_unwrapped_vertex, plain.position)},
        {"a_normal", 3, offsetof(struct tp_unwrapped_vertex, plain.normal)},
        {"a_uv", 2, offsetof(struct tp_unwrapped_vertex, plain.uv)},
        {"a_color", 4, offsetof(struct tp_unwrapped_vertex, plain.color), .bytes = true},
        {"a_paint_uv", 4, offsetof(struct tp_unwrapped_vertex, paint_uv)},
    },
};

static bool has_paintables(const struct tp_world *world)
{
    TP_EACH (body, world->bodies) {
        if (body->paintable)
            return true;
    }
    return false;
}

static bool list_paintables(struct tp_frame *frame, struct tp_error *error)
{
    struct tp_paint_state *state = frame->paint;
    TP_EACH (body, frame->world.bodies) {
        if (!body->paintable)
            continue;
        if (state->paintables.count == MAX_PAINTABLES) {
            tp_error_set(error, TP_FAULT_INPUT, "more than %d objects are paintable",
                         MAX_PAINTABLES);
            tp_error_locate(error, "%s", body->pointer);
            return false;
        }
        const char *label = body->object->name ? body->object->name : body->pointer;
        TP_EACH (other, state->paintables) {
            if (strcasecmp(other->label, label) == 0)
                label = body->pointer;
        }
        TP_PUSH(state->paintables, (struct tp_paintable){body, label});
    }
    return true;
}

/* Returns whether it warned, so that a list gets one warning and not thousands. */
static bool warn_if_grey(struct tp_frame *frame, const char *list, ptrdiff_t index,
                         struct tp_color color)
{
    vec3s rgb = tp_vec3(color.r, color.g, color.b);
    if (glms_vec3_max(rgb) - glms_vec3_min(rgb) >= LEAST_CHROMA)
        return false;
    tp_strings_add(&frame->loader->warnings,
                   "/%s/%td/color: paint keeps only a hue, so it cannot be black, white or grey; "
                   "`paint.saturation` and `paint.brightness` tone down all of it",
                   list, index);
    return true;
}

static void warn_of_mistakes(struct tp_frame *frame)
{
    const struct tp_scene *scene = frame->scene;
    TP_EACH (stroke, scene->strokes) {
        if (stroke->tool == TP_TOOL_PAINT &&
            warn_if_grey(frame, "strokes", stroke - scene->strokes.items, stroke->color))
            break;
    }
    TP_EACH (slime, scene->slimes) {
        if (slime->has_color &&
            warn_if_grey(frame, "slimes", slime - scene->slimes.items, slime->color))
            break;
    }
    TP_EACH (gun, scene->guns) {
        if (gun->has_color && gun->kind == TP_GUN_PAINT &&
            warn_if_grey(frame, "guns", gun - scene->guns.items, gun->color))
            break;
    }
    if (scene->strokes.count && !frame->paint->paintables.count)
        tp_strings_add(&frame->loader->warnings, "/strokes: no object is `paintable`");
}

static bool prepare(struct tp_frame *frame, struct tp_error *error)
{
    const struct tp_scene *scene = frame->scene;
    if (!scene->strokes.count && !scene->slimes.count && !scene->guns.count &&
        !has_paintables(&frame->world))
        return true;
    struct tp_paint_state *state = tp_arena_alloc(&frame->arena, 1, sizeof(*state));
    frame->paint = state;
    tp_space_init(&state->space, &frame->world, frame->loader->cache);
    if (!list_paintables(frame, error) ||
        !tp_paint_pictures_load(&state->pictures, scene, frame->loader, error) ||
        !tp_simulate(&frame->world, &state->space, &state->moment, error))
        return false;
    warn_of_mistakes(frame);
    tp_props_build(frame);
    return true;
}

void tp_draw_slime_material(struct tp_draw *draw, const struct tp_frame *frame)
{
    const struct tp_paint *paint = &frame->scene->paint;
    vec3s camera_up = glms_mat3_transpose(glms_mat4_pick3(frame->view.to_view)).col[1];
    tp_draw_texture(draw, "u_slime", tp_texture_of(frame->gpu, frame->paint->pictures.slime),
                    (struct tp_sampling){TP_TILED, .mipmaps = true});
    TP_FLOATS(draw, "u_slime_look", paint->gloss, paint->bump, paint->marbling);
    TP_UNIFORM(draw, "u_camera_up", camera_up);
}

static void dress(struct tp_step *step, const struct tp_body *body, const struct tp_part *part,
                  struct tp_draw *draw)
{
    struct tp_frame *frame = step->frame;
    struct tp_paint_map map;
    if (!tp_mesh_triangle_count(part->mesh) || !tp_paint_map_of(frame, body, &map))
        return;
    const struct tp_unwrapped *mesh = tp_unwrap(frame->loader->cache, map.atlas, body, part);
    draw->geometry = (struct tp_geometry){
        .layout = &unwrapped_layout,
        .vertices = mesh->vertices.items,
        .vertex_count = mesh->vertices.count,
        .indices = mesh->indices.items,
        .index_count = mesh->indices.count,
        .key = &mesh->key,
    };
    const struct tp_paint *paint = &frame->scene->paint;
    tp_draw_define(draw, "PAINTED", true);
    tp_draw_slime_material(draw, frame);
    tp_draw_texture(draw, "u_paint_map", &map.target->texture, (struct tp_sampling){0});
    TP_FLOATS(draw, "u_paint_scales", (float)map.atlas->size, 1 / (float)map.atlas->size,
              1 / paint->scale);
    TP_FLOATS(draw, "u_paint_look", paint->saturation, paint->brightness, paint->thickness);
}

static void report(struct tp_frame *frame, cJSON *record)
{
    if (!frame->paint)
        return;
    TP_EACH (paintable, frame->paint->paintables) {
        tp_json_add_rounded(tp_json_member(record, "coverage"), paintable->label,
                            tp_paint_coverage(frame, paintable->body), COVERAGE_DECIMALS);
    }
}

static void finish(struct tp_frame *frame)
{
    struct tp_paint_state *state = frame->paint;
    if (!state)
        return;
    TP_EACH (prop, state->props)
        tp_mesh_finish(&prop->mesh);
    free(state->props.items);
    free(state->paintables.items);
    tp_space_finish(&state->space);
}

const struct tp_effect tp_paint_effect = {
    .passes = TP_PASSES(&tp_paint_pass, &tp_eyes_pass, &tp_guns_pass, &tp_wading_slimes_pass,
                        &tp_slimes_pass, &tp_streams_pass, &tp_splashes_pass, &tp_paint_output),
    .prepare = prepare,
    .arrange = tp_props_arrange,
    .dress = dress,
    .cast_shadows = tp_props_cast_shadows,
    .pick = tp_props_pick,
    .measure = tp_props_measure,
    .report = report,
    .finish = finish,
};
