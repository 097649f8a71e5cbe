/* Sorting values into the bins of a histogram. */
#pragma once

#include "accel/kernel.h"
#include "measure/atom_properties.h"
#include "system/members.h"

/* The slots of the extremes. Both are maxima, so the first is minus the least value. */
enum { EXTREME_LOW, EXTREME_HIGH, EXTREME_COUNT };

/* Bins count from 1. */
typedef struct {
    double lo, hi, inverse_width;
    int first, last;  /* the bins of lo and of hi */
    int below, above; /* the bins of all other values */
} HistogramScale;

typedef struct {
    HistogramScale scale;
    Members members;
    AtomReader value;
    int *bins;
} HistogramArgs;

PHYSICS int histogram_bin(const HistogramScale *scale, double value) {
    if (value >= scale->lo && value <= scale->hi)
        return int_min(scale->first + (int)((value - scale->lo) * scale->inverse_width),
                       scale->last);
    return value < scale->lo ? scale->below : scale->above;
}

PHYSICS void sort_into_histogram(const HistogramArgs *a, int i, double *extremes) {
    a->bins[i] = 0;
    if (!members_include(&a->members, i))
        return;
    double value = atom_read(&a->value, i);
    a->bins[i] = histogram_bin(&a->scale, value);
    raise_to(&extremes[EXTREME_LOW], -value);
    raise_to(&extremes[EXTREME_HIGH], value);
}
MAX_KERNEL(sort_into_histogram, HistogramArgs, EXTREME_COUNT)

typedef struct {
    const double *latest;
    double *extremes;
} ExtremeArgs;

PHYSICS void widen_extremes(const ExtremeArgs *a, int slot) {
    raise_to(&a->extremes[slot], a->latest[slot]);
}
KERNEL(widen_extremes, ExtremeArgs)
