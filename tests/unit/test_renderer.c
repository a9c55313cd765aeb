/* The whole renderer in one process. A daemon kills its workers, so this is where LeakSanitizer
 * sees the renderer end. */
#include "common/file.h"
#include "common/json.h"
#include "renderer/renderer.h"
#include "tests/unit/support.h"

static const struct {
    const char *name;
    const char *text;
} files[] = {
    {"sail.obj", "mtllib sail.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl cloth\nf 1 2 3\n"},
    {"sail.mtl", "newmtl cloth\nKd 1 0 0\n"},
    {"torn.obj", "v 0 0 0\nf 1 2 3\n"},
    {"bare.obj", "mtllib absent.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"},
    {"text.png", "not a picture"},
};

/* clang-format off */
static const char every_effect[] = TP_JSON({
    "size": [48, 32], "time": 1, "sky": true, "camera": {"position": [1, 5, 8]},
    "tiers": [{"name": "high", "map_size": 128, "shadow_map_size": 128}],
    "objects": [{"shape": "terrain", "scale": [8, 1, 8], "paintable": true, "terrain": {"resolution": 8}},
                {"model": "sail.obj", "position": [3, -0.2, 0], "bob": true},
                {"material": {"color": "#ffffff80", "pattern": true}}],
    "water": [{"caustics": true, "refraction": true}], "strokes": [{"position": [0, 0.5, 0]}],
    "slimes": [{"position": [0, 1.5, 0]}], "guns": [{}, {"kind": "water"}],
    "post": [{"source": "void mainImage(out vec4 c, vec2 p) { c = texture(iChannel0, p / iResolution.xy); }"}]
});

static const struct {
    const char *scene;
    const char *cause;
} refusals[] = {
    {TP_JSON({"objects": [{"shap": "box"}]}), "unknown field"},
    {TP_JSON({"objects": [{"model": "torn.obj"}]}), "cannot be read"},
    {TP_JSON({"objects": [{"model": "bare.obj"}]}), "absent.mtl"},
    {TP_JSON({"objects": [{"material": {"texture": "text.png"}}]}), "not a PNG"},
    {TP_JSON({"water": [{}], "camera": {"position": [0, 0, 0]}}), "own target"},
    {TP_JSON({"water": [{}], "slimes": [{}], "time": 601}), "simulated"},
    {TP_JSON({"size": [8, 8], "post": [{"source": "oops"}]}), "compile"},
};
/* clang-format on */

static cJSON *store_files(const char *folder)
{
    cJSON *assets = cJSON_CreateObject();
    for (size_t i = 0; i < TP_COUNT(files); i++) {
        struct tp_error error;
        struct tp_digest digest = tp_digest_of(tp_test_bytes(files[i].text));
        char *path = tp_format("%s/%s", folder, tp_digest_format(&digest).hex);
        assert_true(tp_file_write(path, tp_test_bytes(files[i].text), &error));
        tp_json_add_text(assets, files[i].name, tp_path_name(path));
        free(path);
    }
    return assets;
}

/* Requires a refusal that names `cause`, or with NULL a picture, whose hash it returns. */
static struct tp_digest render(struct tp_renderer *renderer, const char *text, cJSON *assets,
                               const char *cause)
{
    cJSON *scene = cJSON_Parse(text);
    cJSON_AddItemReferenceToObject(scene, "assets", assets);
    char *whole = cJSON_PrintUnformatted(scene);
    cJSON *query = cJSON_CreateObject();
    struct tp_buffer image = {0};
    cJSON *reply = NULL;
    bool rendered = tp_renderer_render(renderer, &(struct tp_request){tp_test_bytes(whole), query},
                                       &image, &reply);
    if (cause)
        tp_assert_contains(tp_json_text(reply, "detail"), cause);
    else if (!rendered)
        fail_msg("%s", tp_json_text(reply, "detail"));
    struct tp_digest digest = tp_digest_of(tp_buffer_bytes(&image));
    tp_buffer_finish(&image);
    cJSON_Delete(reply);
    cJSON_Delete(query);
    free(whole);
    cJSON_Delete(scene);
    return digest;
}

static void refused_scenes_leave_nothing_behind_in_the_next_frame(void **state)
{
    struct tp_error error;
    struct tp_renderer *renderer = tp_renderer_create("llvmpipe", *state, 64 << 20, &error);
    assert_non_null(renderer);
    cJSON *assets = store_files(*state);
    struct tp_digest first = render(renderer, every_effect, assets, NULL);
    for (size_t i = 0; i < TP_COUNT(refusals); i++) {
        render(renderer, refusals[i].scene, assets, refusals[i].cause);
        struct tp_digest next = render(renderer, every_effect, assets, NULL);
        assert_true(tp_digest_equal(&first, &next));
    }
    cJSON_Delete(assets);
    tp_renderer_destroy(renderer);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(refused_scenes_leave_nothing_behind_in_the_next_frame,
                                        tp_test_folder_create, tp_test_folder_destroy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
