#include "accel/reply.h"

#include "accel/kernel.h"
#include "accel/profile.h"

#include <string.h>

/* Replies share the part of the mailbox that kernel_mailbox() leaves. */
enum { SLOTS = (MAILBOX_VALUES - MOST_REDUCED_VALUES) / MOST_REPLY_VALUES };
/* A NaN that no arithmetic gives. */
static const uint64_t NOT_YET = 0x7ff4000000000001;

static uint64_t opened_at[SLOTS]; /* 0 once it has been read */

/* If none is free it takes the oldest, which a failed command must have left unread. */
static int claim_slot(void) {
    static uint64_t now;
    int oldest = 0;
    for (int slot = 1; slot < SLOTS; slot++)
        oldest = opened_at[slot] < opened_at[oldest] ? slot : oldest;
    opened_at[oldest] = ++now;
    return oldest;
}

double *reply_open(Reply *reply, Side side) {
    reply->on_device = NULL;
    if (side == HOST)
        return reply->on_host;
    reply->slot = claim_slot();
    reply->on_device =
        device()->mailbox() + MOST_REDUCED_VALUES + (size_t)reply->slot * MOST_REPLY_VALUES;
    for (int k = 0; k < MOST_REPLY_VALUES; k++)
        memcpy(&reply->on_device[k], &NOT_YET, sizeof NOT_YET);
    return reply->on_device;
}

void reply_read(const Reply *reply, double *values, int count) {
    if (reply->on_device) {
        profile_begin(ACTIVITY_WAIT, HOST, "device_wait");
        for (int k = 0; k < count; k++)
            device()->await_change(&reply->on_device[k], NOT_YET);
        profile_end();
        opened_at[reply->slot] = 0;
    }
    memcpy(values, reply->on_device ? reply->on_device : reply->on_host,
           sizeof *values * (size_t)count);
}
