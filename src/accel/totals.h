/* Totals by name: the calls and time of what the step loop runs, and the peaks of memory. */
#pragma once

#include "accel/activity.h"
#include "accel/side.h"
#include "base/portable.h"

enum { TOTAL_NAME_SIZE = 48 };

/* It holds no pointer, so it can be sent to another rank. */
typedef struct {
    char name[TOTAL_NAME_SIZE];
    ActivityKind kind;
    Lane lane;
    int64_t calls;
    double seconds, bytes;
} Total;

typedef struct {
    Total *items; /* the owner frees them */
    int count;
} TotalList;

/* The total that has this name, kind and lane. A new one is added, as zero. */
Total *total_list_find(TotalList *list, const char *name, ActivityKind kind, Lane lane);

typedef struct Totals Totals;

Totals *totals_start(void);
/* Stops it too. */
void totals_free(Totals *totals);

/* Hands over the totals of the steps since the last call. It waits for the device. */
TotalList totals_take_times(Totals *totals);
/* For each name and side (LANE_HOST or LANE_GPU), the most `bytes` held at once since the start. */
const TotalList *totals_peaks(const Totals *totals);
