#include "harness/gate/selection.h"

#include <string.h>
#include <sys/param.h>

#include "harness/gate/frame_id.h"

struct shard {
    unsigned long index; /* from 1 */
    unsigned long count;
};

static bool parse_shard(const char *text, struct shard *shard, struct tp_error *error)
{
    char *end = NULL;
    shard->index = strtoul(text, &end, 10);
    shard->count = *end == '/' ? strtoul(end + 1, &end, 10) : 0;
    return (!*end && shard->index >= 1 && shard->index <= shard->count &&
            shard->count <= INT16_MAX) ||
           TP_REJECT(error, "--shard takes I/N with I from 1 to N, such as 1/4, not \"%s\"", text);
}

/* A broken scene has no frames, so it fits as well as it would on any tier. */
static enum tp_fit fit_frame(const struct tp_suite *suite, const char *pattern,
                             const struct tp_suite_frame *frame)
{
    if (frame->tier)
        return tp_frame_fit(pattern, frame->id, frame->scene->path, frame->scene->name);
    enum tp_fit best = TP_FIT_NONE;
    TP_EACH (tier, suite->tiers) {
        char *id = tp_format("%s/%s", *tier, frame->scene->name);
        enum tp_fit fit = tp_frame_fit(pattern, id, frame->scene->path, frame->scene->name);
        best = MAX(best, fit);
        free(id);
    }
    return best;
}

static bool reject_pattern(const struct tp_suite *suite, const char *pattern,
                           struct tp_error *error)
{
    TP_EACH (frame, suite->frames) {
        const char *slash = strrchr(frame->scene->name, '/');
        if (slash && strcmp(slash + 1, pattern) == 0)
            return TP_REJECT(error, "no frame matches \"%s\"; did you mean \"%s\"?", pattern,
                             frame->scene->name);
    }
    return TP_REJECT(error, "no frame matches \"%s\"; --list shows them all", pattern);
}

/* Sets the flag in `named` of each frame that the pattern fits best. */
static bool mark_named(const struct tp_suite *suite, const char *pattern, bool *named,
                       struct tp_error *error)
{
    enum tp_fit *fits = tp_alloc(suite->frames.count, sizeof(*fits));
    for (size_t i = 0; i < suite->frames.count; i++)
        fits[i] = fit_frame(suite, pattern, &suite->frames.items[i]);
    bool found = tp_mark_best_fits(fits, suite->frames.count, named);
    free(fits);
    return found || reject_pattern(suite, pattern, error);
}

static bool check_tiers(const struct tp_suite *suite, const struct tp_strings *tiers,
                        struct tp_error *error)
{
    struct tp_names known = {0};
    TP_EACH (tier, suite->tiers)
        TP_PUSH(known, *tier);
    TP_PUSH(known, NULL);
    bool valid = true;
    TP_EACH (tier, *tiers) {
        if (valid && tp_name_index(known.items, *tier) < 0) {
            tp_reject_name(error, "tier", *tier, known.items);
            valid = false;
        }
    }
    free(known.items);
    return valid;
}

static bool is_on_tier(const struct tp_suite_frame *frame, const struct tp_strings *tiers)
{
    bool on_tier = !tiers->count || !frame->tier;
    TP_EACH (tier, *tiers)
        on_tier = on_tier || strcasecmp(*tier, frame->tier) == 0;
    return on_tier;
}

static bool is_in_subfolder(const struct tp_suite_frame *frame, const char *subfolder)
{
    const char *name = frame->scene->name;
    return !subfolder || (tp_starts_with(name, subfolder) && name[strlen(subfolder)] == '/');
}

bool tp_selection_init(struct tp_selection *selection, const struct tp_suite *suite,
                       const struct tp_frame_filter *filter, struct tp_error *error)
{
    *selection = (struct tp_selection){0};
    struct shard shard = {1, 1};
    bool *named = tp_alloc(suite->frames.count, sizeof(*named));
    bool valid = check_tiers(suite, filter->tiers, error) &&
                 (!filter->shard || parse_shard(filter->shard, &shard, error));
    TP_EACH (pattern, *filter->names)
        valid = valid && mark_named(suite, *pattern, named, error);

    struct tp_hasher plan = tp_hasher_start("plan");
    size_t count = 0;
    for (size_t i = 0; valid && i < suite->frames.count; i++) {
        const struct tp_suite_frame *frame = &suite->frames.items[i];
        if ((filter->names->count && !named[i]) || !is_on_tier(frame, filter->tiers) ||
            !is_in_subfolder(frame, suite->settings->subfolder))
            continue;
        tp_hasher_add_text(&plan, frame->id);
        if (count++ % shard.count == shard.index - 1)
            TP_PUSH(selection->frames, frame);
    }
    free(named);
    struct tp_digest digest = tp_hasher_end(&plan);
    selection->plan = tp_digest_format(&digest);
    if (filter->shard)
        selection->shard = tp_format("%lu/%lu", shard.index, shard.count);
    return valid &&
           (count || TP_REJECT(error, "the folder, tiers and names given leave no frame to check"));
}

void tp_selection_finish(struct tp_selection *selection)
{
    free(selection->frames.items);
    free(selection->shard);
}
