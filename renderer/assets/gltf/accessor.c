/* A glTF's typed arrays. */
#include <string.h>

#include "renderer/assets/gltf/gltf.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "elements are read as they are stored");

/* 0 for a type that glTF lacks. */
static size_t component_size(size_t type)
{
    static const uint8_t sizes[] = {1, 1, 2, 2, 0, 4, 4};
    return type >= TP_GLTF_BYTE && type <= TP_GLTF_FLOAT ? sizes[type - TP_GLTF_BYTE] : 0;
}

static size_t element_size(const struct tp_gltf_array *array)
{
    return array->components * component_size(array->type);
}

static bool read_component_type(struct tp_gltf *gltf, struct tp_gltf_array *array)
{
    size_t type = tp_gltf_whole(gltf, array->json, "componentType", 0);
    if (!component_size(type)) {
        tp_gltf_reject(gltf, array->json, "%zu is no `componentType`", type);
        return false;
    }
    array->type = (unsigned)type;
    array->stride = element_size(array);
    return !gltf->failed;
}

bool tp_gltf_describe(struct tp_gltf *gltf, const cJSON *index, size_t least, size_t most,
                      struct tp_gltf_array *array)
{
    static const char *const shapes[] = {"SCALAR", "VEC2", "VEC3", "VEC4", "MAT4", NULL};
    static const size_t components[] = {1, 2, 3, 4, 16};
    const struct tp_gltf_item *accessor = tp_gltf_item(gltf, index, TP_GLTF_ACCESSORS);
    *array = (struct tp_gltf_array){0};
    if (!accessor)
        return tp_gltf_reject(gltf, index, "expected an accessor's index");
    const cJSON *json = accessor->json;
    int shape = tp_name_index(shapes, tp_json_text(json, "type"));
    if (shape < 0 || components[shape] < least || components[shape] > most) {
        return tp_gltf_reject(gltf, index,
                              "accessor %d has the `type` \"%.20s\", which is wrong here",
                              index->valueint, tp_json_text(json, "type"));
    }
    *array = (struct tp_gltf_array){json, .count = tp_gltf_whole(gltf, json, "count", 0),
                                    .components = components[shape],
                                    .normalized = tp_json_flag(json, "normalized")};
    return tp_gltf_require(gltf, json, "count") && read_component_type(gltf, array);
}

/* Points `array` into the view that `owner` names. */
static bool locate(struct tp_gltf *gltf, const cJSON *owner, struct tp_gltf_array *array)
{
    struct tp_gltf_item *view = TP_GLTF_REQUIRED(gltf, owner, "bufferView", TP_GLTF_VIEWS);
    struct tp_bytes bytes;
    if (!tp_gltf_view(gltf, view, &bytes))
        return false;
    size_t size = element_size(array);
    size_t offset = tp_gltf_whole(gltf, owner, "byteOffset", 0);
    size_t stride = tp_gltf_whole(gltf, view->json, "byteStride", 0);
    array->stride = stride ? stride : size;
    if (array->stride < size)
        return tp_gltf_reject(gltf, view->json, "its `byteStride` is less than an element's size");
    size_t end = offset + (array->count ? (array->count - 1) * array->stride + size : 0);
    if (end > bytes.size) {
        return tp_gltf_reject(gltf, owner,
                              "its %zu elements end at byte %zu of a view that has %zu",
                              array->count, end, bytes.size);
    }
    array->data = (const uint8_t *)bytes.data + offset;
    return !gltf->failed;
}

static bool apply_sparse(struct tp_gltf *gltf, const cJSON *sparse,
                         const struct tp_gltf_array *array, uint8_t *dense)
{
    struct tp_gltf_array values = *array;
    struct tp_gltf_array indices = {tp_json_member(sparse, "indices"), .components = 1};
    values.count = indices.count = tp_gltf_whole(gltf, sparse, "count", 0);
    if (!tp_gltf_require(gltf, sparse, "indices") || !tp_gltf_require(gltf, sparse, "values") ||
        !read_component_type(gltf, &indices) || !tp_gltf_check_unsigned(gltf, &indices) ||
        !locate(gltf, indices.json, &indices) ||
        !locate(gltf, tp_json_member(sparse, "values"), &values))
        return false;
    if (indices.count > array->count)
        return tp_gltf_reject(gltf, sparse, "it has more elements than its accessor");
    size_t size = element_size(array);
    for (size_t i = 0; i < indices.count; i++) {
        size_t index = tp_gltf_unsigned(&indices, i);
        if (index >= array->count) {
            return tp_gltf_reject(gltf, indices.json,
                                  "element %zu is %zu, and the accessor has %zu", i, index,
                                  array->count);
        }
        memcpy(dense + index * size, values.data + i * values.stride, size);
    }
    return true;
}

bool tp_gltf_array(struct tp_gltf *gltf, const cJSON *index, size_t least, size_t most,
                   struct tp_gltf_array *array)
{
    if (!tp_gltf_describe(gltf, index, least, most, array))
        return false;
    struct tp_gltf_item *accessor = tp_gltf_item(gltf, index, TP_GLTF_ACCESSORS);
    const cJSON *sparse = tp_json_member(array->json, "sparse");
    if (tp_json_member(array->json, "bufferView") && !locate(gltf, array->json, array))
        return false;
    if (array->data && !sparse)
        return true;
    size_t size = element_size(array);
    if (!accessor->accessor.dense) {
        if (!tp_gltf_charge(gltf, (double)(array->count * size)))
            return false;
        uint8_t *dense = tp_arena_alloc(&gltf->import->scratch, array->count, size);
        for (size_t i = 0; array->data && i < array->count; i++)
            memcpy(dense + i * size, array->data + i * array->stride, size);
        if (sparse && !apply_sparse(gltf, sparse, array, dense))
            return false;
        accessor->accessor.dense = dense;
    }
    array->data = accessor->accessor.dense;
    array->stride = size;
    return true;
}

bool tp_gltf_check_unsigned(struct tp_gltf *gltf, const struct tp_gltf_array *array)
{
    return array->type == TP_GLTF_UNSIGNED_BYTE || array->type == TP_GLTF_UNSIGNED_SHORT ||
           array->type == TP_GLTF_UNSIGNED_INT ||
           tp_gltf_reject(gltf, array->json, "it holds indices, which must be unsigned integers");
}

/* A view need not be aligned in memory. */
#define LOAD(type, at) (*(const type *)memcpy(&(type){0}, at, sizeof(type)))

static uint32_t load_unsigned(const uint8_t *at, enum tp_gltf_component type)
{
    if (type == TP_GLTF_UNSIGNED_INT)
        return LOAD(uint32_t, at);
    return type == TP_GLTF_UNSIGNED_SHORT ? LOAD(uint16_t, at) : *at;
}

uint32_t tp_gltf_unsigned(const struct tp_gltf_array *array, size_t index)
{
    return load_unsigned(array->data + index * array->stride, array->type);
}

void tp_gltf_element(const struct tp_gltf_array *array, size_t index, float *components)
{
    static const float largest[] = {INT8_MAX,   UINT8_MAX, INT16_MAX,
                                    UINT16_MAX, 0,         (float)UINT32_MAX};
    const uint8_t *at = array->data + index * array->stride;
    if (array->type == TP_GLTF_FLOAT) {
        for (size_t i = 0; i < array->components; i++)
            components[i] = LOAD(float, at + i * sizeof(float));
        return;
    }
    for (size_t i = 0; i < array->components; i++, at += component_size(array->type)) {
        float value = array->type == TP_GLTF_BYTE    ? (float)LOAD(int8_t, at)
                      : array->type == TP_GLTF_SHORT ? (float)LOAD(int16_t, at)
                                                     : (float)load_unsigned(at, array->type);
        components[i] =
            array->normalized ? glm_max(value / largest[array->type - TP_GLTF_BYTE], -1) : value;
    }
}

const float *tp_gltf_floats(struct tp_gltf *gltf, const cJSON *index, size_t components,
                            size_t *count)
{
    struct tp_gltf_array array;
    if (!tp_gltf_array(gltf, index, components, components, &array))
        return NULL;
    struct tp_gltf_item *accessor = tp_gltf_item(gltf, index, TP_GLTF_ACCESSORS);
    *count = array.count;
    if (accessor->accessor.floats)
        return accessor->accessor.floats;
    if (!tp_gltf_charge(gltf, (double)(array.count * components * sizeof(float))))
        return NULL;
    float *floats = tp_arena_alloc(&gltf->model->arena, array.count * components, sizeof(float));
    for (size_t i = 0; i < array.count; i++)
        tp_gltf_element(&array, i, &floats[i * components]);
    for (size_t i = 0; i < array.count * components; i++) {
        if (!isfinite(floats[i])) {
            tp_gltf_reject(gltf, array.json, "element %zu is infinite or not a number",
                           i / components);
            return NULL;
        }
    }
    return accessor->accessor.floats = floats;
}
