/* Where a profile was taken, and the state of that machine, as replies and stored sweeps give them.
 * Text that is not known is "", and a number NAN. */
#pragma once

#include "common/error.h"

struct tp_named_number {
    char *name;
    double value;
};

/* A JSON object of numbers. Zero is empty. */
struct tp_named_numbers {
    struct tp_named_number *items;
    size_t count, room;
};

struct tp_named_numbers tp_named_numbers_parse(const cJSON *object);
cJSON *tp_named_numbers_to_json(const struct tp_named_numbers *numbers);
/* NAN if there is none of that name. */
double tp_named_numbers_find(const struct tp_named_numbers *numbers, const char *name);
void tp_named_numbers_set(struct tp_named_numbers *numbers, const char *name, double value);
void tp_named_numbers_finish(struct tp_named_numbers *numbers);

struct tp_timed_device {
    char *id; /* all that is known of it before the first profile */
    char *renderer;
    char *vendor;
    char *version;
    char *arithmetic;
    bool software;
};

cJSON *tp_timed_device_to_json(const struct tp_timed_device *device);

struct tp_conditions {
    char *tier;
    struct tp_timed_device device;
    char *machine;
    char *clock;
};

/* From the members "tier", "device", "machine" and "clock". */
struct tp_conditions tp_conditions_parse(const cJSON *json);
/* Those of a profile that is yet to be taken. */
struct tp_conditions tp_conditions_planned(const char *tier, const char *device);
void tp_conditions_write(const struct tp_conditions *conditions, cJSON *json);
/* Whether the machine, the device and the driver are the same. */
bool tp_same_machine(const struct tp_conditions *first, const struct tp_conditions *second);
void tp_conditions_finish(struct tp_conditions *conditions);

struct tp_host_state {
    double cores;
    double load; /* the 1-minute average */
    struct tp_named_numbers temperatures_c;
    struct tp_named_numbers clocks_mhz;
};

struct tp_host_state tp_host_state_parse(const cJSON *host);
cJSON *tp_host_state_to_json(const struct tp_host_state *host);
/* The hottest sensor, or NAN. */
double tp_host_temperature(const struct tp_host_state *host);
void tp_host_state_finish(struct tp_host_state *host);
