/* The work behind tally_add and tally_add_part. */
#pragma once

#include "accel/kernel.h"

typedef struct {
    const double *values;
    double *tally;
} AddToSlotArgs;

PHYSICS void add_to_slot(const AddToSlotArgs *a, int k) {
    a->tally[k] += a->values[k];
}
KERNEL(add_to_slot, AddToSlotArgs)

typedef struct {
    const double *values;
    double *total, *part;
} AddToPartArgs;

PHYSICS void add_to_part(const AddToPartArgs *a, int k) {
    a->total[k] += a->values[k];
    a->part[k] += a->values[k];
}
KERNEL(add_to_part, AddToPartArgs)
