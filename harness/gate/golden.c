#include "harness/gate/golden.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "common/file.h"
#include "harness/command.h"

/* No tier's name starts with it. */
#define DEVICE_MARK '@'

char *tp_golden_path(const char *id, const char *device)
{
    if (!device)
        return tp_format("%s.png", id);
    char *path = tp_format("%c%s/%s.png", DEVICE_MARK, device, id);
    for (size_t i = 1; i <= strlen(device); i++) {
        if (!isalnum((unsigned char)path[i]) && !strchr("-_.", path[i]))
            path[i] = '_';
    }
    return path;
}

static int stem_length(const char *path)
{
    return (int)(tp_path_extension(path) - path) - 1;
}

char *tp_golden_frame_id(const char *path)
{
    const char *slash = strchr(path, '/');
    const char *start = path[0] == DEVICE_MARK && slash ? slash + 1 : path;
    return tp_format("%.*s", stem_length(start), start);
}

char *tp_golden_text_path(const char *path)
{
    return tp_format("%.*s.txt", stem_length(path), path);
}

static bool load_image(struct tp_golden *golden, const char *path, struct tp_error *error)
{
    if (!tp_file_read(path, &golden->file, error))
        return false;
    if (tp_starts_with(tp_buffer_text(&golden->file), "version https://git-lfs"))
        return TP_REJECT(error, "%s is a Git LFS pointer: run `git lfs pull`", path);
    if (tp_png_decode(tp_buffer_bytes(&golden->file), &golden->image, error))
        return true;
    tp_error_prefix(error, "%s is damaged; restore it, or delete it and approve again", path);
    return false;
}

static bool load_provenance(struct tp_golden *golden, const char *image_path,
                            struct tp_error *error)
{
    char *path = tp_golden_text_path(image_path);
    struct tp_buffer text = {0};
    bool loaded = !tp_file_exists(path);
    if (!loaded && tp_file_read(path, &text, error)) {
        loaded = tp_provenance_parse(&golden->provenance, tp_buffer_bytes(&text), error);
        if (!loaded)
            tp_error_in_file(error, path);
        else if (strcmp(golden->provenance.image, tp_pixels_digest(&golden->image).hex) != 0)
            tp_provenance_finish(&golden->provenance);
    }
    tp_buffer_finish(&text);
    free(path);
    return loaded;
}

bool tp_golden_load(struct tp_golden *golden, const char *folder, const char *id,
                    const char *device, struct tp_error *error)
{
    *golden = (struct tp_golden){0};
    const char *const owners[] = {device, NULL};
    bool loaded = true;
    for (size_t i = 0; i < TP_COUNT(owners) && !golden->path; i++) {
        char *relative = tp_golden_path(id, owners[i]);
        char *path = tp_format("%s/%s", folder, relative);
        if (tp_file_exists(path)) {
            golden->path = relative;
            golden->is_override = owners[i];
            loaded = load_image(golden, path, error) && load_provenance(golden, path, error);
        } else {
            free(relative);
        }
        free(path);
    }
    return loaded;
}

void tp_golden_finish(struct tp_golden *golden)
{
    free(golden->path);
    tp_buffer_finish(&golden->file);
    tp_image_finish(&golden->image);
    tp_provenance_finish(&golden->provenance);
    *golden = (struct tp_golden){0};
}

bool tp_golden_list(const char *folder, struct tp_strings *paths, struct tp_error *error)
{
    return (access(folder, F_OK) != 0 && errno == ENOENT) ||
           tp_folder_list(folder, TP_NAMES("png"), paths, error);
}
