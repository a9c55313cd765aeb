#include "renderer/gpu/shaders.h"

#include <string.h>

#include "common/embedded.h"
#include "common/json.h"

extern const struct tp_embedded_file tp_built_in_shaders[];

static const char version_file[] = "interface.version";

static size_t index_of(const struct tp_shaders *shaders, const char *name)
{
    size_t index = 0;
    while (index < shaders->count && strcmp(shaders->files[index].name, name) != 0)
        index++;
    return index;
}

static const struct tp_shaders *built_in(void)
{
    static struct tp_shaders shaders;
    for (const struct tp_embedded_file *file = &tp_built_in_shaders[shaders.count]; file->name;
         file++) {
        struct tp_bytes text = {file->text, file->size};
        shaders.files[shaders.count++] =
            (struct tp_shader_file){file->name, text, tp_digest_of(text)};
    }
    return &shaders;
}

static long interface_version(const struct tp_shaders *shaders)
{
    return strtol(shaders->files[index_of(shaders, version_file)].text.data, NULL, 10);
}

/* A tree may bring new materials and files to include, but a stage that no pass asks for is a
 * mistake. */
static bool check_new_name(const struct tp_shaders *shaders, const char *name,
                           struct tp_error *error)
{
    if (shaders->count == TP_MAX_SHADER_FILES)
        return TP_REJECT(error, "more than %d shader files", TP_MAX_SHADER_FILES);
    if (tp_name_index(TP_NAMES("glsl", "gdshader", "gdshaderinc", "effect"),
                      tp_path_extension(name)) >= 0)
        return true;
    const char *names[TP_MAX_SHADER_FILES + 1] = {0};
    for (size_t i = 0; i < shaders->count; i++)
        names[i] = shaders->files[i].name;
    tp_reject_name(error, "shader", name, names);
    return false;
}

static bool replace(struct tp_shaders *shaders, const struct tp_named_digest *file,
                    struct tp_loader *loader, struct tp_error *error)
{
    size_t index = index_of(shaders, file->name);
    if (index == shaders->count && !check_new_name(shaders, file->name, error))
        return false;
    if (index < shaders->count && tp_digest_equal(&shaders->files[index].digest, &file->digest))
        return true;
    struct tp_buffer text = {0};
    if (!tp_loader_read_digest(loader, file, &text, error))
        return false;
    tp_buffer_extend(&text, 0);
    tp_arena_adopt(&shaders->arena, text.data);
    if (text.size > TP_MAX_SHADER_BYTES)
        return TP_FAIL(error, TP_FAULT_TOO_LARGE, "a shader may have up to %d bytes",
                       TP_MAX_SHADER_BYTES);
    shaders->files[index] = (struct tp_shader_file){file->name, tp_skip_bom(tp_buffer_bytes(&text)),
                                                    file->digest, .replaced = true};
    shaders->count += index == shaders->count;
    return true;
}

static bool check_version(const struct tp_shaders *shaders, struct tp_error *error)
{
    return interface_version(shaders) == interface_version(built_in()) ||
           TP_REJECT_AT(error, "/shaders/interface.version",
                        "these shaders need interface version %ld, and this daemon serves %ld",
                        interface_version(shaders), interface_version(built_in()));
}

bool tp_shaders_init(struct tp_shaders *shaders, const struct tp_digest_map *replacements,
                     struct tp_loader *loader, struct tp_error *error)
{
    *shaders = *built_in();
    /* First, since a later tree's new files would otherwise be reported as typing mistakes. */
    const struct tp_digest *version = tp_digest_map_find(replacements, version_file);
    if (version &&
        !(replace(shaders, &(struct tp_named_digest){version_file, *version}, loader, error) &&
          check_version(shaders, error)))
        return false;

    bool complete = true;
    TP_EACH (file, *replacements) {
        if (replace(shaders, file, loader, error))
            continue;
        complete = false;
        if (error->fault != TP_FAULT_MISSING_FILES) {
            tp_error_locate_key(error, file->name);
            tp_error_locate(error, "/shaders");
            return false;
        }
    }
    struct tp_hasher hasher = tp_hasher_start("shaders");
    for (size_t i = 0; i < shaders->count; i++) {
        tp_hasher_add_text(&hasher, shaders->files[i].name);
        TP_HASH(&hasher, shaders->files[i].digest);
    }
    shaders->key = tp_hasher_end(&hasher);
    return complete;
}

void tp_shaders_finish(struct tp_shaders *shaders)
{
    tp_arena_finish(&shaders->arena);
}

static bool mask_has(const struct tp_shader_mask *mask, size_t index)
{
    return mask->words[index / 64] >> index % 64 & 1;
}

const struct tp_shader_file *tp_shaders_find(const struct tp_shaders *shaders, const char *name)
{
    size_t index = index_of(shaders, name);
    return index < shaders->count ? &shaders->files[index] : NULL;
}

bool tp_shader_mask_add(struct tp_shader_mask *mask, const struct tp_shaders *shaders,
                        const struct tp_shader_file *file)
{
    size_t index = (size_t)(file - shaders->files);
    bool is_new = !mask_has(mask, index);
    mask->words[index / 64] |= (uint64_t)1 << index % 64;
    return is_new;
}

void tp_shader_mask_merge(struct tp_shader_mask *mask, const struct tp_shader_mask *other)
{
    for (size_t i = 0; i < TP_COUNT(mask->words); i++)
        mask->words[i] |= other->words[i];
}

cJSON *tp_shaders_to_json(const struct tp_shaders *shaders, const struct tp_shader_mask *mask)
{
    cJSON *json = cJSON_CreateObject();
    for (size_t i = 0; i < shaders->count; i++) {
        const struct tp_shader_file *file = &shaders->files[i];
        if (mask_has(mask, i))
            tp_json_add_text(json, file->name, tp_digest_format(&file->digest).hex);
    }
    return json;
}

bool tp_shaders_are_built_in(const struct tp_shaders *shaders, const struct tp_shader_mask *mask)
{
    bool same = true;
    for (size_t i = 0; i < shaders->count; i++) {
        if (mask->words[i / 64] >> i % 64 & 1)
            same &= i < built_in()->count &&
                    tp_digest_equal(&shaders->files[i].digest, &built_in()->files[i].digest);
    }
    return same;
}
