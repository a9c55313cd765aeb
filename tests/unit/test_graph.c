/* What a frame tells a tiled GPU about its targets, which no picture shows. */
#include "common/json.h"
#include "renderer/gpu/gl.h"
#include "renderer/renderer.h"
#include "tests/unit/support.h"

static struct tp_buffer calls;
static struct tp_gl driver;

static void note_label(GLenum source, GLuint id, GLsizei length, const GLchar *name)
{
    tp_buffer_printf(&calls, " %s:", name);
    driver.PushDebugGroup(source, id, length, name);
}

static void note_clear(GLbitfield mask)
{
    tp_buffer_printf(&calls, " clear");
    driver.Clear(mask);
}

static void note_invalidation(GLenum target, GLsizei count, const GLenum *attachments)
{
    tp_buffer_printf(&calls,
                     attachments[count - 1] == GL_STENCIL_ATTACHMENT ? " drop-depth" : " drop");
    driver.InvalidateFramebuffer(target, count, attachments);
}

static void nothing_is_stored_or_loaded_that_nothing_reads(void **state)
{
    static const char scene[] = TP_JSON({"size" : [ 8, 8 ], "sky" : true});
    struct tp_error error;
    struct tp_renderer *renderer = tp_renderer_create("llvmpipe", "", 1 << 20, &error);
    assert_non_null(renderer);
    driver = tp_gl;
    tp_gl.PushDebugGroup = note_label;
    tp_gl.Clear = note_clear;
    tp_gl.InvalidateFramebuffer = note_invalidation;

    struct tp_buffer image = {0};
    cJSON *query = cJSON_CreateObject();
    cJSON *reply = NULL;
    assert_true(tp_renderer_render(renderer, &(struct tp_request){tp_test_bytes(scene), query},
                                   &image, &reply));
    /* The resolve drops its own target before it draws, and the samples after. */
    assert_string_equal(tp_buffer_text(&calls),
                        " opaque: clear sky: drop-depth resolve: drop drop");
    cJSON_Delete(reply);
    cJSON_Delete(query);
    tp_buffer_finish(&image);
    tp_buffer_finish(&calls);
    tp_renderer_destroy(renderer);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nothing_is_stored_or_loaded_that_nothing_reads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
