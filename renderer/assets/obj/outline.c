/* Takes an OBJ's parts and materials out of its text. Assimp needs quadratic time for the parts,
 * and passes over indented lines and numbers such as `.5`. */
#include <ctype.h>
#include <string.h>

#include "renderer/assets/obj/obj.h"

enum {
    COLORED_VERTEX_WORDS = 6
};

struct scan {
    struct tp_obj_outline *outline;
    struct tp_import *import;
    struct tp_obj_reader reader;
    bool has_colors;
    size_t vertices;
    double triangles;
    /* What the next face belongs to. A part gets its node with its first face. */
    const char *object_name;
    const char *group_name;
    const char *material;
    int object;
    int group;
};

static size_t count_words(const char *text)
{
    size_t words = 0;
    for (const char *at = text; *at && *at != '#'; at++)
        words += !isspace((uint8_t)*at) && (at == text || isspace((uint8_t)at[-1]));
    return words;
}

static bool has_colors(struct tp_bytes text)
{
    struct tp_obj_reader reader = {text};
    bool found = false;
    while (!found && tp_obj_next_line(&reader))
        found = strcmp(reader.keyword, "v") == 0 &&
                count_words(reader.arguments) >= COLORED_VERTEX_WORDS;
    tp_buffer_finish(&reader.line);
    return found;
}

/* Copies the line's first `most` words, and returns how many there were. */
static size_t copy_words(struct scan *scan, size_t most)
{
    struct tp_buffer *out = &scan->outline->geometry;
    const char *word = scan->reader.arguments;
    size_t count = 0;
    tp_buffer_append(out, "\n", 1);
    tp_buffer_append(out, scan->reader.keyword, strlen(scan->reader.keyword));
    for (; count < most && *word && *word != '#'; count++) {
        size_t length = strcspn(word, " \t#");
        tp_buffer_append(out, " 0", *word == '.' ? 2 : 1);
        tp_buffer_append(out, word, length);
        word += length + strspn(word + length, " \t");
    }
    return count;
}

static void copy_vertex(struct scan *scan)
{
    /* A fourth number is a curve's weight, and a seventh is alpha. */
    bool colored = count_words(scan->reader.arguments) >= COLORED_VERTEX_WORDS;
    for (size_t words = copy_words(scan, colored ? COLORED_VERTEX_WORDS : 3); words < 3; words++)
        tp_buffer_printf(&scan->outline->geometry, " 0");
    if (scan->has_colors && !colored)
        tp_buffer_printf(&scan->outline->geometry, " 1 1 1");
    scan->vertices++;
}

static int add_node(struct scan *scan, const char *name, int parent)
{
    struct tp_model *model = scan->import->model;
    name = tp_import_name(scan->import, name, "node", model->nodes.count);
    TP_PUSH(model->nodes, tp_import_node(name, parent, glms_mat4_identity()));
    return (int)model->nodes.count - 1;
}

static bool count_faces(struct scan *scan, size_t faces, struct tp_error *error)
{
    if (scan->object == TP_NONE && (scan->object_name[0] || !scan->group_name[0]))
        scan->object = add_node(scan, scan->object_name, TP_NONE);
    if (scan->group == TP_NONE && scan->group_name[0])
        scan->group = add_node(scan, scan->group_name, scan->object);
    struct tp_obj_run run = {scan->group == TP_NONE ? scan->object : scan->group, scan->material,
                             faces};
    __auto_type runs = &scan->outline->runs;
    struct tp_obj_run *last = runs->count ? &runs->items[runs->count - 1] : NULL;
    if (last && last->node == run.node && last->material == run.material) {
        last->faces += faces;
        return true;
    }
    TP_PUSH(*runs, run);
    return tp_import_charge(
        scan->import, 2 * sizeof(struct tp_model_node) + sizeof(struct tp_model_geometry), error);
}

static bool copy_face(struct scan *scan, struct tp_error *error)
{
    char kind = scan->reader.keyword[0];
    size_t corners = count_words(scan->reader.arguments);
    if (corners < (kind == 'l' ? 2 : 1))
        return true;
    size_t faces = kind == 'f' ? 1 : corners - (kind == 'l');
    scan->triangles += (double)(kind == 'f' && corners > 2 ? corners - 2 : faces);
    copy_words(scan, corners);
    return tp_import_is_within_limits(scan->triangles, 0, error) && count_faces(scan, faces, error);
}

/* A name may hold spaces, so only an extension ends one. */
static void list_libraries(struct scan *scan)
{
    static const char extension[] = ".mtl";
    struct tp_strings *libraries = &scan->outline->libraries;
    for (const char *name = scan->reader.arguments;
         *name && libraries->count <= TP_MAX_MODEL_FILES;) {
        const char *end = name;
        while (*end && !(strncasecmp(end, extension, strlen(extension)) == 0 &&
                         strchr(" \t\"", end[strlen(extension)])))
            end++;
        end += *end ? strlen(extension) : 0;
        name += *name == '"';
        tp_strings_add(libraries, "%.*s", (int)(end - name), name);
        end += *end == '"';
        name = end + strspn(end, " \t");
    }
}

static bool read_line(struct scan *scan, struct tp_error *error)
{
    const char *keyword = scan->reader.keyword;
    struct tp_arena *scratch = &scan->import->scratch;
    if (strcmp(keyword, "v") == 0) {
        copy_vertex(scan);
        return tp_import_is_within_limits(0, (double)scan->vertices, error);
    }
    if (strlen(keyword) == 1 && strchr("flp", keyword[0]))
        return copy_face(scan, error);
    if (strcmp(keyword, "vt") == 0 || strcmp(keyword, "vn") == 0) {
        size_t wanted = keyword[1] == 't' ? 2 : 3;
        for (size_t words = copy_words(scan, wanted); words < wanted; words++)
            tp_buffer_printf(&scan->outline->geometry, " 0");
    } else if (strcmp(keyword, "o") == 0) {
        scan->object_name = tp_arena_copy(scratch, scan->reader.arguments);
        scan->group_name = "";
        scan->object = scan->group = TP_NONE;
    } else if (strcmp(keyword, "g") == 0) {
        scan->group_name = tp_arena_copy(scratch, scan->reader.arguments);
        scan->group = TP_NONE;
    } else if (strcmp(keyword, "usemtl") == 0) {
        scan->material = tp_arena_copy(scratch, scan->reader.arguments);
    } else if (strcmp(keyword, "mtllib") == 0) {
        list_libraries(scan);
    } else if (tp_name_index(TP_NAMES("curv", "surf"), keyword) >= 0) {
        TP_IGNORE(scan->import, "curves and curved surfaces");
    }
    return true;
}

/* Vertices with no faces are a cloud of points. */
static bool add_points(struct scan *scan, struct tp_error *error)
{
    if (!tp_import_is_within_limits((double)scan->vertices, 0, error))
        return false;
    for (size_t i = 1; i <= scan->vertices; i++)
        tp_buffer_printf(&scan->outline->geometry, "\np %zu", i);
    return scan->vertices ? count_faces(scan, scan->vertices, error)
                          : TP_REJECT(error, "it has nothing to draw: no line starts with `v`");
}

bool tp_obj_outline_init(struct tp_obj_outline *outline, struct tp_import *import,
                         struct tp_error *error)
{
    *outline = (struct tp_obj_outline){0};
    struct scan scan = {
        outline,           import,           {import->file},    has_colors(import->file),
        .object_name = "", .group_name = "", .object = TP_NONE, .group = TP_NONE};
    tp_buffer_printf(&outline->geometry, "o everything");
    bool read = true;
    while (read && tp_obj_next_line(&scan.reader))
        read = read_line(&scan, error);
    read = read && (outline->runs.count || add_points(&scan, error));
    tp_buffer_append(&outline->geometry, "\n", 1);
    tp_buffer_finish(&scan.reader.line);
    return read;
}

void tp_obj_outline_finish(struct tp_obj_outline *outline)
{
    tp_buffer_finish(&outline->geometry);
    free(outline->runs.items);
    tp_strings_finish(&outline->libraries);
}
