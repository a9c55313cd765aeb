/* A scene on disk, ready to send. Only its JSON syntax is checked here: the daemon judges the
 * fields, and says which files it needs. Threads may send one scene at the same time. */
#pragma once

#include <pthread.h>

#include "common/text.h"
#include "harness/farm/shader_tree.h"

struct tp_scene_file {
    char *path;
    const struct tp_revision *revision; /* that its files come from; NULL for the working tree */
    /* Callers may edit it between requests. `assets` starts empty, whatever the file says, and
     * gains the current hash of each file that the daemon asks for. */
    cJSON *json;
    struct tp_strings files; /* where those, and the scenes that it extends, were looked for */
    const struct tp_shader_tree *shaders;
    pthread_mutex_t lock;
};

/* An error names the file, with the line and column. */
struct tp_scene_file *tp_scene_file_load(const struct tp_revision *revision, const char *path,
                                         struct tp_error *error);
/* A scene that is taken to lie at `path`. Takes over `json`. */
struct tp_scene_file *tp_scene_file_create(const struct tp_revision *revision, const char *path,
                                           cJSON *json);
/* A scene beside the model, of that alone. */
struct tp_scene_file *tp_scene_file_of_model(const struct tp_revision *revision, const char *path);
/* A scene to edit apart from the original. */
struct tp_scene_file *tp_scene_file_copy(struct tp_scene_file *scene);
void tp_scene_file_destroy(struct tp_scene_file *scene);

/* The tree must outlive the scene. It replaces any earlier one. */
void tp_scene_file_use_shaders(struct tp_scene_file *scene, const struct tp_shader_tree *shaders);
/* Adds the definitions of a tier file's `tiers` list before the scene's own. */
void tp_scene_file_use_tiers(struct tp_scene_file *scene, const cJSON *definitions);

/* The request's body. The caller frees it. */
char *tp_scene_file_print(struct tp_scene_file *scene);

/* Records the hash of a file that the daemon is likely to need, to spare it the question. One that
 * it could not be given is passed over. `path` is normalized. */
void tp_scene_file_offer(struct tp_scene_file *scene, const char *path);
/* For a path that a 409 calls `optional`. If there is no such file to send, it goes in the scene's
 * `absent`, and the result is true. */
bool tp_scene_file_note_absent(struct tp_scene_file *scene, const char *path);
/* Reads what one entry of a 409's `missing` asks for, and records its hash in the scene. A server
 * gets only the shaders, and what harness/farm/uploads.h allows. */
bool tp_scene_file_supply(struct tp_scene_file *scene, const cJSON *missing,
                          struct tp_buffer *contents, struct tp_error *error);
