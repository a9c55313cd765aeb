/* What an effect gives the pipeline. docs/development.md walks through adding one. */
#pragma once

#include "renderer/pipeline/viewport.h"

/* Each function is optional, and gets `state_size` bytes that start each frame as zeros. */
struct tp_effect {
    size_t state_size;
    const char *const *pass_names;   /* which a scene's own passes may not take */
    const char *const *output_names; /* nor its targets, alone or before a colon */
    /* Adds its liquids, before the world is built. */
    void (*pour)(void *state, const struct tp_scene *scene, struct tp_liquids *liquids);
    /* Runs once the world is built. It may add items and passes, and widen `extras`. */
    bool (*prepare)(void *state, struct tp_frame *frame, struct tp_error *error);
    /* Adds its layer to a copy of an item's colour draw. */
    void (*dress)(void *state, const struct tp_viewport *viewport, const struct tp_item *item,
                  struct tp_draw *draw);
    /* Runs once the opaque items and the sky are drawn. It may draw, and add dividers. */
    void (*draw)(void *state, struct tp_viewport *viewport);
    /* Offers its targets as pictures: see tp_frame_offers. */
    void (*show)(void *state, struct tp_viewport *viewport);
    /* Adds what it knows of the selection at a JSON Pointer. */
    void (*select)(void *state, const struct tp_frame *frame, const char *pointer,
                   struct tp_box *bounds, cJSON *selection);
    /* Adds to the reply, after the passes have run. */
    void (*report)(void *state, const struct tp_frame *frame, cJSON *record);
    /* Runs even if `prepare` failed or never ran. */
    void (*finish)(void *state);
};

/* It ends with NULL. */
extern const struct tp_effect *const tp_effects[];

/* Calls one function of each effect, with its state and then the arguments. */
#define TP_CALL_EFFECTS(frame, hook, ...)                                               \
    for (size_t tp_index = 0; tp_effects[tp_index]; tp_index++) {                       \
        if (tp_effects[tp_index]->hook)                                                 \
            tp_effects[tp_index]->hook((frame)->states.items[tp_index], ##__VA_ARGS__); \
    }
