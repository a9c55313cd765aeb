/* Pictures of where a frame's fragments fall: how many there are, or what they cost on a phone. */
#pragma once

#include "renderer/cost/counter.h"
#include "renderer/cost/programs.h"
#include "renderer/graph/run.h"
#include "renderer/pipeline/frame.h"

struct tp_heat_map {
    struct tp_onlooker onlooker;
    const struct tp_frame *frame;
    struct tp_compilers *compilers;
    const struct tp_phone *phone; /* NULL for overdraw */
    struct tp_counter counter;
    struct tp_frame_programs programs;
    float *values;
    bool loops;
};

/* The frame need not be built yet. */
void tp_heat_map_init(struct tp_heat_map *map, const struct tp_frame *frame, struct tp_gpu *gpu,
                      struct tp_compilers *compilers, const struct tp_phone *phone);
/* These two are for a frame that has run. Row 0 of the new image is its top. */
void tp_heat_map_color(const struct tp_heat_map *map, struct tp_image *image);
/* {"gpu", "title", "unit", "hottest", "colors", "mean", "most", "loops"} */
cJSON *tp_heat_map_legend(const struct tp_heat_map *map);
void tp_heat_map_finish(struct tp_heat_map *map);
