#include "renderer/assets/gltf/primitive.h"

#include <stdio.h>
#include <sys/param.h>

enum {
    LONGEST_SEMANTIC = 32,
    MOST_INFLUENCE_SETS = 16,
};

enum tp_gltf_mode tp_gltf_read_mode(struct tp_gltf *gltf, const cJSON *primitive)
{
    size_t mode = tp_gltf_whole(gltf, primitive, "mode", TP_GLTF_TRIANGLES);
    if (mode <= TP_GLTF_TRIANGLE_FAN)
        return (unsigned)mode;
    tp_gltf_reject(gltf, tp_json_member(primitive, "mode"), "expected a mode from 0 to 6");
    return TP_GLTF_POINTS;
}

size_t tp_gltf_count_faces(enum tp_gltf_mode mode, size_t corners)
{
    switch (mode) {
    case TP_GLTF_POINTS:
        return corners;
    case TP_GLTF_LINES:
        return corners / 2;
    case TP_GLTF_LINE_LOOP:
        return corners > 1 ? corners : 0;
    case TP_GLTF_LINE_STRIP:
        return corners - MIN(corners, 1);
    case TP_GLTF_TRIANGLES:
        return corners / 3;
    default:
        return corners - MIN(corners, 2);
    }
}

const cJSON *tp_gltf_numbered(const cJSON *attributes, const char *semantic, size_t set)
{
    char name[LONGEST_SEMANTIC];
    snprintf(name, sizeof(name), "%s_%zu", semantic, set);
    return tp_json_member(attributes, name);
}

size_t tp_gltf_count_influence_sets(const cJSON *attributes)
{
    size_t sets = 0;
    while (sets < MOST_INFLUENCE_SETS && tp_gltf_numbered(attributes, "JOINTS", sets) &&
           tp_gltf_numbered(attributes, "WEIGHTS", sets))
        sets++;
    return sets;
}

size_t tp_gltf_vertex_bytes(const cJSON *primitive)
{
    size_t bytes = sizeof(struct tp_vertex) +
                   tp_gltf_count_influence_sets(tp_json_member(primitive, "attributes")) *
                       sizeof(struct tp_influence);
    const cJSON *target = NULL;
    cJSON_ArrayForEach (target, tp_json_member(primitive, "targets"))
        bytes += MIN((size_t)cJSON_GetArraySize(target), 3) * sizeof(vec3s);
    return bytes;
}

size_t tp_gltf_corner_of(enum tp_gltf_mode mode, size_t face, size_t corner, size_t corners)
{
    switch (mode) {
    case TP_GLTF_LINES:
        return 2 * face + corner;
    case TP_GLTF_TRIANGLES:
        return 3 * face + corner;
    case TP_GLTF_TRIANGLE_STRIP:
        return face + (face % 2 && corner ? 3 - corner : corner);
    case TP_GLTF_TRIANGLE_FAN:
        return corner ? face + corner : 0;
    default:
        return (face + corner) % corners;
    }
}
