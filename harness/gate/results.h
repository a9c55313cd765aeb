/* What a check concluded. It holds all that the reports and an approval need. results_json.h
 * stores it, and run_folder.h keeps it with its pictures. */
#pragma once

#include "harness/command.h"
#include "harness/diff/verdict.h"
#include "harness/gate/blame.h"
#include "harness/gate/golden.h"

enum tp_status {
    TP_STATUS_SAME,
    TP_STATUS_TOLERATED,
    TP_STATUS_CHANGED,
    TP_STATUS_MISSING, /* only the goldens or the base have it */
    TP_STATUS_NEW,
    TP_STATUS_FLAKY,
    TP_STATUS_ERROR,
    TP_STATUS_COUNT,
};

enum tp_image_role {
    TP_IMAGE_ACTUAL,
    TP_IMAGE_GOLDEN,
    TP_IMAGE_HEAT,
    TP_IMAGE_ROLE_COUNT,
};

extern const char *const tp_status_names[];
extern const char *const tp_image_role_names[];

/* The golden that a frame was held to, as the run saw it. Zero is none. */
struct tp_golden_seen {
    const char *path;
    bool is_override;
    struct tp_golden_state state;
    struct tp_driver driver;
    bool same_driver; /* by its name, or by the pixels that it draws */
};

/* Why a frame failed. */
struct tp_explanation {
    const char *message;
    struct tp_blame blame;
};

/* Its strings and lists lie in its arena. Those up to `message` are never NULL. */
struct tp_frame_result {
    const char *id;
    const char *scene;
    const char *tier;
    const char *message;
    const char *scene_name; /* NULL if the id has no variant and no camera */
    const double *time;     /* NULL for the scene's own */
    enum tp_status status;
    bool pass;
    bool skipped;    /* no change could reach it, so it was not rendered */
    bool farm_fault; /* of an error: the input is not to blame */
    double seconds;

    int width;
    int height;
    const char *machine;
    int workers;             /* of that machine. It is not stored */
    struct tp_driver driver; /* zero if nothing was rendered */
    struct tp_names warnings;

    struct tp_golden_seen golden;
    const struct tp_verdict *verdict; /* NULL if nothing was measured */
    bool loose;                       /* the verdict had the limits for another driver */
    struct tp_blame blame;
    bool needs_digests; /* for its blame or its metadata. It is not stored */
    /* Replaces `message` and `blame` if the run shows that the driver has only another name. It is
     * not stored. */
    struct tp_explanation if_same_driver;

    bool approvable;
    bool outdated;          /* it passes, but its golden's text is not what it would be today */
    bool stale;             /* of those: it is worth a commit */
    const char *provenance; /* the text that `approve` would store, or NULL */
    const char *images[TP_IMAGE_ROLE_COUNT]; /* relative to the run's folder, or NULL */
    struct tp_arena arena;
};

/* A golden that no scene calls for. */
struct tp_orphan {
    const char *path;
    const char *digest; /* of its file; NULL if the run did not record it */
};

/* What was held to what. */
enum tp_run_kind {
    TP_RUN_GOLDENS,
    TP_RUN_BASE,
    TP_RUN_SCREENSHOTS,
    TP_RUN_REVIEW, /* the goldens to the base's; a difference does not fail it */
};

extern const char *const tp_run_kind_names[];

/* The paths are as seen from where the check ran. */
struct tp_results {
    const char *run; /* a digest of what an approval would do; NULL until it is published */
    enum tp_run_kind kind;
    const char *base;         /* a commit or a folder, or NULL */
    const char *artifact_url; /* where `out` will lie, or NULL */
    const char *scenes;
    const char *golden;
    const char *tiers_file; /* or NULL */
    const char *out;
    const char *shard; /* "1/4", or NULL */
    const char *plan;  /* of a shard: a digest of all the shards' frames */
    bool strict;       /* orphans fail the run */
    double seconds;
    TP_ARRAY(struct tp_orphan) orphans;
    TP_ARRAY(struct tp_frame_result) frames;
    struct tp_arena arena;
};

struct tp_totals {
    size_t statuses[TP_STATUS_COUNT];
    size_t loose;
    size_t skipped;
    size_t approvable;
    size_t stale;
    enum tp_exit code;
};

/* One of the renders' warnings, which many frames may share. */
struct tp_warning {
    const char *text;
    const char *first_frame;
    size_t frames;
};

struct tp_warnings {
    struct tp_warning *items;
    size_t count, room;
};

/* A frame with no outcome yet. */
struct tp_frame_result tp_frame_result_create(const char *id, const char *scene, const char *tier);
/* Turns a frame into one that could not be judged. */
void tp_frame_result_fail(struct tp_frame_result *frame, const struct tp_error *error);
enum tp_exit tp_frame_result_exit(const struct tp_frame_result *frame);
/* Whether the frame's golden is known to come from another driver. */
bool tp_frame_crosses_drivers(const struct tp_frame_result *frame);

/* Puts the frames in order of id. Fails if two share one. */
bool tp_results_sort(struct tp_results *results, struct tp_error *error);
struct tp_totals tp_results_totals(const struct tp_results *results);
/* Each once. The caller frees `items`. */
struct tp_warnings tp_results_warnings(const struct tp_results *results);
void tp_results_finish(struct tp_results *results);
