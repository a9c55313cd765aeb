/* Requests to a farm. A client is one connection with one affinity, for one thread. It uploads the
 * files that a machine lacks, waits out a full queue, and moves on when a fleet's machine dies. */
#pragma once

#include "harness/farm/farm.h"

struct tp_client;

struct tp_client *tp_client_create(struct tp_farm *farm);
void tp_client_destroy(struct tp_client *client);

/* Its Tidepool-Affinity, which changes when it moves on. */
const char *tp_client_affinity(const struct tp_client *client);

/* Sets a URL parameter in a query, which is a JSON object. NULL sets nothing. */
void tp_query_set_text(cJSON *query, const char *name, const char *value);
/* A query with the farm's --tier and --device, where the command takes one of each. */
cJSON *tp_query_create(const struct tp_farm *farm);

/* Each of these returns the daemon's JSON, which the caller deletes. Its "machine" says who
 * answered: a change between two replies means that the fleet has moved this client. An error about
 * a scene has the file's name and the place in its detail. `query` holds strings, numbers and
 * booleans, and may be NULL. */

/* Returns the record without "image", whose bytes go into `image` unless that is NULL. */
cJSON *tp_client_render(struct tp_client *client, struct tp_scene_file *scene, const cJSON *query,
                        struct tp_buffer *image, struct tp_error *error);
cJSON *tp_client_profile(struct tp_client *client, struct tp_scene_file *scene, const cJSON *query,
                         struct tp_error *error);
cJSON *tp_client_cost(struct tp_client *client, struct tp_scene_file *scene, const cJSON *query,
                      struct tp_error *error);
cJSON *tp_client_inspect(struct tp_client *client, struct tp_scene_file *scene,
                         struct tp_error *error);
cJSON *tp_client_get(struct tp_client *client, const char *route, const cJSON *query,
                     struct tp_error *error);

struct tp_api_call {
    const char *method;
    const char *route; /* "/v1/devices" */
    const cJSON *query;
    struct tp_bytes body;
    const char *scene; /* the path of the one in the body, or NULL */
};

/* Any other request, with the same retries. A status from 400 up is an error. The reply's body goes
 * into `reply` either way. */
bool tp_client_call(struct tp_client *client, const struct tp_api_call *call,
                    struct tp_buffer *reply, struct tp_error *error);
