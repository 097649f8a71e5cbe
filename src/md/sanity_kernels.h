/* The pass over the atoms behind sanity_check. */
#pragma once

#include "accel/kernel.h"
#include "system/force_term.h"

/* As maxima: 1 if there is such a fault. */
enum { BAD_POSITION, BAD_FORCE, BAD_VELOCITY, BAD_TALLY, FAULT_KINDS };

typedef struct {
    const vec3 *position, *force, *velocity;
    const double *tally;
    int count;
} FindFaultsArgs;

/* The item after the last atom is the tally. */
PHYSICS void find_faults(const FindFaultsArgs *a, int i, double *faults) {
    if (i == a->count) {
        for (int k = 0; k < TALLY_SIZE; k++)
            raise_to(&faults[BAD_TALLY], !isfinite(a->tally[k]));
        return;
    }
    raise_to(&faults[BAD_POSITION], !isfinite(vec3_dot(a->position[i], a->position[i])));
    raise_to(&faults[BAD_FORCE], !isfinite(vec3_dot(a->force[i], a->force[i])));
    raise_to(&faults[BAD_VELOCITY], !isfinite(vec3_dot(a->velocity[i], a->velocity[i])));
}
MAX_KERNEL(find_faults, FindFaultsArgs, FAULT_KINDS)
