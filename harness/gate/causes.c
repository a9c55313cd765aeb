#include "harness/gate/causes.h"

#include <string.h>

bool tp_frame_has_cause(const struct tp_frame_result *frame)
{
    return !frame->pass;
}

/* The caller frees it. */
static char *describe(const struct tp_frame_result *frame)
{
    const char *status = tp_status_names[frame->status];
    if (frame->status != TP_STATUS_CHANGED)
        return frame->verdict ? tp_format("%s", status)
                              : tp_format("%s: %s", status, frame->message);
    struct tp_buffer text = {0};
    TP_EACH (input, frame->blame.changed)
        tp_buffer_list(&text, *input);
    if (!text.size)
        tp_buffer_printf(&text, "a change of no known input");
    if (frame->blame.pass)
        tp_buffer_printf(&text, ", in pass %s", frame->blame.pass);
    return text.data;
}

static struct tp_cause_id identify(const char *text)
{
    struct tp_digest digest = tp_digest_derive("cause", text, strlen(text));
    struct tp_cause_id id = {""};
    memcpy(id.hex, tp_digest_format(&digest).hex, TP_CAUSE_DIGITS);
    return id;
}

struct tp_cause_id tp_frame_cause(const struct tp_frame_result *frame)
{
    char *text = describe(frame);
    struct tp_cause_id id = identify(text);
    free(text);
    return id;
}

static double severity(const struct tp_frame_result *frame)
{
    return frame->verdict ? frame->verdict->flip_mean : 0;
}

static int by_text_then_severity(const void *a, const void *b)
{
    const struct tp_cause *first = a;
    const struct tp_cause *second = b;
    int order = strcmp(first->text, second->text);
    order = order ? order : TP_ORDER(severity(second->example), severity(first->example));
    return order ? order : strcmp(first->example->id, second->example->id);
}

static int by_size(const void *a, const void *b)
{
    const struct tp_cause *first = a;
    const struct tp_cause *second = b;
    int order = TP_ORDER(second->frames, first->frames);
    return order ? order : strcmp(first->text, second->text);
}

struct tp_causes tp_causes_find(const struct tp_results *results)
{
    struct tp_causes causes = {0};
    TP_EACH (frame, results->frames) {
        if (!tp_frame_has_cause(frame))
            continue;
        char *text = describe(frame);
        TP_PUSH(causes, (struct tp_cause){identify(text), text, 1, frame});
    }
    TP_SORT(causes, by_text_then_severity);
    size_t kept = 0;
    TP_EACH (cause, causes) {
        if (kept && strcmp(causes.items[kept - 1].text, cause->text) == 0) {
            causes.items[kept - 1].frames++;
            free(cause->text);
        } else {
            causes.items[kept++] = *cause;
        }
    }
    causes.count = kept;
    TP_SORT(causes, by_size);
    return causes;
}

void tp_causes_finish(struct tp_causes *causes)
{
    TP_EACH (cause, *causes)
        free(cause->text);
    free(causes->items);
}
