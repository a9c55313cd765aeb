/* The handlers of the API's routes. routes.c has the table. */
#pragma once

#include "server/route.h"

bool tp_api_render(struct tp_exchange *exchange, struct tp_error *error);
bool tp_api_cost(struct tp_exchange *exchange, struct tp_error *error);
bool tp_api_inspect(struct tp_exchange *exchange, struct tp_error *error);
bool tp_api_profile(struct tp_exchange *exchange, struct tp_error *error);

bool tp_api_get_asset(struct tp_exchange *exchange, struct tp_error *error);
bool tp_api_receive_asset(struct tp_exchange *exchange, struct tp_bytes piece,
                          struct tp_error *error);
bool tp_api_put_asset(struct tp_exchange *exchange, struct tp_error *error);
bool tp_api_delete_asset(struct tp_exchange *exchange, struct tp_error *error);
