/* The work behind tally_add. */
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
