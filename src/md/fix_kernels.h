/* The work behind fix_add_virial. */
#pragma once

#include "accel/kernel.h"
#include "system/force_term.h"

typedef struct {
    const double *virial;
    double *tally;
} AddFixVirialArgs;

PHYSICS void add_fix_virial(const AddFixVirialArgs *a, int k) {
    a->tally[VIRIAL + k] += a->virial[k];
}
KERNEL(add_fix_virial, AddFixVirialArgs)
