/* What a prefix sum is given, and how it stores its results on either side. */
#pragma once

#include "base/portable.h"

typedef struct Scan {
    /* sums[k], for k = 0..length, becomes `offset` plus the counts before k. The two arrays may be
     * one. If they are not, the counts are left zero. */
    int *counts, *sums;
    int length, offset;
    double *total; /* gets sums[length] too, unless it is NULL */
} Scan;

PHYSICS void scan_store(const Scan *scan, int k, int sum) {
    if (scan->counts != scan->sums)
        scan->counts[k] = 0;
    scan->sums[k] = sum;
}

PHYSICS void scan_store_total(const Scan *scan, int sum) {
    scan->sums[scan->length] = sum;
    if (scan->total)
        *scan->total = sum;
}
