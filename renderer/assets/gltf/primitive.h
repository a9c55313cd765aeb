/* What a primitive's JSON says of it, before any of its data is read. */
#pragma once

#include "renderer/assets/gltf/gltf.h"

enum tp_gltf_mode {
    TP_GLTF_POINTS,
    TP_GLTF_LINES,
    TP_GLTF_LINE_LOOP,
    TP_GLTF_LINE_STRIP,
    TP_GLTF_TRIANGLES,
    TP_GLTF_TRIANGLE_STRIP,
    TP_GLTF_TRIANGLE_FAN,
};

enum tp_gltf_mode tp_gltf_read_mode(struct tp_gltf *gltf, const cJSON *primitive);
/* The triangles, lines or points that so many corners make. */
size_t tp_gltf_count_faces(enum tp_gltf_mode mode, size_t corners);
/* An attribute such as TEXCOORD_1, or NULL. */
const cJSON *tp_gltf_numbered(const cJSON *attributes, const char *semantic, size_t set);
size_t tp_gltf_count_influence_sets(const cJSON *attributes);
/* The memory that each of a primitive's vertices takes. */
size_t tp_gltf_vertex_bytes(const cJSON *primitive);
/* Which of the file's corners is this one of that face. */
size_t tp_gltf_corner_of(enum tp_gltf_mode mode, size_t face, size_t corner, size_t corners);
