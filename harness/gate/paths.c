#include "harness/gate/paths.h"

#include <fnmatch.h>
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

char *tp_path_below(const char *folder, const char *relative)
{
    if (relative[0] == '/')
        return tp_format("%s", relative);
    return tp_format("%s%s%s", folder, tp_path_name(folder)[0] ? "/" : "", relative);
}

char *tp_path_without_extension(const char *path)
{
    return tp_format("%.*s", (int)(tp_path_extension(path) - path - 1), path);
}

static char *make_absolute(const char *path)
{
    char *here = getcwd(NULL, 0);
    char *joined = tp_path_below(here ? here : "/", path);
    char *absolute = tp_path_normalize(joined);
    free(joined);
    free(here);
    return absolute;
}

char *tp_path_between(const char *file, const char *target)
{
    char *from = make_absolute(file);
    char *to = make_absolute(target);
    size_t shared = 0;
    for (size_t i = 0; from[i] && from[i] == to[i]; i++)
        shared = from[i] == '/' ? i + 1 : shared;
    struct tp_buffer way = {0};
    for (const char *slash = from + shared; (slash = strchr(slash, '/')); slash++)
        tp_buffer_printf(&way, "../");
    tp_buffer_printf(&way, "%s", to + shared);
    free(to);
    free(from);
    return way.data;
}

bool tp_path_fits_glob(const char *glob, const char *path)
{
    const char *slash = strchr(path, '/');
    if (strcmp(glob, "**") == 0)
        return true;
    if (tp_starts_with(glob, "**/"))
        return tp_path_fits_glob(glob + strlen("**/"), path) ||
               (slash && tp_path_fits_glob(glob, slash + 1));
    const char *rest = strchr(glob, '/');
    char *pattern = tp_format("%.*s", (int)strcspn(glob, "/"), glob);
    char *name = tp_format("%.*s", (int)strcspn(path, "/"), path);
    bool matches = fnmatch(pattern, name, FNM_CASEFOLD) == 0 &&
                   (rest && slash ? tp_path_fits_glob(rest + 1, slash + 1) : !rest && !slash);
    free(name);
    free(pattern);
    return matches;
}
