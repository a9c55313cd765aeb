/* The Trace Event format. A profile measures durations, not start times, so on each device's track
 * the cells, their frames and their passes are laid end to end. Times are whole microseconds, so
 * that rounding cannot push a pass out of its frame. */
#include <math.h>

#include "common/json.h"
#include "harness/lab/export.h"
#include "harness/lab/results_file.h"

struct track {
    cJSON *events;
    int process;
    double now_us;
};

static cJSON *add_event(const struct track *track, const char *phase, const char *name)
{
    cJSON *event = cJSON_CreateObject();
    cJSON_AddStringToObject(event, "ph", phase);
    cJSON_AddStringToObject(event, "name", name);
    cJSON_AddNumberToObject(event, "pid", track->process);
    cJSON_AddNumberToObject(event, "tid", track->process);
    cJSON_AddNumberToObject(event, "ts", track->now_us);
    cJSON_AddItemToArray(track->events, event);
    return event;
}

static cJSON *begin_slice(const struct track *track, const char *category, const char *name)
{
    cJSON *slice = add_event(track, "X", name);
    cJSON_AddStringToObject(slice, "cat", category);
    return slice;
}

/* The slice lasts `ms`, or until its children end if that is later. */
static void end_slice(struct track *track, cJSON *slice, double ms)
{
    double start_us = tp_json_number(slice, "ts");
    track->now_us = fmax(track->now_us, start_us + floor(ms * 1e3));
    cJSON_AddNumberToObject(slice, "dur", track->now_us - start_us);
}

static void add_frame(struct track *track, const struct tp_timings *timings, size_t index)
{
    cJSON *frame = begin_slice(track, "frame", "frame");
    TP_EACH (pass, timings->passes) {
        if (pass->ms.items[index] > 0)
            end_slice(track, begin_slice(track, "pass", pass->name), pass->ms.items[index]);
    }
    end_slice(track, frame, timings->frame.ms.items[index]);
}

static void add_counter(const struct track *track, const char *name, double value)
{
    if (isfinite(value)) {
        cJSON *event = add_event(track, "C", name);
        cJSON_AddNumberToObject(cJSON_AddObjectToObject(event, "args"), "value", value);
    }
}

static void add_cell(struct track *track, const struct tp_cell *cell)
{
    add_counter(track, "load", tp_cell_load(cell));
    add_counter(track, "temperature", tp_cell_temperature(cell));
    char *subject = tp_cell_subject(cell);
    cJSON *slice = begin_slice(track, "cell", subject);
    free(subject);
    cJSON_AddItemToObject(slice, "args", tp_cell_describe(cell));
    for (size_t i = 0; i < cell->timings.frame.ms.count; i++)
        add_frame(track, &cell->timings, i);
    end_slice(track, slice, 0);
}

static void name_track(const struct track *track, const char *key, const char *name)
{
    cJSON_AddStringToObject(cJSON_AddObjectToObject(add_event(track, "M", key), "args"), "name",
                            name);
}

cJSON *tp_export_trace(const struct tp_sweep_results *results)
{
    cJSON *trace = cJSON_CreateObject();
    cJSON_AddStringToObject(trace, "displayTimeUnit", "ms");
    struct track track = {cJSON_AddArrayToObject(trace, "traceEvents")};
    cJSON *processes = cJSON_CreateObject();
    TP_EACH (cell, results->cells) {
        if (!tp_cell_is_measured(cell))
            continue;
        const char *device = cell->conditions.device.id;
        track.process = tp_json_integer(processes, device);
        if (!track.process) {
            track.process = cJSON_GetArraySize(processes) + 1;
            cJSON_AddNumberToObject(processes, device, track.process);
            name_track(&track, "process_name", device);
            name_track(&track, "thread_name", cell->conditions.device.renderer);
        }
        add_cell(&track, cell);
    }
    cJSON_Delete(processes);
    return trace;
}
