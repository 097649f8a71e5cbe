/* The pass behind exact_sums_add_to. */
#pragma once

#include "accel/exact_sum.h"
#include "accel/kernel.h"

typedef struct {
    const ExactSum *sums;
    double *totals;
} AddExactSumArgs;

PHYSICS void add_exact_sum(const AddExactSumArgs *a, int i) {
    a->totals[i] += exact_sum_value(a->sums[i]);
}
KERNEL(add_exact_sum, AddExactSumArgs)
