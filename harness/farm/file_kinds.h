/* The kinds of file that may leave this machine. A scene may come from a stranger's pull request,
 * so a file is sent only if its content shows it to be what its field takes. */
#pragma once

#include "common/text.h"

struct tp_file_kind {
    const char *name; /* as in "it is not a PNG or JPEG image" */
    /* The fields that take it, as fnmatch() patterns of JSON Pointers; NULL for none. */
    const char *const *fields;
    /* The fields whose files may name it in turn, as a model names its textures; NULL for none. */
    const char *const *side_file_of;
    const char *const *extensions; /* one of which it needs as a side file */
    bool is_text;
    /* Its content proves little, so it needs its extension behind any symbolic link too. */
    bool needs_extension;
    bool (*recognize)(struct tp_bytes contents); /* NULL for any content */
};

/* The kinds that a scene may name, or its files. A row with no name ends them. */
extern const struct tp_file_kind tp_file_kinds[];
/* What a shader tree holds. */
extern const struct tp_file_kind tp_shader_file_kind;
extern const struct tp_file_kind tp_interface_file_kind;

/* Whether one of `patterns`, which may be NULL, matches the JSON Pointer. */
bool tp_fields_match(const char *const *patterns, const char *pointer);
/* Rejects the file at `path`, which holds `contents`, with the cause unless it is of the kind. */
bool tp_file_kind_check(const struct tp_file_kind *kind, const char *path, struct tp_bytes contents,
                        struct tp_error *error);
