/* What a reply says of the ways in which a frame strains its tier's limits. */
#include <sys/param.h>

#include "renderer/gpu/limits.h"
#include "renderer/task.h"

enum {
    MOST_NOTES = 100
};

static void note_program(struct tp_task *task, const struct tp_draw *draw)
{
    for (unsigned caveat = 1; caveat <= draw->program->caveats; caveat <<= 1) {
        if (draw->program->caveats & caveat && task->loader.warnings.count < MOST_NOTES)
            tp_strings_add(
                &task->loader.warnings,
                "%s %s, which some GPUs of the tier %s can't; `tidepool cost` names them",
                tp_draw_title(draw), tp_caveat_text(caveat), task->tier->name);
    }
}

static void note_picture(struct tp_task *task, const struct tp_picture *picture, void **seen)
{
    int limit = task->tier->limits.texture_size;
    const struct tp_image *image = &picture->image;
    if (MAX(image->width, image->height) <= limit || !tp_tree_add_address(seen, picture))
        return;
    const char *file = tp_picture_file(picture, &task->scene.assets);
    tp_strings_add(&task->frame.lowered, "%s: %dx%d is scaled down to at most %d a side",
                   file ? file : "a model's picture", image->width, image->height, limit);
}

void tp_task_note_caveats(struct tp_task *task)
{
    void *seen = NULL;
    TP_EACH (pass, task->frame.graph.schedule) {
        if ((*pass)->spec.aside)
            continue;
        TP_EACH (draw, (*pass)->draws) {
            note_program(task, draw);
            for (const struct tp_input *input = draw->inputs;
                 input && task->tier->limits.texture_size; input = input->older) {
                if (input->kind == TP_INPUT_PICTURE)
                    note_picture(task, input->picture, &seen);
            }
        }
    }
    tp_tree_forget(seen);
}
