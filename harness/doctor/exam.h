/* One device's examination: it renders the built-in test scenes, and collects findings. */
#pragma once

#include "common/image/image.h"
#include "harness/farm/client.h"

enum tp_finding {
    TP_FINDING_GOOD,
    TP_FINDING_NOTE, /* it works, with a limit that its user should know */
    TP_FINDING_FAULT,
};

struct tp_exam {
    struct tp_client *client;
    const cJSON *device;   /* as /v1/devices describes it */
    const char *reference; /* another device, which is software; or NULL */
    cJSON *findings;       /* a list, to add to */
    bool faulty;
    /* Of the check in hand. */
    const char *check;
    const char *tier; /* or NULL */
};

/* Runs every check. */
void tp_exam_run(struct tp_exam *exam);

/* Prints a finding of the check in hand, and adds it. */
void tp_exam_note(struct tp_exam *exam, enum tp_finding finding, const char *format, ...)
    TP_PRINTF(3);
/* Adds a picture to the last finding. */
void tp_exam_attach(struct tp_exam *exam, const char *name, const struct tp_image *image);

/* These take over the query. A scene is named by its file in harness/doctor/scenes. */
cJSON *tp_exam_query(const char *device, const char *tier);
bool tp_exam_render(struct tp_exam *exam, const char *scene, cJSON *query, struct tp_image *image,
                    struct tp_error *error);
cJSON *tp_exam_profile(struct tp_exam *exam, const char *scene, cJSON *query,
                       struct tp_error *error);
