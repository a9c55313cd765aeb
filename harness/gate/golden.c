#include "harness/gate/golden.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>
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

static bool load_image(struct tp_golden *golden, const struct tp_revision *revision,
                       const char *path, struct tp_error *error)
{
    if (!tp_revision_read(revision, path, &golden->file, error))
        return false;
    struct tp_bytes file = tp_buffer_bytes(&golden->file);
    /* As text, a PNG ends within its header. */
    golden->has_conflict = tp_has_merge_conflict(tp_buffer_text(&golden->file));
    if (golden->has_conflict) {
        struct tp_digest digest = tp_digest_of(file);
        golden->image_digest = tp_digest_format(&digest);
        return true;
    }
    if (!tp_check_not_lfs_pointer(file, error)) {
        tp_error_prefix(error, "%s", path);
        return false;
    }
    if (!tp_png_decode(file, &golden->image, error)) {
        tp_error_prefix(error, "%s is damaged; restore it, or delete it and approve again", path);
        return false;
    }
    golden->image_digest = tp_pixels_digest(&golden->image);
    return true;
}

static bool parse_provenance(struct tp_golden *golden, const char *path,
                             const struct tp_buffer *text, struct tp_error *error)
{
    golden->has_conflict |= tp_has_merge_conflict(tp_buffer_text(text));
    if (golden->has_conflict)
        return true;
    if (!tp_provenance_parse(&golden->provenance, tp_buffer_bytes(text), error)) {
        tp_error_in_file(error, path);
        return false;
    }
    if (strcmp(golden->provenance.image, golden->image_digest.hex) == 0)
        golden->text_digest = tp_provenance_digest(&golden->provenance);
    else
        tp_provenance_finish(&golden->provenance);
    return true;
}

static bool load_provenance(struct tp_golden *golden, const struct tp_revision *revision,
                            const char *image_path, struct tp_error *error)
{
    char *path = tp_golden_text_path(image_path);
    struct tp_buffer text = {0};
    bool loaded =
        !tp_revision_has(revision, path) || (tp_revision_read(revision, path, &text, error) &&
                                             parse_provenance(golden, path, &text, error));
    tp_buffer_finish(&text);
    free(path);
    return loaded;
}

bool tp_golden_load_path(struct tp_golden *golden, const struct tp_revision *revision,
                         const char *folder, const char *path, struct tp_error *error)
{
    *golden = (struct tp_golden){0};
    char *file = tp_format("%s/%s", folder, path);
    bool loaded = true;
    if (tp_revision_has(revision, file)) {
        golden->path = tp_format("%s", path);
        golden->is_override = path[0] == DEVICE_MARK;
        loaded = load_image(golden, revision, file, error) &&
                 load_provenance(golden, revision, file, error);
    }
    free(file);
    return loaded;
}

bool tp_golden_load(struct tp_golden *golden, const char *folder, const char *id,
                    const char *device, struct tp_error *error)
{
    *golden = (struct tp_golden){0};
    const char *const owners[] = {device, NULL};
    bool loaded = true;
    for (size_t i = 0; i < TP_COUNT(owners) && !golden->path; i++) {
        char *path = tp_golden_path(id, owners[i]);
        loaded = tp_golden_load_path(golden, NULL, folder, path, error);
        free(path);
    }
    return loaded;
}

bool tp_golden_peek(struct tp_provenance *provenance, const char *folder, const char *path)
{
    char *file = tp_format("%s/%.*s.txt", folder, stem_length(path), path);
    struct tp_buffer text = {0};
    struct tp_error ignored;
    bool read = tp_file_read(file, &text, &ignored) &&
                tp_provenance_parse(provenance, tp_buffer_bytes(&text), &ignored);
    tp_buffer_finish(&text);
    free(file);
    return read;
}

void tp_golden_finish(struct tp_golden *golden)
{
    free(golden->path);
    tp_buffer_finish(&golden->file);
    tp_image_finish(&golden->image);
    tp_provenance_finish(&golden->provenance);
    *golden = (struct tp_golden){0};
}

bool tp_golden_lies_inside(const char *folder, const char *path)
{
    bool inside = true;
    for (const char *slash = strchr(path, '/'); inside && slash; slash = strchr(slash + 1, '/')) {
        char *step = tp_format("%s/%.*s", folder, (int)(slash - path), path);
        struct stat status;
        inside = lstat(step, &status) != 0 || !S_ISLNK(status.st_mode);
        free(step);
    }
    return inside;
}

bool tp_golden_list(const struct tp_revision *revision, const char *folder,
                    struct tp_strings *paths, struct tp_error *error)
{
    if (!revision && access(folder, F_OK) != 0 && errno == ENOENT)
        return true;
    struct tp_strings found = {0};
    bool listed = tp_revision_list(revision, folder, TP_NAMES("png"), &found, error);
    TP_EACH (path, found) {
        if (tp_golden_lies_inside(folder, *path))
            TP_PUSH(*paths, tp_format("%s", *path));
    }
    tp_strings_finish(&found);
    return listed;
}
