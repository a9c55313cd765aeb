/* One picture of a frame, and what it was made from. */
#pragma once

#include "harness/farm/client.h"
#include "harness/gate/provenance.h"
#include "harness/gate/suite.h"

/* Zero is none. */
struct tp_screenshot {
    cJSON *record;         /* NULL for a screenshot */
    struct tp_buffer file; /* a PNG */
    struct tp_image image;
    struct tp_digest_text digest;
    struct tp_provenance provenance;
    bool lacks_digests; /* it was rendered without those of its passes */
};

struct tp_screenshot_request {
    struct tp_client *client;
    const struct tp_suite_frame *frame;
    const char *device;               /* or NULL */
    const struct tp_provenance *hint; /* of a like frame, whose side files it may need; or NULL */
    bool digests;                     /* of each pass, which add a fifth to a frame's cost */
};

/* Renders the frame, or reads its screenshot. Finish the shot whether or not this succeeds. */
bool tp_screenshot_take(struct tp_screenshot *shot, const struct tp_screenshot_request *request,
                        struct tp_error *error);
void tp_screenshot_finish(struct tp_screenshot *shot);

/* The record of a dry run, or NULL. Adds each file that was looked for on disk to `files`. */
cJSON *tp_screenshot_rehearse(const struct tp_screenshot_request *request, struct tp_strings *files,
                              struct tp_error *error);
/* What a frame's query says besides the tier and the device. The caller deletes it. */
cJSON *tp_screenshot_settings(const struct tp_suite_frame *frame);
