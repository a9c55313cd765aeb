/* A folder of shaders to render with in place of the daemon's own, as it was when it was read. */
#pragma once

#include "common/digest.h"
#include "harness/base/revision.h"

struct tp_local_shader {
    char *name;
    struct tp_buffer text;
    struct tp_digest_text sha256;
};

struct tp_shader_tree {
    TP_ARRAY(struct tp_local_shader) files;
};

/* Reads the folder's interface.version, and the shaders in it and in its subfolders, each under its
 * bare name. A folder with no shader is an error, and so are two shaders of one name. */
struct tp_shader_tree *tp_shader_tree_load(const struct tp_revision *revision, const char *folder,
                                           struct tp_error *error);
void tp_shader_tree_destroy(struct tp_shader_tree *tree);

/* The value for a scene's `shaders`. */
cJSON *tp_shader_tree_to_json(const struct tp_shader_tree *tree);
/* The file with this hash, or NULL. Accepts a NULL tree. */
const struct tp_local_shader *tp_shader_tree_find(const struct tp_shader_tree *tree,
                                                  const char *sha256);
