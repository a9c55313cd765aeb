/* Target tiers: what a class of hardware can do. The renderer asks about these capabilities, and
 * never about a tier's name. */
#pragma once

#include "renderer/scene/count.h"
#include "renderer/scene/phone.h"

enum {
    TP_MAX_TIERS = 32,
    TP_MAX_TIER_LIGHTS = 32,
};

enum tp_api {
    TP_API_GLES2,
    TP_API_GLES3,
};

enum tp_precision {
    TP_PRECISION_MEDIUM,
    TP_PRECISION_HIGH,
};

enum tp_target_depth {
    TP_TARGETS_8BIT,
    TP_TARGETS_HALF,
    TP_TARGETS_FLOAT,
};

enum tp_antialiasing {
    TP_ANTIALIASING_NONE,
    TP_ANTIALIASING_FXAA,
    TP_ANTIALIASING_MSAA,
};

enum tp_shadows {
    TP_SHADOWS_NONE,
    TP_SHADOWS_HARD,
    TP_SHADOWS_FILTERED,
};

/* Which of a tier's GPUs have a feature. */
enum tp_prevalence {
    TP_ON_ALL_GPUS,
    TP_ON_SOME_GPUS,
    TP_ON_NO_GPUS,
};

/* In these two, zero is no limit. */
struct tp_tier_limits {
    int texture_size;
    int samplers;
    int varyings;
    int uniform_vectors;
};

struct tp_tier_budgets {
    double counts[TP_COUNT_KINDS];
};

struct tp_tier {
    const char *name;
    const char *extends;
    const char *description;
    enum tp_api api;
    enum tp_precision precision;
    enum tp_target_depth targets;
    enum tp_antialiasing antialiasing;
    int samples;
    enum tp_shadows shadows;
    int shadow_map_size;
    int lights;
    int spot_shadows;
    int map_size;
    float frame_budget_ms;
    struct tp_names gpus;
    struct tp_phone_list phones; /* those, once the tier is resolved */
    enum tp_prevalence fragment_highp;
    enum tp_prevalence derivatives;
    enum tp_prevalence vertex_textures;
    struct tp_tier_limits limits;
    struct tp_tier_budgets budgets;
};

static inline bool tp_tier_runs_on(const struct tp_tier *tier, const struct tp_phone *phone)
{
    return phone->gles3 || tier->api == TP_API_GLES2;
}

/* The longest side that a picture may have, on a device that allows `most`. */
static inline int tp_tier_texture_side(const struct tp_tier *tier, int most)
{
    int own = tier->limits.texture_size;
    return own && own < most ? own : most;
}

struct tp_tiers {
    struct tp_tier *items;
    size_t count, room;
};

extern const struct tp_table tp_tier_table;

/* The built-in tiers, then those of `definitions`: a JSON list, or NULL. A definition with a
 * built-in tier's name takes its place. */
bool tp_tiers_resolve(struct tp_parser *parser, const cJSON *definitions, struct tp_tiers *tiers,
                      struct tp_error *error);
/* Checks a studio's tier file, and resolves the tiers in it. */
bool tp_tiers_from_file(struct tp_parser *parser, const cJSON *file, struct tp_tiers *tiers,
                        struct tp_error *error);
const struct tp_tier *tp_tiers_find(const struct tp_tiers *tiers, const char *name,
                                    struct tp_error *error);
/* In the form that a tier file takes. */
cJSON *tp_tiers_to_json(const struct tp_tiers *tiers);
