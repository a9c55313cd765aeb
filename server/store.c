#include "server/store.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "server/folder.h"

enum {
    STORE_VERSION = 1,
    BLOCK_BYTES = 4096,   /* sizes count in blocks, so that tiny files fill the store too */
    SPARE_SHARE = 10,     /* eviction frees a tenth, so that few uploads pay for a scan */
    OPEN_FOLDER_LIMIT = 8 /* for nftw */
};

static const mode_t private_file = S_IRUSR | S_IWUSR;

struct tp_store {
    char *data_folder;
    char *asset_folder;
    char *pin_folder; /* holds an empty file for each pinned one */
    bool temporary;
    pthread_mutex_t lock; /* for `usage`, and for adding and removing files */
    struct tp_store_usage usage;
};

struct stored_file {
    struct tp_digest name;
    size_t bytes;
    double last_use;
};

struct stored_files {
    struct stored_file *items;
    size_t count, room;
};

static char *path_in(const char *folder, const struct tp_digest *name)
{
    return tp_format("%s/%s", folder, tp_digest_format(name).hex);
}

static bool exists_in(const char *folder, const struct tp_digest *name)
{
    char *path = path_in(folder, name);
    bool exists = tp_file_exists(path);
    free(path);
    return exists;
}

static size_t footprint(size_t size)
{
    return roundup(MAX(size, 1), (size_t)BLOCK_BYTES);
}

/* An upload holds a lock on its draft, so one that can be locked was left by a dead daemon. */
static void remove_if_abandoned(int folder, const char *name)
{
    int draft = openat(folder, name, O_RDONLY | O_CLOEXEC);
    if (draft < 0)
        return;
    if (flock(draft, LOCK_EX | LOCK_NB) == 0)
        unlinkat(folder, name, 0);
    close(draft);
}

/* Recounts from the disk, which another daemon or a person may have changed, and lists what may
 * be evicted. */
static struct stored_files take_stock(struct tp_store *store)
{
    struct stored_files files = {0};
    struct tp_store_usage *usage = &store->usage;
    usage->bytes = usage->pinned_bytes = usage->files = 0;
    DIR *folder = opendir(store->asset_folder);
    if (!folder)
        return files;
    for (const struct dirent *entry = NULL; (entry = readdir(folder));) {
        struct stored_file file;
        struct stat status;
        if (tp_starts_with(entry->d_name, ".draft"))
            remove_if_abandoned(dirfd(folder), entry->d_name);
        if (!tp_digest_parse(entry->d_name, &file.name) ||
            fstatat(dirfd(folder), entry->d_name, &status, 0) != 0)
            continue;
        if ((status.st_mode & ALLPERMS) != private_file)
            fchmodat(dirfd(folder), entry->d_name, private_file, AT_SYMLINK_NOFOLLOW);
        file.bytes = footprint((size_t)status.st_size);
        file.last_use = (double)status.st_mtim.tv_sec + (double)status.st_mtim.tv_nsec / 1e9;
        usage->bytes += file.bytes;
        usage->files++;
        if (exists_in(store->pin_folder, &file.name))
            usage->pinned_bytes += file.bytes;
        else
            TP_PUSH(files, file);
    }
    closedir(folder);
    return files;
}

static int by_last_use(const void *a, const void *b)
{
    return TP_ORDER(((const struct stored_file *)a)->last_use,
                    ((const struct stored_file *)b)->last_use);
}

/* Removes the least recently used of `files` until the store holds no more than `goal` bytes. */
static void evict(struct tp_store *store, struct stored_files *files, size_t goal)
{
    struct tp_store_usage *usage = &store->usage;
    TP_SORT(*files, by_last_use);
    TP_EACH (file, *files) {
        if (usage->bytes <= goal)
            break;
        char *path = path_in(store->asset_folder, &file->name);
        if (unlink(path) == 0) {
            usage->bytes -= file->bytes;
            usage->files--;
            usage->evictions++;
        }
        free(path);
    }
}

static bool make_room(struct tp_store *store, size_t bytes, struct tp_error *error)
{
    const struct tp_store_usage *usage = &store->usage;
    if (usage->bytes + bytes <= usage->capacity)
        return true;
    struct stored_files files = take_stock(store);
    bool fits = usage->pinned_bytes + bytes <= usage->capacity;
    size_t level = usage->capacity - usage->capacity / SPARE_SHARE;
    if (fits)
        evict(store, &files, level - MIN(bytes, level));
    free(files.items);
    return fits || TP_FAIL(error, TP_FAULT_STORAGE,
                           "the file does not fit in the store of %zu MiB; raise --store-size",
                           usage->capacity >> 20);
}

static bool is_out_of_space(int failure)
{
    return failure == ENOSPC || failure == EDQUOT;
}

/* Answers a write that has just failed: if the disk is full, and evicting can free `bytes`, does
 * so. Returns whether to try again, and keeps errno. The caller holds the lock. */
static bool free_disk(struct tp_store *store, size_t bytes)
{
    int failure = errno;
    if (!is_out_of_space(failure))
        return false;
    const struct tp_store_usage *usage = &store->usage;
    size_t evictions = usage->evictions;
    struct stored_files files = take_stock(store);
    size_t evictable = usage->bytes - usage->pinned_bytes;
    if (footprint(bytes) <= evictable)
        evict(store, &files, usage->bytes - MAX(footprint(bytes), evictable / SPARE_SHARE));
    free(files.items);
    errno = failure;
    return usage->evictions > evictions;
}

static bool check_version(const char *data_folder, struct tp_error *error)
{
    char *path = tp_format("%s/assets", data_folder);
    DIR *folder = opendir(path);
    bool known = true;
    for (const struct dirent *entry = NULL; folder && known && (entry = readdir(folder));) {
        if (entry->d_name[0] == 'v' && strtol(entry->d_name + 1, NULL, 10) > STORE_VERSION) {
            known = TP_REJECT(error, "%s holds a store of format %s; this tidepoold knows v%d",
                              data_folder, entry->d_name, STORE_VERSION);
        }
    }
    if (folder)
        closedir(folder);
    free(path);
    return known;
}

static char *make_temporary_folder(struct tp_error *error)
{
    const char *parent = getenv("TMPDIR");
    char *folder = tp_format("%s/tidepool-XXXXXX", parent && parent[0] ? parent : P_tmpdir);
    if (mkdtemp(folder))
        return folder;
    tp_error_set(error, TP_FAULT_STORAGE, "cannot make %s: %m", folder);
    free(folder);
    return NULL;
}

struct tp_store *tp_store_create(const char *data_folder, size_t capacity, struct tp_error *error)
{
    char *folder = data_folder ? tp_format("%s", data_folder) : make_temporary_folder(error);
    if (!folder)
        return NULL;
    struct tp_store *store = TP_NEW(struct tp_store);
    *store = (struct tp_store){
        .data_folder = folder,
        .asset_folder = tp_format("%s/assets/v%d", folder, STORE_VERSION),
        .pin_folder = tp_format("%s/pins/v%d", folder, STORE_VERSION),
        .temporary = !data_folder,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .usage.capacity = capacity,
    };
    if (!check_version(folder, error) || !tp_folder_prepare_private(store->asset_folder, error) ||
        !tp_folder_prepare_private(store->pin_folder, error)) {
        tp_store_destroy(store);
        return NULL;
    }
    free(take_stock(store).items);
    return store;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    return remove(path);
}

void tp_store_destroy(struct tp_store *store)
{
    if (!store)
        return;
    if (store->temporary)
        nftw(store->data_folder, remove_entry, OPEN_FOLDER_LIMIT, FTW_DEPTH | FTW_PHYS);
    free(store->data_folder);
    free(store->asset_folder);
    free(store->pin_folder);
    free(store);
}

bool tp_store_is_temporary(const struct tp_store *store)
{
    return store->temporary;
}

const char *tp_store_data_folder(const struct tp_store *store)
{
    return store->data_folder;
}

const char *tp_store_asset_folder(const struct tp_store *store)
{
    return store->asset_folder;
}

static bool cannot_write(struct tp_error *error)
{
    return TP_FAIL(error, TP_FAULT_STORAGE, "cannot write to the store: %m");
}

static bool start_upload(struct tp_upload *upload, struct tp_store *store,
                         const struct tp_digest *name, struct tp_error *error)
{
    char *path = path_in(store->asset_folder, name);
    pthread_mutex_lock(&store->lock);
    bool opened = tp_draft_open(&upload->draft, path, error) ||
                  (free_disk(store, 0) && tp_draft_open(&upload->draft, path, error));
    if (opened) {
        flock(upload->draft.descriptor, LOCK_EX);
        fchmod(upload->draft.descriptor, private_file);
    }
    pthread_mutex_unlock(&store->lock);
    free(path);
    upload->hasher = tp_hasher_start(NULL);
    return opened;
}

/* `upload->size` already counts the piece. */
static bool write_piece(struct tp_upload *upload, struct tp_store *store, struct tp_bytes piece,
                        struct tp_error *error)
{
    int descriptor = upload->draft.descriptor;
    while (!tp_write_all(descriptor, piece)) {
        size_t written = (size_t)lseek(descriptor, 0, SEEK_CUR);
        pthread_mutex_lock(&store->lock);
        bool freed = free_disk(store, MAX(upload->expected_size, upload->size) - written);
        pthread_mutex_unlock(&store->lock);
        if (!freed)
            return cannot_write(error);
        lseek(descriptor, (off_t)(upload->size - piece.size), SEEK_SET);
    }
    return true;
}

bool tp_upload_append(struct tp_upload *upload, struct tp_store *store,
                      const struct tp_digest *name, struct tp_bytes piece, struct tp_error *error)
{
    if (!upload->draft.hidden_path && !start_upload(upload, store, name, error))
        return false;
    upload->size += piece.size;
    if (upload->size > store->usage.capacity) {
        return TP_FAIL(error, TP_FAULT_TOO_LARGE,
                       "the file is larger than the store of %zu MiB; raise --store-size",
                       store->usage.capacity >> 20);
    }
    tp_hasher_add(&upload->hasher, piece.data, piece.size);
    return write_piece(upload, store, piece, error);
}

bool tp_upload_commit(struct tp_upload *upload, struct tp_store *store,
                      const struct tp_digest *name, struct tp_error *error)
{
    /* An empty file has had no piece yet. */
    if (!tp_upload_append(upload, store, name, (struct tp_bytes){"", 0}, error))
        return false;
    struct tp_digest actual = tp_hasher_end(&upload->hasher);
    if (!tp_digest_equal(&actual, name)) {
        return TP_REJECT(error, "the body's SHA-256 is %s, not %s", tp_digest_format(&actual).hex,
                         tp_digest_format(name).hex);
    }
    /* The slow part, flushing, comes before the lock. A temporary store need not last a crash. */
    const struct tp_draft *draft = &upload->draft;
    if (!store->temporary && fsync(draft->descriptor) != 0)
        return cannot_write(error);

    pthread_mutex_lock(&store->lock);
    bool is_new = !tp_file_exists(draft->path);
    bool stored = (!is_new || make_room(store, footprint(upload->size), error)) &&
                  (rename(draft->hidden_path, draft->path) == 0 || cannot_write(error));
    if (stored && is_new) {
        store->usage.bytes += footprint(upload->size);
        store->usage.files++;
    }
    pthread_mutex_unlock(&store->lock);
    return stored;
}

void tp_upload_finish(struct tp_upload *upload)
{
    tp_draft_finish(&upload->draft);
}

bool tp_store_put(struct tp_store *store, struct tp_bytes bytes, struct tp_digest *name,
                  struct tp_error *error)
{
    *name = tp_digest_of(bytes);
    struct tp_upload upload = {0};
    bool stored = tp_upload_append(&upload, store, name, bytes, error) &&
                  tp_upload_commit(&upload, store, name, error);
    tp_upload_finish(&upload);
    return stored;
}

int tp_store_open(struct tp_store *store, const struct tp_digest *name, size_t *size,
                  struct tp_error *error)
{
    char *path = path_in(store->asset_folder, name);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor >= 0) {
        *size = (size_t)lseek(descriptor, 0, SEEK_END);
        lseek(descriptor, 0, SEEK_SET);
        futimens(descriptor, NULL);
    } else {
        tp_error_set(error, errno == ENOENT ? TP_FAULT_NOT_FOUND : TP_FAULT_STORAGE,
                     "cannot read %s from the store: %m", tp_path_name(path));
    }
    free(path);
    return descriptor;
}

bool tp_store_touch(struct tp_store *store, const struct tp_digest *name)
{
    char *path = path_in(store->asset_folder, name);
    bool touched = utimensat(AT_FDCWD, path, NULL, 0) == 0;
    free(path);
    return touched;
}

/* The caller holds the lock, and takes stock afterwards. */
static bool remove_from(const char *folder, const struct tp_digest *name)
{
    char *path = path_in(folder, name);
    bool removed = unlink(path) == 0;
    free(path);
    return removed;
}

bool tp_store_remove(struct tp_store *store, const struct tp_digest *name, struct tp_error *error)
{
    pthread_mutex_lock(&store->lock);
    remove_from(store->pin_folder, name);
    bool removed = remove_from(store->asset_folder, name) ||
                   TP_FAIL(error, errno == ENOENT ? TP_FAULT_NOT_FOUND : TP_FAULT_STORAGE,
                           "cannot remove %s from the store: %m", tp_digest_format(name).hex);
    free(take_stock(store).items);
    pthread_mutex_unlock(&store->lock);
    return removed;
}

/* Only a write shows a quota, a lack of inodes or a disk that has turned read-only. */
bool tp_store_is_ready(struct tp_store *store, struct tp_error *error)
{
    static const char block[BLOCK_BYTES];
    char *path = tp_format("%s/", store->asset_folder);
    struct tp_draft draft = {0};
    pthread_mutex_lock(&store->lock);
    bool ready = (tp_draft_open(&draft, path, error) &&
                  tp_write_all(draft.descriptor, (struct tp_bytes){block, sizeof(block)})) ||
                 (is_out_of_space(errno) && store->usage.bytes > store->usage.pinned_bytes) ||
                 TP_FAIL(error, TP_FAULT_UNAVAILABLE, "the store can take no file: %m");
    tp_draft_finish(&draft);
    pthread_mutex_unlock(&store->lock);
    free(path);
    return ready;
}

static bool add_pin(struct tp_store *store, const struct tp_digest *name, struct tp_error *error)
{
    size_t size = 0;
    int descriptor = tp_store_open(store, name, &size, error);
    if (descriptor < 0)
        return false;
    close(descriptor);
    if (store->usage.pinned_bytes + footprint(size) > store->usage.capacity / 2) {
        return TP_FAIL(error, TP_FAULT_STORAGE,
                       "links may take only half of the store; delete some, or raise --store-size");
    }
    char *path = path_in(store->pin_folder, name);
    bool pinned = tp_file_write(path, (struct tp_bytes){"", 0}, error);
    free(path);
    if (pinned)
        store->usage.pinned_bytes += footprint(size);
    return pinned;
}

bool tp_store_pin(struct tp_store *store, const struct tp_store_names *names,
                  struct tp_error *error)
{
    struct tp_store_names added = {0};
    bool pinned = true;
    pthread_mutex_lock(&store->lock);
    TP_EACH (name, *names) {
        if (pinned && !exists_in(store->pin_folder, name)) {
            pinned = add_pin(store, name, error);
            TP_PUSH(added, *name);
        }
    }
    pthread_mutex_unlock(&store->lock);
    if (!pinned)
        tp_store_unpin(store, &added);
    free(added.items);
    return pinned;
}

void tp_store_unpin(struct tp_store *store, const struct tp_store_names *names)
{
    pthread_mutex_lock(&store->lock);
    TP_EACH (name, *names)
        remove_from(store->pin_folder, name);
    free(take_stock(store).items);
    pthread_mutex_unlock(&store->lock);
}

struct tp_store_names tp_store_list_pins(const struct tp_store *store)
{
    struct tp_store_names names = {0};
    DIR *folder = opendir(store->pin_folder);
    if (!folder)
        return names;
    for (const struct dirent *entry = NULL; (entry = readdir(folder));) {
        struct tp_digest name;
        if (tp_digest_parse(entry->d_name, &name))
            TP_PUSH(names, name);
    }
    closedir(folder);
    return names;
}

struct tp_store_usage tp_store_usage(struct tp_store *store)
{
    pthread_mutex_lock(&store->lock);
    struct tp_store_usage usage = store->usage;
    pthread_mutex_unlock(&store->lock);
    return usage;
}
