/* A glTF's JSON, read with its types and ranges checked. */
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "renderer/assets/gltf/gltf.h"

static const struct {
    const char *key;
    const char *extension; /* that holds the list, if the root does not */
} list_places[TP_GLTF_LIST_COUNT] = {
    [TP_GLTF_BUFFERS] = {"buffers"},
    [TP_GLTF_VIEWS] = {"bufferViews"},
    [TP_GLTF_ACCESSORS] = {"accessors"},
    [TP_GLTF_IMAGES] = {"images"},
    [TP_GLTF_SAMPLERS] = {"samplers"},
    [TP_GLTF_TEXTURES] = {"textures"},
    [TP_GLTF_MATERIALS] = {"materials"},
    [TP_GLTF_MESHES] = {"meshes"},
    [TP_GLTF_NODES] = {"nodes"},
    [TP_GLTF_SKINS] = {"skins"},
    [TP_GLTF_CAMERAS] = {"cameras"},
    [TP_GLTF_SCENES] = {"scenes"},
    [TP_GLTF_ANIMATIONS] = {"animations"},
    [TP_GLTF_LIGHTS] = {"lights", "KHR_lights_punctual"},
    [TP_GLTF_VARIANTS] = {"variants", "KHR_materials_variants"},
};

bool tp_gltf_fail(struct tp_gltf *gltf, const struct tp_error *error)
{
    if (!gltf->failed)
        *gltf->error = *error;
    gltf->failed = true;
    return false;
}

/* Leaves in `pointer` the way from `json` down to `place`, if there is one. */
static bool find_place(const cJSON *json, const cJSON *place, struct tp_buffer *pointer)
{
    size_t length = pointer->size;
    int index = 0;
    for (const cJSON *child = json->child; json != place && child; child = child->next, index++) {
        if (child != place && !child->child)
            continue;
        if (child->string)
            tp_buffer_printf(pointer, "/%.80s", child->string);
        else
            tp_buffer_printf(pointer, "/%d", index);
        if (find_place(child, place, pointer))
            return true;
        tp_buffer_truncate(pointer, length);
    }
    return json == place;
}

bool tp_gltf_reject(struct tp_gltf *gltf, const cJSON *place, const char *format, ...)
{
    if (gltf->failed)
        return false;
    char cause[sizeof(gltf->error->detail) / 2];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof(cause), format, arguments);
    va_end(arguments);
    struct tp_buffer pointer = {0};
    find_place(gltf->root, place, &pointer);
    tp_error_set(gltf->error, TP_FAULT_INPUT, "cannot be read at %.200s: %s",
                 pointer.size ? pointer.data : "its top level", cause);
    tp_buffer_finish(&pointer);
    gltf->failed = true;
    return false;
}

bool tp_gltf_charge(struct tp_gltf *gltf, double bytes)
{
    gltf->failed = gltf->failed || !tp_import_charge(gltf->import, bytes, gltf->error);
    return !gltf->failed;
}

/* Exporters write null for what they leave out. */
static const cJSON *given(const cJSON *owner, const char *key)
{
    const cJSON *member = tp_json_member(owner, key);
    return cJSON_IsNull(member) ? NULL : member;
}

bool tp_gltf_require(struct tp_gltf *gltf, const cJSON *owner, const char *key)
{
    return given(owner, key) || tp_gltf_reject(gltf, owner, "`%s` is missing", key);
}

const cJSON *tp_gltf_extension(const cJSON *owner, const char *name)
{
    return given(tp_json_member(owner, "extensions"), name);
}

const cJSON *tp_gltf_members(struct tp_gltf *gltf, const cJSON *owner, const char *key)
{
    const cJSON *member = given(owner, key);
    if (!member || cJSON_IsArray(member))
        return member;
    tp_gltf_reject(gltf, member, "expected a list");
    return NULL;
}

void tp_gltf_index_lists(struct tp_gltf *gltf)
{
    for (int list = 0; list < TP_GLTF_LIST_COUNT; list++) {
        const char *extension = list_places[list].extension;
        const cJSON *members =
            tp_gltf_members(gltf, extension ? tp_gltf_extension(gltf->root, extension) : gltf->root,
                            list_places[list].key);
        size_t count = (size_t)cJSON_GetArraySize(members);
        struct tp_gltf_item *item = tp_arena_alloc(&gltf->import->scratch, count, sizeof(*item));
        gltf->lists[list].items = item;
        gltf->lists[list].count = count;
        const cJSON *member = NULL;
        cJSON_ArrayForEach (member, members) {
            if (!cJSON_IsObject(member))
                tp_gltf_reject(gltf, member, "expected an object");
            item++->json = member;
        }
    }
}

static bool is_whole_below(const cJSON *json, double limit)
{
    double value = cJSON_GetNumberValue(json);
    return value >= 0 && value < limit && value == floor(value);
}

size_t tp_gltf_whole(struct tp_gltf *gltf, const cJSON *owner, const char *key, size_t fallback)
{
    const cJSON *member = given(owner, key);
    if (is_whole_below(member, UINT32_MAX))
        return (size_t)member->valuedouble;
    if (member)
        tp_gltf_reject(gltf, member, "expected a whole number from 0 to %u", UINT32_MAX - 1);
    return fallback;
}

static float as_float(struct tp_gltf *gltf, const cJSON *json, float fallback)
{
    if (fabs(cJSON_GetNumberValue(json)) <= (double)FLT_MAX)
        return (float)json->valuedouble;
    tp_gltf_reject(gltf, json, "expected a finite number");
    return fallback;
}

float tp_gltf_number(struct tp_gltf *gltf, const cJSON *owner, const char *key, float fallback)
{
    const cJSON *member = given(owner, key);
    return member ? as_float(gltf, member, fallback) : fallback;
}

bool tp_gltf_numbers(struct tp_gltf *gltf, const cJSON *owner, const char *key, float *numbers,
                     size_t count)
{
    const cJSON *members = tp_gltf_members(gltf, owner, key);
    if (!members)
        return false;
    if ((size_t)cJSON_GetArraySize(members) != count)
        return tp_gltf_reject(gltf, members, "expected %zu numbers", count);
    const cJSON *member = NULL;
    cJSON_ArrayForEach (member, members)
        *numbers++ = as_float(gltf, member, 0);
    return true;
}

int tp_gltf_choice(struct tp_gltf *gltf, const cJSON *owner, const char *key,
                   const char *const *names)
{
    const cJSON *member = given(owner, key);
    int index = member ? tp_name_index(names, tp_json_text(owner, key)) : 0;
    if (index >= 0)
        return index;
    struct tp_error error;
    tp_reject_name(&error, key, tp_json_text(owner, key), names);
    tp_gltf_reject(gltf, member, "%s", error.detail);
    return 0;
}

struct tp_gltf_item *tp_gltf_item(struct tp_gltf *gltf, const cJSON *index, enum tp_gltf_list list)
{
    size_t count = gltf->lists[list].count;
    if (is_whole_below(index, (double)count))
        return &gltf->lists[list].items[index->valueint];
    if (index && !cJSON_IsNull(index)) {
        tp_gltf_reject(gltf, index, "expected an index into `%s`, of which there are %zu",
                       list_places[list].key, count);
    }
    return NULL;
}

const char *tp_gltf_name(struct tp_gltf *gltf, const struct tp_gltf_item *item,
                         enum tp_gltf_list list, const char *noun)
{
    return tp_import_name(gltf->import, tp_json_text(item->json, "name"), noun,
                          (size_t)tp_gltf_index(gltf, item, list));
}
