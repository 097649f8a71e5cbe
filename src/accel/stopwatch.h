/* A listener that times activities, and puts all lanes on the host's clock. It brackets the
 * device's work with events, and reads them long after they passed. */
#pragma once

#include "accel/device.h"
#include "accel/listener.h"
#include "accel/trace.h"

/* A GPU lets the host run ahead by about this many launches. */
enum { STOPWATCH_QUEUE = 1024 };

typedef struct {
    TraceSpan span;
    size_t number;
    Event *start, *stop;
} TimedSpan;

typedef struct Stopwatch Stopwatch;

struct Stopwatch {
    Listener listener;
    /* Receives each span once its times are known. `number` counts them in the order of launch. */
    void (*deliver)(Stopwatch *stopwatch, const TraceSpan *span, size_t number);
    size_t most_spans; /* those after are counted, but not timed */
    size_t count;
    /* The rest is private. */
    int64_t step;
    TimedSpan open[DEEPEST_ACTIVITY];
    Event *anchor; /* passed at anchor_seconds on the host's clock */
    double anchor_seconds;
    struct StopwatchQueue {
        TimedSpan ring[STOPWATCH_QUEUE];
        size_t queued, read;
        double latest_end;
    } queues[STREAM_COUNT];
};

/* It must be zeroed but for `deliver`, `most_spans` and, if wanted, `listener.memory`. */
void stopwatch_start(Stopwatch *stopwatch);
/* Waits for the device, and delivers all that was launched. */
void stopwatch_flush(Stopwatch *stopwatch);
/* Flushes, and listens no more. */
void stopwatch_stop(Stopwatch *stopwatch);
