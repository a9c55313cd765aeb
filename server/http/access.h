/* Who may use the daemon. */
#pragma once

#include "server/route.h"

/* Refuses what a web page of another origin sends, directly or by pointing its own name at us. */
bool tp_access_check_origin(const struct tp_exchange *exchange, struct tp_error *error);
bool tp_access_check_token(const struct tp_exchange *exchange, struct tp_error *error);
