/* A stored run of `tidepool check`: a folder with results.json, the reports, and the pictures of
 * the frames that differ. */
#pragma once

#include "harness/gate/results.h"

/* Brings a run of an earlier version up to date. Finish the results whether or not this succeeds.
 */
bool tp_run_folder_read(struct tp_results *results, const char *folder, struct tp_error *error);

/* Removes an earlier run, so that it cannot pass for this one. Fails if another program's file has
 * the name of a report, and leaves that file. */
bool tp_run_folder_clear(const char *folder, struct tp_error *error);
/* Writes one of a frame's pictures, and notes its path in the frame. */
bool tp_run_folder_add_image(const char *folder, struct tp_frame_result *frame,
                             enum tp_image_role role, struct tp_bytes png, struct tp_error *error);

/* Decodes a picture that the frame has. */
bool tp_run_folder_read_image(const char *folder, const struct tp_frame_result *frame,
                              enum tp_image_role role, struct tp_image *image,
                              struct tp_error *error);

/* Sorts the frames, names the run, writes results.json and the reports, prints what needs a
 * person's attention, and returns the exit code. */
enum tp_exit tp_run_folder_publish(struct tp_results *results, const char *folder);
