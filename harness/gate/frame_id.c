#include "harness/gate/frame_id.h"

#include <fnmatch.h>
#include <string.h>

#include "common/text.h"

const char *tp_frame_name(const char *id)
{
    const char *slash = strchr(id, '/');
    return slash ? slash + 1 : id;
}

size_t tp_scene_name_length(const char *frame_name)
{
    const char *at = strrchr(frame_name, '@');
    bool has_time = at && at[1] && !at[1 + strspn(at + 1, "0123456789.e+-")];
    return has_time ? (size_t)(at - frame_name) : strlen(frame_name);
}

static bool selects(const char *pattern, const char *text)
{
    /* Taken literally too, since a name may hold brackets. */
    return (tp_starts_with(text, pattern) && strchr("/", text[strlen(pattern)])) ||
           fnmatch(pattern, text, 0) == 0;
}

bool tp_frame_matches(const char *pattern, const char *id, const char *scene_path)
{
    const char *name = tp_frame_name(id);
    char *timeless = tp_format("%.*s", (int)((size_t)(name - id) + tp_scene_name_length(name)), id);
    char *as_path = tp_path_normalize(pattern);
    char *file = tp_path_normalize(scene_path);
    const char *const spellings[] = {id, name, timeless, tp_frame_name(timeless), file};
    bool matches = false;
    for (size_t i = 0; i < TP_COUNT(spellings); i++)
        matches = matches || strcmp(pattern, spellings[i]) == 0 || selects(as_path, spellings[i]);
    free(file);
    free(as_path);
    free(timeless);
    return matches;
}

bool tp_path_is_below(const char *path)
{
    return path[0] && path[0] != '/' && path[0] != '.' && !strstr(path, "/.");
}
