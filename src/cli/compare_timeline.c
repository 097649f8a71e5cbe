#include "cli/compare_timeline.h"

#include "base/memory.h"

#include <string.h>

typedef struct {
    int64_t step;
    double start, end;
} Window;

/* NaN if the trace lacks the step. */
static double start_of_step(const Trace *trace, int64_t step, Lane lane) {
    TraceSpans launched = trace_step(trace, step);
    for (size_t s = 0; s < launched.count; s++)
        if (launched.spans[s].lane == lane)
            return launched.spans[s].start;
    return NAN;
}

static int by_length(const void *a, const void *b) {
    const Window *first = a, *second = b;
    double difference = (first->end - first->start) - (second->end - second->start);
    return (difference > 0) - (difference < 0);
}

/* The last step has no successor, and is unusual anyway: it tallies energies. */
static Window typical_window(const Trace *trace, const Clock *clock, Lane lane) {
    Window *windows =
        memory_zeroed((size_t)(clock->last_step - clock->first_step), sizeof *windows);
    size_t count = 0;
    for (int64_t step = clock->first_step + 1; step < clock->last_step; step++) {
        Window window = {step, start_of_step(trace, step, lane),
                         start_of_step(trace, step + 1, lane)};
        if (window.end > window.start)
            windows[count++] = window;
    }
    qsort(windows, count, sizeof *windows, by_length);
    Window median = windows[count > 0 ? (count - 1) / 2 : 0];
    free(windows);
    return median;
}

static void add_bar(Timeline *timeline, TimelineBar bar) {
    timeline->bars = memory_resize(timeline->bars, (size_t)timeline->count + 1, sizeof bar);
    timeline->bars[timeline->count++] = bar;
}

/* Spans come outermost first, so a new bar takes its time from those that held it. */
static void paint_bar(Timeline *timeline, TimelineBar bar) {
    for (int b = timeline->count - 1; b >= 0; b--) {
        TimelineBar rest = timeline->bars[b];
        if (rest.lane != bar.lane || rest.end <= bar.start || rest.start >= bar.end)
            continue;
        if (rest.start < bar.start)
            timeline->bars[b].end = bar.start;
        else
            timeline->bars[b] = timeline->bars[--timeline->count];
        rest.start = bar.end;
        if (rest.end > rest.start)
            add_bar(timeline, rest);
    }
    add_bar(timeline, bar);
}

static Phase phase_named(const char *name) {
    Phase phase = 0;
    while (phase < PHASE_OTHER && strcmp(name, phase_names[phase]) != 0)
        phase++;
    return phase;
}

Timeline timeline_of_typical_step(const Trace *trace, const Clock *clock, Side atom_side) {
    Window window = typical_window(trace, clock, atom_side == HOST ? LANE_HOST : LANE_GPU);
    Timeline timeline = {.step = window.step, .seconds = window.end - window.start};
    TraceSpans all = trace_spans(trace);
    Phase phase = PHASE_OTHER;
    for (const TraceSpan *span = all.spans; span < all.spans + all.count; span++) {
        if (span->kind == ACTIVITY_STEP || span->kind == ACTIVITY_PHASE)
            phase = phase_named(span->name);
        TimelineBar bar = {.lane = span->lane,
                           .kind = span->kind,
                           .phase = phase,
                           .start = fmax(span->start, window.start) - window.start,
                           .end = fmin(span->end, window.end) - window.start,
                           .bytes = span->bytes};
        snprintf(bar.name, sizeof bar.name, "%s", span->name);
        if (bar.end > bar.start)
            paint_bar(&timeline, bar);
    }
    return timeline;
}
