/* What a `mainImage` shader reads: targets, pictures, and the scene's colour, depth, normals and
 * objects. */
#include <string.h>
#include <sys/param.h>

#include "renderer/assets/generated.h"
#include "renderer/assets/shape.h"
#include "renderer/pipeline/passes.h"

/* A divider, as a plain sheet. */
static struct tp_draw sheet_draw(struct tp_frame *frame, const struct tp_divider *divider)
{
    vec3s center = tp_box_center(&divider->bounds);
    mat4s matrix = glms_mat4_identity();
    matrix.m00 = divider->bounds.max.x - divider->bounds.min.x;
    matrix.m22 = divider->bounds.max.z - divider->bounds.min.z;
    matrix.col[3] = (vec4s){{center.x, divider->level, center.z, 1}};
    const struct tp_object plane = {.shape = TP_SHAPE_PLANE, .has_shape = true, .cells = 1};
    struct tp_part part = {tp_shape_mesh(frame->loader->cache, &plane, 0), tp_surface_plain()};
    part.surface.double_sided = true;
    return tp_material_draws(&frame->arena, &part, (struct tp_placement){&matrix}, NULL).shape;
}

static void add_shape(struct tp_frame *frame, struct tp_pass *pass, struct tp_draw draw,
                      const char *fragment)
{
    draw.fragment = fragment;
    draw.shared = frame->viewport->camera;
    draw.state.depth = TP_DEPTH_WRITE;
    tp_pass_draw(pass, &draw);
}

/* A post pass works on what is seen. So besides the opaque bodies, it gets the dividers, and all
 * else that is solid enough to hide things and to be picked. With a `pattern`, bodies are marked.
 */
static struct tp_pass *draw_seen(struct tp_frame *frame, const char *name, const char *fragment,
                                 struct tp_color clear, const char *pattern)
{
    struct tp_pass_spec spec = {tp_frame_target(frame), .clear = clear, .sampling.nearest = true,
                                .pointer = ""};
    spec.target.depth = true;
    struct tp_pass *pass = tp_graph_add(&frame->graph, name, spec);
    struct tp_frustum frustum = tp_view_frustum(&frame->viewport->view);
    TP_EACH (item, frame->items) {
        if (!item->pointer || item->draws.color.state.depth != TP_DEPTH_WRITE ||
            !tp_item_may_show(item, &frustum))
            continue;
        struct tp_draw draw = item->draws.shape;
        if (pattern && item->body && tp_body_matches(item->body, pattern)) {
            ptrdiff_t number = item->body - frame->world.bodies.items + 1;
            TP_FLOATS(&draw, "u_mark", 1, (float)(number >> 8) / UINT8_MAX,
                      (float)(number & UINT8_MAX) / UINT8_MAX);
        }
        add_shape(frame, pass, draw, fragment);
    }
    TP_EACH (divider, frame->viewport->dividers)
        add_shape(frame, pass, sheet_draw(frame, divider), fragment);
    return pass;
}

struct tp_pass *tp_scene_channel(struct tp_frame *frame, const char *name)
{
    struct tp_targets *targets = &frame->targets;
    const struct tp_color black = {0, 0, 0, 1};
    if (strcmp(name, "depth") == 0) {
        if (!targets->depth)
            targets->depth =
                draw_seen(frame, "depth", "depth.frag", (struct tp_color){1, 1, 1, 1}, NULL);
        return targets->depth;
    }
    if (strcmp(name, "normals") == 0) {
        if (!targets->normals)
            targets->normals = draw_seen(frame, "normals", "normals.frag", black, NULL);
        return targets->normals;
    }
    if (strcmp(name, "objects") == 0 || tp_starts_with(name, "objects:"))
        return draw_seen(frame, "objects", "mark.frag", black,
                         strchr(name, ':') ? strchr(name, ':') + 1 : "*");
    return strcmp(name, "color") == 0 ? targets->color : NULL;
}

static void add_camera(struct tp_draw *draw, const struct tp_frame *frame)
{
    const struct tp_view *view = &frame->viewport->view;
    mat3s axes = glms_mat3_transpose(glms_mat4_pick3(view->to_view));
    mat3s origins = {.col = {[2] = view->position}};
    mat3s rays = {.col = {[2] = glms_vec3_negate(axes.col[2])}};
    mat3s *spreading = view->fov > 0 ? &rays : &origins;
    spreading->col[0] = glms_vec3_divs(axes.col[0], view->projection.m00);
    spreading->col[1] = glms_vec3_divs(axes.col[1], view->projection.m11);
    TP_UNIFORM(draw, "tp_origins", origins);
    TP_UNIFORM(draw, "tp_rays", rays);
    TP_FLOATS(draw, "tp_frame", (float)frame->size[0], (float)frame->size[1], view->near,
              view->far - view->near);
    TP_UNIFORM(draw, "tpEye", view->position);
    TP_FLOATS(draw, "tpTargetDepth", tp_view_depth(view, view->target));
}

static bool wants_table(const struct tp_image_shader *shader, size_t channel)
{
    TP_EACH (number, shader->tables) {
        if (*number == (double)channel)
            return true;
    }
    return false;
}

/* Row 0 of a channel is its bottom. */
static bool add_picture(struct tp_draw *draw, struct tp_frame *frame, const char *uniform,
                        const char *path, bool is_table, vec3s *size, struct tp_error *error)
{
    const struct tp_picture *picture = tp_picture_load(frame->loader, path, error);
    if (!picture)
        return false;
    const struct tp_image *image = &picture->image;
    bool is_strip = image->height > 1 && image->width == image->height * image->height;
    if (is_table && !is_strip)
        return TP_REJECT(
            error,
            "%s is %dx%d, and a colour table is a strip of squares, such as 256x16 or 1024x32",
            path, image->width, image->height);
    bool tiles = !is_table && !tp_is_cube_path(path);
    /* Scaled down as a picture, its squares would run into one another. */
    int limit = tp_tier_texture_side(frame->tier, frame->capabilities->max_size);
    if (!tiles && image->width > limit) {
        picture = tp_resized_table(frame->loader->cache, picture, (int)sqrt(limit));
        image = &picture->image;
        tp_strings_add(&frame->lowered, "%s: the table has %d cells a side here", path,
                       image->height);
    }
    *size = tp_vec3((float)image->width, (float)image->height, 1);
    if (tiles && frame->tier->api == TP_API_GLES2 &&
        !(powerof2(image->width) && powerof2(image->height))) {
        tiles = false;
        tp_strings_add(
            &frame->lowered,
            "%s: as a channel it does not wrap here, since its sides are not powers of two", path);
    }
    tp_draw_picture(draw, uniform, tp_flipped_picture(frame->loader->cache, picture),
                    tiles ? (struct tp_sampling){TP_TILED} : TP_BILINEAR);
    return true;
}

static bool add_channel(struct tp_draw *draw, struct tp_frame *frame, const char *uniform,
                        const char *name, bool is_table, vec3s *size, struct tp_error *error)
{
    struct tp_pass *pass = NULL;
    if (!tp_targets_find(frame, name, &pass, error))
        return false;
    if (!pass)
        return add_picture(draw, frame, uniform, name, is_table, size, error);
    *size = tp_vec3((float)pass->spec.target.width, (float)pass->spec.target.height, 1);
    tp_draw_read(draw, uniform, pass, pass->spec.sampling);
    return true;
}

bool tp_draw_channels(struct tp_draw *draw, struct tp_frame *frame,
                      const struct tp_image_shader *shader, const char *glsl,
                      struct tp_error *error)
{
    static const char *const uniforms[TP_CHANNELS] = {"iChannel0", "iChannel1", "iChannel2",
                                                      "iChannel3"};
    vec3s sizes[TP_CHANNELS] = {0};
    /* So that a shader which makes its picture from nothing can be read by a material. */
    bool by_default = !shader->has_channels && strstr(glsl, "iChannel");
    for (size_t i = 0; i < TP_CHANNELS; i++) {
        const char *name = i < shader->channels.count ? shader->channels.items[i] : NULL;
        name = by_default && !i ? "color" : name;
        if (!name && wants_table(shader, i))
            return TP_REJECT_AT(
                error, "/channels",
                "give a colour table for iChannel%zu, as in [\"color\", \"grade.cube\"]", i);
        error->pointer[0] = '\0';
        if (name && !add_channel(draw, frame, uniforms[i], name, wants_table(shader, i), &sizes[i],
                                 error)) {
            if (!error->pointer[0])
                tp_error_locate(error, by_default ? "/channels" : "/channels/%zu", i);
            return false;
        }
    }
    TP_UNIFORM(draw, "iChannelResolution", sizes);
    if (!frame->targets.current || frame->targets.current->reach & TP_REACH_CAMERA)
        add_camera(draw, frame);
    return true;
}
