/* The pass behind scalar_sums_take. */
#pragma once

#include "accel/kernel.h"
#include "accel/scalar_sum.h"

typedef struct {
    ScalarSum *sums;
    scalar *values;
} TakeSumArgs;

PHYSICS void take_sum(const TakeSumArgs *a, int i) {
    a->values[i] = (scalar)scalar_sum_take(&a->sums[i]);
}
KERNEL(take_sum, TakeSumArgs)
