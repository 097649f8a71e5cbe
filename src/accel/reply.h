/* A few numbers that a kernel sends straight to the host. The host can launch more before it reads
 * them, and then waits for these numbers only. */
#pragma once

#include "accel/device.h"

enum { MOST_REPLY_VALUES = 8 };

typedef struct {
    double *on_device; /* NULL if the kernel runs on the host */
    int slot;
    double on_host[MOST_REPLY_VALUES];
} Reply;

/* Returns where the next launch on `side` is to store them, as a reduction does. At most six
 * replies may be open at a time. */
double *reply_open(Reply *reply, Side side);
/* Waits until the first `count` have been stored. The kernel must store no more, and
 * may not have ended by then. */
void reply_read(const Reply *reply, double *values, int count);
