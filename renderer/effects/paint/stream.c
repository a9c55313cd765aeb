#include "renderer/effects/paint/shapes.h"
#include "renderer/effects/paint/spray.h"
#include "renderer/effects/paint/texture.h"

enum {
    SIDES = 14,
    RINGS_A_SECOND = 150, /* of the water's age */
    TAPERED_RINGS = 3
};

/* In shot radii. */
static const float TILE_LENGTH = 14;
static const float FULL_WAVES = 30; /* from the muzzle, where waves and width stop growing */
static const float MUZZLE_WIDTH = 0.6F;
static const float FULL_WIDTH = 1.35F;

static const double WAVE_FLOW = 0.9; /* against the caustics' */

struct node {
    vec3s position;
    float distance; /* flown, in shot radii */
};

struct spine {
    struct node *items;
    size_t count, room;
};

/* Water follows the shot that left just before it, and is gone once it has flown as long. */
static bool is_aloft(const struct tp_spraying *job, double left)
{
    size_t fired = tp_shots_until(job->log, left);
    if (!fired || !tp_gun_is_firing(job->gun, left))
        return false;
    const struct tp_shot *shot = &job->log->shots.items[fired - 1];
    return job->time - left <= shot->landed - shot->fired + 1.0 / RINGS_A_SECOND;
}

/* The slime texture's albedo, filtered, from -1 to 1. */
static float wave_at(const struct tp_image *slime, vec2s uv)
{
    float x = tp_phase((double)uv.x) * (float)slime->width;
    float y = tp_phase((double)uv.y) * (float)slime->height;
    float sum = 0;
    for (int i = 0; i < 4; i++) {
        int right = i % 2;
        int down = i / 2;
        float weight = fabsf(floorf(x) + (float)!right - x) * fabsf(floorf(y) + (float)!down - y);
        const uint8_t *texel =
            tp_image_at(slime, ((int)x + right) % slime->width, ((int)y + down) % slime->height);
        sum += weight * (float)texel[TP_SLIME_ALBEDO];
    }
    return 2 * sum / UINT8_MAX - 1;
}

static void add_tube(const struct tp_spraying *job, const struct spine *spine, struct tp_mesh *mesh)
{
    const struct tp_gun *gun = job->gun;
    float flow = tp_phase(job->time * (double)gun->stream.flow * WAVE_FLOW);
    vec3s aside = {0};
    for (size_t i = 0; i < spine->count; i++) {
        const struct node *node = &spine->items[i];
        size_t remaining = spine->count - 1 - i;
        vec3s ahead = glms_vec3_normalize(glms_vec3_sub(spine->items[i + (remaining > 0)].position,
                                                        spine->items[i - (i > 0)].position));
        /* Each ring takes its bearings from the last, so that the tube does not twist. */
        aside = i ? glms_vec3_normalize(tp_vec3_step(aside, ahead, -glms_vec3_dot(aside, ahead)))
                  : tp_frame_about(ahead, 0).col[0];
        vec3s above = glms_vec3_cross(aside, ahead);
        float grown = glm_min(node->distance / FULL_WAVES, 1);
        bool at_muzzle = spine->items[0].distance == 0;
        float to_end = (float)(at_muzzle || remaining < i ? remaining : i) / TAPERED_RINGS;
        float width = gun->shot_radius * glm_lerp(MUZZLE_WIDTH, FULL_WIDTH, grown) *
                      sqrtf(glm_min(to_end, 1));
        for (int side = 0; side <= SIDES; side++) {
            vec2s uv = tp_vec2((float)side / SIDES, node->distance / TILE_LENGTH);
            float angle = TP_TAU_F * (float)(side % SIDES) / SIDES;
            vec2s round = tp_vec2(cosf(angle), sinf(angle));
            float wave =
                wave_at(job->slime, tp_vec2(0.07F * round.x, uv.y + 0.07F * round.y - flow));
            float radius = width * glm_max(1 + gun->stream.waves * grown * wave, 0.15F);
            vec3s position = tp_vec3_step(tp_vec3_step(node->position, aside, radius * round.x),
                                          above, radius * round.y);
            tp_add_colored_vertex(mesh, position, uv, gun->stream.color);
        }
    }
    tp_rings_close(mesh, (struct tp_rings){(int)spine->count, SIDES});
}

/* Each ring is the water that left the muzzle at one earlier moment, on that moment's arc. */
void tp_spray_add_stream(const struct tp_spraying *spraying, struct tp_mesh *mesh)
{
    const struct tp_gun *gun = spraying->gun;
    int rings = gun->kind == TP_GUN_WATER ? TP_LONGEST_FLIGHT * RINGS_A_SECOND : 0;
    struct spine spine = {0};
    for (int i = 0; i <= rings; i++) {
        float age = (float)i / RINGS_A_SECOND;
        double left = spraying->time - (double)age;
        if (i < rings && is_aloft(spraying, left)) {
            struct tp_arc arc = tp_gun_aim(spraying->scene, gun, left);
            TP_PUSH(spine, (struct node){tp_arc_at(&arc, spraying->scene->gravity, age),
                                         age * gun->speed / gun->shot_radius});
            continue;
        }
        if (spine.count > 1)
            add_tube(spraying, &spine, mesh);
        spine.count = 0;
    }
    free(spine.items);
}
