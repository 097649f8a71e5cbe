#include "accel/totals.h"

#include "accel/stopwatch.h"
#include "base/memory.h"

#include <stdio.h>
#include <string.h>

struct Totals {
    Stopwatch stopwatch;
    TotalList times, held, peaks;
};

Total *total_list_find(TotalList *list, const char *name, ActivityKind kind, Lane lane) {
    for (int i = 0; i < list->count; i++) {
        Total *total = &list->items[i];
        if (total->kind == kind && total->lane == lane &&
            strncmp(total->name, name, TOTAL_NAME_SIZE - 1) == 0)
            return total;
    }
    list->items = memory_resize(list->items, (size_t)list->count + 1, sizeof(Total));
    Total *total = &list->items[list->count++];
    *total = (Total){.kind = kind, .lane = lane};
    snprintf(total->name, sizeof total->name, "%s", name);
    return total;
}

static void add_span(Stopwatch *stopwatch, const TraceSpan *span, size_t number) {
    (void)number;
    if (span->step < 0)
        return;
    Totals *totals = (Totals *)stopwatch;
    Total *total = total_list_find(&totals->times, span->name, span->kind, span->lane);
    total->calls++;
    total->seconds += span->end - span->start;
    total->bytes += (double)span->bytes;
}

static void add_memory(Listener *listener, const Allocation *allocation, bool released) {
    Totals *totals = (Totals *)listener;
    Lane lane = allocation->side == HOST ? LANE_HOST : LANE_GPU;
    Total *held = total_list_find(&totals->held, allocation->name, ACTIVITY_REGION, lane);
    Total *peak = total_list_find(&totals->peaks, allocation->name, ACTIVITY_REGION, lane);
    held->bytes += (released ? -1 : 1) * (double)allocation->bytes;
    peak->bytes = fmax(peak->bytes, held->bytes);
}

Totals *totals_start(void) {
    Totals *totals = NEW(Totals);
    totals->stopwatch.deliver = add_span;
    totals->stopwatch.most_spans = SIZE_MAX;
    totals->stopwatch.listener.memory = add_memory;
    stopwatch_start(&totals->stopwatch);
    return totals;
}

void totals_free(Totals *totals) {
    if (!totals)
        return;
    stopwatch_stop(&totals->stopwatch);
    free(totals->times.items);
    free(totals->held.items);
    free(totals->peaks.items);
    free(totals);
}

TotalList totals_take_times(Totals *totals) {
    stopwatch_flush(&totals->stopwatch);
    TotalList times = totals->times;
    totals->times = (TotalList){0};
    return times;
}

const TotalList *totals_peaks(const Totals *totals) {
    return &totals->peaks;
}
