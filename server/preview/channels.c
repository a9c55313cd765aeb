/* Live channels: each is a name for the latest of a series of snapshots. */
#include <pthread.h>
#include <string.h>

#include "common/clock.h"
#include "server/preview/preview.h"
#include "server/preview/snapshot.h"

enum {
    MAX_CHANNELS = 256,
    /* `tidepool preview` writes again well within this, for as long as it runs. */
    CHANNEL_LIFETIME_MS = 10000,
};

struct channel {
    struct tp_digest name;
    struct tp_digest snapshot;
    double expiry_ms;
};

/* Channels are not stored: after a restart, their writers bring them back. */
static struct channel channels[MAX_CHANNELS];
static pthread_mutex_t channels_lock = PTHREAD_MUTEX_INITIALIZER;

static struct tp_digest channel_name(const struct tp_exchange *exchange)
{
    return tp_digest_derive("channel", exchange->tail, strlen(exchange->tail));
}

/* The channel of that name, or else the one that expires first. The caller holds the lock. */
static struct channel *find_channel(const struct tp_digest *name)
{
    struct channel *oldest = channels;
    for (struct channel *channel = channels; channel < channels + MAX_CHANNELS; channel++) {
        if (tp_digest_equal(&channel->name, name))
            return channel;
        if (channel->expiry_ms < oldest->expiry_ms)
            oldest = channel;
    }
    return oldest;
}

static bool keep_in_channel(struct tp_exchange *exchange, const struct tp_digest *id,
                            const cJSON *snapshot, struct tp_error *error)
{
    struct tp_digest name = channel_name(exchange);
    double now_ms = tp_clock_ms();
    pthread_mutex_lock(&channels_lock);
    struct channel *channel = find_channel(&name);
    bool available = tp_digest_equal(&channel->name, &name) || channel->expiry_ms < now_ms;
    if (available)
        *channel = (struct channel){name, *id, now_ms + CHANNEL_LIFETIME_MS};
    pthread_mutex_unlock(&channels_lock);
    return available ||
           TP_FAIL(error, TP_FAULT_BUSY, "all %d live channels are in use", MAX_CHANNELS);
}

bool tp_preview_put_channel(struct tp_exchange *exchange, struct tp_error *error)
{
    return tp_snapshot_accept(exchange, keep_in_channel, error);
}

bool tp_preview_get_channel(struct tp_exchange *exchange, struct tp_error *error)
{
    struct tp_digest name = channel_name(exchange);
    pthread_mutex_lock(&channels_lock);
    struct channel channel = *find_channel(&name);
    pthread_mutex_unlock(&channels_lock);
    bool alive = tp_digest_equal(&channel.name, &name) && channel.expiry_ms > tp_clock_ms();
    tp_snapshot_reply_with_id(exchange, alive ? &channel.snapshot : NULL);
    return true;
}
