#include "renderer/gpu/relay.h"

#include <ctype.h>
#include <string.h>

#include "renderer/gpu/source.h"

enum {
    /* Of the 128 floats that can pass between the stages. Few programs need more than the rest. */
    MOST_RELAYED_FLOATS = 96,
};

#define RELAYED "tp_relayed_"
#define SENT "tp_sent_"

/* GLSL ES 1.00 has no flat varyings, so it is put into the words of 3.00. */
static const struct {
    const char *old;
    const char *stages[2];
} new_words[] = {
    {"__VERSION__", {"100", "100"}},
    {"attribute", {"in"}},
    {"varying", {"out", "in"}},
    {"texture2D", {"texture", "texture"}},
    {"texture2DProj", {"textureProj", "textureProj"}},
    {"texture2DLod", {"textureLod"}},
    {"gl_FragColor", {NULL, "tp_frag_color"}},
    {"gl_FragCoord", {NULL, "tp_frag_coord()"}},
};
static const char old_built_ins[] = "out mediump vec4 tp_frag_color;\n"
                                    "mediump vec4 tp_frag_coord() { return gl_FragCoord; }\n";
/* Functions of 3.00 that a shader of 1.00 may define for itself. */
static const char new_functions[] = "sinh cosh tanh asinh acosh atanh trunc modf round roundEven "
                                    "outerProduct transpose determinant inverse";

struct relay {
    TP_ARRAY(struct tp_variable *) uniforms;
    bool es100;
};

static int floats_of(const struct tp_variable *uniform)
{
    return uniform->length * uniform->type->rows * uniform->type->columns;
}

/* Takes a name or a number off `rest`, or else one character. */
static struct tp_bytes take_word(struct tp_bytes *rest)
{
    const char *text = rest->data;
    size_t size = 0;
    while (size < rest->size && (isalnum((unsigned char)text[size]) || text[size] == '_'))
        size++;
    size += !size;
    *rest = (struct tp_bytes){text + size, rest->size - size};
    return (struct tp_bytes){text, size};
}

static bool is_word(struct tp_bytes word, const char *text)
{
    return *(const char *)word.data == *text && strncmp(word.data, text, word.size) == 0 &&
           !text[word.size];
}

static bool is_read_by_fragments(GLuint program, const struct tp_variable *uniform)
{
    GLint is_read = false;
    tp_gl.GetProgramResourceiv(program, GL_UNIFORM,
                               tp_gl.GetProgramResourceIndex(program, GL_UNIFORM, uniform->name), 1,
                               (GLenum[]){GL_REFERENCED_BY_FRAGMENT_SHADER}, 1, NULL, &is_read);
    return is_read;
}

/* A varying that is chosen by a variable is no faster than a uniform. */
static bool has_fixed_indices(const char *text, const char *name)
{
    for (const char *at = text; (at = strstr(at, name));) {
        at += strlen(name);
        if (*at == '[' && at[1 + strspn(at + 1, "0123456789")] != ']')
            return false;
    }
    return true;
}

static int smallest_first(const void *left, const void *right)
{
    const struct tp_variable *a = *(struct tp_variable *const *)left;
    const struct tp_variable *b = *(struct tp_variable *const *)right;
    return floats_of(a) != floats_of(b) ? TP_ORDER(floats_of(a), floats_of(b))
                                        : strcmp(a->name, b->name);
}

static void choose(struct relay *relay, struct tp_program *program, const char *fragment)
{
    TP_EACH (uniform, program->uniforms) {
        if (uniform->type->base == GL_FLOAT && is_read_by_fragments(program->name, uniform) &&
            has_fixed_indices(fragment, uniform->name))
            TP_PUSH(relay->uniforms, uniform);
    }
    TP_SORT(relay->uniforms, smallest_first);
    size_t count = 0;
    for (int floats = 0; count < relay->uniforms.count; count++) {
        if ((floats += floats_of(relay->uniforms.items[count])) > MOST_RELAYED_FLOATS)
            break;
    }
    relay->uniforms.count = count;
}

static const struct tp_variable *find_relayed(const struct relay *relay, struct tp_bytes word)
{
    TP_EACH (uniform, relay->uniforms) {
        if (is_word(word, (*uniform)->name))
            return *uniform;
    }
    return NULL;
}

/* `start` is all that comes before the type. */
static void declare(struct tp_buffer *out, const char *start, const char *prefix,
                    const struct tp_variable *uniform)
{
    const struct tp_variable_type *type = uniform->type;
    if (type->rows == 1)
        tp_buffer_printf(out, "%s float", start);
    else
        tp_buffer_printf(out, "%s %s%d", start, type->columns > 1 ? "mat" : "vec", type->rows);
    tp_buffer_printf(out, " %s%s", prefix, uniform->name);
    tp_buffer_printf(out, uniform->is_array ? "[%d];\n" : ";\n", uniform->length);
}

/* Follows a line of uniforms with their varyings, which then have its precision and its `#if`s. */
static void declare_inputs(struct tp_buffer *out, const struct relay *relay, struct tp_bytes line)
{
    const char *precision = "";
    while (line.size && !tp_begins_with(line, "//")) {
        struct tp_bytes word = take_word(&line);
        const struct tp_variable *uniform = find_relayed(relay, word);
        for (const char *const *name = TP_NAMES("lowp", "mediump", "highp", "HIGHP", "TIERP");
             *name; name++)
            precision = is_word(word, *name) ? *name : precision;
        precision = is_word(word, ";") ? "" : precision;
        if (uniform) {
            tp_buffer_printf(out, "flat in ");
            declare(out, precision, RELAYED, uniform);
        }
    }
}

static void write_word(struct tp_buffer *out, const struct relay *relay, struct tp_bytes word,
                       bool fragment)
{
    for (size_t i = 0; relay->es100 && i < TP_COUNT(new_words); i++) {
        if (new_words[i].stages[fragment] && is_word(word, new_words[i].old)) {
            tp_buffer_printf(out, "%s", new_words[i].stages[fragment]);
            return;
        }
    }
    if (fragment ? find_relayed(relay, word) != NULL : is_word(word, "main"))
        tp_buffer_append(out, RELAYED, strlen(RELAYED));
    tp_buffer_append(out, word.data, word.size);
}

static void write_stage(struct tp_buffer *out, const struct relay *relay, const char *text,
                        bool fragment)
{
    tp_take_line(&text);
    tp_buffer_printf(out, "#version 300 es\n%s", relay->es100 && fragment ? old_built_ins : "");
    for (const char *name = new_functions; relay->es100 && *name; name += strspn(name, " ")) {
        int length = (int)strcspn(name, " ");
        tp_buffer_printf(out, "#define %.*s " RELAYED "%.*s\n", length, name, length, name);
        name += length;
    }
    while (*text) {
        text += strspn(text, " \t");
        struct tp_bytes line = tp_take_line(&text);
        if (relay->es100 && tp_begins_with(line, "#extension"))
            continue;
        bool declares = fragment && tp_begins_with(line, "uniform ");
        if (declares)
            tp_buffer_append(out, line.data, line.size);
        for (struct tp_bytes rest = line; !declares && rest.size;)
            write_word(out, relay, take_word(&rest), fragment);
        tp_buffer_append(out, "\n", 1);
        if (declares)
            declare_inputs(out, relay, line);
    }
}

/* The uniforms have new names, since the vertex stage may or may not have declared the old. */
static void write_main(struct tp_buffer *out, const struct relay *relay)
{
    tp_buffer_printf(out, "#undef highp\n");
    TP_EACH (uniform, relay->uniforms) {
        declare(out, "uniform highp", SENT, *uniform);
        declare(out, "flat out highp", RELAYED, *uniform);
    }
    tp_buffer_printf(out, "void main() {\n" RELAYED "main();\n");
    TP_EACH (uniform, relay->uniforms)
        tp_buffer_printf(out, RELAYED "%s = " SENT "%s;\n", (*uniform)->name, (*uniform)->name);
    tp_buffer_printf(out, "}\n");
}

/* Returns 0 if it does not link. */
static GLuint link_relay(const struct relay *relay, const struct tp_program *program,
                         const char *const stages[2])
{
    GLuint name = tp_gl.CreateProgram();
    for (int fragment = false; fragment <= true; fragment++) {
        struct tp_buffer text = {0};
        write_stage(&text, relay, stages[fragment], fragment);
        if (!fragment)
            write_main(&text, relay);
        GLuint shader = tp_gl.CreateShader(fragment ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        tp_gl.ShaderSource(shader, 1, (const char *[]){text.data}, NULL);
        tp_gl.CompileShader(shader);
        tp_gl.AttachShader(name, shader);
        tp_gl.DeleteShader(shader);
        tp_buffer_finish(&text);
    }
    TP_EACH (attribute, program->attributes)
        tp_gl.BindAttribLocation(name, (GLuint)attribute->location, attribute->name);
    GLint linked = false;
    tp_gl.LinkProgram(name);
    tp_gl.GetProgramiv(name, GL_LINK_STATUS, &linked);
    if (!linked)
        tp_gl.DeleteProgram(name);
    return linked ? name : 0;
}

void tp_program_relay(struct tp_program *program, const char *const stages[2])
{
    struct relay relay = {.es100 = tp_starts_with(stages[0], "#version 100")};
    choose(&relay, program, stages[1]);
    GLuint name = relay.uniforms.count ? link_relay(&relay, program, stages) : 0;
    if (name) {
        tp_gl.DeleteProgram(program->name);
        program->name = name;
        TP_EACH (uniform, program->uniforms)
            uniform->location = tp_gl.GetUniformLocation(name, uniform->name);
        TP_EACH (uniform, relay.uniforms) {
            char *sent = tp_format(SENT "%s", (*uniform)->name);
            (*uniform)->relay_location = tp_gl.GetUniformLocation(name, sent);
            free(sent);
        }
    }
    free(relay.uniforms.items);
}
