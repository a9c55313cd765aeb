/* Text as people type it: encodings, near misses and paths. */
#pragma once

#include <stdbool.h>

#include "common/buffer.h"
#include "common/error.h"

/* A list of names ends in NULL. */
#define TP_NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

/* A set of strings that keeps their order and owns them. Zero is empty. */
struct tp_strings {
    char **items;
    size_t count;
    size_t room;
};

void tp_strings_add(struct tp_strings *strings, const char *format, ...) TP_PRINTF(2);
void tp_strings_finish(struct tp_strings *strings);

/* How many leading bytes are valid UTF-8. */
size_t tp_utf8_span(struct tp_bytes text);
struct tp_bytes tp_skip_bom(struct tp_bytes text);
bool tp_starts_with(const char *text, const char *prefix);
bool tp_begins_with(struct tp_bytes file, const char *signature);
/* These name what a file is instead, where its reader could only call it damaged. */
bool tp_check_not_lfs_pointer(struct tp_bytes file, struct tp_error *error);
bool tp_check_not_utf16(struct tp_bytes text, struct tp_error *error);

/* The index of `name` in `names`, in any letter case, or -1. */
int tp_name_index(const char *const *names, const char *name);
/* Whether `name` is `pattern`, or matches it as a shell would, with `*`, `?` and `[...]`. */
bool tp_name_matches(const char *pattern, const char *name);
/* Rejects `name` as an unknown `noun`, with the nearest name if one is close, and the choices. */
void tp_reject_name(struct tp_error *error, const char *noun, const char *name,
                    const char *const *names);

/* What follows the last slash. */
const char *tp_path_name(const char *path);
/* What follows the last dot of the name, or "". */
const char *tp_path_extension(const char *path);
/* `relative` as seen from the folder that holds `file`. The caller frees it. */
char *tp_path_beside(const char *file, const char *relative);
/* One spelling for a path: forward slashes, and no "." or needless "..". The caller frees it. */
char *tp_path_normalize(const char *path);
