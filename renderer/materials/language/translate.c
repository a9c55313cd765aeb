#include "renderer/materials/language/parser.h"

bool tp_translate(struct tp_translation *translation, const struct tp_translation_spec *spec,
                  struct tp_error *error)
{
    /* On the heap, where a jump leaves it as it was. */
    struct tp_translator *translator = TP_NEW(struct tp_translator);
    translator->reader.error = error;
    /* Plain GLSL costs little for each token, and any one file of it has room. */
    translator->reader.token_limit =
        spec->language == TP_LANGUAGE_SPATIAL ? TP_MAX_SHADER_TOKENS : TP_MAX_SHADER_BYTES + 1;
    translator->spec = spec;
    translator->result = translation;
    volatile bool translated = false;
    if (setjmp(translator->reader.escape) == 0) {
        if (spec->language == TP_LANGUAGE_SPATIAL)
            tp_translate_spatial(translator);
        else
            tp_translate_image(translator);
        translated = true;
    }
    tp_reader_finish(&translator->reader);
    free(translator);
    return translated;
}

void tp_translation_finish(struct tp_translation *translation)
{
    tp_source_finish(&translation->source);
    tp_source_finish(&translation->features);
    free(translation->parameters.items);
    tp_strings_finish(&translation->warnings);
    tp_arena_finish(&translation->arena);
}
