#include "harness/base/commit.h"

#include <nettle/base16.h>
#include <nettle/sha1.h>
#include <string.h>

#include "common/digest.h"
#include "common/file.h"
#include "harness/base/git.h"

#define LINK_MODE "120000"
#define SUBMODULE_MODE "160000"
#define LFS_OID "\noid sha256:"

enum {
    MAX_LINKS = 40, /* on one path, as in Linux */
    MAX_LINKED_FOLDERS = 8,
};

/* The repository, or one of its submodules. */
struct repository {
    const char *folder;
    const char *prefix; /* of its files' paths: "" or "art/" */
    const char *commit;
    const char *lfs_objects;
    struct tp_git_objects *objects;
};

struct tp_commit_file {
    const char *path;
    const char *id;
    const char *link; /* where it leads, or NULL for a plain file */
    const struct repository *repository;
};

struct tp_commit {
    const char *root;
    TP_ARRAY(struct tp_commit_file) files; /* by path, without regard to case */
    TP_ARRAY(struct repository *) repositories;
    struct tp_arena arena;
};

static bool add_repository(struct tp_commit *commit, const char *prefix, const char *id,
                           struct tp_error *error);

/* One that is not checked out has no files on either side. */
static bool add_submodule(struct tp_commit *commit, const char *path, const char *id,
                          struct tp_error *error)
{
    char *mark = tp_format("%s/%s/.git", commit->root, path);
    char *real = realpath(mark, NULL);
    bool added =
        !real ||
        add_repository(commit, tp_arena_adopt(&commit->arena, tp_format("%s/", path)), id, error);
    if (!added)
        tp_error_prefix(error, "run `git -C %s fetch origin %s` for the base's submodule", path,
                        id);
    free(real);
    free(mark);
    return added;
}

/* `entry` is "MODE TYPE ID\tPATH", and outlives the commit's files. */
static bool add_entry(struct tp_commit *commit, const struct repository *repository, char *entry,
                      struct tp_error *error)
{
    const char *mode = strsep(&entry, " ");
    strsep(&entry, " ");
    const char *id = strsep(&entry, "\t");
    struct tp_commit_file file = {entry, id, .repository = repository};
    if (repository->prefix[0])
        file.path = tp_arena_adopt(&commit->arena, tp_format("%s%s", repository->prefix, entry));
    if (strcmp(mode, SUBMODULE_MODE) == 0)
        return add_submodule(commit, file.path, id, error);
    if (strcmp(mode, LINK_MODE) == 0) {
        struct tp_buffer target = {0};
        if (!tp_git_objects_read(repository->objects, id, &target, error))
            return false;
        file.link = tp_arena_adopt(&commit->arena, target.data);
    }
    TP_PUSH(commit->files, file);
    return true;
}

static bool add_repository(struct tp_commit *commit, const char *prefix, const char *id,
                           struct tp_error *error)
{
    struct tp_arena *arena = &commit->arena;
    const char *folder = tp_arena_adopt(arena, tp_format("%s/%s", commit->root, prefix));
    struct tp_buffer listing = {0};
    if (!tp_git_run(folder, TP_NAMES("ls-tree", "-r", "-z", id), &listing, error))
        return false;
    tp_arena_adopt(arena, listing.data);
    char *store = tp_git_line(
        folder, TP_NAMES("rev-parse", "--path-format=absolute", "--git-common-dir"), error);
    if (!store)
        return false;
    struct repository *repository = tp_arena_alloc(arena, 1, sizeof(*repository));
    *repository = (struct repository){folder, prefix, tp_arena_copy(arena, id),
                                      tp_arena_adopt(arena, tp_format("%s/lfs/objects", store)),
                                      tp_git_objects_open(folder, error)};
    free(store);
    TP_PUSH(commit->repositories, repository);
    bool added = repository->objects;
    for (size_t at = 0; added && at < listing.size;) {
        char *entry = listing.data + at;
        at += strlen(entry) + 1;
        added = add_entry(commit, repository, entry, error);
    }
    return added;
}

static int by_path(const void *a, const void *b)
{
    const char *first = ((const struct tp_commit_file *)a)->path;
    const char *second = ((const struct tp_commit_file *)b)->path;
    int order = strcasecmp(first, second);
    return order ? order : strcmp(first, second);
}

struct tp_commit *tp_commit_open(const char *root, const char *id, struct tp_error *error)
{
    struct tp_commit *commit = TP_NEW(struct tp_commit);
    commit->root = tp_arena_copy(&commit->arena, root);
    if (!add_repository(commit, "", id, error)) {
        tp_commit_close(commit);
        return NULL;
    }
    TP_SORT(commit->files, by_path);
    return commit;
}

void tp_commit_close(struct tp_commit *commit)
{
    if (!commit)
        return;
    TP_EACH (repository, commit->repositories)
        tp_git_objects_close((*repository)->objects);
    free(commit->repositories.items);
    free(commit->files.items);
    tp_arena_finish(&commit->arena);
    free(commit);
}

/* The index of the first file that does not sort before `path`. */
static size_t seek(const struct tp_commit *commit, const char *path)
{
    size_t low = 0;
    for (size_t high = commit->files.count; low < high;) {
        size_t middle = (low + high) / 2;
        if (strcasecmp(commit->files.items[middle].path, path) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const struct tp_commit_file *tp_commit_find(const struct tp_commit *commit, const char *path,
                                            bool any_case)
{
    const struct tp_commit_file *files = commit->files.items;
    size_t first = seek(commit, path);
    size_t end = first;
    for (; end < commit->files.count && strcasecmp(files[end].path, path) == 0; end++) {
        if (strcmp(files[end].path, path) == 0)
            return &files[end];
    }
    return any_case && end == first + 1 ? &files[first] : NULL;
}

/* Takes one step from `done`. Returns what must be followed in its place, if anything: a link's
 * target, or the way out of the repository. The caller frees it. */
static char *take_step(const struct tp_commit *commit, struct tp_buffer *done, const char *step,
                       int *links_left)
{
    size_t before = done->size;
    if (strcmp(step, "..") == 0) {
        const char *slash = strrchr(tp_buffer_text(done), '/');
        tp_buffer_truncate(done, slash ? (size_t)(slash - done->data) : 0);
        return before ? NULL : tp_format("%s/..", commit->root);
    }
    if (!step[0] || strcmp(step, ".") == 0)
        return NULL;
    tp_buffer_printf(done, "%s%s", before ? "/" : "", step);
    const struct tp_commit_file *file = tp_commit_find(commit, done->data, false);
    if (!file || !file->link || (*links_left)-- <= 0)
        return NULL;
    tp_buffer_truncate(done, before);
    return tp_format("%s", file->link);
}

char *tp_commit_resolve(const struct tp_commit *commit, const char *path)
{
    struct tp_buffer done = {0};
    tp_buffer_extend(&done, 0);
    char *text = tp_format("%s", path);
    int links_left = MAX_LINKS;
    for (char *rest = text; text[0] != '/' && rest;) {
        char *detour = take_step(commit, &done, strsep(&rest, "/"), &links_left);
        if (!detour)
            continue;
        rest = rest ? tp_format("%s/%s", detour, rest) : tp_format("%s", detour);
        free(detour);
        free(text);
        text = rest;
    }
    char *resolved = tp_format("%s", text[0] == '/' ? text : done.data);
    tp_buffer_finish(&done);
    free(text);
    return resolved;
}

static void list_below(const struct tp_commit *commit, const char *folder, const char *shown_as,
                       int links_left, struct tp_strings *paths)
{
    char *prefix = tp_format("%s%s", folder, folder[0] ? "/" : "");
    size_t length = strlen(prefix);
    for (size_t i = seek(commit, prefix);
         i < commit->files.count && strncasecmp(commit->files.items[i].path, prefix, length) == 0;
         i++) {
        const struct tp_commit_file *file = &commit->files.items[i];
        if (!tp_starts_with(file->path, prefix))
            continue;
        TP_PUSH(*paths, tp_format("%s%s", shown_as, file->path + length));
        char *target = file->link && links_left ? tp_commit_resolve(commit, file->path) : NULL;
        /* A link to a folder above it would lead round in a circle. */
        if (target && !tp_starts_with(file->path, target)) {
            char *name = tp_format("%s%s/", shown_as, file->path + length);
            list_below(commit, target, name, links_left - 1, paths);
            free(name);
        }
        free(target);
    }
    free(prefix);
}

void tp_commit_list(const struct tp_commit *commit, const char *folder, struct tp_strings *paths)
{
    list_below(commit, folder, "", MAX_LINKED_FOLDERS, paths);
}

const char *tp_commit_file_path(const struct tp_commit_file *file)
{
    return file->path;
}

/* Whether the blob is an LFS pointer, and if so to what. */
static bool parse_pointer(const struct tp_buffer *blob, struct tp_digest *digest)
{
    struct tp_error ignored;
    const char *oid = tp_check_not_lfs_pointer(tp_buffer_bytes(blob), &ignored)
                          ? NULL
                          : strstr(blob->data, LFS_OID);
    struct tp_digest_text text = {""};
    if (oid)
        strncat(text.hex, oid + strlen(LFS_OID), sizeof(text.hex) - 1);
    return tp_digest_parse(text.hex, digest);
}

static bool has_digest(struct tp_bytes contents, const struct tp_digest *wanted)
{
    struct tp_digest digest = tp_digest_of(contents);
    return tp_digest_equal(&digest, wanted);
}

/* From the local store, or else by the repository's own filter, which may download it. */
static bool read_large_file(const struct tp_commit_file *file, const struct tp_digest *digest,
                            struct tp_buffer *contents, struct tp_error *error)
{
    const struct repository *repository = file->repository;
    struct tp_digest_text oid = tp_digest_format(digest);
    char *stored =
        tp_format("%s/%.2s/%.2s/%s", repository->lfs_objects, oid.hex, oid.hex + 2, oid.hex);
    char *name = tp_format("%s:%s", repository->commit, file->path + strlen(repository->prefix));
    bool read = (tp_file_read(stored, contents, error) ||
                 tp_git_run(repository->folder, TP_NAMES("cat-file", "--filters", name), contents,
                            error)) &&
                has_digest(tp_buffer_bytes(contents), digest);
    free(name);
    free(stored);
    if (read)
        return true;
    tp_buffer_finish(contents);
    return TP_FAIL(error, TP_FAULT_STORAGE, "Git LFS lacks it here; run `git lfs fetch origin %s`",
                   repository->commit);
}

bool tp_commit_file_read(const struct tp_commit_file *file, struct tp_buffer *contents,
                         struct tp_error *error)
{
    struct tp_digest digest;
    if (!tp_git_objects_read(file->repository->objects, file->id, contents, error))
        return false;
    if (!parse_pointer(contents, &digest))
        return true;
    tp_buffer_finish(contents);
    return read_large_file(file, &digest, contents, error);
}

static bool has_blob_id(struct tp_bytes contents, const char *id)
{
    char *header = tp_format("blob %zu", contents.size);
    struct sha1_ctx hasher;
    sha1_init(&hasher);
    sha1_update(&hasher, strlen(header) + 1, (const uint8_t *)header);
    if (contents.size)
        sha1_update(&hasher, contents.size, contents.data);
    free(header);
    uint8_t digest[SHA1_DIGEST_SIZE];
    char hex[2 * SHA1_DIGEST_SIZE + 1] = "";
    sha1_digest(&hasher, sizeof(digest), digest);
    base16_encode_update(hex, sizeof(digest), digest);
    return strcmp(hex, id) == 0;
}

bool tp_commit_file_equals(const struct tp_commit_file *file, struct tp_bytes contents)
{
    if (has_blob_id(contents, file->id))
        return true;
    struct tp_buffer blob = {0};
    struct tp_digest digest;
    struct tp_error ignored;
    bool equal = tp_git_objects_read(file->repository->objects, file->id, &blob, &ignored) &&
                 (parse_pointer(&blob, &digest) ? has_digest(contents, &digest)
                                                : tp_bytes_equal(tp_buffer_bytes(&blob), contents));
    tp_buffer_finish(&blob);
    return equal;
}
