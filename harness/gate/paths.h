/* Where a suite's folders lie. A run records them as seen from the working folder, so that they
 * hold in another checkout too. */
#pragma once

#include <stdbool.h>

#define TP_DEFAULT_SCENES "scenes"
#define TP_DEFAULT_GOLDEN "golden"
#define TP_DEFAULT_OUT "tidepool-results"

/* The end of `path` that leads from the working folder, or all of it. Accepts NULL. */
const char *tp_path_from_here(const char *path);
/* Whether a path is absolute, or climbs out of the working folder. */
bool tp_path_leads_away(const char *path);
/* Whether two paths are spelt alike, or lead to one thing that exists. */
bool tp_path_is_same(const char *a, const char *b);
/* The folder that holds `folder`, by its spelling; NULL at the top of the path. The caller frees
 * it. */
char *tp_path_parent(const char *folder);

/* The caller frees these three. */

/* `relative` in `folder`, unless it is absolute. */
char *tp_path_below(const char *folder, const char *relative);
char *tp_path_without_extension(const char *path);
/* The way to `target` from the folder that holds `file`. */
char *tp_path_between(const char *file, const char *target);

/* As in a shell, but in any letter case, and a `**` stands for any number of folders. */
bool tp_path_fits_glob(const char *glob, const char *path);
