#include "harness/gate/paths.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/text.h"

static const char *below(const char *folder, const char *path)
{
    if (!folder || !tp_starts_with(path, folder) || !strchr("/", path[strlen(folder)]))
        return path;
    const char *rest = path + strlen(folder);
    rest += strspn(rest, "/");
    return rest[0] ? rest : ".";
}

const char *tp_path_from_here(const char *path)
{
    if (!path || path[0] != '/')
        return path;
    /* The shell's name for the working folder may pass through links. */
    char *as_typed = get_current_dir_name();
    char *real = getcwd(NULL, 0);
    path = below(real, below(as_typed, path));
    free(real);
    free(as_typed);
    return path;
}

bool tp_path_leads_away(const char *path)
{
    char *normal = tp_path_normalize(path);
    bool away = path[0] == '/' || strcmp(normal, "..") == 0 || tp_starts_with(normal, "../");
    free(normal);
    return away;
}

bool tp_path_is_same(const char *a, const char *b)
{
    struct stat first;
    struct stat second;
    if (stat(a, &first) == 0 && stat(b, &second) == 0)
        return first.st_dev == second.st_dev && first.st_ino == second.st_ino;
    char *normal_a = tp_path_normalize(a);
    char *normal_b = tp_path_normalize(b);
    bool same = strcmp(normal_a, normal_b) == 0;
    free(normal_a);
    free(normal_b);
    return same;
}

char *tp_path_parent(const char *folder)
{
    char *normal = tp_path_normalize(folder);
    const char *name = tp_path_name(normal);
    char *parent = NULL;
    if (name == normal && name[0] && strcmp(name, "..") != 0)
        parent = tp_format(".");
    else if (name > normal + 1 && strcmp(name, "..") != 0)
        parent = tp_format("%.*s", (int)(name - normal - 1), normal);
    free(normal);
    return parent;
}
