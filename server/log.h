/* The log: one line of key=value pairs for each event, on stderr. */
#pragma once

#include "common/buffer.h"

/* Adds " key=value". The value is shortened, and escaped so that a client cannot forge a line. */
void tp_log_field(struct tp_buffer *fields, const char *key, const char *value);
void tp_log_line(const char *event, const struct tp_buffer *fields);
/* `pairs` holds keys and values by turns, and ends in NULL. */
void tp_log_event(const char *event, const char *const *pairs);
