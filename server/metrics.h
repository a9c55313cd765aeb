/* Prometheus metrics. The table in metrics.c gives each its name, labels and meaning. Any thread
 * may call these. */
#pragma once

#include "common/buffer.h"

enum tp_metric {
    TP_METRIC_BUILD,
    TP_METRIC_REQUESTS,
    TP_METRIC_REQUEST_SECONDS,
    TP_METRIC_QUEUE_LENGTH,
    TP_METRIC_QUEUE_SECONDS,
    TP_METRIC_FRAME_SECONDS,
    TP_METRIC_PASS_SECONDS,
    TP_METRIC_WORKERS_READY,
    TP_METRIC_WORKERS_BUSY,
    TP_METRIC_RESTARTS,
    TP_METRIC_GL_OBJECTS,
    TP_METRIC_CACHE_BYTES,
    TP_METRIC_CACHE_ITEMS,
    TP_METRIC_CACHE_HITS,
    TP_METRIC_CACHE_MISSES,
    TP_METRIC_STORE_BYTES,
    TP_METRIC_STORE_PINNED_BYTES,
    TP_METRIC_STORE_CAPACITY_BYTES,
    TP_METRIC_STORE_FILES,
    TP_METRIC_STORE_EVICTIONS,
    TP_METRIC_COUNT,
};

struct tp_metrics;

struct tp_metrics *tp_metrics_create(void);
void tp_metrics_destroy(struct tp_metrics *metrics);

/* `labels` holds a value for each of the metric's labels. Adding to a histogram or a summary
 * makes one observation. */
void tp_metrics_add(struct tp_metrics *metrics, enum tp_metric metric, const char *const *labels,
                    double value);
void tp_metrics_set(struct tp_metrics *metrics, enum tp_metric metric, const char *const *labels,
                    double value);
/* In the text exposition format. */
void tp_metrics_print(struct tp_metrics *metrics, struct tp_buffer *text);
