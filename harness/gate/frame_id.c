#include "harness/gate/frame_id.h"

#include <fnmatch.h>
#include <string.h>
#include <sys/param.h>

#include "common/text.h"
#include "harness/gate/paths.h"

const char *tp_frame_name(const char *id)
{
    const char *slash = strchr(id, '/');
    return slash ? slash + 1 : id;
}

void tp_frame_id_append(struct tp_buffer *id, const char *name)
{
    if (name)
        tp_buffer_printf(id, "+");
    for (; name && *name; name++)
        tp_buffer_append(
            id, (unsigned char)*name < ' ' || strchr("/\\:*?\"<>|", *name) ? "_" : name, 1);
}

static size_t length_without_time(const char *frame_name)
{
    const char *at = strrchr(frame_name, '@');
    bool has_time = at && at[1] && !at[1 + strspn(at + 1, "0123456789.e+-")];
    return has_time ? (size_t)(at - frame_name) : strlen(frame_name);
}

bool tp_frame_may_belong(const char *frame_name, const char *scene_name)
{
    size_t length = strlen(scene_name);
    return tp_starts_with(frame_name, scene_name) &&
           (strchr("+", frame_name[length]) || length == length_without_time(frame_name));
}

static enum tp_fit fit_spelling(const char *pattern, const char *as_path, const char *text)
{
    bool only_folders = !tp_path_name(pattern)[0];
    if (strcmp(pattern, text) == 0 || (!only_folders && strcmp(as_path, text) == 0))
        return TP_FIT_NAME;
    if (tp_starts_with(text, as_path) && text[strlen(as_path)] == '/')
        return TP_FIT_FOLDER;
    return !only_folders && fnmatch(as_path, text, 0) == 0 ? TP_FIT_GLOB : TP_FIT_NONE;
}

enum tp_fit tp_frame_fit(const char *pattern, const char *id, const char *scene_path,
                         const char *scene_name)
{
    if (strcmp(pattern, id) == 0)
        return TP_FIT_ID;
    const char *name = tp_frame_name(id);
    char *timeless = tp_format("%.*s", (int)((size_t)(name - id) + length_without_time(name)), id);
    char *as_path = tp_path_normalize(tp_path_from_here(pattern));
    char *file = tp_path_normalize(scene_path);
    char *plain = tp_format("%.*s%s", (int)(name - id), id, scene_name ? scene_name : name);
    const char *const spellings[] = {
        id, name, timeless, tp_frame_name(timeless), plain, tp_frame_name(plain), file};
    enum tp_fit best = TP_FIT_NONE;
    for (size_t i = 0; i < TP_COUNT(spellings); i++) {
        enum tp_fit fit = fit_spelling(pattern, as_path, spellings[i]);
        best = MAX(best, fit);
    }
    free(plain);
    free(file);
    free(as_path);
    free(timeless);
    return best;
}

bool tp_mark_best_fits(const enum tp_fit *fits, size_t count, bool *marks)
{
    enum tp_fit best = TP_FIT_NONE;
    for (size_t i = 0; i < count; i++)
        best = MAX(best, fits[i]);
    for (size_t i = 0; best != TP_FIT_NONE && i < count; i++)
        marks[i] |= fits[i] == best;
    return best != TP_FIT_NONE;
}

bool tp_path_is_below(const char *path)
{
    return path[0] && path[0] != '/' && path[0] != '.' && !strstr(path, "/.");
}
