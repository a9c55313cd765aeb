#include "renderer/gpu/gl.h"

#include <string.h>

struct tp_gl tp_gl;

void tp_gl_load(void *(*get_function)(const char *name), bool desktop)
{
#define LOAD(name) tp_gl.name = get_function("gl" #name);
#define LOAD_EXTENSION(name, vendor) \
    tp_gl.name = get_function(desktop ? "gl" #name : "gl" #name #vendor);
    TP_GLES2_FUNCTIONS(LOAD)
    TP_OPTIONAL_FUNCTIONS(LOAD)
    TP_EXTENSION_FUNCTIONS(LOAD_EXTENSION)
}

bool tp_has_word(const char *list, const char *word)
{
    size_t length = strlen(word);
    for (const char *at = list; at && (at = strstr(at, word)); at += length) {
        if ((at == list || at[-1] == ' ') && (!at[length] || at[length] == ' '))
            return true;
    }
    return false;
}
