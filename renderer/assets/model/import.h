/* What the readers of each format share, as they turn one file into a model. */
#pragma once

#include "common/name_table.h"
#include "renderer/assets/model.h"

/* A side file that the model was read with, or without. */
struct tp_dependency {
    const char *name;
    bool optional;
    struct tp_digest digest; /* zero if it is absent */
};

/* Set the first three members, and zero the rest. */
struct tp_import {
    struct tp_loader *loader;
    const char *path;
    struct tp_bytes file;
    struct tp_model *model;
    TP_ARRAY(struct tp_dependency) dependencies; /* in the order in which they were needed */
    struct tp_arena scratch;                     /* lasts as long as the import */
    struct tp_name_table side_images;
    double bytes; /* charged so far */
};

/* Reads the file into `model`, by the format that its path ends in. Finish the import whatever the
 * result: that destroys the model, unless the caller has taken it and left NULL. */
bool tp_import_run(struct tp_import *import, struct tp_error *error);
void tp_import_finish(struct tp_import *import);
void tp_model_destroy(struct tp_model *model);

bool tp_import_gltf(struct tp_import *import, struct tp_error *error);
bool tp_import_obj(struct tp_import *import, struct tp_error *error);
bool tp_import_fbx(struct tp_import *import, struct tp_error *error);

/* A line or a point counts as a triangle. */
bool tp_import_is_within_limits(double triangles, double vertices, struct tp_error *error);
/* Counts memory before it is taken, wherever a few bytes of a file can ask for a lot. */
bool tp_import_charge(struct tp_import *import, double bytes, struct tp_error *error);

/* Reads a file that the model names. An optional one that is absent leaves `contents->data` NULL.
 */
bool tp_import_side_file(struct tp_import *import, const char *name, bool optional,
                         struct tp_bytes *contents, struct tp_error *error);

/* `name`, or "NOUN-INDEX" if that is empty, in the model's memory. */
const char *tp_import_name(struct tp_import *import, const char *name, const char *noun,
                           size_t index);
/* Notes something that is not drawn, for a warning. */
#define TP_IGNORE(import, ...)                                    \
    ((import)->model->ignored.count < TP_MOST_IGNORED_NAMED       \
         ? tp_strings_add(&(import)->model->ignored, __VA_ARGS__) \
         : (void)0)

enum {
    TP_MOST_IGNORED_NAMED = 32
};

/* White, opaque and with no maps. */
struct tp_model_material tp_import_plain_material(const char *name);
/* These return the picture's index. A side file is listed once, however often it is named. */
int tp_import_add_side_image(struct tp_import *import, const char *name);
int tp_import_add_image(struct tp_import *import, const char *name, struct tp_bytes embedded);
/* A node with this transform at rest. */
struct tp_model_node tp_import_node(const char *name, int parent, mat4s matrix);
/* Gives a node `count` morph weights at zero, and returns them. */
float *tp_import_add_weights(struct tp_import *import, struct tp_model_node *node, size_t count);
/* Checks a geometry's vertices, and takes it over whatever the result. */
bool tp_import_add_geometry(struct tp_import *import, struct tp_model_geometry *geometry,
                            struct tp_error *error);
