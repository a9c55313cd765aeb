/* A program that can't be rewritten to relay its uniforms is only slower, so no picture tells. */
#include <string.h>

#include "common/json.h"
#include "renderer/gpu/gl.h"
#include "renderer/renderer.h"
#include "tests/unit/support.h"

/* clang-format off */
static const char scene[] = TP_JSON({
    "size": [16, 16], "time": 1, "sky": true, "fog": true, "environment": true, "lights": [{}],
    "tiers": [{"name": "high", "map_size": 128, "shadow_map_size": 128}],
    "objects": [{"paintable": true, "material": {"shading": "pbr", "pattern": true}},
                {"material": {"shader": "tidepool:triplanar"}}],
    "water": [{"caustics": true, "refraction": true, "waves": true, "far": true}],
    "strokes": [{"position": [0, 0.5, 0]}], "post": [{"effect": "vignette"}]
});
/* clang-format on */

static struct tp_gl driver;
static int relays;

static void note_source(GLuint shader, GLsizei count, const GLchar *const *texts,
                        const GLint *lengths)
{
    relays += strstr(texts[0], "flat in ") != NULL;
    driver.ShaderSource(shader, count, texts, lengths);
}

static void require_link(GLuint program)
{
    GLint linked = false;
    driver.LinkProgram(program);
    driver.GetProgramiv(program, GL_LINK_STATUS, &linked);
    assert_true(linked);
}

static void built_in_programs_relay_in_both_dialects(void **state)
{
    struct tp_error error;
    struct tp_renderer *renderer = tp_renderer_create("llvmpipe", "", 1 << 20, &error);
    assert_non_null(renderer);
    driver = tp_gl;
    tp_gl.ShaderSource = note_source;
    tp_gl.LinkProgram = require_link;
    bool is_slow = strstr((const char *)tp_gl.GetString(GL_VERSION), "Mesa 22.");

    for (const char *const *tier = TP_NAMES("low", "high"); *tier; tier++) {
        struct tp_buffer image = {0};
        cJSON *query = cJSON_CreateObject();
        cJSON *reply = NULL;
        tp_json_add_text(query, "tier", *tier);
        relays = 0;
        assert_true(tp_renderer_render(renderer, &(struct tp_request){tp_test_bytes(scene), query},
                                       &image, &reply));
        assert_true(is_slow ? relays >= 5 : relays == 0);
        cJSON_Delete(reply);
        cJSON_Delete(query);
        tp_buffer_finish(&image);
    }
    tp_renderer_destroy(renderer);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(built_in_programs_relay_in_both_dialects),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
