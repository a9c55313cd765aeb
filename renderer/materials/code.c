#include "renderer/materials/code.h"

#include <string.h>

#include "common/json.h"

/* A translation, with the files that it was made from. */
struct entry {
    struct tp_translation translation;
    struct tp_digest digest; /* of its GLSL */
    TP_ARRAY(struct tp_named_digest) files;
};

struct reading {
    struct tp_code_context *context;
    struct entry *entry;
    struct tp_arena texts;
    const char *source_name; /* which is no path: its includes lie beside the scene */
};

void tp_code_context_finish(struct tp_code_context *context)
{
    free(context->loaded.items);
    tp_tree_forget(context->pictures);
}

static const struct tp_shader_file *find_in_library(const struct tp_shaders *shaders,
                                                    const char *name, struct tp_error *error)
{
    const struct tp_shader_file *file = tp_shaders_find(shaders, name + strlen(TP_LIBRARY_PREFIX));
    if (file)
        return file;
    const char *names[TP_MAX_SHADER_FILES + 1] = {0};
    for (size_t i = 0, count = 0; i < shaders->count; i++) {
        if (strcmp(tp_path_extension(shaders->files[i].name), tp_path_extension(name)) == 0)
            names[count++] = shaders->files[i].name;
    }
    tp_reject_name(error, "library file", name + strlen(TP_LIBRARY_PREFIX), names);
    return NULL;
}

/* Also notes the file's use: in the loader, or for one of the library in `used`. */
static const struct tp_digest *find_file(const struct tp_code_context *context, const char *name,
                                         struct tp_shader_mask *used, struct tp_error *error)
{
    if (!tp_starts_with(name, TP_LIBRARY_PREFIX))
        return tp_loader_find(context->loader, name, error);
    const struct tp_shader_file *file = find_in_library(context->shaders, name, error);
    if (!file)
        return NULL;
    tp_shader_mask_add(used, context->shaders, file);
    return &file->digest;
}

static const char *check_text(struct tp_bytes text, const char *name, struct tp_error *error)
{
    if (text.size > TP_MAX_SHADER_BYTES)
        tp_error_set(error, TP_FAULT_TOO_LARGE, "a shader may have up to %d bytes",
                     TP_MAX_SHADER_BYTES);
    else if (memchr(text.data, '\0', text.size))
        tp_error_set(error, TP_FAULT_INPUT, "%s has NUL bytes; save it as UTF-8", name);
    else
        return tp_skip_bom(text).data;
    return NULL;
}

static bool read_file(struct reading *reading, const char *name, struct tp_shader_text *file,
                      struct tp_error *error)
{
    const struct tp_code_context *context = reading->context;
    const struct tp_digest *digest = find_file(context, name, &(struct tp_shader_mask){0}, error);
    if (!digest)
        return false;
    struct tp_bytes text;
    if (tp_starts_with(name, TP_LIBRARY_PREFIX)) {
        text = find_in_library(context->shaders, name, error)->text;
    } else {
        struct tp_buffer contents = {0};
        if (!tp_loader_read(context->loader, name, &contents, error))
            return false;
        text = (struct tp_bytes){tp_buffer_text(&contents), contents.size};
        tp_arena_adopt(&reading->texts, contents.data);
    }
    *file = (struct tp_shader_text){tp_arena_copy(&reading->entry->translation.arena, name),
                                    check_text(text, name, error)};
    TP_PUSH(reading->entry->files, (struct tp_named_digest){file->name, *digest});
    return file->text;
}

/* Normalising leaves "res://" as a folder named "res:", which is how a request's assets have it. */
static char *resolve_path(const char *from, const char *path)
{
    if (tp_starts_with(path, TP_LIBRARY_PREFIX))
        return tp_format("%s", path);
    if (tp_starts_with(from, TP_LIBRARY_PREFIX))
        return tp_format(TP_LIBRARY_PREFIX "%s", tp_path_name(path));
    char *joined = tp_path_beside(tp_starts_with(path, "res://") ? "" : from, path);
    char *normal = tp_path_normalize(joined);
    free(joined);
    return normal;
}

static bool open_include(void *context, const char *from, const char *path,
                         struct tp_shader_text *file, struct tp_error *error)
{
    struct reading *reading = context;
    const char *name = tp_arena_adopt(&reading->texts,
                                      resolve_path(from == reading->source_name ? "" : from, path));
    /* The preprocessor takes a file once, and wants only its name the next time. */
    TP_EACH (known, reading->entry->files) {
        *file = (struct tp_shader_text){known->name, ""};
        if (strcmp(known->name, name) == 0)
            return true;
    }
    return read_file(reading, name, file, error);
}

static void destroy_entry(void *value)
{
    struct entry *entry = value;
    tp_translation_finish(&entry->translation);
    free(entry->files.items);
    free(entry);
}

/* `name` is the file's, unless the spec has the source. */
static struct entry *translate(struct tp_code_context *context, const struct tp_code_spec *spec,
                               const char *name, struct tp_error *error)
{
    struct entry *entry = TP_NEW(struct entry);
    struct tp_translation *translation = &entry->translation;
    struct reading reading = {context, entry};
    struct tp_translation_spec job = {spec->language, context->es100,
                                      .includer = {open_include, &reading}};
    reading.source_name = spec->source ? tp_arena_copy(&translation->arena, name) : NULL;
    if (spec->source)
        job.file = (struct tp_shader_text){
            reading.source_name,
            check_text((struct tp_bytes){spec->source, strlen(spec->source)}, name, error)};
    else
        read_file(&reading, name, &job.file, error);
    bool translated = job.file.text && tp_translate(translation, &job, error);
    tp_arena_finish(&reading.texts);
    if (!translated) {
        destroy_entry(entry);
        return NULL;
    }
    struct tp_hasher hasher = tp_hasher_start("code");
    tp_hasher_add_text(&hasher, tp_buffer_text(&translation->source.text));
    tp_hasher_add_text(&hasher, tp_buffer_text(&translation->features.text));
    entry->digest = tp_hasher_end(&hasher);
    return entry;
}

static size_t entry_bytes(const struct entry *entry)
{
    const struct tp_translation *translation = &entry->translation;
    return sizeof(*entry) + translation->source.text.room +
           translation->source.lines.room * sizeof(struct tp_source_line) +
           translation->parameters.room * sizeof(struct tp_parameter);
}

/* Which files a shader includes is known only from its translation. So the key starts with the
 * name alone, and takes in each file that has changed since the entry under it was made. */
static const struct entry *find_entry(struct tp_code_context *context,
                                      const struct tp_code_spec *spec, const char *name,
                                      struct tp_shader_mask *used, struct tp_error *error)
{
    struct tp_hasher hasher = tp_hasher_start("translation");
    TP_HASH(&hasher, spec->language);
    TP_HASH(&hasher, context->es100);
    tp_hasher_add_text(&hasher, name);
    if (spec->source)
        tp_hasher_add_text(&hasher, spec->source);
    for (;;) {
        struct tp_hasher so_far = hasher;
        struct tp_digest key = tp_hasher_end(&so_far);
        struct entry *entry = tp_cache_find(context->loader->cache, &key);
        if (!entry) {
            entry = translate(context, spec, name, error);
            if (!entry)
                return NULL;
            tp_cache_add(context->loader->cache, &key,
                         (struct tp_cache_item){entry, entry_bytes(entry), destroy_entry});
        }
        const struct tp_digest *changed = NULL;
        for (size_t i = 0; !changed && i < entry->files.count; i++) {
            const struct tp_digest *digest =
                find_file(context, entry->files.items[i].name, used, error);
            if (!digest)
                return NULL;
            changed = tp_digest_equal(digest, &entry->files.items[i].digest) ? NULL : digest;
        }
        if (!changed)
            return entry;
        TP_HASH(&hasher, *changed);
    }
}

static char *name_of(const struct tp_code_spec *spec)
{
    if (spec->source)
        return tp_format("%s", spec->name);
    if (!tp_starts_with(spec->path, TP_LIBRARY_PREFIX))
        return tp_path_normalize(spec->path);
    const char *extension = spec->language == TP_LANGUAGE_SPATIAL ? ".gdshader" : ".glsl";
    return tp_format("%s%s", spec->path, tp_path_extension(spec->path)[0] ? "" : extension);
}

const struct tp_scene_shader *tp_code_load(struct tp_code_context *context,
                                           const struct tp_code_spec *spec, struct tp_error *error)
{
    bool is_spatial = spec->language == TP_LANGUAGE_SPATIAL;
    const char *path_field = is_spatial ? "shader" : "file";
    const char *own_field = spec->source ? "source" : path_field;
    struct tp_code code = {
        tp_arena_adopt(context->arena, name_of(spec)),
        tp_arena_adopt(context->arena,
                       tp_format("%s/%s", spec->pointer, spec->field ? spec->field : own_field)),
        is_spatial ? TP_NAME_PREFIX : NULL,
    };
    struct tp_shader_mask used = {0};
    const struct entry *entry = find_entry(context, spec, code.name, &used, error);
    if (!entry) {
        tp_error_locate(error, "%s", code.pointer);
        return NULL;
    }
    code.digest = entry->digest;
    struct tp_scene_shader *shader = tp_arena_alloc(context->arena, 1, sizeof(*shader));
    *shader =
        (struct tp_scene_shader){spec->pointer, spec->language, code, code, &entry->translation};
    shader->code.source = entry->translation.source;
    shader->code.source.used = used;
    shader->features.source = entry->translation.features;
    TP_EACH (warning, entry->translation.warnings)
        tp_strings_add(&context->loader->warnings, "%s", *warning);
    TP_PUSH(context->loaded, shader);
    return shader;
}

cJSON *tp_loaded_code_to_json(const struct tp_code_context *context, enum tp_language language)
{
    cJSON *list = cJSON_CreateArray();
    TP_EACH (each, context->loaded) {
        const struct tp_scene_shader *shader = *each;
        if (shader->language != language)
            continue;
        cJSON *json = cJSON_CreateObject();
        tp_json_add_text(json, "pointer", shader->pointer);
        tp_json_add_text(json, "shader", shader->code.name);
        cJSON_AddItemToObject(json, "parameters",
                              tp_parameters_to_json(&shader->translation->parameters));
        cJSON_AddItemToArray(list, json);
    }
    return list;
}
