#include "harness/gate/blame.h"

#include <string.h>

#include "common/json.h"
#include "common/text.h"

enum {
    MAX_NAMED_INPUTS = 6
};

static const struct tp_fact *find(const struct tp_provenance *provenance,
                                  const struct tp_fact *like, bool same_digest)
{
    TP_EACH (fact, provenance->facts) {
        if (fact->kind == like->kind && strcmp(fact->name, like->name) == 0 &&
            (!same_digest || strcmp(fact->digest, like->digest) == 0))
            return fact;
    }
    return NULL;
}

/* Notes a fact of one side that the other side lacks. */
static void note(struct tp_changes *changes, const struct tp_fact *fact,
                 const struct tp_provenance *other)
{
    if (find(other, fact, true) || (fact->kind == TP_FACT_PASS && changes->lacks_digests))
        return;
    /* A file that came into use, or went out of it, only follows from another change. */
    if (fact->kind == TP_FACT_PASS) {
        tp_strings_add(&changes->passes, "%s", fact->name);
    } else if (fact->kind == TP_FACT_SCENE || find(other, fact, false)) {
        tp_strings_add(&changes->inputs, "%s %s", tp_fact_kind_names[fact->kind], fact->name);
        if (fact->kind == TP_FACT_SHADER)
            tp_strings_add(&changes->shaders, "%s", fact->name);
    }
}

/* An asset that came or went with nothing else to account for it is the change. Shaders are left
 * out, since drivers differ in which they use. */
static void note_lone_assets(struct tp_changes *changes, const struct tp_provenance *side,
                             const struct tp_provenance *other)
{
    TP_EACH (fact, side->facts) {
        if (fact->kind == TP_FACT_ASSET && !find(other, fact, false))
            tp_strings_add(&changes->inputs, "%s %s", tp_fact_kind_names[fact->kind], fact->name);
    }
}

static bool has_digests(const struct tp_provenance *provenance)
{
    TP_EACH (fact, provenance->facts) {
        if (fact->kind == TP_FACT_PASS)
            return true;
    }
    return false;
}

/* Walks both lists together, so that a pass that was added or removed keeps its place. */
struct tp_changes tp_changes_find(const struct tp_provenance *approved,
                                  const struct tp_provenance *current)
{
    struct tp_changes changes = {0};
    if (!approved->driver.device)
        return changes;
    changes.lacks_digests = has_digests(approved) != has_digests(current);
    size_t old = 0;
    TP_EACH (fact, current->facts) {
        const struct tp_fact *twin = find(approved, fact, false);
        while (twin && &approved->facts.items[old] < twin)
            note(&changes, &approved->facts.items[old++], current);
        note(&changes, fact, approved);
    }
    for (; old < approved->facts.count; old++)
        note(&changes, &approved->facts.items[old], current);
    if (!changes.inputs.count) {
        note_lone_assets(&changes, current, approved);
        note_lone_assets(&changes, approved, current);
    }
    return changes;
}

void tp_changes_finish(struct tp_changes *changes)
{
    tp_strings_finish(&changes->inputs);
    tp_strings_finish(&changes->shaders);
    tp_strings_finish(&changes->passes);
}

/* Whether a pass may read a changed input. Only shaders are known pass by pass. */
static bool is_suspect(const char *name, const struct tp_changes *changes, const cJSON *record)
{
    if (!record || changes->inputs.count > changes->shaders.count)
        return true;
    const cJSON *pass = NULL;
    cJSON_ArrayForEach (pass, tp_json_member(record, "passes")) {
        TP_EACH (shader, changes->shaders) {
            if (strcmp(tp_json_text(pass, "name"), name) == 0 &&
                tp_json_member(tp_json_member(pass, "shaders"), *shader))
                return true;
        }
    }
    return false;
}

bool tp_changes_explain_passes(const struct tp_changes *changes, const cJSON *record)
{
    return changes->passes.count && is_suspect(changes->passes.items[0], changes, record);
}

/* Why no pass can be named, or NULL. */
static const char *doubt(const struct tp_changes *changes, enum tp_golden_origin origin,
                         const cJSON *record)
{
    if (origin == TP_ORIGIN_UNKNOWN)
        return "the golden has no metadata that matches it";
    if (origin == TP_ORIGIN_OTHER_DRIVER)
        return "digests hold only on the golden's driver";
    if (changes->lacks_digests)
        return "one side has no digests, which --digests takes from the first render on";
    if (!changes->passes.count)
        return "no pass's digest differs";
    if (origin == TP_ORIGIN_BASE)
        return NULL;
    if (changes->inputs.count && !tp_changes_explain_passes(changes, record))
        return "the first that differs uses nothing that has changed, so the digests are stale";
    /* Of several changes, an earlier one may have been tolerated, and would take the blame. */
    size_t suspects = 0;
    TP_EACH (pass, changes->passes)
        suspects += is_suspect(*pass, changes, record);
    if (changes->inputs.count > 1 && suspects > 1)
        return "several inputs have changed, so the digests may be stale";
    return NULL;
}

static void describe_inputs(const struct tp_names *inputs, enum tp_golden_origin origin,
                            struct tp_buffer *text)
{
    if (!inputs->count && origin == TP_ORIGIN_BASE)
        return;
    if (!inputs->count) {
        tp_buffer_printf(text, "; the scene, its assets, the shaders and the driver are as "
                               "approved, which leaves the renderer's own code");
        return;
    }
    tp_buffer_printf(text,
                     "; changed since %s: ", origin == TP_ORIGIN_BASE ? "the base" : "approval");
    for (size_t i = 0; i < inputs->count && i < MAX_NAMED_INPUTS; i++)
        tp_buffer_printf(text, "%s%s", i ? ", " : "", inputs->items[i]);
    if (inputs->count > MAX_NAMED_INPUTS)
        tp_buffer_printf(text, " and %zu more", inputs->count - MAX_NAMED_INPUTS);
}

/* With `last` after them, unless it is NULL. */
static struct tp_names copy_names(const struct tp_strings *texts, const char *last,
                                  struct tp_arena *arena)
{
    struct tp_names names = {0};
    TP_EACH (text, *texts)
        TP_PUSH(names, tp_arena_copy(arena, *text));
    if (last)
        TP_PUSH(names, last);
    tp_arena_adopt(arena, names.items);
    return names;
}

struct tp_blame tp_blame_assign(const struct tp_changes *changes, enum tp_golden_origin origin,
                                const cJSON *record, struct tp_arena *arena)
{
    const char *driver = origin == TP_ORIGIN_OTHER_DRIVER ? "driver" : NULL;
    struct tp_blame blame = {.changed = copy_names(&changes->inputs, driver, arena)};
    if (origin == TP_ORIGIN_SAME_DRIVER || origin == TP_ORIGIN_BASE)
        blame.differing = copy_names(&changes->passes, NULL, arena);

    struct tp_buffer text = {0};
    const char *reason = doubt(changes, origin, record);
    if (reason) {
        tp_buffer_printf(&text, "the pass is unknown");
        if (blame.differing.count)
            tp_buffer_printf(&text, ", but no earlier than %s", blame.differing.items[0]);
        tp_buffer_printf(&text, ": %s", reason);
    } else if (blame.differing.count) {
        blame.pass = blame.differing.items[0];
        tp_buffer_printf(&text, "first diverges in pass %s", blame.pass);
    }
    if (origin != TP_ORIGIN_UNKNOWN)
        describe_inputs(&blame.changed, origin, &text);
    blame.text = tp_arena_adopt(arena, text.data);
    return blame;
}
