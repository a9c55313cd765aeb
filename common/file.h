/* Whole files. A write either lands complete or leaves the old file as it was. */
#pragma once

#include <stdbool.h>

#include "common/buffer.h"
#include "common/error.h"
#include "common/text.h"

enum {
    TP_MAX_FILE_BYTES = 256 << 20
};

/* Fills an empty buffer, which stays empty on failure. */
bool tp_file_read(const char *path, struct tp_buffer *contents, struct tp_error *error);
/* Has tp_file_read() tell `observer` of each path. Call it before any thread starts. */
void tp_file_observe_reads(void (*observer)(const char *path));
/* Makes the folders above `path` as needed. */
bool tp_file_write(const char *path, struct tp_bytes contents, struct tp_error *error);
/* Makes the folders above `path`, and checks that a file may be put there. */
bool tp_file_prepare(const char *path, struct tp_error *error);
bool tp_file_exists(const char *path);
/* `path` if it exists, or else the one file that differs from it only in the case of ASCII letters,
 * as Windows and macOS would find it; failing that, `path` again. The caller frees it. */
char *tp_file_find_in_any_case(const char *path);
/* How many files it could mean. */
size_t tp_file_count_in_any_case(const char *path);
bool tp_write_all(int descriptor, struct tp_bytes bytes);

/* A file being written under a hidden name beside its destination. */
struct tp_draft {
    char *path;
    char *hidden_path; /* NULL unless the draft is open */
    int descriptor;
};

bool tp_draft_open(struct tp_draft *draft, const char *path, struct tp_error *error);
bool tp_draft_append(struct tp_draft *draft, struct tp_bytes bytes, struct tp_error *error);
bool tp_draft_commit(struct tp_draft *draft, struct tp_error *error);
/* Discards the draft unless it was committed. Accepts a zeroed one. */
void tp_draft_finish(struct tp_draft *draft);

/* Adds the files below `folder` that have one of `extensions`, as sorted paths relative to it.
 * Hidden files and folders are passed over. */
bool tp_folder_list(const char *folder, const char *const *extensions, struct tp_strings *paths,
                    struct tp_error *error);
