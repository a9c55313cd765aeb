#include "harness/base/revision.h"

#include <fts.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/file.h"
#include "harness/base/commit.h"
#include "harness/base/git.h"

#define FORK_MARK "..."

struct tp_revision {
    char *id;
    char *root;
    char *here;               /* the working folder, from the root: "" or "game/" */
    char *folder;             /* that stands for the root; NULL for a commit */
    struct tp_commit *commit; /* NULL for a folder */
    enum tp_unversioned unversioned;
};

static bool is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static bool find_repository(struct tp_revision *revision, struct tp_error *error)
{
    revision->root = tp_git_line(".", TP_NAMES("rev-parse", "--show-toplevel"), error);
    if (revision->root)
        revision->here = tp_git_line(".", TP_NAMES("rev-parse", "--show-prefix"), error);
    return revision->here;
}

/* The folder stands for the top of the repository if it has the working folder's place in it, and
 * else for the working folder. */
static void open_folder(struct tp_revision *revision, const char *name)
{
    revision->id = tp_format("%s", name);
    revision->folder = realpath(name, NULL);
    char *twin = revision->here ? tp_format("%s/%s", name, revision->here) : NULL;
    if (!twin || !is_folder(twin)) {
        free(revision->root);
        free(revision->here);
        revision->root = getcwd(NULL, 0);
        revision->here = tp_format("%s", "");
    }
    free(twin);
}

static char *find_commit(const char *name)
{
    struct tp_error ignored;
    size_t length = strlen(name);
    bool is_fork =
        length > strlen(FORK_MARK) && strcmp(name + length - strlen(FORK_MARK), FORK_MARK) == 0;
    char *wanted =
        tp_format("%.*s^{commit}", (int)(length - (is_fork ? strlen(FORK_MARK) : 0)), name);
    char *id = tp_git_line(".",
                           is_fork ? TP_NAMES("merge-base", "--end-of-options", wanted, "HEAD")
                                   : TP_NAMES("rev-parse", "--verify", "--end-of-options", wanted),
                           &ignored);
    free(wanted);
    return id;
}

static bool reject_unknown(const char *name, struct tp_error *error)
{
    char *shallow = tp_git_line(".", TP_NAMES("rev-parse", "--is-shallow-repository"), error);
    bool is_shallow = shallow && strcmp(shallow, "true") == 0;
    free(shallow);
    const char *branch = name + (tp_starts_with(name, "origin/") ? strlen("origin/") : 0);
    int length = (int)strcspn(branch, "~^");
    if (strstr(branch, FORK_MARK))
        length = (int)(strstr(branch, FORK_MARK) - branch);
    if (!is_shallow)
        return TP_REJECT(error,
                         "\"%s\" is neither a revision of this repository nor a folder; "
                         "`git fetch` may bring it",
                         name);
    if (branch[length])
        return TP_REJECT(error,
                         "this shallow clone lacks the history for \"%s\": run "
                         "`git fetch --unshallow`",
                         name);
    return TP_REJECT(error,
                     "this shallow clone lacks \"%s\": run `git fetch --depth=1 origin %s`, "
                     "and give FETCH_HEAD as the revision",
                     name, branch);
}

static bool open_either(struct tp_revision *revision, const char *name, struct tp_error *error)
{
    bool in_repository = find_repository(revision, error);
    revision->id = in_repository ? find_commit(name) : NULL;
    if (revision->id && is_folder(name))
        return TP_REJECT(error, "\"%s\" is both a revision and a folder: write %s^0 or ./%s", name,
                         name, name);
    if (is_folder(name)) {
        open_folder(revision, name);
        return true;
    }
    if (!in_repository) {
        tp_error_prefix(error, "\"%s\" is no folder, and there is no repository to look it up in",
                        name);
        return false;
    }
    if (!revision->id)
        return reject_unknown(name, error);
    revision->commit = tp_commit_open(revision->root, revision->id, error);
    return revision->commit;
}

struct tp_revision *tp_revision_open(const char *name, enum tp_unversioned unversioned,
                                     struct tp_error *error)
{
    struct tp_revision *revision = TP_NEW(struct tp_revision);
    revision->unversioned = unversioned;
    if (open_either(revision, name, error))
        return revision;
    tp_revision_close(revision);
    return NULL;
}

struct tp_revision *tp_revision_open_fork(const char *name, struct tp_error *error)
{
    char *marked = tp_format("%s" FORK_MARK, name);
    char *fork = is_folder(name) ? NULL : find_commit(marked);
    struct tp_revision *revision =
        tp_revision_open(fork ? fork : name, TP_UNVERSIONED_ABSENT, error);
    free(fork);
    free(marked);
    return revision;
}

void tp_revision_close(struct tp_revision *revision)
{
    if (!revision)
        return;
    tp_commit_close(revision->commit);
    free(revision->folder);
    free(revision->here);
    free(revision->root);
    free(revision->id);
    free(revision);
}

const char *tp_revision_id(const struct tp_revision *revision)
{
    return revision->id;
}

const char *tp_revision_root(const struct tp_revision *revision)
{
    return revision->root;
}

static const char *below_root(const struct tp_revision *revision, const char *absolute)
{
    size_t length = strlen(revision->root);
    if (!absolute || !tp_starts_with(absolute, revision->root) || !strchr("/", absolute[length]))
        return NULL;
    return absolute + length + strspn(absolute + length, "/");
}

/* The path as it leads from the root, or NULL if it leads elsewhere. The caller frees it. */
static char *from_root(const struct tp_revision *revision, const char *path)
{
    char *absolute = path[0] == '/' ? tp_format("%s", path)
                                    : tp_format("%s/%s%s", revision->root, revision->here, path);
    char *normal = tp_path_normalize(absolute);
    char *real = NULL;
    const char *relative = below_root(revision, normal) ? below_root(revision, absolute) : NULL;
    if (!relative) {
        real = realpath(absolute, NULL);
        relative = below_root(revision, real);
    }
    char *copy = relative ? tp_format("%s", relative) : NULL;
    free(real);
    free(normal);
    free(absolute);
    return copy;
}

/* Where a revision keeps what the working tree calls by some path. At most one is set. */
struct place {
    char *on_disk;
    char *in_commit;
};

static void leave(struct place *place)
{
    free(place->on_disk);
    free(place->in_commit);
}

static struct place locate(const struct tp_revision *revision, const char *path)
{
    struct place place = {0};
    char *relative = revision ? from_root(revision, path) : NULL;
    if (relative && revision->folder)
        place.on_disk = tp_format("%s/%s", revision->folder, relative);
    else if (relative)
        place.in_commit = tp_commit_resolve(revision->commit, relative);
    free(relative);
    if (place.on_disk || (place.in_commit && place.in_commit[0] != '/'))
        return place;
    bool is_shared = !revision || revision->unversioned == TP_UNVERSIONED_SHARED;
    char *outside = place.in_commit ? place.in_commit : tp_format("%s", path);
    if (!is_shared)
        free(outside);
    return (struct place){.on_disk = is_shared ? outside : NULL};
}

static const struct tp_commit_file *file_at(const struct tp_revision *revision,
                                            const struct place *place, bool any_case)
{
    return place->in_commit ? tp_commit_find(revision->commit, place->in_commit, any_case) : NULL;
}

static bool is_ignored_and_shared(const struct tp_revision *revision, const char *path)
{
    if (!revision || !revision->commit || revision->unversioned != TP_UNVERSIONED_SHARED ||
        !tp_file_exists(path))
        return false;
    struct tp_error ignored;
    char *line = tp_git_line(".", TP_NAMES("check-ignore", "--", path), &ignored);
    bool is_ignored = line;
    free(line);
    return is_ignored;
}

/* A file's name vouches for its kind, so a link may not lead to another. */
static bool check_link(const char *path, const struct place *place, struct tp_error *error)
{
    char *real = place->on_disk ? realpath(place->on_disk, NULL) : NULL;
    const char *target = real ? real : place->in_commit;
    bool fits = !target || strcasecmp(tp_path_extension(path), tp_path_extension(target)) == 0 ||
                TP_REJECT(error, "the base's %s is a link to a file of another kind", path);
    free(real);
    return fits;
}

bool tp_revision_read(const struct tp_revision *revision, const char *path,
                      struct tp_buffer *contents, struct tp_error *error)
{
    struct place place = locate(revision, path);
    const struct tp_commit_file *file = file_at(revision, &place, false);
    bool read = !revision || check_link(path, &place, error);
    if (read && file) {
        read = tp_commit_file_read(file, contents, error);
        if (!read)
            tp_error_prefix(error, "cannot read the base's %s", path);
    } else if (read) {
        read = place.on_disk || is_ignored_and_shared(revision, path)
                   ? tp_file_read(place.on_disk ? place.on_disk : path, contents, error)
                   : TP_REJECT(error, "the base has no %s", path);
    }
    leave(&place);
    return read;
}

bool tp_revision_has(const struct tp_revision *revision, const char *path)
{
    struct place place = locate(revision, path);
    bool found = place.on_disk
                     ? tp_file_exists(place.on_disk)
                     : file_at(revision, &place, false) || is_ignored_and_shared(revision, path);
    leave(&place);
    return found;
}

char *tp_revision_find_in_any_case(const struct tp_revision *revision, const char *path)
{
    if (!revision)
        return tp_file_find_in_any_case(path);
    if (tp_revision_has(revision, path))
        return tp_format("%s", path);
    struct place place = locate(revision, path);
    const struct tp_commit_file *file = file_at(revision, &place, true);
    char *found = place.on_disk ? tp_file_find_in_any_case(place.on_disk) : NULL;
    bool in_folder = found && revision->folder && tp_starts_with(found, revision->folder);
    char *spelled = NULL;
    if (file)
        spelled = tp_format("%s/%s", revision->root, tp_commit_file_path(file));
    else if (in_folder && tp_file_exists(found))
        spelled = tp_format("%s%s", revision->root, found + strlen(revision->folder));
    else
        spelled = tp_file_find_in_any_case(path);
    free(found);
    leave(&place);
    return spelled;
}

static void list_commit(const struct tp_revision *revision, const char *folder,
                        const char *const *extensions, bool hidden_too, struct tp_strings *paths)
{
    struct tp_strings all = {0};
    tp_commit_list(revision->commit, folder, &all);
    TP_EACH (path, all) {
        if ((hidden_too || ((*path)[0] != '.' && !strstr(*path, "/."))) &&
            tp_name_index(extensions, tp_path_extension(*path)) >= 0)
            TP_PUSH(*paths, tp_format("%s", *path));
    }
    tp_strings_finish(&all);
}

bool tp_revision_list(const struct tp_revision *revision, const char *folder,
                      const char *const *extensions, struct tp_strings *paths,
                      struct tp_error *error)
{
    struct place place = locate(revision, folder);
    bool listed = true;
    if (place.in_commit)
        list_commit(revision, place.in_commit, extensions, false, paths);
    else if (place.on_disk && (!revision || is_folder(place.on_disk)))
        listed = tp_folder_list(place.on_disk, extensions, paths, error);
    leave(&place);
    return listed;
}

static void list_disk(char *folder, const char *const *extensions, struct tp_strings *paths)
{
    FTS *walk = fts_open((char *[]){folder, NULL}, FTS_LOGICAL, NULL);
    for (FTSENT *entry = NULL; walk && (entry = fts_read(walk));) {
        if (strcmp(entry->fts_name, ".git") == 0) {
            fts_set(walk, entry, FTS_SKIP);
        } else if (entry->fts_info == FTS_F &&
                   tp_name_index(extensions, tp_path_extension(entry->fts_name)) >= 0) {
            const char *below = entry->fts_path + strlen(folder);
            TP_PUSH(*paths, tp_format("%s", below + strspn(below, "/")));
        }
    }
    if (walk)
        fts_close(walk);
}

void tp_revision_list_all(const struct tp_revision *revision, const char *folder,
                          const char *const *extensions, struct tp_strings *paths)
{
    struct place place = locate(revision, folder);
    if (place.in_commit)
        list_commit(revision, place.in_commit, extensions, true, paths);
    else if (place.on_disk)
        list_disk(place.on_disk, extensions, paths);
    leave(&place);
}

bool tp_revision_agrees(const struct tp_revision *revision, const char *path)
{
    if (!tp_file_exists(path))
        return !tp_revision_has(revision, path);
    struct place place = locate(revision, path);
    const struct tp_commit_file *file = file_at(revision, &place, false);
    struct tp_buffer now = {0};
    struct tp_buffer then = {0};
    struct tp_error ignored;
    bool agrees = tp_file_read(path, &now, &ignored) &&
                  (file ? tp_commit_file_equals(file, tp_buffer_bytes(&now))
                        : tp_revision_read(revision, path, &then, &ignored) &&
                              tp_bytes_equal(tp_buffer_bytes(&now), tp_buffer_bytes(&then)));
    tp_buffer_finish(&then);
    tp_buffer_finish(&now);
    leave(&place);
    return agrees;
}
