#include "renderer/scene/tier.h"

#include <string.h>
#include <strings.h>
#include <sys/param.h>

#include "common/json.h"

enum {
    TIER_FILE_VERSION = 1,
    LONGEST_TIER_NAME = 40,
    MID = 1, /* among those that are built in */
};

#define MIB (1024.0 * 1024)

static const char *old_phones[] = {"mali-450", "adreno-306", "videocore-4"};
static const char *current_phones[] = {"mali-g52", "mali-g57", "adreno-630", "videocore-6"};

static const struct tp_tier built_in[] = {
    {
        .name = "low",
        .description = "Old phones",
        .api = TP_API_GLES2,
        .precision = TP_PRECISION_MEDIUM,
        .targets = TP_TARGETS_8BIT,
        .antialiasing = TP_ANTIALIASING_NONE,
        .samples = 4,
        .shadows = TP_SHADOWS_NONE,
        .shadow_map_size = 512,
        .lights = 4,
        .map_size = 256,
        .frame_budget_ms = 33,
        .gpus = {old_phones, TP_COUNT(old_phones)},
        .fragment_highp = TP_ON_SOME_GPUS,
        .derivatives = TP_ON_SOME_GPUS,
        .vertex_textures = TP_ON_SOME_GPUS,
        .limits = {.texture_size = 2048, .samplers = 16, .varyings = 8, .uniform_vectors = 296},
        .budgets = {{[TP_DRAWS] = 200, [TP_TRIANGLES] = 200e3, [TP_TEXTURE_BYTES] = 64 * MIB}},
    },
    {
        .name = "mid",
        .description = "Current phones",
        .api = TP_API_GLES3,
        .precision = TP_PRECISION_MEDIUM,
        .targets = TP_TARGETS_HALF,
        .antialiasing = TP_ANTIALIASING_FXAA,
        .samples = 4,
        .shadows = TP_SHADOWS_HARD,
        .shadow_map_size = 1024,
        .lights = 8,
        .map_size = 512,
        .frame_budget_ms = 16.5F,
        .gpus = {current_phones, TP_COUNT(current_phones)},
        .limits = {.texture_size = 4096, .samplers = 16, .varyings = 16, .uniform_vectors = 4088},
        .budgets = {{[TP_DRAWS] = 1000, [TP_TRIANGLES] = 1e6, [TP_TEXTURE_BYTES] = 256 * MIB}},
    },
    {
        .name = "high",
        .description = "Desktop and console",
        .api = TP_API_GLES3,
        .precision = TP_PRECISION_HIGH,
        .targets = TP_TARGETS_FLOAT,
        .antialiasing = TP_ANTIALIASING_MSAA,
        .samples = 4,
        .shadows = TP_SHADOWS_FILTERED,
        .shadow_map_size = 2048,
        .lights = 32,
        .spot_shadows = 4,
        .map_size = 1024,
        .frame_budget_ms = 8.25F,
        .budgets = {{[TP_DRAWS] = 10000, [TP_TRIANGLES] = 10e6, [TP_TEXTURE_BYTES] = 2048 * MIB}},
    },
};

/* A tier's name becomes a folder of goldens. */
static bool check_name(void *object, struct tp_error *error)
{
    const char *name = ((const struct tp_tier *)object)->name;
    size_t length = name ? strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789-_"
                                        "ABCDEFGHIJKLMNOPQRSTUVWXYZ")
                         : 0;
    if (!length || name[length] || length > LONGEST_TIER_NAME)
        return TP_REJECT_AT(error, "/name", "a tier needs a name of letters, digits, - and _");
    return true;
}

#define TP_OWNER struct tp_tier_limits
static const struct tp_field limit_fields[] = {
    TP_FIELD(texture_size, NULL,
             "Texels a side. A larger picture is scaled down, and a target of a larger `size` is "
             "refused.",
             TP_RANGE(0, 65536)),
    TP_FIELD(samplers, NULL, "That one program reads.", TP_RANGE(0, 1024)),
    TP_FIELD(varyings, NULL, "Vectors that pass from a vertex shader to its fragment shader.",
             TP_RANGE(0, 1024)),
    TP_FIELD(uniform_vectors, NULL, "That one program reads, in its two stages together.",
             TP_RANGE(0, 65536)),
    {0},
};
static const struct tp_table limit_table = TP_TABLE("limits", limit_fields, NULL);
#undef TP_OWNER

#define TP_OWNER struct tp_tier_budgets
/* Versions of clang-format disagree about a macro that is a list in braces. */
/* clang-format off */
#define BUDGET(title, count, text)                                                          \
    {.name = (title), .type = TP_FIELD_DOUBLE, .offset = offsetof(TP_OWNER, counts[count]), \
     .help = (text), TP_RANGE(0, 1e15)}
/* clang-format on */
static const struct tp_field budget_fields[] = {
    BUDGET("draws", TP_DRAWS, "In all of a frame's passes."),
    BUDGET("triangles", TP_TRIANGLES, "Likewise."),
    BUDGET("vertices", TP_VERTICES, "Likewise."),
    BUDGET("fragments", TP_FRAGMENTS, "That pass the depth test."),
    BUDGET("small_triangles", TP_SMALL_TRIANGLES, "That cover less than a pixel."),
    BUDGET("program_changes", TP_PROGRAM_CHANGES, "From one draw to the next."),
    BUDGET("texture_changes", TP_TEXTURE_CHANGES, "Likewise."),
    BUDGET("loaded_bytes", TP_LOADED_BYTES, "From targets into a tiled GPU's tiles."),
    BUDGET("stored_bytes", TP_STORED_BYTES, "From its tiles into targets."),
    BUDGET("texture_bytes", TP_TEXTURE_BYTES, "Of the frame's pictures, with their mipmaps."),
    BUDGET("mesh_bytes", TP_MESH_BYTES, "Of its vertices and indices."),
    BUDGET("target_bytes", TP_TARGET_BYTES, "Of its render targets."),
    {0},
};
static const struct tp_table budget_table = TP_TABLE("budgets", budget_fields, NULL);
#undef TP_OWNER

#define TP_OWNER struct tp_tier
#define PREVALENCE TP_CHOICES("all", "some", "none")
static const struct tp_field tier_fields[] = {
    TP_FIELD(name, NULL, "Up to 40 letters, digits, `-` and `_`. Required."),
    TP_FIELD(extends, NULL,
             "The tier that gives what this one leaves out. By default the built-in tier of the "
             "same name, or else `high`."),
    TP_FIELD(description, NULL, "The hardware that it stands for."),
    TP_FIELD(api, NULL, "The calls and the shading language used.", TP_CHOICES("gles2", "gles3")),
    TP_FIELD(precision, NULL, "Of fragment shaders. Depth and coordinates are highp on all tiers.",
             TP_CHOICES("mediump", "highp")),
    TP_FIELD(targets, NULL,
             "The deepest format that a target may have. `hdr` and post passes take up to `half`.",
             TP_CHOICES("8bit", "half", "float")),
    TP_FIELD(antialiasing, NULL, "How edges are smoothed.", TP_CHOICES("none", "fxaa", "msaa")),
    TP_FIELD(samples, NULL, "For `msaa`.", TP_RANGE(2, 16)),
    TP_FIELD(shadows, NULL, "The sun's shadows.", TP_CHOICES("none", "hard", "filtered")),
    TP_FIELD(shadow_map_size, NULL, "Texels a side.", TP_RANGE(64, 4096)),
    TP_FIELD(lights, NULL, "The most point and spot lights on one object.",
             TP_RANGE(0, TP_MAX_TIER_LIGHTS)),
    TP_FIELD(spot_shadows, NULL,
             "How many spot lights cast shadows. It takes `gles3`, and `shadows`.", TP_RANGE(0, 4)),
    TP_FIELD(map_size, NULL, "The most texels a side in one of an effect's whole maps.",
             TP_RANGE(64, 4096)),
    TP_FIELD(frame_budget_ms, NULL, "What a frame may cost on such hardware.", TP_RANGE(0.01, 1e5)),
    TP_FIELD(gpus, NULL, "The phone GPUs that `tidepool cost` compiles its programs for."),
    TP_FIELD(fragment_highp, NULL,
             "Which of its GPUs have `highp` in fragment shaders. With `some`, a shader must link "
             "without it; with `none`, frames are drawn without it too.",
             PREVALENCE),
    TP_FIELD(derivatives, NULL,
             "Which have `dFdx`, `dFdy` and `fwidth`. A shader that uses them gets a warning with "
             "`some`, and is refused with `none`.",
             PREVALENCE),
    TP_FIELD(vertex_textures, NULL, "Which can read a texture in a vertex shader, likewise.",
             PREVALENCE),
    TP_OBJECT(limits, limit_table, "What its GPUs can't go past. 0 is no limit."),
    TP_OBJECT(budgets, budget_table, "What `tidepool cost` holds a frame to. 0 is no limit."),
    {0},
};
const struct tp_table tp_tier_table = TP_TABLE("tier", tier_fields, check_name);
#undef TP_OWNER

struct tier_file {
    int version;
    struct tp_tiers tiers;
};

#define TP_OWNER struct tier_file
static const struct tp_field file_fields[] = {
    TP_FIELD(version, "1", "The format's version.", TP_RANGE(1, TIER_FILE_VERSION)),
    TP_LIST(tiers, tp_tier_table, TP_MAX_TIERS, "The studio's tiers."),
    {0},
};
static const struct tp_table file_table = TP_TABLE("tier_file", file_fields, NULL);

static struct tp_tier *lookup(const struct tp_tiers *tiers, const char *name)
{
    TP_EACH (tier, *tiers) {
        if (strcasecmp(tier->name, name) == 0)
            return tier;
    }
    return NULL;
}

const struct tp_tier *tp_tiers_find(const struct tp_tiers *tiers, const char *name,
                                    struct tp_error *error)
{
    const struct tp_tier *tier = lookup(tiers, name);
    if (!tier) {
        const char *names[TP_COUNT(built_in) + TP_MAX_TIERS + 1] = {0};
        for (size_t i = 0; i < tiers->count; i++)
            names[i] = tiers->items[i].name;
        tp_reject_name(error, "tier", name, names);
    }
    return tier;
}

static bool find_phones(struct tp_tier *tier, struct tp_error *error)
{
    tier->phones.count = 0;
    TP_EACH (id, tier->gpus) {
        if (!tp_phone_list_add(&tier->phones, *id, error)) {
            tp_error_locate(error, "/gpus/%td", id - tier->gpus.items);
            return false;
        }
    }
    return true;
}

static bool settle_gpus(struct tp_parser *parser, struct tp_tier *tier, bool given,
                        struct tp_error *error)
{
    if (!find_phones(tier, error))
        return false;
    tier->gpus = (struct tp_names){tp_arena_alloc(&parser->arena, TP_PHONE_COUNT, sizeof(char *))};
    for (size_t i = 0; i < tier->phones.count; i++) {
        const struct tp_phone *phone = tier->phones.items[i];
        if (tp_tier_runs_on(tier, phone))
            tier->gpus.items[tier->gpus.count++] = phone->id;
        else if (given)
            return TP_REJECT_AT(error, "/gpus", "%s has only gles2", phone->id);
    }
    return find_phones(tier, error);
}

/* What a tier inherits gives way to what it asks for. Only two things that it says itself clash. */
static bool settle(struct tp_parser *parser, const cJSON *definition, bool was_gles2,
                   struct tp_tier *tier, struct tp_error *error)
{
    if (tier->api == TP_API_GLES3 || tier->precision == TP_PRECISION_HIGH) {
        if (tier->fragment_highp && tp_json_member(definition, "fragment_highp"))
            return TP_REJECT_AT(error, "/fragment_highp", "gles3 and highp both take \"all\"");
        tier->fragment_highp = TP_ON_ALL_GPUS;
    }
    if (tier->api == TP_API_GLES3) {
        if (tier->derivatives && tp_json_member(definition, "derivatives"))
            return TP_REJECT_AT(error, "/derivatives", "gles3 takes \"all\"");
        if (tier->vertex_textures && tp_json_member(definition, "vertex_textures"))
            return TP_REJECT_AT(error, "/vertex_textures", "gles3 takes \"all\"");
        tier->derivatives = tier->vertex_textures = TP_ON_ALL_GPUS;
        if (was_gles2 && !tp_json_member(definition, "limits"))
            tier->limits = built_in[MID].limits;
    }
    int largest = MAX(tier->map_size, tier->shadows ? tier->shadow_map_size : 0);
    if (tier->limits.texture_size && tier->limits.texture_size < largest) {
        if (tp_json_member(tp_json_member(definition, "limits"), "texture_size"))
            return TP_REJECT_AT(error, "/limits/texture_size",
                                "the tier's own maps have %d texels a side", largest);
        tier->limits.texture_size = largest;
    }
    return settle_gpus(parser, tier, tp_json_member(definition, "gpus"), error);
}

static bool define(struct tp_parser *parser, const cJSON *definition, struct tp_tiers *tiers,
                   struct tp_error *error)
{
    struct tp_tier *replaced = lookup(tiers, tp_json_text(definition, "name"));
    const char *base_name = tp_json_text(definition, "extends");
    if (!base_name[0])
        base_name = replaced ? replaced->name : "high";
    const struct tp_tier *base = tp_tiers_find(tiers, base_name, error);
    if (!base) {
        tp_error_locate(error, "/extends");
        return false;
    }

    struct tp_tier tier = *base;
    tier.description = NULL;
    if (!tp_parse_over(parser, &tp_tier_table, definition, &tier, error))
        return false;
    if (tier.api == TP_API_GLES2 &&
        (tier.antialiasing == TP_ANTIALIASING_MSAA || tier.targets != TP_TARGETS_8BIT)) {
        return TP_REJECT_AT(error, "/api",
                            "gles2 has neither MSAA nor half-float targets; extend \"low\", or set "
                            "`antialiasing` and `targets`");
    }
    if (!settle(parser, definition, base->api == TP_API_GLES2, &tier, error))
        return false;
    *(replaced ? replaced : &tiers->items[tiers->count++]) = tier;
    return true;
}

bool tp_tiers_resolve(struct tp_parser *parser, const cJSON *definitions, struct tp_tiers *tiers,
                      struct tp_error *error)
{
    size_t most = TP_COUNT(built_in) + (size_t)cJSON_GetArraySize(definitions);
    tiers->items = tp_arena_alloc(&parser->arena, most, sizeof(*tiers->items));
    tiers->count = TP_COUNT(built_in);
    memcpy(tiers->items, built_in, sizeof(built_in));
    TP_EACH (tier, *tiers)
        find_phones(tier, error);
    int index = 0;
    const cJSON *definition = NULL;
    cJSON_ArrayForEach (definition, definitions) {
        if (!define(parser, definition, tiers, error)) {
            tp_error_locate(error, "/tiers/%d", index);
            return false;
        }
        index++;
    }
    return true;
}

bool tp_tiers_from_file(struct tp_parser *parser, const cJSON *file, struct tp_tiers *tiers,
                        struct tp_error *error)
{
    struct tier_file parsed;
    return tp_parse(parser, &file_table, file, &parsed, error) &&
           tp_tiers_resolve(parser, tp_json_member(file, "tiers"), tiers, error);
}

static cJSON *names_to_json(const struct tp_names *names)
{
    cJSON *list = cJSON_CreateArray();
    TP_EACH (name, *names)
        cJSON_AddItemToArray(list, tp_json_create_text(*name));
    return list;
}

static cJSON *object_to_json(const struct tp_table *table, const void *object);

static void add_field(cJSON *json, const struct tp_field *field, const void *member)
{
    if (field->type == TP_FIELD_OBJECT)
        cJSON_AddItemToObject(json, field->name, object_to_json(field->table, member));
    else if (field->type == TP_FIELD_NAMES)
        cJSON_AddItemToObject(json, field->name, names_to_json(member));
    else if (field->type == TP_FIELD_DOUBLE)
        cJSON_AddNumberToObject(json, field->name, *(const double *)member);
    else if (field->type == TP_FIELD_CHOICE)
        tp_json_add_text(json, field->name, field->choices[*(const unsigned *)member]);
    else if (field->type == TP_FIELD_INT)
        cJSON_AddNumberToObject(json, field->name, *(const int *)member);
    else if (field->type == TP_FIELD_FLOAT)
        tp_json_add_rounded(json, field->name, (double)*(const float *)member, 3);
    else if (*(const char *const *)member)
        tp_json_add_text(json, field->name, *(const char *const *)member);
}

static cJSON *object_to_json(const struct tp_table *table, const void *object)
{
    cJSON *json = cJSON_CreateObject();
    for (const struct tp_field *field = table->fields; field->name; field++)
        add_field(json, field, (const char *)object + field->offset);
    return json;
}

cJSON *tp_tiers_to_json(const struct tp_tiers *tiers)
{
    cJSON *file = cJSON_CreateObject();
    cJSON_AddNumberToObject(file, "version", TIER_FILE_VERSION);
    cJSON *list = cJSON_AddArrayToObject(file, "tiers");
    TP_EACH (tier, *tiers)
        cJSON_AddItemToArray(list, object_to_json(&tp_tier_table, tier));
    return file;
}
