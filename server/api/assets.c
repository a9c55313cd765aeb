/* The store's routes. */
#include <microhttpd.h>

#include "common/json.h"
#include "server/api/api.h"
#include "server/service.h"

bool tp_api_get_asset(struct tp_exchange *exchange, struct tp_error *error)
{
    struct tp_digest name;
    if (!tp_exchange_digest(exchange, &name, error))
        return false;
    size_t size = 0;
    int descriptor = tp_store_open(exchange->service->store, &name, &size, error);
    if (descriptor < 0)
        return false;
    tp_reply_file(exchange, "application/octet-stream", descriptor, 0, size);
    return true;
}

bool tp_api_receive_asset(struct tp_exchange *exchange, struct tp_bytes piece,
                          struct tp_error *error)
{
    struct tp_digest name;
    return tp_exchange_digest(exchange, &name, error) &&
           tp_upload_append(&exchange->upload, exchange->service->store, &name, piece, error);
}

bool tp_api_put_asset(struct tp_exchange *exchange, struct tp_error *error)
{
    struct tp_store *store = exchange->service->store;
    struct tp_digest name;
    if (!tp_exchange_digest(exchange, &name, error))
        return false;
    bool was_there = tp_store_touch(store, &name);
    if (!tp_upload_commit(&exchange->upload, store, &name, error))
        return false;
    cJSON *receipt = cJSON_CreateObject();
    tp_json_add_text(receipt, "sha256", tp_digest_format(&name).hex);
    cJSON_AddNumberToObject(receipt, "size", (double)exchange->upload.size);
    tp_reply_json(exchange, was_there ? MHD_HTTP_OK : MHD_HTTP_CREATED, receipt);
    return true;
}

bool tp_api_delete_asset(struct tp_exchange *exchange, struct tp_error *error)
{
    struct tp_digest name;
    if (!tp_exchange_digest(exchange, &name, error) ||
        !tp_store_remove(exchange->service->store, &name, error))
        return false;
    tp_reply_no_content(exchange);
    return true;
}
