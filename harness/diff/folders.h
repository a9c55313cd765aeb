/* Two folders of PNGs, compared by path. */
#pragma once

#include "harness/diff/pair.h"

enum tp_file_status {
    TP_FILE_SAME,
    TP_FILE_TOLERATED,
    TP_FILE_CHANGED,
    TP_FILE_MISSING, /* only in the golden folder */
    TP_FILE_NEW,     /* only in the other */
    TP_FILE_ERROR,
    TP_FILE_STATUS_COUNT,
};

struct tp_file_result {
    char *name;
    enum tp_file_status status;
    char *message;
    struct tp_verdict verdict; /* for the statuses up to TP_FILE_CHANGED */
};

/* Sorted by name. */
struct tp_folder_results {
    struct tp_file_result *items;
    size_t count, room;
};

/* The paths of `folders` name folders. One image that can't be read does not stop the rest. */
bool tp_folders_compare(const struct tp_pair *folders, const struct tp_comparison *settings,
                        struct tp_folder_results *results, struct tp_error *error);
void tp_folder_results_finish(struct tp_folder_results *results);
