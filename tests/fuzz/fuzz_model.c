/* Our readers of models, and the posing of what they accept. A glTF is read whole. Of an OBJ, an
 * MTL or an FBX, it is all but what Assimp reads. */
#include <string.h>

#include "renderer/assets/fbx/fbx.h"
#include "renderer/assets/obj/obj.h"
#include "renderer/assets/pose.h"
#include "tests/fuzz/fuzz.h"

/* So that the limit on a model's memory lies within the fuzzer's. */
static const double already_taken = 0.95 * TP_MAX_WORLD_BYTES;
static const size_t most_posed_pieces = 100;

static void pose(const struct tp_model *model)
{
    bool *shown = memset(tp_alloc(model->nodes.count, sizeof(bool)), true, model->nodes.count);
    int last = (int)model->clips.count - 1;
    struct tp_pose_spec spec = {{{last, last}, {0.3F, 1}, 0.5F}, shown};
    struct tp_pose posed;
    tp_pose_init(&posed, model, &spec, model->key);
    tp_pose_finish(&posed);
    cJSON_Delete(tp_model_to_json(model));
    free(shown);
}

static bool read_fbx(struct tp_import *import, struct tp_error *error)
{
    struct tp_fbx fbx;
    tp_fbx_init(&fbx, import);
    bool read = tp_fbx_read_nodes(&fbx, error) && tp_fbx_read_clips(&fbx, error);
    TP_EACH (object, fbx.objects) {
        if (tp_fbx_is(object->record.name, "Material"))
            tp_fbx_material(&fbx, object, fbx.objects.items, &(unsigned){0});
    }
    tp_fbx_finish(&fbx);
    return read;
}

static bool read_obj(struct tp_import *import, struct tp_error *error)
{
    struct tp_obj_outline outline;
    bool read = tp_obj_outline_init(&outline, import, error);
    tp_obj_outline_finish(&outline);
    return tp_mtl_read(import, "a.mtl", import->file, error) && read;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    bool (*const readers[])(struct tp_import *, struct tp_error *) = {tp_import_gltf, read_fbx,
                                                                      read_obj};
    struct tp_loader loader = {"/nonexistent", &(struct tp_digest_map){0}};
    for (size_t i = 0; i < TP_COUNT(readers); i++) {
        struct tp_error error = {0};
        struct tp_import import = {
            &loader, "models/a", {data, size}, TP_NEW(struct tp_model), .bytes = already_taken};
        if (!readers[i](&import, &error))
            tp_require_clear(&error);
        else if (import.model->pieces.count <= most_posed_pieces)
            pose(import.model);
        tp_import_finish(&import);
    }
    tp_loader_finish(&loader);
    return 0;
}
