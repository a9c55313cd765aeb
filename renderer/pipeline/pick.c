/* Picks by drawing, so that they follow whatever a material cuts or displaces. Each point has a row
 * of two pixels, which pick.frag fills. */
#include "common/json.h"
#include "renderer/pipeline/editor.h"
#include "renderer/pipeline/passes.h"

enum {
    PIXELS_A_PICK = 2,
    MAX_CANDIDATES = 65535,
    NORMAL_STEPS = 2047, /* on each side of zero */
};

/* The share of the picture that the picked pixel stands for. Only its centre counts, but normals
 * come from the change across it, which must stay well above rounding. */
static const float pick_width = 1.0F / 256;

struct pick {
    struct tp_ray ray;
    TP_ARRAY(const struct tp_item *) candidates;
};

struct tp_picks {
    const struct tp_view *view;
    struct tp_pass *pass;
    size_t count;
    struct pick list[];
};

static void draw_pick(struct tp_frame *frame, struct tp_picks *picks, size_t row, vec2s point)
{
    struct pick *pick = &picks->list[row];
    struct tp_view view = *picks->view;
    mat4s zoom = glms_mat4_identity();
    zoom.m00 = zoom.m11 = 1 / pick_width;
    zoom.m30 = (1 - 2 * point.x) / pick_width;
    zoom.m31 = (2 * point.y - 1) / pick_width;
    view.projection = glms_mat4_mul(zoom, view.projection);
    struct tp_draw camera = {&frame->arena, .inputs = tp_camera_inputs(frame, &view, frame->size)};
    /* A material's shader sees the whole picture's spaces, and the picked pixel's place in them. */
    tp_draw_spaces(&camera, picks->view, frame->size);
    TP_FLOATS(&camera, "u_zoom", zoom.m30, zoom.m31, zoom.m00);
    TP_FLOATS(&camera, "u_window", 0, 0, point.x * (float)frame->size[0],
              point.y * (float)frame->size[1]);
    struct tp_frustum frustum = tp_view_frustum(&view);

    pick->ray = tp_view_ray(picks->view, point);
    TP_EACH (item, frame->items) {
        if (!item->pointer || pick->candidates.count == MAX_CANDIDATES ||
            !tp_item_may_show(item, &frustum))
            continue;
        TP_PUSH(pick->candidates, item);
        for (int pixel = 0; pixel < PIXELS_A_PICK; pixel++) {
            struct tp_draw draw = item->draws.shape;
            draw.fragment = "pick.frag";
            draw.shared = camera.inputs;
            draw.state = (struct tp_draw_state){.depth = TP_DEPTH_WRITE,
                                                .cull = draw.state.cull,
                                                .mirrored = draw.state.mirrored,
                                                .region = {pixel, (int)row, 1, 1}};
            TP_FLOATS(&draw, "u_pick", (float)pixel,
                      (float)(pick->candidates.count >> 8 * pixel & UINT8_MAX) / UINT8_MAX);
            tp_pass_draw(picks->pass, &draw);
        }
    }
    tp_arena_adopt(&frame->arena, pick->candidates.items);
}

struct tp_picks *tp_picks_add(struct tp_frame *frame, const struct tp_numbers *points)
{
    size_t count = points->count / 2;
    struct tp_picks *picks =
        tp_arena_alloc(&frame->arena, 1, sizeof(*picks) + count * sizeof(picks->list[0]));
    struct tp_pass_spec spec = {{PIXELS_A_PICK, (int)count, .depth = true}, .aside = true};
    *picks =
        (struct tp_picks){&frame->viewport->view, tp_graph_add(&frame->graph, "pick", spec), count};
    for (size_t i = 0; i < count; i++)
        draw_pick(frame, picks, i,
                  tp_vec2((float)points->items[2 * i], (float)points->items[2 * i + 1]));
    tp_graph_want(&frame->graph, picks->pass);
    return picks;
}

/* From a point of an octahedron, whose lower half is folded out over the corners. */
static vec3s unpack_normal(const uint8_t *bytes)
{
    float x = (float)((bytes[0] << 4 | bytes[2] >> 4) - NORMAL_STEPS) / NORMAL_STEPS;
    float z = (float)((bytes[1] << 4 | (bytes[2] & 15)) - NORMAL_STEPS) / NORMAL_STEPS;
    float y = 1 - fabsf(x) - fabsf(z);
    float fold = fmaxf(-y, 0);
    return glms_vec3_normalize(tp_vec3(x - copysignf(fold, x), y, z - copysignf(fold, z)));
}

/* The point in the body's own space, and the most that the body stretches that. */
static void add_local(cJSON *json, const struct tp_body *body, vec3s position)
{
    if (!body || !isnormal(glms_mat4_det(body->matrix)))
        return;
    float scale = 0;
    for (int axis = 0; axis < 3; axis++)
        scale = fmaxf(scale, glms_vec3_norm(glms_vec3(body->matrix.col[axis])));
    tp_json_add_vector(json, "local", glms_mat4_mulv3(glms_mat4_inv(body->matrix), position, 1));
    cJSON_AddNumberToObject(json, "scale", (double)scale);
}

static cJSON *describe(const struct tp_view *view, const struct pick *pick, const uint8_t *bytes)
{
    size_t number = bytes[3] | (size_t)bytes[7] << 8;
    if (!number || number > pick->candidates.count)
        return cJSON_CreateNull();
    double share = (bytes[0] + (bytes[1] + bytes[2] / 255.0) / 255) / 255;
    float depth = (float)((double)view->near + (double)(view->far - view->near) * share);
    const struct tp_ray *ray = &pick->ray;
    float pace = -glms_mat4_mulv3(view->to_view, ray->direction, 0).z;
    vec3s normal = unpack_normal(&bytes[4]);
    cJSON *json = cJSON_CreateObject();
    tp_json_add_text(json, "pointer", pick->candidates.items[number - 1]->pointer);
    vec3s position = tp_vec3_step(ray->origin, ray->direction, depth / pace);
    tp_json_add_vector(json, "position", position);
    add_local(json, pick->candidates.items[number - 1]->body, position);
    tp_json_add_vector(json, "normal",
                       glms_vec3_dot(normal, ray->direction) > 0 ? glms_vec3_negate(normal)
                                                                 : normal);
    return json;
}

cJSON *tp_picks_to_json(const struct tp_picks *picks)
{
    struct tp_image image;
    tp_target_read(picks->pass->output.target, 0, (int)picks->count, &image);
    cJSON *list = cJSON_CreateArray();
    for (size_t i = 0; i < picks->count; i++)
        cJSON_AddItemToArray(
            list, describe(picks->view, &picks->list[i], tp_image_at(&image, 0, (int)i)));
    tp_image_finish(&image);
    return list;
}
