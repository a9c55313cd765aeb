/* Assimp, which reads the polygons of OBJ and FBX files. */
#pragma once

#include <assimp/cimport.h>
#include <assimp/scene.h>

#include "renderer/assets/model/import.h"

/* Assimp sees these bytes and no other file. */
const struct aiScene *tp_assimp_read(struct tp_bytes file, const char *format,
                                     struct tp_error *error);
void tp_assimp_release(const struct aiScene *scene);
void tp_assimp_name_material(const struct aiMaterial *material, struct aiString *name);

struct tp_assimp_faces {
    const struct aiMesh *mesh;
    size_t first;
    size_t count;
    unsigned second_uv_set;
};

/* Adds to the model a geometry for each kind of primitive among the faces. Its joints are the
 * mesh's bones, and its morph targets the mesh's own. */
bool tp_assimp_add_geometries(struct tp_import *import, struct tp_assimp_faces faces,
                              struct tp_error *error);

/* A map's transform, from a scale and an offset that are for a V that points up. */
static inline mat3s tp_assimp_uv_transform(vec2s scale, vec2s offset)
{
    return (mat3s){{{scale.x, 0, 0}, {0, scale.y, 0}, {offset.x, 1 - scale.y - offset.y, 1}}};
}
