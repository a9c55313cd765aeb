/* The gate proper: one picture against its golden. Rendered frames and files go through it alike.
 */
#pragma once

#include "harness/gate/results.h"

/* Those that can't be read are listed too, so that a change in one is an error and not a pass. */
extern const char *const tp_picture_extensions[];

/* Fails for masks that leave nothing of `picture`, since anything would pass. */
bool tp_pictures_check_masks(struct tp_masks masks, const struct tp_image *picture,
                             struct tp_error *error);
/* Gives `result` its verdict, status, outcome and message. */
void tp_pictures_judge(struct tp_frame_result *result, const struct tp_comparison *comparison);

/* Two files or two folders. */
struct tp_picture_paths {
    const char *golden;
    const char *actual;
    const char *heat; /* optional; nothing is written if the sizes differ */
    bool heat_if_identical;
};

/* Takes the limits, the masks and the threads from `settings`. A file that can't be judged gives a
 * result that is an error. */
void tp_pictures_judge_files(struct tp_frame_result *result, const struct tp_picture_paths *files,
                             const struct tp_comparison *settings);
/* Adds a result for each picture in either folder, with its path as its id. */
bool tp_pictures_judge_folders(struct tp_results *results, const struct tp_picture_paths *folders,
                               const struct tp_comparison *settings, struct tp_error *error);
