/* OBJ and MTL files, which are lines of words. */
#pragma once

#include "renderer/assets/model/import.h"

struct tp_obj_reader {
    struct tp_bytes rest;
    struct tp_buffer line; /* finish it when done */
    char *keyword;         /* these point into `line` */
    char *arguments;       /* with no space at either end */
};

/* Moves to the next line that is neither blank nor a comment. It joins one that ends in a backslash
 * to the next. */
bool tp_obj_next_line(struct tp_obj_reader *reader);
/* Reads up to `most` words that are numbers, moves `text` past them, and returns how many. */
int tp_obj_numbers(char **text, float *numbers, int most);

/* A stretch of faces that have one part and one material. */
struct tp_obj_run {
    int node;
    const char *material; /* or NULL */
    size_t faces;
};

struct tp_obj_outline {
    struct tp_buffer geometry; /* the vertices and faces alone, as Assimp reads them rightly */
    TP_ARRAY(struct tp_obj_run) runs;
    struct tp_strings libraries;
};

/* Adds the file's objects and groups to the model as nodes. Refuses a file that is past the limits,
 * before Assimp spends gigabytes on it. Finish the outline whatever the result. */
bool tp_obj_outline_init(struct tp_obj_outline *outline, struct tp_import *import,
                         struct tp_error *error);
void tp_obj_outline_finish(struct tp_obj_outline *outline);

/* Adds the materials in an MTL file, which the OBJ calls `name`, to the model. */
bool tp_mtl_read(struct tp_import *import, const char *name, struct tp_bytes text,
                 struct tp_error *error);
/* For faces whose material is unknown. */
struct tp_model_material tp_mtl_plain_material(const char *name);
