#include "harness/farm/farm.h"

#include <string.h>

#include "common/json.h"
#include "harness/command.h"
#include "harness/farm/file_kinds.h"
#include "renderer/scene/tier.h"

static bool load_tiers(struct tp_farm *farm, const char *path, struct tp_error *error)
{
    farm->tiers_file = tp_read_json(farm->revision, path, error);
    if (!farm->tiers_file)
        return false;
    struct tp_parser parser = {0};
    struct tp_tiers tiers;
    bool valid = tp_tiers_from_file(&parser, farm->tiers_file, &tiers, error);
    if (!valid)
        tp_error_in_file(error, path);
    tp_parser_finish(&parser);
    return valid;
}

static bool load_files(struct tp_farm *farm, const char *shaders, const char *tiers_file,
                       struct tp_error *error)
{
    if (shaders) {
        farm->shaders = tp_shader_tree_load(farm->revision, shaders, error);
        if (!farm->shaders)
            return false;
    }
    return !tiers_file || load_tiers(farm, tiers_file, error);
}

/* "lab:8470/" becomes "http://lab:8470". */
static char *base_url(const char *server)
{
    int length = (int)strlen(server);
    while (length && server[length - 1] == '/')
        length--;
    return tp_format("%s%.*s", strstr(server, "://") ? "" : "http://", length, server);
}

static bool prepare(struct tp_farm *farm, struct tp_error *error)
{
    const struct tp_farm_options *options = farm->options;
    if (options->server)
        farm->server = base_url(options->server);
    else if (!options->offline)
        farm->daemon =
            tp_private_daemon_start(options->request_timeout, options->daemon_use, error);
    if (!farm->server && !farm->daemon && !options->offline)
        return false;
    if (options->token_file) {
        farm->token = tp_token_read(options->token_file, error);
        if (!farm->token)
            return false;
    }
    return load_files(farm, options->shaders, options->tiers_file, error);
}

struct tp_farm *tp_farm_open(const struct tp_farm_options *options, struct tp_error *error)
{
    struct tp_farm *farm = TP_NEW(struct tp_farm);
    farm->options = options;
    if (prepare(farm, error))
        return farm;
    tp_farm_close(farm);
    return NULL;
}

struct tp_farm *tp_farm_open_base(const struct tp_farm *farm, const struct tp_revision *revision,
                                  const char *shaders, const char *tiers_file,
                                  struct tp_error *error)
{
    struct tp_farm *base = TP_NEW(struct tp_farm);
    *base = (struct tp_farm){.options = farm->options, .revision = revision};
    /* A branch may bring the first of either. */
    struct tp_strings names = {0};
    bool opened =
        (!shaders ||
         tp_revision_list(revision, shaders, tp_shader_file_kind.extensions, &names, error)) &&
        load_files(base, names.count ? shaders : NULL,
                   tiers_file && tp_revision_has(revision, tiers_file) ? tiers_file : NULL, error);
    tp_strings_finish(&names);
    if (opened)
        return base;
    tp_farm_close(base);
    return NULL;
}

void tp_farm_close(struct tp_farm *farm)
{
    if (!farm)
        return;
    tp_private_daemon_stop(farm->daemon);
    tp_shader_tree_destroy(farm->shaders);
    cJSON_Delete(farm->tiers_file);
    free(farm->token);
    free(farm->server);
    free(farm);
}

const char *tp_farm_url(struct tp_farm *farm, struct tp_error *error)
{
    return farm->daemon ? tp_private_daemon_url(farm->daemon, error) : farm->server;
}

void tp_farm_equip_scene(const struct tp_farm *farm, struct tp_scene_file *scene)
{
    if (farm->tiers_file)
        tp_scene_file_use_tiers(scene, tp_json_member(farm->tiers_file, "tiers"));
    if (farm->shaders)
        tp_scene_file_use_shaders(scene, farm->shaders);
}

struct tp_scene_file *tp_farm_load_scene(const struct tp_farm *farm, const char *path,
                                         struct tp_error *error)
{
    struct tp_scene_file *scene = tp_scene_file_load(farm->revision, path, error);
    if (scene)
        tp_farm_equip_scene(farm, scene);
    return scene;
}

void tp_farm_list_tiers(const struct tp_farm *farm, struct tp_strings *names)
{
    struct tp_parser parser = {0};
    struct tp_tiers tiers;
    struct tp_error error;
    if (tp_tiers_resolve(&parser, tp_json_member(farm->tiers_file, "tiers"), &tiers, &error)) {
        TP_EACH (tier, tiers)
            tp_strings_add(names, "%s", tier->name);
    }
    tp_parser_finish(&parser);
}
