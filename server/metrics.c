#include "server/metrics.h"

#include <pthread.h>
#include <stdbool.h>
#include <string.h>

enum {
    MAX_LABELS = 3,
    /* Clients name passes and tiers. Past this many series, new ones count under "other". */
    MAX_SERIES = 256,
};

enum kind {
    COUNTER,
    GAUGE,
    SUMMARY,
    HISTOGRAM,
};

static const char *const kind_names[] = {"counter", "gauge", "summary", "histogram"};
static const double bucket_seconds[] = {0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25,
                                        0.5,   1,      2.5,   5,    10,    30,   60};

static const struct family {
    const char *name;
    enum kind kind;
    const char *help;
    const char *labels[MAX_LABELS + 1];
} families[TP_METRIC_COUNT] = {
    /* clang-format off */
    [TP_METRIC_BUILD] = {"build_info", GAUGE,
        "Always 1.", {"version", "machine"}},
    [TP_METRIC_REQUESTS] = {"requests_total", COUNTER,
        "Requests that have ended.", {"route", "status"}},
    [TP_METRIC_REQUEST_SECONDS] = {"request_duration_seconds", HISTOGRAM,
        "From a request's headers to its reply's last byte.", {"route"}},
    [TP_METRIC_QUEUE_LENGTH] = {"queue_length", GAUGE,
        "Requests that wait for a worker.", {"device"}},
    [TP_METRIC_QUEUE_SECONDS] = {"queue_wait_seconds", HISTOGRAM,
        "How long requests waited for a worker.", {"device"}},
    [TP_METRIC_FRAME_SECONDS] = {"frame_seconds", HISTOGRAM,
        "A rendered frame's time, from its first pass to its last.", {"device", "tier"}},
    [TP_METRIC_PASS_SECONDS] = {"pass_seconds", SUMMARY,
        "The time of each pass that a render ran.", {"device", "tier", "pass"}},
    [TP_METRIC_WORKERS_READY] = {"workers_ready", GAUGE,
        "Workers that respond.", {"device"}},
    [TP_METRIC_WORKERS_BUSY] = {"workers_busy", GAUGE,
        "Workers that are occupied.", {"device"}},
    [TP_METRIC_RESTARTS] = {"worker_restarts_total", COUNTER,
        "Workers that had to be replaced.", {"device", "reason"}},
    [TP_METRIC_GL_OBJECTS] = {"gl_objects", GAUGE,
        "Live GL objects.", {"device", "worker"}},
    [TP_METRIC_CACHE_BYTES] = {"cache_bytes", GAUGE,
        "The size of a worker's cache.", {"device", "worker", "cache"}},
    [TP_METRIC_CACHE_ITEMS] = {"cache_items", GAUGE,
        "The items in a worker's cache.", {"device", "worker", "cache"}},
    [TP_METRIC_CACHE_HITS] = {"cache_hits_total", COUNTER,
        "Lookups that found their item.", {"device", "worker", "cache"}},
    [TP_METRIC_CACHE_MISSES] = {"cache_misses_total", COUNTER,
        "Lookups that did not.", {"device", "worker", "cache"}},
    [TP_METRIC_STORE_BYTES] = {"store_bytes", GAUGE,
        "The size of the stored files."},
    [TP_METRIC_STORE_PINNED_BYTES] = {"store_pinned_bytes", GAUGE,
        "The size of those that cannot be evicted."},
    [TP_METRIC_STORE_CAPACITY_BYTES] = {"store_capacity_bytes", GAUGE,
        "The size past which files are evicted."},
    [TP_METRIC_STORE_FILES] = {"store_files", GAUGE,
        "Stored files."},
    [TP_METRIC_STORE_EVICTIONS] = {"store_evictions_total", COUNTER,
        "Files that were evicted."},
    /* clang-format on */
};

struct series {
    char *labels; /* as printed, without the braces */
    double value; /* or the sum of the observations */
    size_t count;
    size_t buckets[TP_COUNT(bucket_seconds)];
};

struct tp_metrics {
    pthread_mutex_t lock;
    TP_ARRAY(struct series) series[TP_METRIC_COUNT];
};

struct tp_metrics *tp_metrics_create(void)
{
    struct tp_metrics *metrics = TP_NEW(struct tp_metrics);
    pthread_mutex_init(&metrics->lock, NULL);
    return metrics;
}

void tp_metrics_destroy(struct tp_metrics *metrics)
{
    if (!metrics)
        return;
    for (int metric = 0; metric < TP_METRIC_COUNT; metric++) {
        TP_EACH (series, metrics->series[metric])
            free(series->labels);
        free(metrics->series[metric].items);
    }
    free(metrics);
}

static char *format_labels(const struct family *family, const char *const *values)
{
    struct tp_buffer text = {0};
    tp_buffer_extend(&text, 0);
    for (int i = 0; family->labels[i]; i++) {
        tp_buffer_printf(&text, "%s%s=\"", i ? "," : "", family->labels[i]);
        for (const char *at = values ? values[i] : "other"; *at; at++) {
            if (strchr("\\\"\n", *at))
                tp_buffer_append(&text, "\\", 1);
            tp_buffer_append(&text, *at == '\n' ? "n" : at, 1);
        }
        tp_buffer_append(&text, "\"", 1);
    }
    return text.data;
}

static struct series *find_series(struct tp_metrics *metrics, enum tp_metric metric,
                                  const char *const *values)
{
    char *labels = format_labels(&families[metric], values);
    TP_EACH (series, metrics->series[metric]) {
        if (strcmp(series->labels, labels) == 0) {
            free(labels);
            return series;
        }
    }
    size_t count = metrics->series[metric].count;
    if (values && count >= MAX_SERIES) {
        free(labels);
        return find_series(metrics, metric, NULL);
    }
    TP_PUSH(metrics->series[metric], (struct series){.labels = labels});
    return &metrics->series[metric].items[count];
}

void tp_metrics_add(struct tp_metrics *metrics, enum tp_metric metric, const char *const *labels,
                    double value)
{
    pthread_mutex_lock(&metrics->lock);
    struct series *series = find_series(metrics, metric, labels);
    series->value += value;
    series->count++;
    for (size_t i = 0; i < TP_COUNT(bucket_seconds); i++)
        series->buckets[i] += value <= bucket_seconds[i];
    pthread_mutex_unlock(&metrics->lock);
}

void tp_metrics_set(struct tp_metrics *metrics, enum tp_metric metric, const char *const *labels,
                    double value)
{
    pthread_mutex_lock(&metrics->lock);
    find_series(metrics, metric, labels)->value = value;
    pthread_mutex_unlock(&metrics->lock);
}

static void print_sample(struct tp_buffer *text, const struct family *family, const char *suffix,
                         const char *labels, double value)
{
    tp_buffer_printf(text, "tidepool_%s%s", family->name, suffix);
    if (labels[0])
        tp_buffer_printf(text, "{%s}", labels);
    tp_buffer_printf(text, " %.15g\n", value);
}

static void print_buckets(struct tp_buffer *text, const struct family *family,
                          const struct series *series)
{
    for (size_t i = 0; i < TP_COUNT(bucket_seconds); i++) {
        tp_buffer_printf(text, "tidepool_%s_bucket{%s,le=\"%g\"} %zu\n", family->name,
                         series->labels, bucket_seconds[i], series->buckets[i]);
    }
    tp_buffer_printf(text, "tidepool_%s_bucket{%s,le=\"+Inf\"} %zu\n", family->name, series->labels,
                     series->count);
}

void tp_metrics_print(struct tp_metrics *metrics, struct tp_buffer *text)
{
    pthread_mutex_lock(&metrics->lock);
    for (int metric = 0; metric < TP_METRIC_COUNT; metric++) {
        const struct family *family = &families[metric];
        bool observes = family->kind == SUMMARY || family->kind == HISTOGRAM;
        tp_buffer_printf(text, "# HELP tidepool_%s %s\n# TYPE tidepool_%s %s\n", family->name,
                         family->help, family->name, kind_names[family->kind]);
        TP_EACH (series, metrics->series[metric]) {
            if (family->kind == HISTOGRAM)
                print_buckets(text, family, series);
            print_sample(text, family, observes ? "_sum" : "", series->labels, series->value);
            if (observes)
                print_sample(text, family, "_count", series->labels, (double)series->count);
        }
    }
    pthread_mutex_unlock(&metrics->lock);
}
