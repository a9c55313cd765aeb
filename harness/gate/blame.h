/* Why a frame differs from its golden: which inputs have changed, and which pass showed it first.
 */
#pragma once

#include "common/field.h"
#include "harness/gate/provenance.h"

/* Zero is none. */
struct tp_blame {
    const char *pass;          /* NULL if naming one would be a guess */
    struct tp_names changed;   /* "shader water.frag" */
    struct tp_names differing; /* passes, in the order that they run */
    const char *text;          /* one line */
};

/* How a frame's provenance differs from its golden's, whatever the drivers. */
struct tp_changes {
    struct tp_strings inputs;  /* "shader water.frag" */
    struct tp_strings shaders; /* of those, "water.frag" */
    struct tp_strings passes;  /* in the order that they run */
    bool lacks_digests;        /* one side has none, so `passes` is empty */
};

/* What is known of the driver that made a golden. */
enum tp_golden_origin {
    TP_ORIGIN_UNKNOWN,
    TP_ORIGIN_SAME_DRIVER,
    TP_ORIGIN_OTHER_DRIVER,
    TP_ORIGIN_BASE, /* it was rendered just now, so its digests are never stale */
};

/* There are none if nothing is known of `approved`. */
struct tp_changes tp_changes_find(const struct tp_provenance *approved,
                                  const struct tp_provenance *current);
/* Whether the first pass that differs may read an input that has changed. `record` is the render's,
 * or NULL if that is not at hand.
 */
bool tp_changes_explain_passes(const struct tp_changes *changes, const cJSON *record);
void tp_changes_finish(struct tp_changes *changes);

struct tp_blame tp_blame_assign(const struct tp_changes *changes, enum tp_golden_origin origin,
                                const cJSON *record, struct tp_arena *arena);
