/* One request on its way through a renderer: what rendering and profiling share. */
#pragma once

#include "renderer/passes/runner.h"
#include "renderer/renderer.h"
#include "renderer/scene/query.h"

struct tp_renderer {
    struct tp_gpu gpu;
    struct tp_cache *cache; /* of what is made with no GL: meshes, pictures, simulations */
    char *asset_folder;
};

struct tp_job {
    struct tp_renderer *renderer;
    struct tp_parser parser;
    struct tp_query query;
    struct tp_scene scene;
    const struct tp_tier *tier;
    int size[2];
    struct tp_loader loader;
    struct tp_shaders shaders;
    double parse_ms;

    /* Of the last frame drawn. */
    bool has_frame;
    struct tp_frame frame;
    struct tp_plan plan;
    struct tp_run run;
    double prepare_ms;
};

/* Finish the job whatever the result. */
bool tp_job_init(struct tp_job *job, struct tp_renderer *renderer, const struct tp_request *request,
                 struct tp_error *error);
void tp_job_finish(struct tp_job *job);

/* Draws the frame at `time`, in place of the last. */
bool tp_job_draw(struct tp_job *job, double time, enum tp_clock clock, struct tp_error *error);

/* The fields that every reply has. */
cJSON *tp_job_start_reply(const struct tp_job *job);
cJSON *tp_job_problem(const struct tp_job *job, const struct tp_error *error);
/* A pass's name and work, without its time. */
cJSON *tp_pass_cost_to_json(const struct tp_pass_cost *cost);
cJSON *tp_device_to_json(const struct tp_device *device);

enum {
    TP_MS_DECIMALS = 4
};
