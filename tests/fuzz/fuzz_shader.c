/* A shader, in both languages and both dialects. What follows a NUL is the text of any include. */
#include <string.h>

#include "renderer/materials/language/translate.h"
#include "tests/fuzz/fuzz.h"

struct includes {
    const char *text;
    struct tp_arena names;
};

static bool open_include(void *context, const char *from, const char *path,
                         struct tp_shader_text *file, struct tp_error *error)
{
    struct includes *includes = context;
    *file = (struct tp_shader_text){tp_arena_copy(&includes->names, path), includes->text};
    return true;
}

/* Errors lead back to the user's lines only if each line of the result has its origin. */
static void require_origins(const struct tp_source *source)
{
    size_t lines = 0;
    for (size_t i = 0; i < source->text.size; i++)
        lines += source->text.data[i] == '\n';
    if (lines != source->lines.count)
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct tp_buffer text = {0};
    tp_buffer_append(&text, data, size);
    tp_buffer_append(&text, "", 1);
    struct includes includes = {text.data + strlen(text.data) + 1};
    const struct tp_translation_spec specs[] = {
        {TP_LANGUAGE_SPATIAL}, {TP_LANGUAGE_SPATIAL, .es100 = true}, {TP_LANGUAGE_IMAGE}};
    for (size_t i = 0; i < TP_COUNT(specs); i++) {
        struct tp_translation_spec spec = specs[i];
        spec.file = (struct tp_shader_text){"shader", text.data};
        spec.includer = (struct tp_includer){open_include, &includes};
        struct tp_translation translation = {0};
        struct tp_error error = {0};
        if (tp_translate(&translation, &spec, &error)) {
            require_origins(&translation.source);
            cJSON_Delete(tp_parameters_to_json(&translation.parameters));
        } else {
            tp_require_clear(&error);
        }
        tp_translation_finish(&translation);
    }
    tp_arena_finish(&includes.names);
    tp_buffer_finish(&text);
    return 0;
}
