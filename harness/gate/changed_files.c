#include "harness/gate/changed_files.h"

#include <ctype.h>
#include <pthread.h>
#include <search.h>
#include <string.h>

#include "common/field.h"
#include "common/file.h"
#include "harness/farm/file_kinds.h"

enum answer {
    UNKNOWN,
    NO,
    YES,
};

struct known_file {
    char *path; /* first, for by_text() */
    enum answer has_changed;
    enum answer reaches_change;
};

/* A file of either side that could be a side file. */
struct candidate {
    char *
        word; /* the end of its name before the extension, which no way of spelling a path alters */
    char *path;
    bool is_text;                    /* so it may name others */
    enum answer word_reaches_change; /* in the first candidate of a word */
};

struct tp_changed_files {
    const struct tp_revision *revision;
    struct tp_names extensions;            /* of side files; ends in NULL */
    TP_ARRAY(struct candidate) candidates; /* by word */
    TP_ARRAY(struct candidate *) visited;  /* in the current search, and taken for NO meanwhile */
    void *known;                           /* a search tree */
    pthread_mutex_t lock;
};

static bool is_word_letter(char letter)
{
    return isalnum((unsigned char)letter) || letter == '_' || letter == '-';
}

static const char *word_before(const char *start, const char *dot)
{
    while (dot > start && is_word_letter(dot[-1]))
        dot--;
    return dot;
}

static bool is_text_kind(const char *path)
{
    for (const struct tp_file_kind *kind = tp_file_kinds; kind->name; kind++) {
        if (kind->side_file_of && kind->is_text &&
            tp_name_index(kind->extensions, tp_path_extension(path)) >= 0)
            return true;
    }
    return false;
}

static bool lies_in(const char *path, const struct tp_strings *folders)
{
    TP_EACH (folder, *folders) {
        if (tp_starts_with(path, *folder))
            return true;
    }
    return false;
}

static int by_word_then_path(const void *a, const void *b)
{
    const struct candidate *first = a;
    const struct candidate *second = b;
    int order = strcasecmp(first->word, second->word);
    return order ? order : strcmp(first->path, second->path);
}

static void list_candidates(struct tp_changed_files *changes, const struct tp_strings *passed_over)
{
    const char *root = tp_revision_root(changes->revision);
    struct tp_strings paths = {0};
    tp_revision_list_all(NULL, root, changes->extensions.items, &paths);
    tp_revision_list_all(changes->revision, root, changes->extensions.items, &paths);
    TP_EACH (relative, paths) {
        char *path = tp_format("%s/%s", root, *relative);
        const char *dot = tp_path_extension(path) - 1;
        const char *word = word_before(path, dot);
        if (lies_in(path, passed_over))
            free(path);
        else
            TP_PUSH(changes->candidates,
                    (struct candidate){tp_format("%.*s", (int)(dot - word), word), path,
                                       is_text_kind(path)});
    }
    tp_strings_finish(&paths);
    TP_SORT(changes->candidates, by_word_then_path);
}

struct tp_changed_files *tp_changed_files_create(const struct tp_revision *revision,
                                                 const char *const *passed_over)
{
    struct tp_changed_files *changes = TP_NEW(struct tp_changed_files);
    *changes = (struct tp_changed_files){revision, .lock = PTHREAD_MUTEX_INITIALIZER};
    for (const struct tp_file_kind *kind = tp_file_kinds; kind->name; kind++) {
        for (size_t i = 0; kind->side_file_of && kind->extensions[i]; i++)
            TP_PUSH(changes->extensions, kind->extensions[i]);
    }
    TP_PUSH(changes->extensions, NULL);
    struct tp_strings folders = {0};
    for (; *passed_over; passed_over++) {
        char *real = realpath(*passed_over, NULL);
        if (real)
            tp_strings_add(&folders, "%s/", real);
        free(real);
    }
    list_candidates(changes, &folders);
    tp_strings_finish(&folders);
    return changes;
}

static void forget(void *file)
{
    free(((struct known_file *)file)->path);
    free(file);
}

void tp_changed_files_destroy(struct tp_changed_files *changes)
{
    if (!changes)
        return;
    TP_EACH (candidate, changes->candidates) {
        free(candidate->word);
        free(candidate->path);
    }
    tdestroy(changes->known, forget);
    free(changes->visited.items);
    free(changes->candidates.items);
    free(changes->extensions.items);
    free(changes);
}

static int by_text(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static struct known_file *recall(struct tp_changed_files *changes, const char *path)
{
    struct known_file **found = tfind(&path, &changes->known, by_text);
    if (found)
        return *found;
    struct known_file *file = TP_NEW(struct known_file);
    file->path = tp_format("%s", path);
    tsearch(file, &changes->known, by_text);
    return file;
}

static bool has_changed(struct tp_changed_files *changes, const char *path)
{
    struct known_file *file = recall(changes, path);
    if (file->has_changed == UNKNOWN)
        file->has_changed = tp_revision_agrees(changes->revision, path) ? NO : YES;
    return file->has_changed == YES;
}

/* The first candidate with the word, or NULL. */
static struct candidate *find_word(const struct tp_changed_files *changes, const char *word,
                                   size_t length)
{
    struct candidate *candidates = changes->candidates.items;
    size_t low = 0;
    for (size_t high = changes->candidates.count; low < high;) {
        size_t middle = (low + high) / 2;
        if (strncasecmp(candidates[middle].word, word, length) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    bool found = low < changes->candidates.count &&
                 strncasecmp(candidates[low].word, word, length) == 0 &&
                 !candidates[low].word[length];
    return found ? &candidates[low] : NULL;
}

static bool scan_file(struct tp_changed_files *changes, const char *path);

static bool follow_word(struct tp_changed_files *changes, struct candidate *first)
{
    if (first->word_reaches_change != UNKNOWN)
        return first->word_reaches_change == YES;
    first->word_reaches_change = NO;
    TP_PUSH(changes->visited, first);
    const struct candidate *end = changes->candidates.items + changes->candidates.count;
    for (const struct candidate *candidate = first;
         candidate < end && strcasecmp(candidate->word, first->word) == 0; candidate++) {
        if (has_changed(changes, candidate->path) ||
            (candidate->is_text && scan_file(changes, candidate->path))) {
            first->word_reaches_change = YES;
            return true;
        }
    }
    return false;
}

static bool has_side_extension(const struct tp_changed_files *changes, const char *text,
                               const char *end)
{
    for (const char **extension = changes->extensions.items; *extension; extension++) {
        size_t length = strlen(*extension);
        if ((size_t)(end - text) >= length && strncasecmp(text, *extension, length) == 0)
            return true;
    }
    return false;
}

/* Follows each word before a dot, with any extension, since a reader may try another. A side file's
 * name that is escaped, or that no file here has, can't be followed. */
static bool scan(struct tp_changed_files *changes, struct tp_bytes text)
{
    const char *start = text.size ? text.data : "";
    const char *end = start + text.size;
    for (const char *dot = start; (dot = memchr(dot, '.', (size_t)(end - dot))) && dot + 1 < end;
         dot++) {
        if (!isalpha((unsigned char)dot[1]))
            continue;
        const char *word = word_before(start, dot);
        bool is_side_file = has_side_extension(changes, dot + 1, end);
        bool is_escaped = word > start && (word[-1] == '%' || (word[-1] == '\\' && word[0] == 'u'));
        struct candidate *first = find_word(changes, word, (size_t)(dot - word));
        if ((is_side_file && (is_escaped || !first)) || (first && follow_word(changes, first)))
            return true;
    }
    return false;
}

static bool scan_file(struct tp_changed_files *changes, const char *path)
{
    struct tp_buffer file = {0};
    struct tp_error ignored;
    bool reaches = !tp_file_read(path, &file, &ignored) ||
                   !tp_check_not_lfs_pointer(tp_buffer_bytes(&file), &ignored) ||
                   scan(changes, tp_buffer_bytes(&file));
    tp_buffer_finish(&file);
    return reaches;
}

/* A search that was cut short has not cleared the words on its way. */
static bool end_search(struct tp_changed_files *changes, bool reached)
{
    TP_EACH (candidate, changes->visited) {
        if (reached && (*candidate)->word_reaches_change == NO)
            (*candidate)->word_reaches_change = UNKNOWN;
    }
    changes->visited.count = 0;
    return reached;
}

bool tp_file_has_changed(struct tp_changed_files *changes, const char *path)
{
    pthread_mutex_lock(&changes->lock);
    bool changed = has_changed(changes, path);
    pthread_mutex_unlock(&changes->lock);
    return changed;
}

bool tp_text_may_reach_change(struct tp_changed_files *changes, struct tp_bytes text)
{
    pthread_mutex_lock(&changes->lock);
    bool reaches = end_search(changes, scan(changes, text));
    pthread_mutex_unlock(&changes->lock);
    return reaches;
}

bool tp_file_may_reach_change(struct tp_changed_files *changes, const char *path)
{
    pthread_mutex_lock(&changes->lock);
    struct known_file *file = recall(changes, path);
    if (file->reaches_change == UNKNOWN)
        file->reaches_change = end_search(changes, scan_file(changes, path)) ? YES : NO;
    bool reaches = file->reaches_change == YES;
    pthread_mutex_unlock(&changes->lock);
    return reaches;
}
