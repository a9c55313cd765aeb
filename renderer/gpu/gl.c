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

const struct tp_variable_type *tp_gl_variable_type(GLenum name)
{
    /* clang-format off */
#define VECTORS(type, base) \
    {type, base, 1, 1}, {type##_VEC2, base, 2, 1}, {type##_VEC3, base, 3, 1}, {type##_VEC4, base, 4, 1}
    static const struct tp_variable_type types[] = {
        VECTORS(GL_FLOAT, GL_FLOAT), VECTORS(GL_INT, GL_INT), VECTORS(GL_BOOL, GL_INT),
        VECTORS(GL_UNSIGNED_INT, GL_UNSIGNED_INT),
        {GL_FLOAT_MAT2, GL_FLOAT, 2, 2}, {GL_FLOAT_MAT3, GL_FLOAT, 3, 3},
        {GL_FLOAT_MAT4, GL_FLOAT, 4, 4},
        {GL_SAMPLER_2D}, {GL_SAMPLER_2D_SHADOW}, {GL_SAMPLER_2D_MULTISAMPLE}, {0},
    };
    /* clang-format on */
    const struct tp_variable_type *type = types;
    while (type->name && type->name != name)
        type++;
    return type->name ? type : NULL;
}

void tp_gl_uniform(GLint location, const struct tp_variable_type *type, int length,
                   const void *values)
{
#define OF_SIZE(prefix, suffix)                  \
    (type->rows == 4   ? tp_gl.prefix##4##suffix \
     : type->rows == 3 ? tp_gl.prefix##3##suffix \
                       : tp_gl.prefix##2##suffix)
    bool scalar = type->rows == 1;
    if (type->columns > 1)
        OF_SIZE(UniformMatrix, fv)(location, length, false, values);
    else if (type->base == GL_FLOAT)
        (scalar ? tp_gl.Uniform1fv : OF_SIZE(Uniform, fv))(location, length, values);
    else if (type->base == GL_INT)
        (scalar ? tp_gl.Uniform1iv : OF_SIZE(Uniform, iv))(location, length, values);
    else
        (scalar ? tp_gl.Uniform1uiv : OF_SIZE(Uniform, uiv))(location, length, values);
}
