/* A stored run of `tidepool check`: a folder with results.json, the reports, and the pictures of
 * the frames that differ. */
#pragma once

#include "harness/gate/results.h"

/* Versions of clang-format disagree about a macro that is a list in braces. */
/* clang-format off */
#define TP_ARTIFACT_URL_OPTION(offset)                                                       \
    {"artifact-url", "URL", "Where --out will be published, for the pictures in summary.md", \
     TP_OPTION_TEXT, offset}
/* clang-format on */

/* Brings a run of an earlier version up to date. Finish the results whether or not this succeeds.
 */
bool tp_run_folder_read(struct tp_results *results, const char *folder, struct tp_error *error);

/* Removes an earlier run, so that it cannot pass for this one. Fails if another program's file has
 * the name of a report, and leaves that file. */
bool tp_run_folder_clear(const char *folder, struct tp_error *error);
/* Writes one of a frame's pictures, and notes its path in the frame. */
bool tp_run_folder_add_image(const char *folder, struct tp_frame_result *frame,
                             enum tp_image_role role, struct tp_bytes png, struct tp_error *error);

/* PNG files, or NULL; and a heat map, which may have no pixels. */
struct tp_frame_images {
    const struct tp_buffer *actual;
    const struct tp_buffer *golden;
    const struct tp_image *heat;
};

/* The same for all of them. A frame that is the same needs only one. */
bool tp_run_folder_add_images(const char *folder, struct tp_frame_result *frame,
                              const struct tp_frame_images *images, struct tp_error *error);

/* Decodes a picture that the frame has. */
bool tp_run_folder_read_image(const char *folder, const struct tp_frame_result *frame,
                              enum tp_image_role role, struct tp_image *image,
                              struct tp_error *error);

/* Sorts the frames, names the run, writes results.json and the reports, prints what needs a
 * person's attention, and returns the exit code. */
enum tp_exit tp_run_folder_publish(struct tp_results *results, const char *folder);
