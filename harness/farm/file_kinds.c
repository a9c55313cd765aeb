#include "harness/farm/file_kinds.h"

#include <ctype.h>
#include <fnmatch.h>
#include <string.h>

#include "common/image/image.h"

static bool holds(struct tp_bytes contents, const char *text)
{
    return memmem(contents.data, contents.size, text, strlen(text));
}

/* The start of the next word from `at`, which may be `end`. */
static const char *skip_spaces(const char *at, const char *end)
{
    while (at < end && isspace((unsigned char)*at))
        at++;
    return at;
}

static const char *next_line(const char *at, const char *end)
{
    while (at < end && *at != '\n' && *at != '\r')
        at++;
    return skip_spaces(at, end);
}

/* Whether a line of OBJ or MTL text starts with the word `keyword`. */
static bool has_statement(struct tp_bytes text, const char *keyword)
{
    const char *end = (const char *)text.data + text.size;
    size_t length = strlen(keyword);
    for (const char *at = skip_spaces(text.data, end); at < end; at = next_line(at, end)) {
        if ((size_t)(end - at) > length && memcmp(at, keyword, length) == 0 &&
            isspace((unsigned char)at[length]))
            return true;
    }
    return false;
}

static bool is_model(struct tp_bytes file)
{
    const char *end = (const char *)file.data + file.size;
    const char *first = skip_spaces(file.data, end);
    bool is_json = first < end && *first == '{';
    return tp_begins_with(file, "glTF") || (is_json && holds(file, "\"asset\"")) ||
           tp_begins_with(file, "Kaydara FBX Binary") || has_statement(file, "v") ||
           has_statement(file, "FBXHeaderExtension:");
}

/* For a model with no materials, exporters write one that holds only comments. */
static bool is_material_library(struct tp_bytes text)
{
    const char *end = (const char *)text.data + text.size;
    const char *at = skip_spaces(text.data, end);
    while (at < end && *at == '#')
        at = next_line(at, end);
    return at == end || has_statement(text, "newmtl");
}

static bool is_binary(struct tp_bytes file)
{
    return memchr(file.data, 0, file.size) || tp_utf8_span(file) < file.size;
}

static bool is_post_shader(struct tp_bytes text)
{
    return holds(text, "mainImage") || holds(text, "#include");
}

static bool is_radiance(struct tp_bytes file)
{
    return tp_begins_with(file, "#?");
}

/* It may leave even its first line to an include. */
static bool is_material_shader(struct tp_bytes text)
{
    return holds(text, "shader_type") || holds(text, "#include");
}

static bool is_cube(struct tp_bytes text)
{
    return holds(text, "D_SIZE") || holds(text, "d_size");
}

static bool is_effect(struct tp_bytes text)
{
    return holds(text, "\"post\"");
}

#define MODEL_FIELDS TP_NAMES("*/model")

const struct tp_file_kind tp_file_kinds[] = {
    {"a Radiance .hdr panorama", .fields = TP_NAMES("/environment/texture"),
     .extensions = TP_NAMES("hdr", "pic"), .recognize = is_radiance},
    {"a PNG or JPEG image, nor WebP, TGA or BMP",
     .fields = TP_NAMES("*/texture", "*_texture", "*/uniforms/*", "/globals/*", "*/channels/*"),
     .side_file_of = TP_NAMES("*/model", "*/effect"), .extensions = tp_image_extensions,
     .recognize = tp_is_image},
    {"a glTF, GLB, OBJ or FBX model", .fields = MODEL_FIELDS,
     .extensions = TP_NAMES("gltf", "glb", "obj", "fbx"), .is_text = true, .needs_extension = true,
     .recognize = is_model},
    {"an MTL file", .side_file_of = MODEL_FIELDS, .extensions = TP_NAMES("mtl"), .is_text = true,
     .needs_extension = true, .recognize = is_material_library},
    {"a glTF model's binary buffer", .side_file_of = MODEL_FIELDS, .extensions = TP_NAMES("bin"),
     .needs_extension = true, .recognize = is_binary},
    {"a shader with a mainImage function", .fields = TP_NAMES("*/file"), .is_text = true,
     .recognize = is_post_shader},
    {"a shader in Godot's language", .fields = TP_NAMES("*/shader"),
     .side_file_of = TP_NAMES("*/effect"), .extensions = TP_NAMES("gdshader", "shader"),
     .is_text = true, .needs_extension = true, .recognize = is_material_shader},
    {"a .cube colour table", .fields = TP_NAMES("*/channels/*", "*/uniforms/*"),
     .side_file_of = TP_NAMES("*/effect"), .extensions = TP_NAMES("cube"), .is_text = true,
     .needs_extension = true, .recognize = is_cube},
    {"an effect's file", .fields = TP_NAMES("*/effect"), .extensions = TP_NAMES("effect", "json"),
     .is_text = true, .needs_extension = true, .recognize = is_effect},
    {"a shader's include", .side_file_of = TP_NAMES("*/shader", "*/file", "*/source", "*/effect"),
     .extensions = TP_NAMES("gdshaderinc", "glsl"), .is_text = true, .needs_extension = true},
    {0},
};

const struct tp_file_kind tp_shader_file_kind = {
    "a shader", .extensions = TP_NAMES("vert", "frag", "glsl", "gdshader", "gdshaderinc", "effect"),
    .is_text = true, .needs_extension = true};
const struct tp_file_kind tp_interface_file_kind = {"a version number",
                                                    .extensions = TP_NAMES("version"),
                                                    .is_text = true, .needs_extension = true};

bool tp_fields_match(const char *const *patterns, const char *pointer)
{
    for (; patterns && *patterns; patterns++) {
        if (fnmatch(*patterns, pointer, 0) == 0)
            return true;
    }
    return false;
}

static bool check_extension(const struct tp_file_kind *kind, const char *path,
                            struct tp_error *error)
{
    char *real = realpath(path, NULL);
    const char *name = tp_path_name(real ? real : path);
    bool known = tp_name_index(kind->extensions, tp_path_extension(name)) >= 0;
    if (!known) {
        struct tp_buffer list = {0};
        for (const char *const *extension = kind->extensions; *extension; extension++)
            tp_buffer_printf(&list, "%s.%s", list.size ? ", " : "", *extension);
        tp_error_set(error, TP_FAULT_INPUT, "not %s: %s%s ends in none of %s", kind->name,
                     strcmp(name, tp_path_name(path)) == 0 ? "" : "it is a link, and ", name,
                     tp_buffer_text(&list));
        tp_buffer_finish(&list);
    }
    free(real);
    return known;
}

static bool check_content(const struct tp_file_kind *kind, struct tp_bytes contents,
                          struct tp_error *error)
{
    if (!tp_check_not_lfs_pointer(contents, error) ||
        (kind->is_text && !tp_check_not_utf16(contents, error)))
        return false;
    if (!kind->recognize || kind->recognize(kind->is_text ? tp_skip_bom(contents) : contents))
        return true;
    return contents.size ? TP_REJECT(error, "not %s", kind->name)
                         : TP_REJECT(error, "the file is empty");
}

bool tp_file_kind_check(const struct tp_file_kind *kind, const char *path, struct tp_bytes contents,
                        struct tp_error *error)
{
    bool fits = (!kind->needs_extension || check_extension(kind, path, error)) &&
                check_content(kind, contents, error);
    if (!fits)
        tp_error_prefix(error, "%s", path);
    return fits;
}
