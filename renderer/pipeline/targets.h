/* A scene's own passes in the graph. Each target gets its pass at once, so that materials can read
 * it, and its draws when something does. */
#pragma once

#include "renderer/graph/graph.h"
#include "renderer/materials/code.h"
#include "renderer/scene/pass.h"

struct tp_frame;

enum {
    TP_STEPS_A_SECOND = 60,
    TP_MAX_TARGET_BYTES = 512 << 20, /* of a scene's targets and its effects' together */
};

/* How much of the scene a target's pixels may depend on, besides the targets' own fields. */
enum tp_reach {
    TP_REACH_POSTS = 1 << 0,
    TP_REACH_WORLD = 1 << 1,
    TP_REACH_CAMERA = 1 << 2,
};

/* The targets of the scene, or of one post pass's effect. */
struct tp_target_set {
    struct tp_named_target *items;
    size_t count;
    const char *pointer; /* of that post pass, or "" */
    const char *prefix;  /* of its passes' names */
    const char *file;    /* that holds the effect, or NULL */
    const struct tp_post *entry;
    struct tp_shader_mask shaders; /* has the file, if that is the library's */
};

struct tp_named_target {
    const struct tp_scene_target *fields;
    const struct tp_target_set *set;
    const char *pointer; /* within its set's scene or file */
    const char *output;  /* what `output=` calls it */
    struct tp_pass *pass;
    struct tp_pass *previous;       /* of one that reads itself: its step before */
    struct tp_named_target *reader; /* while it is being filled: the target that asked for it */
    bool filling;
    bool filled;
    bool read_by_material;
    unsigned reach;
};

struct tp_targets {
    struct tp_target_set own;
    TP_ARRAY(struct tp_named_target *) all;
    TP_ARRAY(struct tp_named_target *) feedback; /* those that read themselves, and are read */
    size_t bytes;
    struct tp_pass *color; /* the frame so far; NULL until it has been drawn */
    struct tp_pass *depth; /* as channels have them */
    struct tp_pass *normals;
    /* Whose draws are being made: both are NULL for the scene's materials. */
    const struct tp_target_set *set;
    struct tp_named_target *current;
    bool only_checking; /* nothing reads what is being filled */
};

/* Gives each of `fields` a pass. Set the rest of `set` first. */
bool tp_targets_declare(struct tp_frame *frame, struct tp_target_set *set,
                        const struct tp_scene_targets *fields, struct tp_error *error);
/* Finds a name among the present set and then the scene's, or leaves `pass` NULL. As a
 * tp_code_context's `find_target`, it refuses a name that is not a file's either. */
bool tp_targets_find(void *owner, const char *name, struct tp_pass **pass, struct tp_error *error);
/* Fills those that materials read. Call it once the frame's own viewport is there. */
bool tp_targets_fill_for_materials(struct tp_frame *frame, struct tp_error *error);
/* Offers each as an output, and checks those that nothing reads. */
bool tp_targets_show(struct tp_frame *frame, struct tp_error *error);
void tp_targets_finish(struct tp_targets *targets);

/* `name`, with `prefix` in front if a pass of the pipeline, of an effect or of a target has it. */
const char *tp_free_pass_name(struct tp_frame *frame, const char *prefix, const char *name);
/* Points an error from within an effect's file at the post pass that names that. */
void tp_target_set_blame(const struct tp_target_set *set, struct tp_error *error);

/* Draws `shader` into `pass`, for the frame's present set. `pointer` is its owner's. */
bool tp_add_image_draw(struct tp_frame *frame, struct tp_pass *pass,
                       const struct tp_image_shader *shader, const char *pointer, bool opaque,
                       struct tp_error *error);
/* Gives the draw its channels, and if one of them is the scene's, the camera too. */
bool tp_draw_channels(struct tp_draw *draw, struct tp_frame *frame,
                      const struct tp_image_shader *shader, const char *glsl,
                      struct tp_error *error);
/* `color`, `depth`, `normals`, `objects` or `objects:PATTERN`; NULL for any other name. */
struct tp_pass *tp_scene_channel(struct tp_frame *frame, const char *name);
bool tp_add_view(struct tp_frame *frame, struct tp_named_target *target, struct tp_error *error);

/* The step, at 60 a second, that has begun by `time`. */
static inline double tp_step_at(double time)
{
    return floor(time * TP_STEPS_A_SECOND + 1e-6);
}
