#include "renderer/assets/model/side_files.h"

#include <ctype.h>
#include <string.h>

enum {
    LONGEST_NAME = 1000
};

/* Where asset packs keep textures, as seen from a model. */
static const char *const usual_folders[] = {"Textures", "textures",  "Texture",     "Maps",
                                            "Images",   "Materials", "../Textures", "../textures"};

static bool is_absolute(const char *name)
{
    return name[0] == '/' || name[0] == '\\' || tp_starts_with(name, "file:") ||
           (isalpha((uint8_t)name[0]) && name[1] == ':');
}

static bool is_utf8(const char *text)
{
    return tp_utf8_span((struct tp_bytes){text, strlen(text)}) == strlen(text);
}

static void add_place(struct tp_strings *places, const char *model, const char *folder,
                      const char *name)
{
    char *relative = tp_format("%s/%s", folder, name);
    char *joined = tp_path_beside(model, relative);
    char *path = tp_path_normalize(joined);
    tp_strings_add(places, "%s", path);
    free(path);
    free(joined);
    free(relative);
}

/* The name and the one folder above it. */
static const char *with_last_folder(const char *path)
{
    const char *start = tp_path_name(path);
    start -= start > path;
    while (start > path && start[-1] != '/')
        start--;
    return start;
}

static void add_likely_places(struct tp_strings *places, const struct tp_side_file *file,
                              const char *model, const char *spelled)
{
    const char *name = tp_path_name(spelled);
    if (file->named_by && !is_absolute(file->named_by) && !is_absolute(file->name)) {
        char *folder = tp_format("./%s/..", file->named_by);
        add_place(places, model, folder, spelled);
        free(folder);
    }
    add_place(places, model, ".", name);
    add_place(places, model, ".", with_last_folder(spelled));
    /* The FBX SDK unpacks a file's pictures into this. */
    const char *own_name = tp_path_name(model);
    char *unpacked = tp_format("%.*sfbm", (int)(tp_path_extension(model) - own_name), own_name);
    add_place(places, model, unpacked, name);
    free(unpacked);
    for (size_t i = 0; i < TP_COUNT(usual_folders); i++)
        add_place(places, model, usual_folders[i], name);
}

static bool check_name(const char *name, bool optional, struct tp_error *error)
{
    if (strstr(name, "://") && !tp_starts_with(name, "file:"))
        return TP_REJECT(error, "it names %.200s, and tidepool does not fetch URLs", name);
    if (strlen(name) > LONGEST_NAME)
        return TP_REJECT(error, "the name of its file %.200s... is too long", name);
    /* The folders of the artist's own machine may be spelled in any encoding. */
    const char *last = name + strlen(name);
    while (last > name && !strchr("/\\", last[-1]))
        last--;
    return is_utf8(optional ? last : name) ||
           TP_REJECT(error, "the name of its file %.200s is not UTF-8; save it as that", name);
}

static bool is_ruled_out(const struct tp_loader *loader, const char *path)
{
    return !tp_digest_map_find(loader->assets, path) &&
           (tp_loader_is_absent(loader, path) || !is_utf8(path));
}

/* The first place that the request does not call absent, or NULL. */
static char *choose_place(const struct tp_loader *loader, const struct tp_side_file *file)
{
    char *model = tp_path_normalize(file->model);
    char *spelled = tp_path_normalize(file->name);
    struct tp_strings places = {0};
    /* An absolute path is from the artist's machine. */
    add_place(&places, model, ".", is_absolute(file->name) ? tp_path_name(spelled) : spelled);
    if (file->optional && is_ruled_out(loader, places.items[0]))
        add_likely_places(&places, file, model, spelled);
    char *chosen = NULL;
    for (size_t i = 0; !chosen && i < places.count; i++) {
        if (!file->optional || !is_ruled_out(loader, places.items[i]))
            chosen = tp_format("%s", places.items[i]);
    }
    tp_strings_finish(&places);
    free(spelled);
    free(model);
    return chosen;
}

bool tp_side_file_find(struct tp_loader *loader, struct tp_side_file *file, struct tp_error *error)
{
    file->path = choose_place(loader, file);
    file->digest = (struct tp_digest){0};
    /* A file that the request holds needs no check, which would cost each frame. */
    bool is_known =
        file->path && tp_digest_map_find(loader->assets, file->path) && !strstr(file->name, "://");
    if (!is_known && !check_name(file->name, file->optional, error))
        return false;
    if (!file->path)
        return true;
    const struct tp_digest *digest = tp_loader_find(loader, file->path, error);
    if (digest)
        file->digest = *digest;
    else if (file->optional)
        tp_loader_note_optional(loader, file->path);
    return digest != NULL;
}
