#include "server/log.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

enum {
    LONGEST_VALUE = 300
};

void tp_log_field(struct tp_buffer *fields, const char *key, const char *value)
{
    const char *quote = !value[0] || strpbrk(value, " =") ? "\"" : "";
    tp_buffer_printf(fields, " %s=%s", key, quote);
    for (size_t i = 0; value[i] && i < LONGEST_VALUE; i++) {
        unsigned char byte = (unsigned char)value[i];
        if (byte == '"')
            tp_buffer_append(fields, "'", 1);
        else if (isprint(byte) && byte != '\\')
            tp_buffer_append(fields, &byte, 1);
        else
            tp_buffer_printf(fields, "%%%02X", byte);
    }
    tp_buffer_append(fields, quote, strlen(quote));
}

void tp_log_line(const char *event, const struct tp_buffer *fields)
{
    struct timespec now;
    struct tm parts;
    char stamp[32];
    clock_gettime(CLOCK_REALTIME, &now);
    strftime(stamp, sizeof(stamp), "%FT%T", gmtime_r(&now.tv_sec, &parts));
    fprintf(stderr, "time=%s.%03ldZ event=%s%s\n", stamp, now.tv_nsec / 1000000, event,
            tp_buffer_text(fields));
}

void tp_log_event(const char *event, const char *const *pairs)
{
    struct tp_buffer fields = {0};
    for (; *pairs; pairs += 2)
        tp_log_field(&fields, pairs[0], pairs[1]);
    tp_log_line(event, &fields);
    tp_buffer_finish(&fields);
}
