/* The pass over the atoms behind sanity_check. */
#pragma once

#include "accel/kernel.h"
#include "system/force_term.h"

/* As maxima: the ids of atoms with such a fault, and 1 for the tally. */
enum { BAD_FORCE, BAD_VELOCITY, BAD_TALLY, FAULT_KINDS };

typedef struct {
    const vec3 *force, *velocity;
    const int64_t *id;
    const double *tally;
    int count;
} FindFaultsArgs;

/* The item after the last atom is the tally. */
PHYSICS void find_faults(const FindFaultsArgs *a, int i, double *faults) {
    if (i == a->count) {
        for (int k = 0; k < TALLY_SIZE; k++)
            raise_to(&faults[BAD_TALLY], !isfinite(a->tally[k]));
    } else if (!isfinite(vec3_dot(a->force[i], a->force[i]))) {
        raise_to(&faults[BAD_FORCE], (double)a->id[i]);
    } else if (!isfinite(vec3_dot(a->velocity[i], a->velocity[i]))) {
        raise_to(&faults[BAD_VELOCITY], (double)a->id[i]);
    }
}
MAX_KERNEL(find_faults, FindFaultsArgs, FAULT_KINDS)
