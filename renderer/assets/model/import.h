/* The steps that turn one file into a model. Assimp is known only to this folder. */
#pragma once

#include <assimp/scene.h>

#include "renderer/assets/model.h"

struct tp_side_file {
    char *path;
    struct tp_digest digest;
    struct tp_buffer contents;
};

struct tp_import {
    struct tp_loader *loader;
    const char *path;
    struct tp_bytes file;
    const char *format; /* the extension that its content calls for */
    bool is_gltf;
    bool textured;
    TP_ARRAY(struct tp_side_file) side_files; /* in the order in which they were first needed */
    const struct aiScene *scene;
    struct tp_model *model;
    size_t picture_bytes;
};

/* Refuses what Assimp would misread or choke on, notes what is ignored, and asks for buffers. */
bool tp_gltf_check(struct tp_import *import, struct tp_error *error);

/* Assimp skips a vertex with a number such as `.5`, and misnumbers the rest. `mended` gets the text
 * with `0.5` for those, and stays empty if there are none. */
void tp_obj_add_zeros(struct tp_bytes text, struct tp_buffer *mended);
/* Refuses an OBJ that is past the limits, before Assimp spends gigabytes on reading it. */
bool tp_obj_check(const struct tp_import *import, struct tp_error *error);
/* A line or a point counts as a triangle. */
bool tp_import_is_within_limits(double triangles, double vertices, struct tp_error *error);

/* A file that the model names, in any of the spellings that exporters use. The bytes last as long
 * as the import. */
bool tp_import_side_file(struct tp_import *import, const char *name, struct tp_bytes *contents,
                         struct tp_error *error);
/* Assimp keeps the spaces at the end of an OBJ's or an MTL's line in the name that it gives. */
void tp_import_trim(char *name);
/* Runs Assimp, which sees the model and its side files and nothing else. */
bool tp_import_scene(struct tp_import *import, struct tp_error *error);

struct tp_import_material {
    struct tp_surface surface;
    unsigned uv_set;
};

bool tp_import_material(struct tp_import *import, const struct aiMaterial *source,
                        struct tp_import_material *material, struct tp_error *error);
/* Fills the model's parts from the scene. */
bool tp_import_parts(struct tp_import *import, struct tp_error *error);

/* One channel of a colour, as sRGB. Only glTF's are linear. */
float tp_import_channel(const struct tp_import *import, float value);
