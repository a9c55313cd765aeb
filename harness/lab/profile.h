/* One profile from the farm. */
#pragma once

#include "harness/farm/client.h"
#include "harness/lab/conditions.h"
#include "harness/lab/timings.h"

enum {
    TP_MAX_RESTARTS = 3 /* of a measurement that a fleet keeps moving between machines */
};

struct tp_profile_request {
    const char *tier; /* NULL for the daemon's default, like the device */
    const char *device;
    int width; /* 0 for the scene's own size */
    int height;
    int frames;
    int warmup;
    double step;
    bool cold;
    bool cpu_time;
};

/* What a profile says of the frame that it drew. A number that it does not give is NAN. */
struct tp_frame_facts {
    double time;
    double budget_ms; /* the tier's */
    double target_bytes;
    struct tp_strings warnings;
};

struct tp_frame_facts tp_frame_facts_parse(const cJSON *json);
void tp_frame_facts_write(const struct tp_frame_facts *facts, cJSON *json);

/* Zero is empty. */
struct tp_timed_profile {
    struct tp_conditions conditions;
    struct tp_frame_facts frame;
    struct tp_host_state host;
    int dropped;
    struct tp_timings timings; /* of a frame or more */
};

/* Fills an empty profile, which stays empty on failure. */
bool tp_profile_take(struct tp_client *client, struct tp_scene_file *scene,
                     const struct tp_profile_request *request, struct tp_timed_profile *profile,
                     struct tp_error *error);
void tp_timed_profile_finish(struct tp_timed_profile *profile);

/* The hottest sensor of the machine that has the device, or NAN. */
double tp_read_thermometer(struct tp_client *client, const char *device);
