/* Another state of the project: a git revision, or a folder that holds another checkout. Its files
 * go by the paths that they would have in the working tree, so whatever loads a scene or a suite
 * can load the base's. Nothing is written anywhere. Threads may share one.
 *
 * To the functions that read, a NULL revision is the working tree. */
#pragma once

#include "common/text.h"

struct tp_revision;

/* What becomes of a file that no revision holds: git ignores it, or it lies outside the project. */
enum tp_unversioned {
    TP_UNVERSIONED_SHARED, /* the working tree's stands in */
    TP_UNVERSIONED_ABSENT,
};

/* "REV..." is where the branch left REV. */
struct tp_revision *tp_revision_open(const char *name, enum tp_unversioned unversioned,
                                     struct tp_error *error);
/* Where the branch left the revision, if git can tell. */
struct tp_revision *tp_revision_open_fork(const char *name, struct tp_error *error);
void tp_revision_close(struct tp_revision *revision);

/* The commit's id, or the folder. */
const char *tp_revision_id(const struct tp_revision *revision);
/* The top of the working tree. */
const char *tp_revision_root(const struct tp_revision *revision);

/* These do as their namesakes in common/file.h. A file that the revision has, but that can't be had
 * from git, is a TP_FAULT_STORAGE. */
bool tp_revision_read(const struct tp_revision *revision, const char *path,
                      struct tp_buffer *contents, struct tp_error *error);
bool tp_revision_has(const struct tp_revision *revision, const char *path);
char *tp_revision_find_in_any_case(const struct tp_revision *revision, const char *path);
/* A folder that a revision lacks is empty. */
bool tp_revision_list(const struct tp_revision *revision, const char *folder,
                      const char *const *extensions, struct tp_strings *paths,
                      struct tp_error *error);
/* The same with hidden files, in no set order, and past whatever can't be read. */
void tp_revision_list_all(const struct tp_revision *revision, const char *folder,
                          const char *const *extensions, struct tp_strings *paths);

/* Whether the file is surely as it is in the working tree, or absent from both. */
bool tp_revision_agrees(const struct tp_revision *revision, const char *path);
