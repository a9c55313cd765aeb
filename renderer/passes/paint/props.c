/* The meshes of slimes and guns: built for the frame, and drawn as if they were bodies. */
#include <string.h>

#include "renderer/passes/paint/paint.h"
#include "renderer/world/paint/skin.h"
#include "renderer/world/paint/spray.h"

/* What has flown farther than this from the bodies, and farther than they are wide, does not
 * stretch the depth range and the shadow map. */
static const float NEIGHBOURHOOD = 20;
static const float SHADOW_SLOPE_BIAS = 1.5F;

static bool is_wading(const struct tp_scene *scene, const struct tp_box *bounds)
{
    TP_EACH (water, scene->water) {
        vec3s offset = glms_vec3_sub(tp_box_center(bounds), water->position);
        if (bounds->min.y < water->position.y && 2 * fabsf(offset.x) <= water->size.x &&
            2 * fabsf(offset.z) <= water->size.y)
            return true;
    }
    return false;
}

static void widen_extras(struct tp_frame *frame, struct tp_box bounds)
{
    const struct tp_box *world = &frame->world.bounds;
    if (!tp_box_is_empty(world)) {
        float margin = glm_max(NEIGHBOURHOOD, glms_vec3_distance(world->min, world->max));
        bounds.min = glms_vec3_maxv(bounds.min, glms_vec3_subs(world->min, margin));
        bounds.max = glms_vec3_minv(bounds.max, glms_vec3_adds(world->max, margin));
    }
    if (glms_vec3_min(glms_vec3_sub(bounds.max, bounds.min)) >= 0)
        tp_box_merge(&frame->extras, &bounds);
}

/* Takes over the prop's mesh. */
static void add_prop(struct tp_frame *frame, struct tp_prop prop)
{
    if (!prop.mesh.indices.count) {
        tp_mesh_finish(&prop.mesh);
        return;
    }
    tp_mesh_measure(&prop.mesh);
    if (prop.kind == TP_PROP_SKIN && is_wading(frame->scene, &prop.mesh.bounds))
        prop.kind = TP_PROP_WADING_SKIN;
    widen_extras(frame, prop.mesh.bounds);
    TP_PUSH(frame->paint->props, prop);
}

void tp_props_build(struct tp_frame *frame)
{
    static const struct {
        enum tp_prop_kind kind;
        void (*build)(const struct tp_spraying *spraying, struct tp_mesh *mesh);
    } gun_props[] = {
        {TP_PROP_GUN, tp_spray_add_solids},
        {TP_PROP_STREAM, tp_spray_add_stream},
        {TP_PROP_SPLASHES, tp_spray_add_splashes},
    };
    const struct tp_scene *scene = frame->scene;
    struct tp_paint_state *state = frame->paint;
    for (size_t i = 0; i < state->moment.slime_count; i++) {
        const struct tp_slime_pose *pose = &state->moment.slimes[i];
        struct tp_prop skin = {TP_PROP_SKIN, (size_t)(pose->slime - scene->slimes.items)};
        struct tp_prop eyes = {TP_PROP_EYES, skin.owner};
        tp_slime_build(&(struct tp_skinning){scene, &state->space, &state->moment, pose},
                       &skin.mesh, &eyes.mesh);
        add_prop(frame, skin);
        add_prop(frame, eyes);
    }
    for (size_t i = 0; i < scene->guns.count; i++) {
        struct tp_spraying spraying = {scene, &scene->guns.items[i], &state->moment.guns[i],
                                       frame->time, &state->pictures.slime->image};
        for (size_t row = 0; row < TP_COUNT(gun_props); row++) {
            struct tp_prop prop = {gun_props[row].kind, i};
            gun_props[row].build(&spraying, &prop.mesh);
            add_prop(frame, prop);
        }
    }
}

static int farthest_first(const void *first, const void *second)
{
    const struct tp_prop *a = first;
    const struct tp_prop *b = second;
    if (a->depth != b->depth)
        return TP_ORDER(b->depth, a->depth);
    return a->owner != b->owner ? TP_ORDER(a->owner, b->owner) : TP_ORDER(a->kind, b->kind);
}

void tp_props_arrange(struct tp_frame *frame)
{
    if (!frame->paint)
        return;
    TP_EACH (prop, frame->paint->props)
        prop->depth = tp_frame_depth_of(frame, tp_box_center(&prop->mesh.bounds));
    TP_SORT(frame->paint->props, farthest_first);
}

bool tp_props_have(const struct tp_frame *frame, enum tp_prop_kind kind)
{
    for (size_t i = 0; frame->paint && i < frame->paint->props.count; i++) {
        if (frame->paint->props.items[i].kind == kind)
            return true;
    }
    return false;
}

/* A body at the origin that holds a prop. */
struct stand_in {
    struct tp_part part;
    struct tp_body body;
};

static void start_draw(struct tp_draw *draw, struct tp_gpu *gpu, const struct tp_prop *prop,
                       struct stand_in *stand_in)
{
    static const struct tp_object plain;
    stand_in->part = (struct tp_part){&prop->mesh, {.color = {1, 1, 1, 1}}};
    stand_in->body = (struct tp_body){.object = &plain,
                                      .parts = &stand_in->part,
                                      .part_count = 1,
                                      .local_bounds = prop->mesh.bounds,
                                      .matrix = glms_mat4_identity(),
                                      .bounds = prop->mesh.bounds};
    tp_draw_part(draw, gpu, &(struct tp_item){&stand_in->body, &stand_in->part}, "shadow.frag");
    draw->geometry.key = NULL;
}

void tp_props_cast_shadows(struct tp_step *step, const mat4s *to_light)
{
    for (size_t i = 0; step->frame->paint && i < step->frame->paint->props.count; i++) {
        const struct tp_prop *prop = &step->frame->paint->props.items[i];
        if (prop->kind == TP_PROP_SPLASHES || prop->kind == TP_PROP_EYES)
            continue;
        struct stand_in stand_in;
        struct tp_draw draw;
        start_draw(&draw, step->frame->gpu, prop, &stand_in);
        draw.slope_bias = SHADOW_SLOPE_BIAS;
        TP_UNIFORM(&draw, "u_to_clip", *to_light);
        tp_gpu_draw(step->frame->gpu, &draw);
    }
}

void tp_props_draw(struct tp_step *step, enum tp_prop_kind kind,
                   void (*finish)(struct tp_draw *draw, const struct tp_frame *frame,
                                  const struct tp_prop *prop))
{
    struct tp_frame *frame = step->frame;
    TP_EACH (prop, frame->paint->props) {
        if (prop->kind != kind)
            continue;
        struct stand_in stand_in;
        struct tp_draw draw;
        start_draw(&draw, frame->gpu, prop, &stand_in);
        draw.program.vertex = "prop.vert";
        tp_draw_camera(&draw, frame);
        tp_draw_light(&draw, step);
        tp_draw_slime_material(&draw, frame);
        TP_EACH_EFFECT (effect, dress)
            (*effect)->dress(step, &stand_in.body, &stand_in.part, &draw);
        finish(&draw, frame, prop);
        tp_gpu_draw(frame->gpu, &draw);
    }
}

static bool pick_mesh(const struct tp_mesh *mesh, struct tp_ray ray, struct tp_hit *hit)
{
    bool found = false;
    for (size_t i = 0; i < tp_mesh_triangle_count(mesh); i++) {
        struct tp_triangle triangle;
        for (size_t corner = 0; corner < 3; corner++)
            triangle.corners[corner] =
                mesh->vertices.items[mesh->indices.items[3 * i + corner]].position;
        float distance = tp_triangle_intersect(&triangle, ray.origin, ray.direction);
        if (distance < hit->distance) {
            *hit = (struct tp_hit){NULL, tp_vec3_step(ray.origin, ray.direction, distance),
                                   glms_vec3_normalize(tp_triangle_cross(&triangle)), distance};
            found = true;
        }
    }
    return found;
}

const char *tp_props_pick(struct tp_frame *frame, struct tp_ray ray, struct tp_hit *hit)
{
    const char *pointer = NULL;
    for (size_t i = 0; frame->paint && i < frame->paint->props.count; i++) {
        const struct tp_prop *prop = &frame->paint->props.items[i];
        if (prop->kind == TP_PROP_SPLASHES || !pick_mesh(&prop->mesh, ray, hit))
            continue;
        const char *list = prop->kind < TP_PROP_GUN ? "slimes" : "guns";
        pointer = tp_arena_adopt(&frame->arena, tp_format("/%s/%zu", list, prop->owner));
    }
    return pointer;
}

/* Only slimes: a gun's mesh holds its shots too. */
void tp_props_measure(const struct tp_frame *frame, const char *pointer, struct tp_box *bounds)
{
    for (size_t i = 0; frame->paint && i < frame->paint->props.count; i++) {
        const struct tp_prop *prop = &frame->paint->props.items[i];
        char *owner = tp_format("/slimes/%zu", prop->owner);
        if (prop->kind < TP_PROP_GUN && strcmp(owner, pointer) == 0)
            tp_box_merge(bounds, &prop->mesh.bounds);
        free(owner);
    }
}
