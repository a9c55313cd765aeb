/* The GL entry points, in one table that the device's back end fills. A process has one context,
 * so it has one table; a test can put its own functions there. */
#pragma once

#include <stdbool.h>

#define GL_GLEXT_PROTOTYPES
#include <GLES3/gl31.h>

#include <GLES2/gl2ext.h>

/* clang-format off */
#define TP_GLES2_FUNCTIONS(X) \
    X(ActiveTexture) X(AttachShader) X(BindBuffer) X(BindFramebuffer) X(BindRenderbuffer) \
    X(BindTexture) X(BlendEquation) X(BlendFunc) X(BufferData) X(CheckFramebufferStatus) X(Clear) X(ClearColor) \
    X(ColorMask) X(CompileShader) X(CreateProgram) X(CreateShader) X(CullFace) X(DeleteBuffers) \
    X(DeleteFramebuffers) X(DeleteProgram) X(DeleteRenderbuffers) X(DeleteShader) \
    X(DeleteTextures) X(DepthFunc) X(DepthMask) X(Disable) X(DisableVertexAttribArray) \
    X(DrawArrays) X(DrawElements) X(Enable) X(EnableVertexAttribArray) X(Finish) \
    X(FramebufferRenderbuffer) X(FramebufferTexture2D) X(FrontFace) X(GenBuffers) \
    X(GenFramebuffers) X(GenRenderbuffers) X(GenTextures) X(GenerateMipmap) X(GetActiveAttrib) \
    X(GetActiveUniform) X(GetAttribLocation) X(GetError) X(GetIntegerv) X(GetProgramInfoLog) \
    X(GetProgramiv) X(GetShaderInfoLog) X(GetShaderiv) X(GetString) X(GetUniformLocation) \
    X(LinkProgram) X(PolygonOffset) X(ReadPixels) X(RenderbufferStorage) X(Scissor) \
    X(ShaderSource) X(StencilFunc) X(StencilOpSeparate) X(TexImage2D) X(TexParameteri) \
    X(Uniform1fv) X(Uniform1iv) X(Uniform2iv) X(Uniform3iv) X(Uniform4iv) X(TexSubImage2D) \
    X(Uniform2fv) X(Uniform3fv) X(Uniform4fv) X(UniformMatrix2fv) \
    X(UniformMatrix3fv) X(UniformMatrix4fv) X(UseProgram) X(VertexAttribPointer) X(Viewport)

/* Those that serve only where the device's capabilities say so. */
#define TP_OPTIONAL_FUNCTIONS(X) \
    X(BlitFramebuffer) X(RenderbufferStorageMultisample) X(TexStorage2DMultisample) \
    X(DrawElementsInstanced) X(VertexAttribDivisor) X(InvalidateFramebuffer) X(DiscardFramebufferEXT) \
    X(BindAttribLocation) X(GetProgramResourceIndex) X(GetProgramResourceiv) \
    X(Uniform1uiv) X(Uniform2uiv) X(Uniform3uiv) X(Uniform4uiv)

/* Those of extensions, which are core in desktop GL under the plain name. */
#define TP_EXTENSION_FUNCTIONS(X) \
    X(GenQueries, EXT) X(DeleteQueries, EXT) X(BeginQuery, EXT) X(EndQuery, EXT) \
    X(GetQueryiv, EXT) X(GetQueryObjectui64v, EXT) X(GetGraphicsResetStatus, EXT) \
    X(CopyImageSubData, EXT) X(PushDebugGroup, KHR) X(PopDebugGroup, KHR)
/* clang-format on */

struct tp_gl {
#define TP_MEMBER(name) __typeof__(gl##name) *(name);
#define TP_EXTENSION_MEMBER(name, vendor) __typeof__(gl##name##vendor) *(name);
    TP_GLES2_FUNCTIONS(TP_MEMBER)
    TP_OPTIONAL_FUNCTIONS(TP_MEMBER)
    TP_EXTENSION_FUNCTIONS(TP_EXTENSION_MEMBER)
#undef TP_MEMBER
#undef TP_EXTENSION_MEMBER
};

extern struct tp_gl tp_gl;

void tp_gl_load(void *(*get_function)(const char *name), bool desktop);
/* Whether a list of words, such as extensions, has this one. The list may be NULL. */
bool tp_has_word(const char *list, const char *word);

struct tp_variable_type {
    GLenum name;
    GLenum base; /* GL_FLOAT, GL_INT or GL_UNSIGNED_INT; 0 for a sampler */
    int rows;
    int columns;
};

/* NULL for a type that no draw can fill. */
const struct tp_variable_type *tp_gl_variable_type(GLenum name);
void tp_gl_uniform(GLint location, const struct tp_variable_type *type, int length,
                   const void *values);

static inline void tp_gl_set(GLenum capability, bool on)
{
    (on ? tp_gl.Enable : tp_gl.Disable)(capability);
}

static inline int tp_gl_integer(GLenum name)
{
    GLint value = 0;
    tp_gl.GetIntegerv(name, &value);
    return value;
}
