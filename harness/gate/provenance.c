#include "harness/gate/provenance.h"

#include <ctype.h>
#include <string.h>

#include "common/json.h"
#include "common/text.h"

#define FORMAT_NAME "tidepool-golden"

enum {
    FORMAT_VERSION = 2, /* the first had no `tidepool` line */
    /* A fact's digest only has to notice a change, so it is cut to keep lines short. */
    FACT_DIGITS = 16,
};

const char *const tp_fact_kind_names[] = {"scene", "asset", "shader", "pass", NULL};

/* The lines that hold one value each. */
static const struct {
    const char *key;
    size_t offset;
    bool optional;
} headings[] = {
    {"image", offsetof(struct tp_provenance, image)},
    {"device", offsetof(struct tp_provenance, driver.device)},
    {"renderer", offsetof(struct tp_provenance, driver.renderer)},
    {"version", offsetof(struct tp_provenance, driver.version)},
    {"arithmetic", offsetof(struct tp_provenance, driver.arithmetic), .optional = true},
    {"tidepool", offsetof(struct tp_provenance, tidepool), .optional = true},
};

static const char **heading(const struct tp_provenance *provenance, size_t index)
{
    return (const char **)((const char *)provenance + headings[index].offset);
}

/* A copy that survives being a line of a text file: one line, with no space at its ends. */
static char *keep(struct tp_provenance *provenance, const char *text)
{
    char *copy = tp_arena_adopt(&provenance->arena, tp_format("%s", text + strspn(text, " ")));
    for (size_t length = strlen(copy); length && isspace((unsigned char)copy[length - 1]);)
        copy[--length] = '\0';
    for (char *letter = copy; *letter; letter++) {
        if (iscntrl((unsigned char)*letter))
            *letter = '?';
    }
    return copy;
}

static void add_fact(struct tp_provenance *provenance, enum tp_fact_kind kind, const char *name,
                     const char *digest)
{
    if (!digest || !digest[0])
        return;
    char *short_digest = keep(provenance, digest);
    short_digest[strnlen(short_digest, FACT_DIGITS)] = '\0';
    TP_PUSH(provenance->facts, (struct tp_fact){kind, keep(provenance, name), short_digest});
}

struct tp_digest_text tp_pixels_digest(const struct tp_image *image)
{
    char *size = tp_format("pixels %dx%d", image->width, image->height);
    struct tp_digest digest = tp_digest_derive(size, image->pixels, tp_image_bytes(image));
    free(size);
    return tp_digest_format(&digest);
}

static int by_key(const void *a, const void *b)
{
    return strcmp((*(const cJSON *const *)a)->string, (*(const cJSON *const *)b)->string);
}

struct members {
    const cJSON **items;
    size_t count, room;
};

/* An object's members in order of key, and nothing for any other value. */
static struct members sorted_members(const cJSON *json)
{
    struct members members = {0};
    for (const cJSON *child = cJSON_IsObject(json) ? json->child : NULL; child; child = child->next)
        TP_PUSH(members, child);
    TP_SORT(members, by_key);
    return members;
}

static void add_files(struct tp_provenance *provenance, enum tp_fact_kind kind, const cJSON *hashes)
{
    struct members files = sorted_members(hashes);
    TP_EACH (file, files)
        add_fact(provenance, kind, (*file)->string, cJSON_GetStringValue(*file));
    free(files.items);
}

void tp_provenance_add_record(struct tp_provenance *provenance, const cJSON *record)
{
    const cJSON *device = tp_json_member(record, "device");
    provenance->driver.device = keep(provenance, tp_json_text(device, "id"));
    provenance->driver.renderer = keep(provenance, tp_json_text(device, "renderer"));
    provenance->driver.version = keep(provenance, tp_json_text(device, "version"));
    if (tp_json_member(device, "arithmetic"))
        provenance->driver.arithmetic = keep(provenance, tp_json_text(device, "arithmetic"));
    if (tp_json_member(record, "tidepool"))
        provenance->tidepool = keep(provenance, tp_json_text(record, "tidepool"));
    add_files(provenance, TP_FACT_ASSET, tp_json_member(record, "assets"));
    add_files(provenance, TP_FACT_SHADER, tp_json_member(record, "shaders"));
    const cJSON *pass = NULL;
    cJSON_ArrayForEach (pass, tp_json_member(record, "passes"))
        add_fact(provenance, TP_FACT_PASS, tp_json_text(pass, "name"),
                 tp_json_text(pass, "digest"));
}

/* Each of these is an input of its own, so that blame can name it. */
static bool holds_uniforms(const cJSON *json)
{
    return cJSON_IsObject(json) && json->string &&
           (strcmp(json->string, "uniforms") == 0 || strcmp(json->string, "globals") == 0);
}

static void hash_json(struct tp_hasher *hasher, const cJSON *json)
{
    if (cJSON_IsObject(json)) {
        struct members members = sorted_members(json);
        TP_EACH (member, members) {
            if (holds_uniforms(*member))
                continue;
            tp_hasher_add_text(hasher, (*member)->string);
            hash_json(hasher, *member);
        }
        free(members.items);
        tp_hasher_add_text(hasher, "}");
    } else if (cJSON_IsArray(json)) {
        for (const cJSON *item = json->child; item; item = item->next)
            hash_json(hasher, item);
        tp_hasher_add_text(hasher, "]");
    } else {
        char *text = cJSON_PrintUnformatted(json);
        tp_hasher_add_text(hasher, text);
        free(text);
    }
}

void tp_provenance_add_json(struct tp_provenance *provenance, const char *name, const cJSON *json)
{
    struct tp_hasher hasher = tp_hasher_start("scene field");
    hash_json(&hasher, json);
    struct tp_digest digest = tp_hasher_end(&hasher);
    add_fact(provenance, TP_FACT_SCENE, name, tp_digest_format(&digest).hex);
}

static void add_uniforms(struct tp_provenance *provenance, const cJSON *json,
                         struct tp_buffer *pointer)
{
    size_t length = pointer->size;
    struct members members = sorted_members(json);
    for (const cJSON *item = cJSON_IsArray(json) ? json->child : NULL; item; item = item->next)
        TP_PUSH(members, item);
    TP_EACH (member, members) {
        if ((*member)->string)
            tp_pointer_append(pointer, (*member)->string);
        else
            tp_buffer_printf(pointer, "/%td", member - members.items);
        if (holds_uniforms(json))
            tp_provenance_add_json(provenance, pointer->data, *member);
        else
            add_uniforms(provenance, *member, pointer);
        tp_buffer_truncate(pointer, length);
    }
    free(members.items);
}

void tp_provenance_add_scene(struct tp_provenance *provenance, const cJSON *scene)
{
    const char *const *left_out = TP_NAMES("$schema", "version", "description", "check", "assets",
                                           "absent", "shaders", "post");
    struct members fields = sorted_members(scene);
    TP_EACH (field, fields) {
        char *pointer = tp_format("/%s", (*field)->string);
        if (tp_name_index(left_out, (*field)->string) < 0 && !holds_uniforms(*field))
            tp_provenance_add_json(provenance, pointer, *field);
        free(pointer);
    }
    free(fields.items);
    struct tp_buffer place = {0};
    add_uniforms(provenance, scene, &place);
    tp_buffer_finish(&place);

    /* Each of these is a pass of its own, so each is an input of its own. */
    int index = 0;
    const cJSON *post = NULL;
    cJSON_ArrayForEach (post, tp_json_member(scene, "post")) {
        char *pointer = tp_format("/post/%d", index++);
        tp_provenance_add_json(provenance, pointer, post);
        free(pointer);
    }
}

void tp_provenance_set_image(struct tp_provenance *provenance, const char *digest)
{
    provenance->image = keep(provenance, digest);
}

void tp_provenance_finish(struct tp_provenance *provenance)
{
    free(provenance->facts.items);
    tp_arena_finish(&provenance->arena);
    *provenance = (struct tp_provenance){0};
}

char *tp_provenance_print(const struct tp_provenance *provenance)
{
    struct tp_buffer text = {0};
    tp_buffer_printf(&text, FORMAT_NAME " %d\n", provenance->tidepool ? FORMAT_VERSION : 1);
    for (size_t i = 0; i < TP_COUNT(headings); i++) {
        if (*heading(provenance, i))
            tp_buffer_printf(&text, "%s %s\n", headings[i].key, *heading(provenance, i));
    }
    TP_EACH (fact, provenance->facts)
        tp_buffer_printf(&text, "%s %s %s\n", tp_fact_kind_names[fact->kind], fact->digest,
                         fact->name);
    return text.data;
}

struct tp_digest_text tp_provenance_digest(const struct tp_provenance *provenance)
{
    char *text = tp_provenance_print(provenance);
    struct tp_digest digest = tp_digest_of((struct tp_bytes){text, strlen(text)});
    free(text);
    return tp_digest_format(&digest);
}

/* Ends the first word of `text`, and returns the rest. */
static char *split_word(char *text)
{
    char *end = text + strcspn(text, " ");
    char *rest = end + strspn(end, " ");
    *end = '\0';
    return rest;
}

static bool parse_first_line(char *line, struct tp_error *error)
{
    const char *version = split_word(line);
    if (strcmp(line, FORMAT_NAME) != 0)
        return TP_REJECT(error, "expected \"" FORMAT_NAME " %d\", in UTF-8", FORMAT_VERSION);
    long number = strtol(version, NULL, 10);
    return (number >= 1 && number <= FORMAT_VERSION) ||
           TP_REJECT(error, "version %.20s of " FORMAT_NAME " needs a later tidepool", version);
}

static bool parse_line(struct tp_provenance *provenance, char *line, struct tp_error *error)
{
    char *value = split_word(line);
    for (size_t i = 0; i < TP_COUNT(headings); i++) {
        if (strcmp(line, headings[i].key) == 0) {
            *heading(provenance, i) = value;
            return true;
        }
    }
    int kind = tp_name_index(tp_fact_kind_names, line);
    if (kind >= 0) {
        const char *name = split_word(value);
        add_fact(provenance, (enum tp_fact_kind)kind, name, value);
    }
    return kind >= 0 || !line[0] || TP_REJECT(error, "unknown entry \"%.40s\"", line);
}

bool tp_provenance_parse(struct tp_provenance *provenance, struct tp_bytes text,
                         struct tp_error *error)
{
    if (!tp_check_not_lfs_pointer(text, error))
        return false;
    text = tp_skip_bom(text);
    char *rest =
        tp_arena_adopt(&provenance->arena,
                       tp_format("%.*s", (int)text.size, text.size ? (const char *)text.data : ""));
    for (int number = 1; rest; number++) {
        char *line = keep(provenance, strsep(&rest, "\n"));
        bool parsed =
            number == 1 ? parse_first_line(line, error) : parse_line(provenance, line, error);
        if (!parsed) {
            error->line = number;
            error->column = 1;
            return false;
        }
    }
    for (size_t i = 0; i < TP_COUNT(headings); i++) {
        if (!*heading(provenance, i) && !headings[i].optional)
            return TP_REJECT(error, "the \"%s\" line is missing", headings[i].key);
    }
    return true;
}

static bool are_alike(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

bool tp_provenance_has_same_maker(const struct tp_provenance *a, const struct tp_provenance *b)
{
    return tp_driver_equal(&a->driver, &b->driver) &&
           are_alike(a->driver.arithmetic, b->driver.arithmetic) &&
           are_alike(a->tidepool, b->tidepool);
}

bool tp_has_merge_conflict(const char *text)
{
    return tp_starts_with(text, "<<<<<<<") || strstr(text, "\n<<<<<<<") ||
           strstr(text, "\n=======") || strstr(text, "\n>>>>>>>");
}

bool tp_provenance_recognize(struct tp_bytes text)
{
    return !text.size || memmem(text.data, text.size, FORMAT_NAME " ", strlen(FORMAT_NAME " "));
}
