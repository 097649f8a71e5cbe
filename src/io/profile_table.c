#include "io/profile_table.h"

#include "base/memory.h"

#include <string.h>

static const double BYTES_PER_MEGABYTE = 1024 * 1024, MICROSECONDS_PER_SECOND = 1e6;
/* Smaller arrays share one row. */
static const double FEWEST_BYTES_FOR_A_ROW = 1024;

/* Over the ranks, which need not have the same names. */
typedef struct {
    TotalList sum, most;
} Merged;

static int compare_totals(const void *first, const void *second) {
    const Total *a = first, *b = second;
    if (a->lane != b->lane)
        return (int)a->lane - (int)b->lane;
    if (a->seconds != b->seconds)
        return a->seconds < b->seconds ? 1 : -1;
    if (a->bytes != b->bytes)
        return a->bytes < b->bytes ? 1 : -1;
    return strcmp(a->name, b->name);
}

static Total *counterpart(TotalList *list, const Total *total) {
    return total_list_find(list, total->name, total->kind, total->lane);
}

static void merge_total(Merged *merged, const Total *total) {
    Total *sum = counterpart(&merged->sum, total), *most = counterpart(&merged->most, total);
    sum->calls += total->calls;
    sum->seconds += total->seconds;
    sum->bytes += total->bytes;
    most->seconds = fmax(most->seconds, total->seconds);
    most->bytes = fmax(most->bytes, total->bytes);
}

static Merged merge_ranks(const Comm *comm, const TotalList *list) {
    size_t room = (size_t)comm_max_int64(comm, list->count);
    Total *mine = memory_zeroed(room, sizeof(Total));
    Total *all = memory_zeroed(room * (size_t)comm->size, sizeof(Total));
    for (int i = 0; i < list->count; i++)
        mine[i] = list->items[i];
    comm_gather_all(comm, mine, room * sizeof(Total), all);
    Merged merged = {0};
    for (size_t i = 0; i < room * (size_t)comm->size; i++)
        if (all[i].name[0])
            merge_total(&merged, &all[i]);
    if (merged.sum.count > 0)
        qsort(merged.sum.items, (size_t)merged.sum.count, sizeof(Total), compare_totals);
    free(mine);
    free(all);
    return merged;
}

static void release_merged(Merged *merged) {
    free(merged->sum.items);
    free(merged->most.items);
}

static void print_time(const Simulation *simulation, const Total *sum, const Total *most,
                       double loop_seconds) {
    Log *log = simulation->log;
    int ranks = simulation->comm->size;
    double calls = (double)sum->calls;
    log_printf(log, "%-4s %-9s %-26s %9.0f %10.6f %10.2f %6.2f", lane_names[sum->lane],
               activity_kind_names[sum->kind], sum->name, ceil(calls / ranks), sum->seconds / ranks,
               MICROSECONDS_PER_SECOND * sum->seconds / calls, 100 * sum->seconds / loop_seconds);
    if (ranks > 1)
        log_printf(log, " %10.6f", most->seconds);
    if (sum->bytes > 0)
        log_printf(log, " %11.0f", sum->bytes / calls);
    log_printf(log, "\n");
}

static void print_times(const Simulation *simulation, const TotalList *times) {
    const Comm *comm = simulation->comm;
    Merged merged = merge_ranks(comm, times);
    double loop_seconds = simulation->statistics.loop_seconds;
    comm_sum(comm, &loop_seconds, 1);
    if (merged.sum.count > 0)
        log_printf(simulation->log,
                   "\nProfile of the steps%s:\n%-4s %-9s %-26s %9s %10s %10s %6s%s %11s\n",
                   comm->size > 1 ? ", averaged over the ranks" : "", "Lane", "Kind", "Name",
                   "Calls", "Total (s)", "us/call", "%loop", comm->size > 1 ? "   Most (s)" : "",
                   "Bytes/call");
    for (int i = 0; i < merged.sum.count; i++) {
        const Total *sum = &merged.sum.items[i];
        if (sum->kind != ACTIVITY_STEP && sum->kind != ACTIVITY_PHASE)
            print_time(simulation, sum, counterpart(&merged.most, sum), loop_seconds);
    }
    release_merged(&merged);
}

static void print_peaks_of_lane(Log *log, Merged *merged, Lane lane) {
    static const char row[] = "%-4s %-36s %12.3f\n";
    double small = 0;
    for (int i = 0; i < merged->sum.count; i++) {
        const Total *most = counterpart(&merged->most, &merged->sum.items[i]);
        if (most->lane == lane && most->bytes < FEWEST_BYTES_FOR_A_ROW)
            small += most->bytes;
        else if (most->lane == lane)
            log_printf(log, row, lane_names[lane], most->name, most->bytes / BYTES_PER_MEGABYTE);
    }
    if (small > 0)
        log_printf(log, row, lane_names[lane], "(arrays under 1 kB)", small / BYTES_PER_MEGABYTE);
}

static void print_peaks(const Simulation *simulation, const TotalList *peaks) {
    Merged merged = merge_ranks(simulation->comm, peaks);
    log_printf(simulation->log, "\nPeak memory so far%s:\n%-4s %-36s %12s\n",
               simulation->comm->size > 1 ? ", the most on any rank" : "", "Side", "Array",
               "Mbytes");
    print_peaks_of_lane(simulation->log, &merged, LANE_HOST);
    print_peaks_of_lane(simulation->log, &merged, LANE_GPU);
    release_merged(&merged);
}

void profile_table_print(const Simulation *simulation, Totals *totals) {
    TotalList times = totals_take_times(totals);
    print_times(simulation, &times);
    print_peaks(simulation, totals_peaks(totals));
    log_printf(simulation->log, "\n");
    free(times.items);
}
