/* Shared links: each is a snapshot that is pinned along with its files. */
#include <string.h>

#include <microhttpd.h>

#include "common/json.h"
#include "server/preview/preview.h"
#include "server/preview/snapshot.h"
#include "server/service.h"

static void add_files(const cJSON *snapshot, struct tp_store_names *names)
{
    for (const char *const *key = TP_NAMES("assets", "shaders"); *key; key++) {
        const cJSON *hashes = tp_json_member(tp_json_member(snapshot, "scene"), *key);
        const cJSON *hash = NULL;
        cJSON_ArrayForEach (hash, hashes) {
            struct tp_digest name;
            if (cJSON_IsString(hash) && tp_digest_parse(hash->valuestring, &name))
                TP_PUSH(*names, name);
        }
    }
}

static bool pin(struct tp_exchange *exchange, const struct tp_digest *id, const cJSON *snapshot,
                struct tp_error *error)
{
    struct tp_store_names names = {0};
    add_files(snapshot, &names);
    TP_PUSH(names, *id);
    bool pinned = tp_store_pin(exchange->service->store, &names, error);
    free(names.items);
    return pinned;
}

bool tp_preview_create_link(struct tp_exchange *exchange, struct tp_error *error)
{
    return tp_snapshot_accept(exchange, pin, error);
}

bool tp_preview_list_links(struct tp_exchange *exchange, struct tp_error *error)
{
    struct tp_store *store = exchange->service->store;
    cJSON *reply = cJSON_CreateObject();
    cJSON *links = cJSON_AddArrayToObject(reply, "links");
    tp_snapshot_lock();
    struct tp_store_names pins = tp_store_list_pins(store);
    TP_EACH (id, pins) {
        cJSON *snapshot = tp_snapshot_load(store, id);
        if (!snapshot)
            continue;
        cJSON *link = cJSON_CreateObject();
        tp_json_add_text(link, "id", tp_digest_format(id).hex);
        tp_json_add_text(link, "name", tp_json_text(snapshot, "name"));
        cJSON_AddItemToArray(links, link);
        cJSON_Delete(snapshot);
    }
    tp_snapshot_unlock();
    free(pins.items);
    tp_reply_json(exchange, MHD_HTTP_OK, reply);
    return true;
}

static int by_name(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(struct tp_digest));
}

/* The files of all links, sorted. */
static struct tp_store_names list_linked_files(struct tp_store *store)
{
    struct tp_store_names files = {0};
    struct tp_store_names pins = tp_store_list_pins(store);
    TP_EACH (id, pins) {
        cJSON *snapshot = tp_snapshot_load(store, id);
        add_files(snapshot, &files);
        cJSON_Delete(snapshot);
    }
    free(pins.items);
    TP_SORT(files, by_name);
    return files;
}

/* Unpins those of a deleted link's files that no other link has. */
static void release_files(struct tp_store *store, const cJSON *snapshot)
{
    struct tp_store_names needed = list_linked_files(store);
    struct tp_store_names files = {0};
    add_files(snapshot, &files);
    size_t count = 0;
    TP_EACH (name, files) {
        if (!needed.count || !bsearch(name, needed.items, needed.count, sizeof(*name), by_name))
            files.items[count++] = *name;
    }
    files.count = count;
    tp_store_unpin(store, &files);
    free(files.items);
    free(needed.items);
}

bool tp_preview_delete_link(struct tp_exchange *exchange, struct tp_error *error)
{
    struct tp_store *store = exchange->service->store;
    struct tp_digest id;
    if (!tp_exchange_digest(exchange, &id, error))
        return false;
    tp_snapshot_lock();
    cJSON *snapshot = tp_snapshot_load(store, &id);
    bool deleted = snapshot ? tp_store_remove(store, &id, error)
                            : TP_FAIL(error, TP_FAULT_NOT_FOUND, "there is no such link");
    if (deleted) {
        release_files(store, snapshot);
        tp_reply_no_content(exchange);
    }
    cJSON_Delete(snapshot);
    tp_snapshot_unlock();
    return deleted;
}
