#include "renderer/cost/projection.h"

#include <string.h>
#include <sys/param.h>

#include "renderer/gpu/program.h"
#include "renderer/world/world.h"

struct projection {
    const struct tp_draw *draw;
    mat4s to_clip; /* from the body's space */
    int region[4];
};

/* Returns false unless the draw is an object's mesh, seen through a camera. */
static bool project(struct projection *projection, const struct tp_draw *draw,
                    const struct tp_target_spec *target)
{
    *projection = (struct projection){draw, .region = {0, 0, target->width, target->height}};
    if (draw->state.region[2])
        memcpy(projection->region, draw->state.region, sizeof(projection->region));
    const struct tp_input *camera = tp_draw_uniform(draw, "u_to_clip");
    if (!draw->subject.body || !camera || strcmp(draw->vertex, "object.vert") != 0)
        return false;
    memcpy(&projection->to_clip, camera->floats, sizeof(mat4s));
    projection->to_clip = glms_mat4_mul(projection->to_clip, draw->subject.body->matrix);
    return true;
}

static vec4s to_clip(const struct projection *projection, vec3s point)
{
    return glms_mat4_mulv(projection->to_clip, glms_vec4(point, 1));
}

/* A body has a margin if a shader moves it, unless the material sets that to nothing. */
static bool may_be_displaced(const struct tp_draw *draw)
{
    bool displaced = draw->subject.body->margin > 0;
    for (const struct tp_material *material = draw->subject.part->surface.material; material;
         material = material->next)
        displaced |= material->has_margin;
    return displaced || (tp_draw_code(draw) && draw->geometry.primitive == TP_PRIMITIVE_POINTS);
}

struct tp_pixel_box tp_draw_reach(const struct tp_draw *draw, const struct tp_target_spec *target)
{
    struct projection projection;
    bool is_known = project(&projection, draw, target) && !may_be_displaced(draw);
    const struct tp_target_spec region = {projection.region[2], projection.region[3]};
    struct tp_pixel_box box =
        is_known ? tp_box_in_pixels(&draw->subject.part->mesh->bounds, &projection.to_clip, &region)
                 : tp_whole_target(&region);
    const int sides[] = {target->width, target->height};
    for (int axis = 0; axis < 2; axis++) {
        box.min[axis] = MIN(MAX(projection.region[axis] + box.min[axis], 0), sides[axis]);
        box.max[axis] =
            MIN(MAX(projection.region[axis] + box.max[axis], box.min[axis]), sides[axis]);
    }
    return box;
}

/* A triangle that is in view, and not culled. */
struct sighted_triangle {
    const struct tp_vertex *corners[3];
    double pixels;      /* its area, or INFINITY if it reaches behind the eye */
    double most_pixels; /* what that would be if all of it were as near as its nearest corner */
};

static bool is_outside(const vec4s clip[3])
{
    for (int axis = 0; axis < 3; axis++) {
        int above = 0;
        int below = 0;
        for (int i = 0; i < 3; i++) {
            above += clip[i].raw[axis] > clip[i].w;
            below += clip[i].raw[axis] < -clip[i].w;
        }
        if (above == 3 || below == 3)
            return true;
    }
    return false;
}

static bool sight(const struct projection *projection, size_t first_index,
                  struct sighted_triangle *triangle)
{
    const struct tp_draw *draw = projection->draw;
    const struct tp_vertex *vertices = draw->geometry.vertices;
    vec4s clip[3];
    double x[3];
    double y[3];
    double w[3];
    for (size_t i = 0; i < 3; i++) {
        triangle->corners[i] = &vertices[draw->geometry.indices[first_index + i]];
        clip[i] = to_clip(projection, triangle->corners[i]->position);
        x[i] = (double)clip[i].x;
        y[i] = (double)clip[i].y;
        w[i] = (double)clip[i].w;
    }
    double turn = x[0] * (y[1] * w[2] - y[2] * w[1]) + x[1] * (y[2] * w[0] - y[0] * w[2]) +
                  x[2] * (y[0] * w[1] - y[1] * w[0]);
    bool faces_eye = (turn > 0) != (draw->state.mirrored != 0);
    if (is_outside(clip) || draw->state.cull == (faces_eye ? TP_CULL_FRONT : TP_CULL_BACK))
        return false;
    double area = fabs(turn) / 8 * projection->region[2] * projection->region[3];
    double nearest = fmin(w[0], fmin(w[1], w[2]));
    triangle->pixels = nearest > 0 ? area / (w[0] * w[1] * w[2]) : HUGE_VAL;
    triangle->most_pixels = nearest > 0 ? area / (nearest * nearest * nearest) : HUGE_VAL;
    return true;
}

static bool project_triangles(struct projection *projection, const struct tp_draw *draw,
                              const struct tp_target_spec *target)
{
    const struct tp_geometry *geometry = &draw->geometry;
    return geometry->layout == &tp_vertex_layout && geometry->indices &&
           geometry->primitive == TP_PRIMITIVE_TRIANGLES && project(projection, draw, target);
}

size_t tp_count_small_triangles(const struct tp_draw *draw, const struct tp_target_spec *target)
{
    struct projection projection;
    if (!project_triangles(&projection, draw, target))
        return 0;
    size_t count = 0;
    struct sighted_triangle triangle;
    for (size_t i = 0; i + 2 < draw->geometry.index_count; i += 3)
        count += sight(&projection, i, &triangle) && triangle.pixels < 1;
    return count;
}

/* How a built-in material lays the picture over the surface. A studio's shader may do anything. */
static bool find_map(const struct tp_draw *draw, const struct tp_picture *picture,
                     struct tp_map *found)
{
    const struct tp_surface *surface = &draw->subject.part->surface;
    *found =
        (struct tp_map){surface->picture, surface->uv_transform, .second_uv = surface->second_uv};
    for (enum tp_map_kind kind = 0; found->picture != picture && kind < TP_MAP_KINDS; kind++) {
        if (!tp_surface_map(surface, kind))
            continue;
        *found = *tp_surface_map(surface, kind);
        if (surface->material)
            found->uv_transform =
                glms_mat3_mul(tp_material_tiling(surface->material), found->uv_transform);
    }
    /* Nobody can choose a pattern's size. */
    bool is_pattern =
        picture == surface->picture && surface->material && surface->material->pattern.enabled;
    return found->picture == picture && !is_pattern && !tp_draw_code(draw);
}

bool tp_measure_mipmaps(const struct tp_draw *draw, const struct tp_target_spec *target,
                        const struct tp_picture *picture, const struct tp_texture *texture,
                        double pixels[TP_MIPMAP_LEVELS])
{
    struct projection projection;
    struct tp_map map;
    if (!project_triangles(&projection, draw, target) || may_be_displaced(draw) ||
        !find_map(draw, picture, &map))
        return false;
    const mat3s *place = &map.uv_transform;
    double texels_a_unit = fabs((double)(place->m00 * place->m11 - place->m01 * place->m10)) *
                           texture->width * texture->height;
    double all_pixels = (double)projection.region[2] * projection.region[3];
    struct sighted_triangle triangle;
    for (size_t i = 0; i + 2 < draw->geometry.index_count; i += 3) {
        if (!sight(&projection, i, &triangle))
            continue;
        vec2s uv[3];
        for (int corner = 0; corner < 3; corner++)
            uv[corner] =
                map.second_uv ? triangle.corners[corner]->uv2 : triangle.corners[corner]->uv;
        float span = glms_vec2_cross(glms_vec2_sub(uv[1], uv[0]), glms_vec2_sub(uv[2], uv[0]));
        double level = log2(fabs((double)span) / 2 * texels_a_unit / triangle.most_pixels) / 2;
        pixels[(int)fmin(fmax(level, 0), TP_MIPMAP_LEVELS - 1)] +=
            fmin(triangle.pixels, all_pixels);
    }
    return true;
}
