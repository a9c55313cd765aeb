#include "renderer/passes/plan.h"

#include <string.h>
#include <strings.h>

static void add_steps(struct tp_plan *plan, struct tp_frame *frame, const struct tp_pass *pass)
{
    size_t count = pass->count ? pass->count(frame) : 1;
    for (size_t index = 0; index < count; index++) {
        struct tp_step step = {pass, frame, index, pass->name};
        if (pass->needed && !pass->needed(&step))
            continue;
        if (pass->label)
            step.name = pass->label(&step);
        if (pass->stage == TP_STAGE_OUTPUT) {
            tp_strings_add(&plan->outputs, "%s", step.name);
            if (strcasecmp(step.name, frame->output) != 0)
                continue;
            step.name = "output";
        }
        TP_PUSH(plan->steps, step);
    }
}

static struct tp_step *find_writer(const struct tp_plan *plan, struct tp_step *reader,
                                   const struct tp_read *read)
{
    for (struct tp_step *step = reader; step != plan->steps.items;) {
        step--;
        if (step->pass->writes && strcmp(step->pass->writes, read->target) == 0 &&
            (!read->same_index || step->index == reader->index))
            return step;
    }
    return NULL;
}

/* Steps are linked from the last to the first, so the first user met is the last to run. */
static struct tp_step *depend(struct tp_step *source, struct tp_step *user)
{
    if (source && !source->live) {
        source->live = true;
        source->last_user = user;
    }
    return source;
}

static void link_step(const struct tp_plan *plan, struct tp_step *step)
{
    const struct tp_pass *pass = step->pass;
    if (pass->writes && !pass->describe) {
        step->base =
            depend(find_writer(plan, step, &(struct tp_read){pass->writes}), step->last_user);
        step->base->last_user = step->last_user;
    }
    for (size_t i = 0; i < TP_MAX_READS && pass->reads[i].target; i++) {
        const struct tp_read *read = &pass->reads[i];
        if (!read->when || read->when(step))
            step->sources[i] = depend(find_writer(plan, step, read), step);
    }
}

static bool check_output(const struct tp_plan *plan, const char *output, struct tp_error *error)
{
    const char **names = tp_alloc(plan->outputs.count + 1, sizeof(*names));
    memcpy(names, plan->outputs.items, plan->outputs.count * sizeof(*names));
    bool known = tp_name_index(names, output) >= 0;
    if (!known)
        tp_reject_name(error, "output", output, names);
    free(names);
    return known;
}

bool tp_plan_init(struct tp_plan *plan, struct tp_frame *frame, struct tp_error *error)
{
    *plan = (struct tp_plan){0};
    tp_strings_add(&plan->outputs, TP_TARGET_COLOR);
    for (enum tp_stage stage = 0; stage < TP_STAGE_COUNT; stage++) {
        TP_EACH_EFFECT (effect, passes) {
            for (const struct tp_pass *const *pass = (*effect)->passes; *pass; pass++) {
                if ((*pass)->stage == stage)
                    add_steps(plan, frame, *pass);
            }
        }
    }
    if (!check_output(plan, frame->output, error))
        return false;

    for (size_t i = plan->steps.count; i-- > 0;) {
        struct tp_step *step = &plan->steps.items[i];
        const char *writes = step->pass->writes;
        if (!plan->last && writes && strcmp(writes, TP_TARGET_COLOR) == 0)
            plan->last = step;
        step->live |= step == plan->last || !writes;
        if (step->live)
            link_step(plan, step);
    }
    return true;
}

void tp_plan_finish(struct tp_plan *plan)
{
    free(plan->steps.items);
    tp_strings_finish(&plan->outputs);
}
