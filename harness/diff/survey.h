/* Measures where two images differ, as a grid of sums for the rules to read. Each cell is summed by
 * one thread in one order, so the result does not depend on how many there are. */
#pragma once

#include "harness/diff/verdict.h"

enum {
    TP_CELL = 8
};

struct tp_survey_cell {
    float flip; /* of all pixels */
    float flip_max;
    float color; /* FLIP, of the changed pixels */
    float alpha;
    uint8_t different;
    uint8_t changed;
};

struct tp_survey {
    int columns;
    int rows;
    struct tp_survey_cell *cells;
};

/* Takes images of one size, and pays no heed to masks. Paints errors over the heat map, if any. */
void tp_survey_init(struct tp_survey *survey, const struct tp_comparison *comparison);
void tp_survey_finish(struct tp_survey *survey);

static inline struct tp_survey_cell *tp_survey_at(const struct tp_survey *survey, int column,
                                                  int row)
{
    return &survey->cells[row * survey->columns + column];
}
