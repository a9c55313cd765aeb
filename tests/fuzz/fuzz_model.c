/* The checks that a glTF, GLB or OBJ file passes before Assimp sees it. */
#include "renderer/assets/model/import.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct tp_error error = {0};
    struct tp_model model = {0};
    struct tp_loader loader = {"/nonexistent", &(struct tp_digest_map){0}};
    struct tp_import import = {.loader = &loader,
                               .path = "models/a.gltf",
                               .file = {data, size},
                               .format = size && data[0] == 'g' ? "glb" : "gltf",
                               .is_gltf = true,
                               .model = &model};
    if (!tp_obj_check(&import, &error) || !tp_gltf_check(&import, &error))
        tp_require_clear(&error);
    tp_strings_finish(&model.ignored);
    tp_loader_finish(&loader);
    return 0;
}
