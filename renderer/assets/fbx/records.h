/* An FBX file's nested records, in its binary form or as text. They are read in place, and what is
 * absent or damaged reads as empty. */
#pragma once

#include "common/text.h"

#include <stdint.h>

struct tp_fbx_record {
    struct tp_bytes name;
    struct tp_bytes values;
    struct tp_bytes body; /* its children */
    const char *file;
    size_t word_size; /* of a binary record's header; 0 for text */
};

struct tp_fbx_value {
    int64_t integer;
    double number;
    struct tp_bytes text; /* `data` is NULL unless it is a string or raw bytes */
};

/* A record whose children are the file's own. */
struct tp_fbx_record tp_fbx_root(struct tp_bytes file);
/* Takes the first child off `parent`. */
bool tp_fbx_take_child(struct tp_fbx_record *parent, struct tp_fbx_record *child);
struct tp_fbx_record tp_fbx_child(struct tp_fbx_record parent, const char *name);
/* Takes the first value off `record`. */
bool tp_fbx_take_value(struct tp_fbx_record *record, struct tp_fbx_value *value);
struct tp_fbx_value tp_fbx_value(struct tp_fbx_record record, int index);

struct tp_fbx_array {
    double *items; /* the caller frees them */
    size_t count, room;
};

/* The numbers in a child that is an array. It is empty if there are over `most`. */
struct tp_fbx_array tp_fbx_array(struct tp_fbx_record parent, const char *name, size_t most);

bool tp_fbx_is(struct tp_bytes text, const char *word);
