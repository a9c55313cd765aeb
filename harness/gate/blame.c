#include "harness/gate/blame.h"

#include <string.h>

#include "common/json.h"
#include "common/text.h"

enum {
    MAX_NAMED_INPUTS = 6
};

struct changes {
    struct tp_strings inputs;  /* "shader water.frag" */
    struct tp_strings shaders; /* of those, "water.frag" */
    struct tp_strings passes;  /* in the order that they run */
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
static void note(struct changes *changes, const struct tp_fact *fact,
                 const struct tp_provenance *other)
{
    if (find(other, fact, true))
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

/* Walks both lists together, so that a pass that was added or removed keeps its place. */
static struct changes compare(const struct tp_provenance *approved,
                              const struct tp_provenance *current)
{
    struct changes changes = {0};
    size_t old = 0;
    TP_EACH (fact, current->facts) {
        const struct tp_fact *twin = find(approved, fact, false);
        while (twin && &approved->facts.items[old] < twin)
            note(&changes, &approved->facts.items[old++], current);
        note(&changes, fact, approved);
    }
    for (; old < approved->facts.count; old++)
        note(&changes, &approved->facts.items[old], current);
    return changes;
}

static void finish(struct changes *changes)
{
    tp_strings_finish(&changes->inputs);
    tp_strings_finish(&changes->shaders);
    tp_strings_finish(&changes->passes);
}

bool tp_provenance_is_stale(const struct tp_provenance *approved,
                            const struct tp_provenance *current)
{
    struct changes changes = compare(approved, current);
    bool differs = changes.inputs.count || changes.passes.count ||
                   (current->arithmetic && !approved->arithmetic);
    finish(&changes);
    return differs && tp_same_driver(approved, current);
}

/* Whether a pass may read a changed input. Only shaders are known pass by pass. */
static bool is_suspect(const char *name, const struct changes *changes, const cJSON *record)
{
    if (changes->inputs.count > changes->shaders.count)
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

/* Why no pass can be named, or NULL. */
static const char *doubt(const struct tp_provenance *approved, const struct tp_provenance *current,
                         const struct changes *changes, const cJSON *record)
{
    if (!approved->device)
        return "the golden has no metadata that matches it";
    if (!tp_same_driver(approved, current))
        return "digests hold only on the golden's driver";
    if (!changes->passes.count)
        return "no pass's digest differs";
    if (changes->inputs.count && !is_suspect(changes->passes.items[0], changes, record))
        return "the first that differs uses nothing that has changed, so the digests are stale";
    /* Of several changes, an earlier one may have been tolerated, and would take the blame. */
    size_t suspects = 0;
    TP_EACH (pass, changes->passes)
        suspects += is_suspect(*pass, changes, record);
    if (changes->inputs.count > 1 && suspects > 1)
        return "several inputs have changed, so the digests may be stale";
    return NULL;
}

static void describe_inputs(const struct tp_strings *inputs, struct tp_buffer *text)
{
    if (!inputs->count) {
        tp_buffer_printf(text, "; the scene, its assets, the shaders and the driver are as "
                               "approved, which leaves the renderer's own code");
        return;
    }
    tp_buffer_printf(text, "; changed since approval: ");
    for (size_t i = 0; i < inputs->count && i < MAX_NAMED_INPUTS; i++)
        tp_buffer_printf(text, "%s%s", i ? ", " : "", inputs->items[i]);
    if (inputs->count > MAX_NAMED_INPUTS)
        tp_buffer_printf(text, " and %zu more", inputs->count - MAX_NAMED_INPUTS);
}

static void add_list(cJSON *object, const char *key, const struct tp_strings *texts)
{
    cJSON *list = cJSON_AddArrayToObject(object, key);
    TP_EACH (text, *texts)
        cJSON_AddItemToArray(list, tp_json_create_text(*text));
}

cJSON *tp_blame(const struct tp_provenance *approved, const struct tp_provenance *current,
                const cJSON *record)
{
    struct changes changes = approved->device ? compare(approved, current) : (struct changes){0};
    if (approved->device && !tp_same_driver(approved, current)) {
        tp_strings_add(&changes.inputs, "driver");
        tp_strings_finish(&changes.passes);
    }

    cJSON *blame = cJSON_CreateObject();
    struct tp_buffer text = {0};
    const char *reason = doubt(approved, current, &changes, record);
    if (!changes.passes.count) {
        tp_buffer_printf(&text, "the pass is unknown: %s", reason);
    } else if (reason) {
        tp_buffer_printf(&text, "the pass is unknown, but no earlier than %s: %s",
                         changes.passes.items[0], reason);
    } else {
        tp_json_add_text(blame, "pass", changes.passes.items[0]);
        tp_buffer_printf(&text, "first diverges in pass %s", changes.passes.items[0]);
    }
    if (approved->device)
        describe_inputs(&changes.inputs, &text);
    add_list(blame, "changed", &changes.inputs);
    add_list(blame, "differing", &changes.passes);
    tp_json_add_text(blame, "text", text.data);
    tp_buffer_finish(&text);
    finish(&changes);
    return blame;
}
