/* Draco's decoder, which has only a C++ interface. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

struct tp_draco;

/* NULL if the data is damaged, or claims more than memory holds. */
struct tp_draco *tp_draco_create(const void *data, size_t size);
void tp_draco_destroy(struct tp_draco *draco);

size_t tp_draco_vertex_count(const struct tp_draco *draco);
/* 0 for a point cloud. */
size_t tp_draco_index_count(const struct tp_draco *draco);
void tp_draco_read_indices(const struct tp_draco *draco, uint32_t *indices);

struct tp_draco_attribute {
    uint32_t id;
    unsigned type; /* glTF's componentType */
    size_t components;
};

/* Fills `elements` with one for each vertex, tightly packed. False if there is no such attribute.
 */
bool tp_draco_read(const struct tp_draco *draco, struct tp_draco_attribute wanted, void *elements);

#ifdef __cplusplus
}
#endif
