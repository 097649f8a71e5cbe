/* Measuring what one rank gets from its processor and its device. Nothing here is collective. */
#pragma once

#include "accel/device.h"

/* Does `units` units of some work, and returns when they are done. */
typedef void ProbeWork(void *context, int64_t units);

/* Units a second: the median over batches that together take about `seconds`. */
double probe_rate(ProbeWork *work, void *context, double seconds);
/* Sorts the values. There is at least one. */
double probe_median(double *values, int count);

/* A stream of floats or doubles. A sweep reads each item, replaces x by x * 1 + 1 a number of times
 * with factors that the compiler cannot see, and writes it back. So an item counts the
 * multiply-adds that it has had. Each sweep goes on from where the last one ended, and so never
 * finds its items in a cache that is much smaller than the stream. */
enum { STREAM_BLOCK_BYTES = 48 << 10 };

typedef struct {
    Side side;
    Precision precision;
    void *items;  /* on `side` */
    int parts;    /* one for each host thread, which touches it first */
    int blocks;   /* in each part */
    int position; /* the next block of each part */
    int multiply_adds;
} ProbeStream;

/* At least `bytes` of zeros. */
ProbeStream probe_stream_new(Side side, Precision precision, size_t bytes);
void probe_stream_release(ProbeStream *stream);
/* A ProbeWork on a stream. Its unit is one block of each part. */
void probe_stream_sweep(void *context, int64_t blocks);
/* Flops over bytes read and written. */
double probe_stream_intensity(const ProbeStream *stream);
double probe_stream_flop_rate(ProbeStream *stream, double seconds);

typedef enum {
    PINNED_TO_DEVICE,
    PINNED_TO_HOST,
    PAGEABLE_TO_DEVICE,
    PAGEABLE_TO_HOST,
    COPY_KINDS
} CopyKind;

PHYSICS bool copy_is_pinned(CopyKind kind) {
    return kind == PINNED_TO_DEVICE || kind == PINNED_TO_HOST;
}

PHYSICS bool copy_is_to_host(CopyKind kind) {
    return kind == PINNED_TO_HOST || kind == PAGEABLE_TO_HOST;
}

/* Fills in the seconds that a copy of each size takes, with the wait for it. The sizes ascend. */
void probe_copies(CopyKind kind, const double *sizes, int count, double seconds, double *times);
