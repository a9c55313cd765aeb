/* The phone GPUs whose compilers tidepool can run with no hardware. */
#pragma once

#include "common/field.h"

enum {
    TP_PHONE_COUNT = 7
};

struct tp_phone {
    const char *id;
    const char *title;
    bool gles3;
    bool reports_cycles; /* or else its work is in instructions */
    float hottest;       /* the work in a pixel that a heat map shows as white */

    /* How Mesa is made to stand in for it. */
    const char *shim;
    const char *driver;
    const char *settings[2];
    const char *renderer; /* how the driver then names it */
};

extern const struct tp_phone tp_phones[TP_PHONE_COUNT];

struct tp_phone_list {
    const struct tp_phone *items[TP_PHONE_COUNT];
    size_t count;
};

#define TP_EACH_PHONE(phone, list)                             \
    for (const struct tp_phone *const *(phone) = (list).items; \
         (phone) < (list).items + (list).count; (phone)++)

const struct tp_phone *tp_phone_find(const char *id, struct tp_error *error);
/* Adds one by its id, unless the list has it. */
bool tp_phone_list_add(struct tp_phone_list *list, const char *id, struct tp_error *error);
/* Adds those of "ID,ID...". `all` and `none` are what they say, and `tier` stands for `own`. */
bool tp_phone_list_parse(struct tp_phone_list *list, const char *text,
                         const struct tp_phone_list *own, struct tp_error *error);
bool tp_phone_list_has(const struct tp_phone_list *list, const struct tp_phone *phone);

static inline const char *tp_phone_unit(const struct tp_phone *phone)
{
    return phone->reports_cycles ? "cycles" : "instructions";
}

static inline size_t tp_phone_index(const struct tp_phone *phone)
{
    return (size_t)(phone - tp_phones);
}
