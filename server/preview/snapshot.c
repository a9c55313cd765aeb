#include "server/preview/snapshot.h"

#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include <microhttpd.h>

#include "common/json.h"
#include "renderer/scene/scene.h"
#include "server/service.h"

enum {
    SNAPSHOT_VERSION = 1
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

void tp_snapshot_lock(void)
{
    pthread_mutex_lock(&lock);
}

void tp_snapshot_unlock(void)
{
    pthread_mutex_unlock(&lock);
}

/* A snapshot with a problem in place of a scene reads as an empty scene. */
static bool parse_snapshot(struct tp_parser *parser, const cJSON *json, struct tp_scene *scene,
                           struct tp_error *error)
{
    if (tp_json_number(json, "version") != SNAPSHOT_VERSION) {
        return TP_REJECT_AT(error, "/version",
                            "the snapshot has version %g, and this tidepool reads version %d",
                            tp_json_number(json, "version"), SNAPSHOT_VERSION);
    }
    if (!tp_json_text(json, "name")[0])
        return TP_REJECT_AT(error, "/name", "a snapshot needs a name");
    if (!tp_json_member(json, "scene")) {
        return tp_json_text(tp_json_member(json, "problem"), "detail")[0] ||
               TP_REJECT_AT(error, "/scene", "a snapshot needs a scene");
    }
    if (tp_scene_parse(parser, tp_json_member(json, "scene"), scene, error))
        return true;
    tp_error_locate(error, "/scene");
    return false;
}

static void list_missing(struct tp_store *store, const struct tp_digest_map *files, cJSON *missing)
{
    TP_EACH (file, *files) {
        if (tp_store_touch(store, &file->digest))
            continue;
        cJSON *entry = cJSON_CreateObject();
        tp_json_add_text(entry, "path", file->name);
        tp_json_add_text(entry, "sha256", tp_digest_format(&file->digest).hex);
        cJSON_AddItemToArray(missing, entry);
    }
}

/* Replies with a 409, and returns true, if the store lacks any of the scene's files. */
static bool ask_for_files(struct tp_exchange *exchange, const struct tp_scene *scene)
{
    struct tp_error error;
    tp_error_set(&error, TP_FAULT_MISSING_FILES, "upload the missing files, then ask again");
    cJSON *problem = tp_error_to_problem(&error);
    cJSON *missing = cJSON_AddArrayToObject(problem, "missing");
    list_missing(exchange->service->store, &scene->assets, missing);
    list_missing(exchange->service->store, &scene->shaders, missing);
    if (!missing->child) {
        cJSON_Delete(problem);
        return false;
    }
    tp_reply_problem(exchange, problem);
    return true;
}

void tp_snapshot_reply_with_id(struct tp_exchange *exchange, const struct tp_digest *id)
{
    cJSON *reply = cJSON_CreateObject();
    tp_json_set(reply, "id",
                id ? cJSON_CreateString(tp_digest_format(id).hex) : cJSON_CreateNull());
    tp_reply_json(exchange, MHD_HTTP_OK, reply);
    tp_reply_header(exchange, "Cache-Control", "no-store");
}

bool tp_snapshot_accept(struct tp_exchange *exchange, tp_snapshot_keep *keep,
                        struct tp_error *error)
{
    struct tp_bytes body = tp_buffer_bytes(&exchange->body);
    struct tp_parser parser = {0};
    struct tp_scene scene = {0};
    tp_snapshot_lock();
    cJSON *json = tp_scene_read_json(body, error);
    bool answered = json && parse_snapshot(&parser, json, &scene, error);
    if (answered && !ask_for_files(exchange, &scene)) {
        struct tp_digest id;
        answered = tp_store_put(exchange->service->store, body, &id, error) &&
                   keep(exchange, &id, json, error);
        if (answered)
            tp_snapshot_reply_with_id(exchange, &id);
    }
    tp_parser_finish(&parser);
    cJSON_Delete(json);
    tp_snapshot_unlock();
    return answered;
}

/* The scene is not judged again: a link stays one even if its scene would now be refused. */
cJSON *tp_snapshot_load(struct tp_store *store, const struct tp_digest *id)
{
    struct tp_error ignored;
    size_t size = 0;
    int descriptor = tp_store_open(store, id, &size, &ignored);
    if (descriptor < 0)
        return NULL;
    void *text = size <= TP_MAX_SCENE_BYTES
                     ? mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0)
                     : MAP_FAILED;
    close(descriptor);
    if (text == MAP_FAILED)
        return NULL;
    cJSON *json = tp_scene_read_json((struct tp_bytes){text, size}, &ignored);
    munmap(text, size);
    if (tp_json_number(json, "version") == SNAPSHOT_VERSION && tp_json_text(json, "name")[0])
        return json;
    cJSON_Delete(json);
    return NULL;
}
