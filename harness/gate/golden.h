/* The folder of approved frames. A frame's golden is ID.png, with its provenance in ID.txt; one
 * device's own golden, which overrides that, is @DEVICE/ID.png. Paths are relative to the folder.
 */
#pragma once

#include "harness/base/revision.h"
#include "harness/gate/provenance.h"

/* Digests that tell whether a golden has changed. A PNG optimiser or an editor changes neither. */
struct tp_golden_state {
    const char *image;
    const char *text; /* "" where it has no provenance that matches it */
};

/* Zero is no golden. */
struct tp_golden {
    char *path;
    bool is_override;
    bool has_conflict; /* from a merge, in either file */
    struct tp_buffer file;
    struct tp_image image; /* zero if the conflict is in its Git LFS pointer */
    struct tp_digest_text image_digest;
    struct tp_digest_text text_digest;
    struct tp_provenance provenance; /* zero if there is none for these pixels */
};

/* `device` is NULL for the golden that all devices share. The caller frees it. */
char *tp_golden_path(const char *id, const char *device);
/* The id of the frame that a golden is for. The caller frees it. */
char *tp_golden_frame_id(const char *path);
/* The provenance file beside a golden. The caller frees it. */
char *tp_golden_text_path(const char *path);

/* Loads the device's own golden, or else the shared one. Finding neither is no error. Provenance
 * that was written for other pixels is dropped. Finish the golden whether or not this succeeds. */
bool tp_golden_load(struct tp_golden *golden, const char *folder, const char *id,
                    const char *device, struct tp_error *error);
/* The same for the one at `path`, in a revision or the working tree. */
bool tp_golden_load_path(struct tp_golden *golden, const struct tp_revision *revision,
                         const char *folder, const char *path, struct tp_error *error);
void tp_golden_finish(struct tp_golden *golden);
/* Reads only the text, which may be another picture's. Finish the provenance either way. */
bool tp_golden_peek(struct tp_provenance *provenance, const char *folder, const char *path);

/* Whether no folder on the way from `folder` to the golden at `path` is a link. */
bool tp_golden_lies_inside(const char *folder, const char *path);
/* Adds the path of every golden that lies inside. A folder that is not there has none. */
bool tp_golden_list(const struct tp_revision *revision, const char *folder,
                    struct tp_strings *paths, struct tp_error *error);
