/* One request on its way through a renderer: what rendering and profiling share. */
#pragma once

#include "renderer/cost/compiler.h"
#include "renderer/graph/run.h"
#include "renderer/pipeline/editor.h"
#include "renderer/renderer.h"
#include "renderer/scene/query.h"
#include "renderer/scene/recent.h"

struct tp_renderer {
    struct tp_gpu gpu;
    struct tp_cache *cache; /* of what is made with no GL: meshes, pictures, simulations */
    struct tp_recent_passes recent;
    struct tp_recent_scene last;
    char *asset_folder;
    struct tp_compilers compilers;
};

struct tp_task {
    struct tp_renderer *renderer;
    const struct tp_request *request;
    struct tp_parser parser;
    struct tp_query query;
    struct tp_scene scene;
    const struct tp_tier *tier;
    int size[2];
    struct tp_loader loader;
    struct tp_shaders shaders;
    double parse_ms;
    bool dry;      /* frames are prepared, and not drawn */
    bool measures; /* its timings matter, so what moves is drawn in every frame, as in a game */
    bool is_picture_only; /* see frame.h */
    struct tp_onlooker *onlooker;

    /* Of the last frame drawn. */
    bool has_frame;
    struct tp_frame frame;
    struct tp_picks *picks;
    struct tp_run run;
    double prepare_ms;
    TP_ARRAY(struct tp_pass_cost) step_costs; /* of the steps of feedback that were taken for it */
};

/* Finish the task whatever the result. */
bool tp_task_init(struct tp_task *task, struct tp_renderer *renderer,
                  const struct tp_request *request, struct tp_error *error);
/* The same for a task that draws nothing. */
bool tp_task_parse(struct tp_task *task, struct tp_renderer *renderer,
                   const struct tp_request *request, struct tp_error *error);
void tp_task_finish(struct tp_task *task);

/* Draws the frame at `time`, in place of the last. */
bool tp_task_draw(struct tp_task *task, double time, enum tp_clock clock, struct tp_error *error);

/* The two halves of that. `stepped` is as a frame's, or NULL. Set up `run` between them. */
bool tp_task_build(struct tp_task *task, const struct tp_scene *scene, double time,
                   const char *const *stepped, struct tp_error *error);
bool tp_task_run(struct tp_task *task, struct tp_error *error);
void tp_task_drop_frame(struct tp_task *task);

/* Takes the steps that the frame's feedback targets lack, and leaves the frame ready to run. */
bool tp_feedback_catch_up(struct tp_task *task, enum tp_clock clock, struct tp_error *error);
/* Once it has run, charges those steps to the passes that they spared. */
void tp_feedback_account(struct tp_task *task);

/* Adds to the warnings, and to what is `lowered`, for a frame that has its programs. */
void tp_task_note_caveats(struct tp_task *task);

/* The fields that every reply has. */
cJSON *tp_task_start_reply(const struct tp_task *task);
cJSON *tp_task_problem(const struct tp_task *task, const struct tp_error *error);
/* A pass's name and work, without its time. */
cJSON *tp_pass_cost_to_json(const struct tp_pass_cost *cost);
cJSON *tp_device_to_json(const struct tp_gpu *gpu);

enum {
    TP_MS_DECIMALS = 4
};
