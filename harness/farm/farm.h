/* Where frames come from: the daemon or fleet at --server, or else a private daemon that ends with
 * this process. It also holds what travels with every scene. Threads may share one. */
#pragma once

#include "harness/farm/private_daemon.h"
#include "harness/farm/scene_file.h"

enum {
    TP_DEFAULT_REQUEST_TIMEOUT = 300
};

/* The options that commands share. NULL or empty where not given. */
struct tp_farm_options {
    const char *server;
    const char *token_file;
    const char *ca_file;
    double request_timeout; /* seconds */
    const char *tiers_file;
    const char *shaders;
    const char *device; /* for a command that takes one */
    const char *tier;
    struct tp_strings devices; /* for a command that takes several */
    struct tp_strings tiers;
    bool offline; /* scenes are only read, so there is no daemon and no URL */
    enum tp_daemon_use daemon_use;
};

struct tp_farm {
    const struct tp_farm_options *options;
    const struct tp_revision *revision; /* that its files come from; NULL for the working tree */
    char *token;
    cJSON *tiers_file;              /* what --tiers holds, checked; or NULL */
    struct tp_shader_tree *shaders; /* what --shaders holds, or NULL */
    struct tp_private_daemon *daemon;
    char *server;
};

/* Returns without waiting for a private daemon, so that its start overlaps the caller's. */
struct tp_farm *tp_farm_open(const struct tp_farm_options *options, struct tp_error *error);
/* A farm that only loads scenes, as they are in `revision` and with its shaders and tiers file,
 * either of which may be NULL. Send them through a client of `farm`. */
struct tp_farm *tp_farm_open_base(const struct tp_farm *farm, const struct tp_revision *revision,
                                  const char *shaders, const char *tiers_file,
                                  struct tp_error *error);
void tp_farm_close(struct tp_farm *farm);

/* The base URL, with no final slash. The first call waits until a private daemon listens. */
const char *tp_farm_url(struct tp_farm *farm, struct tp_error *error);

/* Gives a scene the farm's tiers and shaders. */
void tp_farm_equip_scene(const struct tp_farm *farm, struct tp_scene_file *scene);
/* Loads a scene, and equips it. */
struct tp_scene_file *tp_farm_load_scene(const struct tp_farm *farm, const char *path,
                                         struct tp_error *error);
/* Adds the names of the built-in tiers, then those of --tiers. */
void tp_farm_list_tiers(const struct tp_farm *farm, struct tp_strings *names);
