/* Joins an OBJ's outline, its materials and the polygons that Assimp reads. */
#include "renderer/assets/obj/obj.h"

#include "common/name_table.h"
#include "renderer/assets/model/assimp.h"

/* Goes on past a missing file, so that a client learns of them all at once. */
static bool read_libraries(struct tp_import *import, const struct tp_strings *names,
                           struct tp_error *error)
{
    bool complete = true;
    TP_EACH (name, *names) {
        struct tp_bytes text;
        if (!tp_import_side_file(import, *name, true, &text, error)) {
            if (error->fault != TP_FAULT_MISSING_FILES)
                return false;
            complete = false;
        } else if (!tp_mtl_read(import, *name, text, error)) {
            return false;
        }
    }
    return complete;
}

static int find_material(struct tp_import *import, struct tp_name_table *known, const char *name)
{
    struct tp_model *model = import->model;
    int index = tp_name_table_add(known, name ? name : "default", (int)model->materials.count);
    if ((size_t)index < model->materials.count)
        return index;
    TP_PUSH(model->materials, tp_mtl_plain_material(tp_import_name(import, name ? name : "default",
                                                                   "material", (size_t)index)));
    if (name && !model->missing.count)
        TP_IGNORE(import, "the material \"%.80s\", which no MTL defines", name);
    return index;
}

static bool add_runs(struct tp_import *import, const struct tp_obj_outline *outline,
                     const struct aiMesh *mesh, struct tp_error *error)
{
    struct tp_model *model = import->model;
    struct tp_name_table known = {0};
    /* Of two materials with one name, the later counts. */
    for (size_t i = model->materials.count; i-- > 0;)
        tp_name_table_add(&known, model->materials.items[i].name, (int)i);
    struct tp_assimp_faces faces = {mesh, .second_uv_set = 1};
    bool added = true;
    for (size_t i = 0; added && i < outline->runs.count; i++) {
        const struct tp_obj_run *run = &outline->runs.items[i];
        int material = find_material(import, &known, run->material);
        size_t geometry = model->geometries.count;
        faces.first += faces.count;
        faces.count = run->faces;
        added = tp_import_charge(import, sizeof(struct tp_model_material), error) &&
                tp_assimp_add_geometries(import, faces, error);
        for (; geometry < model->geometries.count; geometry++)
            TP_PUSH(model->pieces,
                    (struct tp_model_piece){run->node, (int)geometry, material, TP_NONE});
    }
    tp_name_table_finish(&known);
    return added;
}

static bool read_polygons(struct tp_import *import, const struct tp_obj_outline *outline,
                          struct tp_error *error)
{
    const struct aiScene *scene = tp_assimp_read(tp_buffer_bytes(&outline->geometry), "obj", error);
    if (!scene)
        return false;
    size_t faces = 0;
    TP_EACH (run, outline->runs)
        faces += run->faces;
    bool read =
        scene->mNumMeshes == 1 && scene->mMeshes[0]->mNumFaces == faces
            ? add_runs(import, outline, scene->mMeshes[0], error)
            : TP_REJECT(error, "cannot be read as obj: a face has a corner that is no number");
    tp_assimp_release(scene);
    return read;
}

bool tp_import_obj(struct tp_import *import, struct tp_error *error)
{
    struct tp_obj_outline outline;
    bool read = tp_obj_outline_init(&outline, import, error) &&
                read_libraries(import, &outline.libraries, error) &&
                read_polygons(import, &outline, error);
    tp_obj_outline_finish(&outline);
    return read;
}
