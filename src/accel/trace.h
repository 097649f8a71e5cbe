/* A record in memory of what ran when, on the host, the copy stream and the GPU. Recording makes
 * nothing wait: the device's times come from events that are read long after they passed. */
#pragma once

#include "accel/activity.h"
#include "base/portable.h"

typedef struct {
    const char *name; /* a constant */
    ActivityKind kind;
    Lane lane;
    int depth;         /* how many spans held it when it was launched; 0 for a step */
    int64_t step;      /* that launched it; -1 outside the step loop */
    double start, end; /* on the clock of wall_seconds(), in every lane */
    size_t bytes;      /* of a copy or a message */
} TraceSpan;

/* In the order of launch. They are good until the trace is freed. */
typedef struct {
    const TraceSpan *spans;
    size_t count;
} TraceSpans;

typedef struct Trace Trace;

/* Starts to record. Once it holds `most_spans`, it drops the rest. The device may be opened and
 * closed meanwhile. Start and stop it outside simulation_run. */
Trace *trace_start(size_t most_spans);
/* Waits for the device, and records no more. The functions below need a stopped trace. */
void trace_stop(Trace *trace);
void trace_free(Trace *trace);

TraceSpans trace_spans(const Trace *trace);
/* The span of the latest step of this number, and then all that it launched; none if there is no
 * such step. The GPU lags the host, so its spans may end after the step's own. */
TraceSpans trace_step(const Trace *trace, int64_t step);
int64_t trace_dropped(const Trace *trace);
