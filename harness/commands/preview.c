/* `tidepool preview`: keeps the preview page in step with a scene on disk. Each save becomes a
 * snapshot in one of the daemon's live channels, which the page follows. */
#include <signal.h>
#include <string.h>

#include "common/file.h"
#include "common/json.h"
#include "harness/command.h"
#include "harness/farm/client.h"
#include "harness/farm/watcher.h"

enum {
    SNAPSHOT_VERSION = 1,
    /* A channel lapses unless it is written again, and a restarted daemon has none. */
    HEARTBEAT_MS = 2000,
    PROBE_SIDE = 16,
};

struct preview {
    struct tp_farm *farm;
    const char *path;
    struct tp_client *client;
    struct tp_watcher *watcher;
    char *route;
    char *snapshot; /* the latest, as JSON */
};

static volatile sig_atomic_t stopping;

static void stop(int signal_number)
{
    stopping = 1;
}

static bool put(const struct preview *preview, const char *route, struct tp_bytes body,
                struct tp_error *error)
{
    struct tp_buffer reply = {0};
    bool sent = tp_client_call(preview->client, &(struct tp_api_call){"PUT", route, .body = body},
                               &reply, error);
    tp_buffer_finish(&reply);
    return sent;
}

/* A render asks only for the shaders that differ from the daemon's, but a snapshot needs all. */
static bool upload_shaders(const struct preview *preview, const struct tp_shader_tree *shaders,
                           struct tp_error *error)
{
    bool sent = true;
    TP_EACH (file, shaders->files) {
        char *route = tp_format("/v1/assets/%s", file->sha256.hex);
        sent = sent && put(preview, route, tp_buffer_bytes(&file->text), error);
        free(route);
    }
    return sent;
}

/* A tiny frame makes the daemon judge the scene and ask for its files, side files included. Returns
 * the request as it stood in the end, and adds the files that were looked for to `files`. */
static cJSON *probe(const struct preview *preview, const struct tp_shader_tree *shaders,
                    struct tp_strings *files, struct tp_error *error)
{
    struct tp_scene_file *scene = tp_farm_load_scene(preview->farm, preview->path, error);
    if (!scene)
        return NULL;
    if (shaders)
        tp_scene_file_use_shaders(scene, shaders);
    cJSON *query = tp_query_create(preview->farm);
    cJSON_AddNumberToObject(query, "width", PROBE_SIDE);
    cJSON_AddNumberToObject(query, "height", PROBE_SIDE);
    cJSON *record = tp_client_render(preview->client, scene, query, NULL, error);
    bool stored = record && (!shaders || upload_shaders(preview, shaders, error));
    cJSON *request = stored ? cJSON_Duplicate(scene->json, true) : NULL;
    TP_EACH (file, scene->files)
        tp_strings_add(files, "%s", *file);
    cJSON_Delete(record);
    cJSON_Delete(query);
    tp_scene_file_destroy(scene);
    return request;
}

/* Reads everything afresh. `*again` says that a file was read before it was watched. */
static cJSON *read_scene(const struct preview *preview, bool *again, struct tp_error *error)
{
    const char *folder = preview->farm->options->shaders;
    tp_watcher_add(preview->watcher, preview->path);
    if (folder)
        tp_watcher_add(preview->watcher, folder);
    struct tp_strings files = {0};
    struct tp_shader_tree *shaders = folder ? tp_shader_tree_load(NULL, folder, error) : NULL;
    cJSON *scene = shaders || !folder ? probe(preview, shaders, &files, error) : NULL;
    *again = false;
    TP_EACH (file, files)
        *again |= tp_watcher_add(preview->watcher, *file);
    tp_strings_finish(&files);
    tp_shader_tree_destroy(shaders);
    return scene;
}

/* Takes over `scene`. Where that is NULL, the page is given `problem` to show. */
static char *print_snapshot(const struct preview *preview, cJSON *scene,
                            const struct tp_error *problem)
{
    const char *file = tp_path_name(preview->path);
    const char *dot = strrchr(file, '.');
    char *name =
        tp_format("%.*s", (int)(dot && dot > file ? (size_t)(dot - file) : strlen(file)), file);
    cJSON *snapshot = cJSON_CreateObject();
    cJSON_AddNumberToObject(snapshot, "version", SNAPSHOT_VERSION);
    tp_json_add_text(snapshot, "name", name);
    tp_json_set(snapshot, "view", tp_query_create(preview->farm));
    if (scene)
        tp_json_set(snapshot, "scene", scene);
    else
        tp_json_add_text(cJSON_AddObjectToObject(snapshot, "problem"), "detail", problem->detail);
    char *text = cJSON_PrintUnformatted(snapshot);
    cJSON_Delete(snapshot);
    free(name);
    return text;
}

static bool send_snapshot(const struct preview *preview, struct tp_error *error)
{
    return put(preview, preview->route,
               (struct tp_bytes){preview->snapshot, strlen(preview->snapshot)}, error);
}

/* A fault that a save could mend goes to the page. Only the others are failures. */
static bool publish(struct preview *preview, struct tp_error *error)
{
    cJSON *scene = NULL;
    for (bool again = true; again;) {
        cJSON_Delete(scene);
        scene = read_scene(preview, &again, error);
    }
    bool good = scene;
    bool mendable = !good && (error->fault == TP_FAULT_CRASH || error->fault == TP_FAULT_DEADLINE ||
                              tp_exit_for(error) == TP_EXIT_USAGE);
    if (!good && !mendable)
        return false;
    char *snapshot = print_snapshot(preview, scene, error);
    bool changed = !preview->snapshot || strcmp(snapshot, preview->snapshot) != 0;
    if (changed && !good)
        tp_complain(error);
    else if (changed && preview->snapshot)
        fprintf(stderr, "updated %s\n", preview->path);
    free(preview->snapshot);
    preview->snapshot = snapshot;
    return send_snapshot(preview, error);
}

/* A server may come back, so losing it ends nothing. A private daemon does not. */
static bool follow(struct preview *preview, struct tp_error *error)
{
    bool in_step = true;
    for (;;) {
        bool saved = tp_watcher_wait(preview->watcher, HEARTBEAT_MS);
        if (stopping)
            return true;
        bool was_in_step = in_step;
        in_step = (in_step && !saved && send_snapshot(preview, error)) || publish(preview, error);
        if (!in_step && !preview->farm->server)
            return stopping;
        if (was_in_step && !in_step)
            tp_warn("%s; still trying", error->detail);
    }
}

static bool start(struct preview *preview, struct tp_error *error)
{
    if (!tp_file_exists(preview->path))
        return TP_REJECT(error, "there is no scene %s", preview->path);
    preview->watcher = tp_watcher_create(error);
    /* The channel is named after the affinity, which leads the page to the same machine. */
    char *channel = tp_format("%s", tp_client_affinity(preview->client));
    preview->route = tp_format("/v1/live/%s", channel);
    bool started = preview->watcher && publish(preview, error);
    if (started) {
        printf("open %s/#live=%s\n", tp_farm_url(preview->farm, error), channel);
        fflush(stdout);
        fprintf(stderr, "watching %s and its files; Ctrl+C stops\n", preview->path);
    }
    free(channel);
    return started;
}

static enum tp_exit run(const struct tp_invocation *call)
{
    struct tp_error error;
    struct tp_farm_options shared = call->shared;
    shared.daemon_use = TP_DAEMON_RESUMABLE;
    struct tp_farm *farm = tp_farm_open(&shared, &error);
    if (!farm)
        return tp_complain(&error);
    struct preview preview = {
        .farm = farm,
        .path = call->operands.items[0],
        .client = tp_client_create(farm),
    };
    /* A second signal ends a request that hangs. */
    struct sigaction action = {.sa_handler = stop, .sa_flags = (int)SA_RESETHAND};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    bool succeeded = start(&preview, &error) && follow(&preview, &error);
    tp_watcher_destroy(preview.watcher);
    tp_client_destroy(preview.client);
    tp_farm_close(farm);
    free(preview.route);
    free(preview.snapshot);
    return succeeded ? TP_EXIT_PASSED : tp_complain(&error);
}

static const struct tp_option options[] = {{0}};

const struct tp_command tp_preview_command = {
    .name = "preview",
    .usage = "SCENE",
    .summary = "Show a scene in the browser, and update it at each save",
    .description =
        "Prints an address to open. Saving the scene, any file that it uses, or a shader of\n"
        "--shaders updates the picture. The page never writes to your files.",
    .options = options,
    .min_operands = 1,
    .max_operands = 1,
    .shared = TP_RENDERS,
    .opens_farm = true,
    .run = run,
};
