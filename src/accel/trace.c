#include "accel/trace.h"

#include "accel/stopwatch.h"
#include "base/memory.h"

struct Trace {
    Stopwatch stopwatch;
    TraceSpan *spans; /* room for the most, though only pages that are touched are used */
};

static void keep(Stopwatch *stopwatch, const TraceSpan *span, size_t number) {
    ((Trace *)stopwatch)->spans[number] = *span;
}

Trace *trace_start(size_t most_spans) {
    Trace *trace = NEW(Trace);
    trace->spans = memory_resize(NULL, most_spans, sizeof(TraceSpan));
    trace->stopwatch.deliver = keep;
    trace->stopwatch.most_spans = most_spans;
    stopwatch_start(&trace->stopwatch);
    return trace;
}

void trace_stop(Trace *trace) {
    stopwatch_stop(&trace->stopwatch);
}

void trace_free(Trace *trace) {
    if (trace)
        free(trace->spans);
    free(trace);
}

TraceSpans trace_spans(const Trace *trace) {
    return (TraceSpans){trace->spans, trace->stopwatch.count - (size_t)trace_dropped(trace)};
}

TraceSpans trace_step(const Trace *trace, int64_t step) {
    TraceSpans all = trace_spans(trace);
    for (size_t first = all.count; first-- > 0;) {
        const TraceSpan *span = &all.spans[first];
        if (span->kind != ACTIVITY_STEP || span->step != step)
            continue;
        size_t count = 1;
        while (first + count < all.count && span[count].depth > span->depth)
            count++;
        return (TraceSpans){span, count};
    }
    return (TraceSpans){0};
}

int64_t trace_dropped(const Trace *trace) {
    const Stopwatch *stopwatch = &trace->stopwatch;
    return stopwatch->count > stopwatch->most_spans
               ? (int64_t)(stopwatch->count - stopwatch->most_spans)
               : 0;
}
